#!/bin/bash
# The bunnymark, beside Debian's LÖVE.
# shellcheck source=bench/common.sh
source "$(dirname "$0")/../common.sh"

apt_install love
folder=$root/bench/bunnymark frames=60
ways=(love-draw love-add luasf-draw luasf-add luasf-tables luasf-arrays)
declare -A titles=(
  [love-draw]="LÖVE, \`draw\`" [love-add]="LÖVE, \`SpriteBatch:add\`" [luasf-draw]="One \`draw\` a sprite"
  [luasf-add]="\`add\`" [luasf-tables]="\`addAll\`, tables" [luasf-arrays]="\`addAll\`, arrays")

for ((run = 0; run < runs; run++)); do
  for scene in "30000 turned" "50000 upright"; do
    for way in "${ways[@]}"; do
      program=(love "$folder")
      [[ $way == love-* ]] || program=("$package/bin/luasf-run" "$folder/luasf.lua")
      measure_frames "$way-${scene#* }" "${program[@]}" "${way#*-}" "${scene% *}" "${scene#* }" "$frames"
    done
  done
done

submitting() { median_of "$1-turned" 2; }
updating() { median_of "$1-upright" 1; }
frame() { median_of "$1-upright" 3; }
submitting_speed() { echo "$(submitting love-draw) / $(submitting "$1")"; }
frame_speed() { echo "$(frame love-draw) / $(frame "$1")"; }

echo "| CPU ms | Submitting 30,000 turned | Speed | Updating 50,000 | Their whole frame | Speed |"
echo "|---|--:|--:|--:|--:|--:|"
for way in "${ways[@]}"; do
  whole="$(figure %.2f "$(updating "$way")") | $(figure %.2f "$(frame "$way")") | $(figure %.2fx "$(frame_speed "$way")")"
  [[ $way != luasf-arrays ]] || whole="| |" # The arrays are not updated.
  echo "| ${titles[$way]} | $(figure %.2f "$(submitting "$way")") | $(figure %.2fx "$(submitting_speed "$way")") | $whole |"
done
echo
judge "Submitting with one call each" "$(submitting_speed luasf-add)" x least 1.5
judge "Submitting tables in bulk" "$(submitting_speed luasf-tables)" x least 2
judge "Submitting arrays in bulk" "$(submitting_speed luasf-arrays)" x least 2
judge "The whole frame, with one call each" "$(frame_speed luasf-add)" x least 1.2
judge "The whole frame, in bulk" "$(frame_speed luasf-tables)" x least 1.2

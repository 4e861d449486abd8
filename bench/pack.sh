#!/bin/bash
# Usage: bench/pack.sh [RUNS]
#
# Times `luasf pack` beside `tar czf` on two cores, on what `luasf all` made and on ten times as much, and prints a
# Markdown table. Set LUASF_WORKSPACE if that was not in the checkout, and LUASF to pick the program.
# shellcheck source=ci/common.sh
source "$(dirname "$0")/../ci/common.sh"

runs=${1:-9}
output=$(realpath -m "${LUASF_WORKSPACE:-$root}/output")
luasf=${LUASF:-$root/target/release/luasf}
[[ -e $output/result/embedded/manifest.txt ]] || die "$output has no package: run ci/quickstart.sh or 'luasf all' first"
apt_install time
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# multiply FOLDER COPIES PREFIX MANIFEST PART... adds copies of the parts under FOLDER/PREFIX, and lists them.
multiply() (
  cd "$1"
  for ((copy = 2; copy <= $2; copy++)); do
    mkdir -p "$work/copies/$copy"
    cp -a "${@:5}" "$work/copies/$copy"
  done
  [[ -d $work/copies ]] || return 0
  mv "$work/copies" "$3"
  find "$3" -type f -print0 | xargs -0 sha256sum >>"$4"
  find "$3" -type l -printf '#\t%p\t-> %l\n' >>"$4"
)

# measure NAME COMMAND... appends microseconds to $work/NAME, and leaves the peak kilobytes in $work/NAME.memory.
measure() {
  local start=${EPOCHREALTIME//[.,]/}
  taskset -c 0,1 /usr/bin/time -f %M -o "$work/$1.memory" "${@:2}" >/dev/null 2>&1 || die "$* failed"
  echo $((${EPOCHREALTIME//[.,]/} - start)) >>"$work/$1"
}

median() { sort -n "$work/$1" | sed -n "$(((runs + 1) / 2))p"; }
bytes() { cat "$@" | wc -c; }

echo "| Input | \`tar czf\` | \`luasf pack\` | Faster by | Size against tar's | Peak memory |"
echo "|---|---|---|---|---|---|"
for copies in 1 10; do
  rm -rf "${work:?}"/*
  mkdir -p "$work/output/result"
  cp -a "$output/LuaSF" "$output/LuaGlue" "$work/output"
  cp -a "$output/result/embedded" "$work/output/result"
  multiply "$work/output" "$copies" LuaSF/copies LuaSF/manifest.txt LuaSF LuaGlue
  multiply "$work/output/result/embedded" "$copies" copies manifest.txt .
  input=$(du -sb "$work/output" | cut -f1)
  for ((run = 0; run < runs; run++)); do
    measure tar env -C "$work/output" sh -c 'tar czf ../source.tgz LuaSF LuaGlue && tar czf ../embedded.tgz -C result embedded'
    measure pack "$luasf" -C "$work" pack --format tar.gz
  done
  echo "$input $(median tar) $(median pack) $(bytes "$work"/*.tgz) $(bytes "$work"/output/packages/*) $(<"$work/pack.memory")" |
    awk '{ printf "| %.0f MB | %.2f s | %.2f s | %.1fx | %+.1f%% | %.0f MB |\n", $1/1e6, $2/1e6, $3/1e6, $2/$3, 100*($5/$4-1), $6/1e3 }'
done

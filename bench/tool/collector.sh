#!/bin/bash
# The runner's frame times under each of Lua's collectors, with the C library's allocator and with mimalloc.
# shellcheck source=bench/common.sh
source "$(dirname "$0")/../common.sh"

apt_install libmimalloc2.0
declare -A preload=([glibc]="" [mimalloc]=$(dpkg -L libmimalloc2.0 | grep '\.so\.2$'))
settings=({glibc,mimalloc}-{incremental,generational})
declare -A frames=([vectors]=300 [particles]=1000)

for ((run = 0; run < runs; run++)); do
  for workload in vectors particles; do
    for setting in "${settings[@]}"; do
      measure_frames "$workload-$setting" env LD_PRELOAD="${preload[${setting%-*}]}" "$package/bin/luasf-run" \
        "$root/bench/bunnymark/garbage.lua" "$workload" "${setting#*-}" "${frames[$workload]}"
    done
  done
done

mean_and_tail() { echo "$(figure %.2f "$(median_of "$1" 3)") | $(figure %.2f "$(median_of "$1" 4)")"; }

echo "| CPU ms a frame | Vectors, mean | 99th percentile | Particles, mean | 99th percentile |"
echo "|---|--:|--:|--:|--:|"
for setting in "${settings[@]}"; do
  echo "| ${setting/-/, } | $(mean_and_tail "vectors-$setting") | $(mean_and_tail "particles-$setting") |"
done

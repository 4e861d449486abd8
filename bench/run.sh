#!/bin/bash
# Usage: bench/run.sh [--runs N] [BENCHMARK...]
#
# Measures the package that `luasf all` collected, and `luasf` itself, beside their baselines, and prints Markdown
# tables. A benchmark is a script of bench/tool/ or a row of bench/harness/main.cpp; with none named, all run.
# Set LUASF_WORKSPACE if `luasf all` did not run in the checkout, and LUASF to pick the program.
# Needs Debian or Ubuntu, because sol2 comes from Debian.
# shellcheck source=bench/common.sh
source "$(dirname "$0")/common.sh"

options=() rows=() scripts=()
if [[ ${1:-} == --runs ]]; then
  options=("${@:1:2}")
  export BENCH_RUNS=${2:?--runs needs a number}
  shift 2
fi
for name; do
  if [[ -f $root/bench/tool/$name.sh ]]; then scripts+=("$root/bench/tool/$name.sh"); else rows+=("$name"); fi
done
(($#)) || scripts=("$root"/bench/tool/*.sh)

install_build_tools
install_sysroot "$host_arch"
apt_install time

if (($# == 0 || ${#rows[@]})); then
  say "Building the benchmarks"
  build=$root/target/bench/$(printf '%s\n' "$package" "${compiler[@]}" | sha256sum | cut -c1-12)
  cmake -S "$root/bench" -B "$build" -G Ninja --log-level=WARNING --no-warn-unused-cli "${compiler[@]}" \
    -DCMAKE_BUILD_TYPE=Release -DBENCH_PACKAGE="$package" -DBENCH_SOL2="$sysroot/usr/include/sol" >/dev/null
  cmake --build "$build" >&2
  with_display "$build/bench" "${options[@]}" "${rows[@]}"
fi
for script in "${scripts[@]}"; do
  printf '\n## %s\n\n' "$(basename "$script" .sh)"
  bash "$script"
done

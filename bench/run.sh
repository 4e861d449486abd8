#!/bin/bash
# Usage: bench/run.sh [--runs N] [BENCHMARK...]
#
# Measures the package that `luasf all` collected beside its peers, and prints Markdown tables. Set LUASF_WORKSPACE
# if that was not in the checkout. Needs Debian or Ubuntu, because sol2 comes from Debian.
# shellcheck source=ci/common.sh
source "$(dirname "$0")/../ci/common.sh"

output=$(realpath -m "${LUASF_WORKSPACE:-$root}/output")
package=$output/result/embedded
info=$package/build-info.json

[[ -e $info ]] || die "$output has no package: run ci/quickstart.sh or 'luasf all' first"
grep -q '"config": *"Release"' "$info" || die "$package is not a Release build: run 'luasf all Release'"

target=$(sed -n 's/.*"target": *"\([^"]*\)".*/\1/p' "$info")
cache=
for candidate in "$output"/build/*/"$target-Release"/CMakeCache.txt; do
  [[ ! $candidate -nt $cache ]] || cache=$candidate
done
[[ $cache ]] || die "the package's build folder is gone, so its compiler is unknown: run 'luasf all' again"

install_build_tools
install_sysroot "$host_arch"

# The peers are built by the compiler that built the package.
mapfile -t compiler < <(sed -nE 's/^(CMAKE_TOOLCHAIN_FILE|CMAKE_CXX_COMPILER):[A-Z]+=(.+)/-D\1=\2/p' "$cache")
build=$root/target/bench/$(printf '%s\n' "$package" "${compiler[@]}" | sha256sum | cut -c1-12)

say "Building the benchmarks"
cmake -S "$root/bench" -B "$build" -G Ninja --log-level=WARNING --no-warn-unused-cli "${compiler[@]}" \
  -DCMAKE_BUILD_TYPE=Release -DBENCH_PACKAGE="$package" -DBENCH_SOL2="$sysroot/usr/include/sol" >/dev/null
cmake --build "$build" >&2

exec "$build/bench" "$@"

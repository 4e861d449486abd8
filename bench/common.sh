# shellcheck shell=bash
# shellcheck disable=SC2034 # the variables are for the scripts that source this one
# What the benchmarks share: the workspace under test, and how commands are timed and judged.

# shellcheck source=ci/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/../ci/common.sh"

workspace=$(realpath -m "${LUASF_WORKSPACE:-$root}")
output=$workspace/output
package=$output/result/embedded
luasf=${LUASF:-$root/target/release/luasf}
runs=${BENCH_RUNS:-9}

[[ -e $package/build-info.json ]] || die "$output has no package: run ci/quickstart.sh or 'luasf all' first"
grep -q '"config": *"Release"' "$package/build-info.json" || die "$package is not a Release build: run 'luasf all'"

target=$(sed -n 's/.*"target": *"\([^"]*\)".*/\1/p' "$package/build-info.json")
cache=
for candidate in "$output"/build/*/"$target-Release"/CMakeCache.txt; do
  [[ ! $candidate -nt $cache ]] || cache=$candidate
done
[[ $cache ]] || die "the package's build folder is gone, so its compiler is unknown: run 'luasf all' again"

# cached PATTERN prints the package's CMake settings whose names match, as -D arguments.
cached() { sed -nE "s/^($1):[A-Z]+=(.+)/-D\1=\2/p" "$cache"; }

# Peers are built by the compiler that built the package.
mapfile -t compiler < <(cached 'CMAKE_TOOLCHAIN_FILE|CMAKE_CXX_COMPILER')

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# measure NAME COMMAND... records one run on two cores: its elapsed seconds, CPU seconds and peak megabytes.
measure() {
  local start=${EPOCHREALTIME//[.,]/}
  taskset -c 0,1 /usr/bin/time -f '%U %S %M' -o "$work/usage" "${@:2}" >"$work/log" 2>&1 ||
    die "$* failed: $(tail "$work/log")"
  awk -v us=$((${EPOCHREALTIME//[.,]/} - start)) '{ print us / 1e6, $1 + $2, $3 / 1e3 }' "$work/usage" >>"$work/$1.runs"
}

median_of() { cut -d' ' -f"$2" "$work/$1.runs" | sort -g | awk '{ all[NR] = $1 } END { print all[int((NR + 1) / 2)] }'; }
elapsed() { median_of "$1" 1; }
cpu() { median_of "$1" 2; }
memory() { median_of "$1" 3; }

# figure FORMAT EXPRESSION prints a computed number.
figure() { awk "BEGIN { printf \"$1\", ($2) }"; }

# judge WHAT EXPRESSION UNIT least|most TARGET prints a figure beside its target. A miss is not an error.
judge() {
  local comparison='>='
  [[ $4 == least ]] || comparison='<='
  echo "- $1: $(figure %.2f "$2")$3 (target: at $4 $5$3, $(figure %s "($2) $comparison $5 ? \"met\" : \"MISSED\""))"
}

# measure_parse NAME records the compiler's own parse of SFML's five module headers.
measure_parse() {
  printf '#include <SFML/%s.hpp>\n' System Window Graphics Audio Network >"$work/sfml.cpp"
  measure "$1" "clang++-$LLVM_VERSION" -std=c++20 -fsyntax-only -I"$package/include" "$work/sfml.cpp"
}

# class_set CLASSES METHODS [SIGNATURES] prints a header of ordinary engine classes in the namespace `engine`.
# The methods of a class take turns at the first SIGNATURES of these forms.
class_set() {
  local class method forms=(
    'float get@() const { return number_; }'
    'void set@(float number) { number_ = number; }'
    'Point place@() const { return point_; }'
    'void move@(Point point, int steps) { point_ = point, steps_ = steps; }'
    'bool test@(int steps, bool exact) const { return exact ? steps == steps_ : steps < steps_; }'
    'int count@() const { return steps_; }'
    'void step@(int steps) { steps_ += steps; }'
    'bool isIdle@() const { return steps_ == 0; }'
    'void enable@(bool on) { steps_ = on; }'
    'void reset@() { steps_ = 0; }'
    'void aim@(const Point& point) { point_ = point; }'
    'void shift@(float x, float y) { point_.x += x, point_.y += y; }'
    'float dot@(Point point) const { return point.x * point_.x + point.y * point_.y; }'
    'Point scaled@(float factor) const { return {point_.x * factor, point_.y * factor}; }'
    'int clamp@(int low, int high) const { return steps_ < low ? low : steps_ > high ? high : steps_; }')
  echo 'namespace engine { struct Point { float x, y; };'
  for ((class = 0; class < $1; class++)); do
    echo "class Class$class { public: virtual ~Class$class() = default;"
    for ((method = 0; method < $2; method++)); do echo "${forms[method % ${3:-15}]//@/$method}"; done
    echo "private: char padding_[$((class * 8 + 1))]{}; float number_{}; Point point_{}; int steps_{}; };"
  done
  echo '}'
}

# measure_frames NAME COMMAND... records the four times that a script of bunnymark/ prints. Mesa's front end runs, and
# nothing is rasterized.
measure_frames() {
  GALLIUM_NOOP=1 LP_NUM_THREADS=0 with_display "${@:2}" >>"$work/$1.runs" 2>"$work/log" ||
    die "$* failed: $(tail "$work/log")"
}

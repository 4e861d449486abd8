#!/bin/bash
# Usage: ci/test.sh [--lint] [--compilers] [--full] [STAGE...]
#
# Installs what is missing and runs every test. --lint adds the lints that need generated code, --compilers the other
# hosts, compilers, libclangs and Luas, and --full those and the slow checks of other targets. These three options need
# micromamba. A stage is a file of ci/stages/; naming some runs only those. Work is kept in target/ci.
# shellcheck source=ci/common.sh
source "$(dirname "$0")/common.sh"
cd "$root"

all=(rust quickstart binding libraries integration address-sanitizer thread-sanitizer)
compilers=(other-hosts libclang mobile forks lua zig)
named=()
for argument; do
  case $argument in
    --lint) all+=(lua-lint clang-tidy) ;;
    --compilers) all+=("${compilers[@]}") compilers=() ;;
    --full) all+=("${compilers[@]}" portability windows wine arm64 reproducible install benchmarks) compilers=() ;;
    *) if [[ -f ci/stages/$argument.sh ]]; then named+=("$argument"); else die "unknown stage or option: $argument"; fi ;;
  esac
done
((${#named[@]})) || named=("${all[@]}")

install_build_tools
install_sysroot "$host_arch"
install_mobile_compilers
apt_install "libclang-rt-$LLVM_VERSION-dev" rclone strace unzip

say "Building luasf"
cargo build --locked --quiet --target-dir "$root/target"

times=()
for stage in "${named[@]}"; do
  say "Stage $stage"
  started=$SECONDS
  with_display bash "ci/stages/$stage.sh" || die "the stage $stage failed; run it alone with: ci/test.sh $stage"
  times+=("$stage $((SECONDS - started))s")
done
say "Passed in ${SECONDS}s: $(printf '%s, ' "${times[@]}" | sed 's/, $//')"

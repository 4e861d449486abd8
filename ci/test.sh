#!/bin/bash
# Usage: ci/test.sh [--lint] [--slow] [--full] [STAGE...]
#        ci/test.sh STAGE -- FILTER
#
# Installs what is missing and runs the tests. A stage is a file of ci/stages/; CONTRIBUTING.md describes the stages,
# the options and the filter. Work is kept in target/ci.
# shellcheck source=ci/common.sh
source "$(dirname "$0")/common.sh"
cd "$root"

all=(rust quickstart binding address-sanitizer thread-sanitizer)
slow=(scenarios libraries integration other-hosts libclang mobile forks lua sccache zig)
runtime_stages=(address-sanitizer thread-sanitizer lua arm64)
named=()
export LUASF_TEST_FILTER=
while (($#)); do
  argument=$1
  shift
  case $argument in
    --)
      [[ $# == 1 && $1 && ${#named[@]} == 1 && " rust ${runtime_stages[*]} " == *" ${named[0]} "* ]] ||
        die "give one stage and one filter, as in: ci/test.sh rust -- mirrors. These take one: rust ${runtime_stages[*]}"
      LUASF_TEST_FILTER=$1
      shift
      ;;
    --lint) all+=(lua-lint clang-tidy) ;;
    --slow) all+=("${slow[@]}") slow=() ;;
    --full) all+=("${slow[@]}" portability windows wine arm64 reproducible install benchmarks) slow=() ;;
    *) if [[ -f ci/stages/$argument.sh ]]; then named+=("$argument"); else die "unknown stage or option: $argument"; fi ;;
  esac
done
((${#named[@]})) || named=("${all[@]}")

install_build_tools
install_sfml_dependencies

install_test_tools() {
  install_sysroot "$host_arch"
  install_mobile_compilers
  apt_install "libclang-rt-$LLVM_VERSION-dev" rclone strace unzip
}

# Cargo builds luasf again after each edit to runtime/, which luasf embeds. The runtime's own tests read that folder from
# the checkout, so a filtered run of them needs a new luasf only if another of its sources has changed.
luasf_suits_filtered_run() {
  local luasf=target/debug/luasf
  [[ $LUASF_TEST_FILTER && ${named[0]} != rust && -x $luasf ]] &&
    [[ -z $(find Cargo.* build.rs generator orchestrator variants -newer $luasf -print -quit) ]]
}

build_luasf() {
  ! luasf_suits_filtered_run || return 0
  # The tests' crates turn on features of luasf's, so building the tests later would compile luasf a second time.
  local tests=()
  [[ ! " ${named[*]} " =~ \ (rust|scenarios)\  ]] || tests=(--tests)
  say "Building luasf"
  cargo build --locked --quiet --target-dir "$root/target" --bins "${tests[@]}"
}

# Installing mostly waits for the network, so the two run side by side. Unlike a background job, a pipeline stops on Ctrl-C.
install_test_tools >&2 | build_luasf

times=()
for stage in "${named[@]}"; do
  say "Stage $stage"
  started=$SECONDS
  with_display bash "ci/stages/$stage.sh" || die "the stage $stage failed; run it alone with: ci/test.sh $stage${LUASF_TEST_FILTER:+ -- $LUASF_TEST_FILTER}"
  times+=("$stage $((SECONDS - started))s")
done
say "Passed in ${SECONDS}s: $(printf '%s, ' "${times[@]}" | sed 's/, $//')"

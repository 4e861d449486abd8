# shellcheck shell=bash
# The generator's and the command line's tests.
# shellcheck source=ci/stage.sh
source "$(dirname "$0")/../stage.sh"

unset CMAKE_GENERATOR
cargo_test=(cargo test --locked --target-dir "$root/target")
# Cargo succeeds when a filter matches no test.
[[ ! $filter || $("${cargo_test[@]}" --quiet -- --list "$filter") == *': test'* ]] || die "no test's name contains '$filter'"
"${cargo_test[@]}" -- ${filter:+"$filter"}

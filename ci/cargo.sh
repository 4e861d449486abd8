# shellcheck shell=bash
# How the tests that Cargo runs are divided between the stages rust and scenarios.
# shellcheck source=ci/stage.sh
source "$(dirname "${BASH_SOURCE[0]}")/stage.sh"

# Parts of the names of the slow tests. Each builds the tiny library again and again, or compiles a C++ runtime.
# shellcheck disable=SC2034 # read by the scripts that source this one
scenarios=(faults:: freshness:: mobile:: pipeline:: ship::built:: shipping:: workflows::)

unset CMAKE_GENERATOR
cargo_test() { cargo test --locked --target-dir "$root/target" "$@"; }

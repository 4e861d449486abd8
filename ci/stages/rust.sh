# shellcheck shell=bash
# The generator's and the command line's tests.
# shellcheck source=ci/stage.sh
source "$(dirname "$0")/../stage.sh"

unset CMAKE_GENERATOR
cargo test --locked --target-dir "$root/target"

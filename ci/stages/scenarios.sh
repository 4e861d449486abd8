# shellcheck shell=bash
# The slow tests of the command line, which the stage rust leaves out.
# shellcheck source=ci/cargo.sh
source "$(dirname "$0")/../cargo.sh"

cargo_test -- "${scenarios[@]}"

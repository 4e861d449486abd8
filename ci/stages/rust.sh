# shellcheck shell=bash
# The generator's and the command line's tests, except the scenarios. A filter picks among the scenarios too.
# shellcheck source=ci/cargo.sh
source "$(dirname "$0")/../cargo.sh"

if [[ $filter ]]; then
  # Cargo succeeds when a filter matches no test.
  [[ $(cargo_test --quiet -- --list "$filter") == *': test'* ]] || die "no test's name contains '$filter'"
  cargo_test -- "$filter"
else
  # Many of these tests wait out retries and time-outs, which would leave cores idle.
  cargo_test -- --test-threads $((2 * $(nproc))) "${scenarios[@]/#/--skip=}"
fi

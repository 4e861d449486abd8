# shellcheck shell=bash
# A second workspace takes its objects from sccache.
# shellcheck source=ci/cargo.sh
source "$(dirname "$0")/../cargo.sh"

# The test keeps its server apart from the user's with a Unix socket. Debian's sccache is too old to listen on one.
conda_install sccache sccache=0.11.0
mkdir -p "$work"
export PATH=$PATH:$tools/sccache/bin
cargo_test --test cli -- --ignored sccache:: 2>&1 | tee "$work/sccache.log"
expect "1 passed" cat "$work/sccache.log"

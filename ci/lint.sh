#!/bin/bash
# Usage: ci/lint.sh
#
# Checks the form of the Rust, C++, shell and workflow files. Lints that need generated code are stages of test.sh.
# shellcheck source=ci/common.sh
source "$(dirname "$0")/common.sh"
cd "$root"

install_build_tools
install_linters
apt_install shellcheck "clang-format-$LLVM_VERSION"

tracked() { git ls-files -z --cached --others --exclude-standard -- "$@"; }

say rustfmt
cargo fmt --check
say clang-format
tracked '*.cpp' '*.hpp' | xargs -0 "clang-format-$LLVM_VERSION" --dry-run --Werror
say shellcheck
tracked '*.sh' .ci/run | xargs -0 shellcheck --external-sources
say actionlint
actionlint
say clippy
cargo clippy --locked --all-targets --quiet -- -D warnings

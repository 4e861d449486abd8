# shellcheck shell=bash
# How luasf itself is compiled for Windows and macOS on Linux.
# shellcheck source=ci/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

# cross_cargo ARG... runs a Cargo that has the standard libraries of Windows and macOS, in the current folder.
cross_cargo() {
  local version=1.96.0
  conda_install rust-cross {rust,rust-src,rust-std-x86_64-pc-windows-msvc,rust-std-aarch64-apple-darwin}=$version
  local bin=$tools/rust-cross/bin program=cargo
  # Cargo would take the machine's own Clippy, which goes with another compiler.
  [[ $1 != clippy ]] || program=cargo-clippy
  PATH=$PATH:$bin CARGO=$bin/cargo RUSTC=$bin/rustc CARGO_TARGET_DIR=$root/target/cross "$bin/$program" "$@"
}

# mingw_cargo COMMAND ARG... builds programs for Windows. Linking for MSVC takes Microsoft's libraries, so the target is
# MinGW, whose standard library conda-forge has only as source.
mingw_cargo() {
  apt_install gcc-mingw-w64-x86-64-posix
  RUSTC_BOOTSTRAP=1 cross_cargo "$1" --locked -Zbuild-std --target x86_64-pc-windows-gnu "${@:2}"
}

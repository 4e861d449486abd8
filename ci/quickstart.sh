#!/bin/bash
# Usage: ci/quickstart.sh [WORKSPACE]
#
# From a fresh Debian or Ubuntu to a picture drawn by Lua: installs what is missing, builds luasf, runs `luasf all`
# in the checkout (or WORKSPACE), and runs an example. Set LUASF to use a luasf that is already built.
# shellcheck source=ci/common.sh
source "$(dirname "$0")/common.sh"

workspace=$(realpath -m "${1:-$root}")

install_build_tools
apt_install fonts-dejavu-core # for the example game
if [[ ! ${LUASF:-} ]]; then
  say "Building luasf"
  cargo build --release --locked --manifest-path "$root/Cargo.toml" --target-dir "$root/target"
  LUASF=$root/target/release/luasf
fi
luasf=("$LUASF" -C "$workspace")

# luasf looks here first, so that later commands find this CMake too.
mkdir -p "$workspace/.luasf/bin"
ln -sf "$cmake_dir"/{cmake,ctest} "$workspace/.luasf/bin"

log=$workspace/.luasf/quickstart.log
if "${luasf[@]}" init --reset 2>&1 | tee "$log" >&2; then
  install_sfml_dependencies
  "${luasf[@]}" all
elif grep -qE 'caused by: (cannot reach |.*luasf is offline)' "$log"; then
  say "The pinned sources cannot be reached. Using Debian's SFML 3.1.0 and Lua 5.5 in their place."
  install_sysroot "$host_arch"
  debian_flags "$sysroot"
  "${luasf[@]}" all "${debian[@]}"
else
  exit 1
fi

with_display "${luasf[@]}" run "$root/examples/picture.lua" "$workspace/output/picture.png"
say "Done. Run a script of your own with: ${LUASF#"$PWD/"} run script.lua"

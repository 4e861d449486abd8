#!/bin/bash
# Usage: ci/quickstart.sh [WORKSPACE]
#
# From a fresh Debian or Ubuntu to a picture drawn by Lua: installs what is missing, builds luasf, runs `luasf all`
# in the checkout (or WORKSPACE), and runs an example. Set LUASF to use a luasf that is already built.
# shellcheck source=ci/common.sh
source "$(dirname "$0")/common.sh"

workspace=$(realpath -m "${1:-$root}")

pin() {
  local file=$workspace/versions.conf
  [[ -e $file ]] || file=$root/versions.conf
  sed -n "s/^$1=\([^[:space:]]*\).*/\1/p" "$file"
}

# Whether both pinned sources answer within a few seconds.
pins_are_reachable() {
  local repository lua_url
  repository=$(pin SFML_REPOSITORY)
  [[ -e $repository || $repository == *:* ]] || repository=https://github.com/$repository.git
  lua_url=$(pin LUA_URL)
  GIT_TERMINAL_PROMPT=0 timeout 5 git ls-remote "$repository" HEAD >/dev/null 2>&1 &&
    curl -fsIL --max-time 5 "${lua_url:-https://www.lua.org/ftp/lua-$(pin LUA_VERSION).tar.gz}" >/dev/null
}

install_build_tools
if pins_are_reachable; then
  flags=(--reset)
  apt_install libflac-dev libfreetype-dev libgl1-mesa-dev libgl1-mesa-dri libharfbuzz-dev libmbedtls-dev libogg-dev \
    libssh2-1-dev libudev-dev libvorbis-dev libx11-dev libxcursor-dev libxi-dev libxrandr-dev
else
  say "The pinned SFML and Lua cannot be reached. Using Debian's SFML 3.1.0 and Lua 5.5 in their place."
  install_sysroot "$host_arch"
  debian_flags "$sysroot"
  flags=("${debian[@]}")
fi

if [[ ! ${LUASF:-} ]]; then
  say "Building luasf"
  cargo build --release --locked --manifest-path "$root/Cargo.toml" --target-dir "$root/target"
  LUASF=$root/target/release/luasf
fi

# luasf looks here first, so that later commands find this CMake too.
mkdir -p "$workspace/.luasf/bin"
ln -sf "$cmake_dir"/{cmake,ctest} "$workspace/.luasf/bin"

"$LUASF" -C "$workspace" all "${flags[@]}"
with_display "$LUASF" -C "$workspace" run "$root/examples/picture.lua" "$workspace/output/picture.png"
say "Done. Run a script of your own with: ${LUASF#"$PWD/"} run script.lua"

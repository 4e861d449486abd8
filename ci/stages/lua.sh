# shellcheck shell=bash
# The C++ and Lua tests, optimized, on the Lua that versions.conf pins. Debian's, in the other stages, is a later one.
# shellcheck source=ci/stage.sh
source "$(dirname "$0")/../stage.sh"

crate_install lua-src 550.0.0
lua=$tools/lua-src-550.0.0/lua-$(sed -n 's/^LUA_VERSION=//p' "$root/versions.conf")
[[ -d $lua ]] || die "the lua-src crate does not have the pinned Lua; name the version that does"
# The crate leaves out this wrapper of the C headers, which is the same in every release.
cp -n "$sysroot/usr/src/lua/src/lua.hpp" "$lua"
configure_tests "$work/lua" "$sysroot" -DLUASF_LUA_ROOT="$lua" -DCMAKE_{C,CXX}_FLAGS=-O2
run_tests "$work/lua"

# refuses TEXT COMMAND... passes if the command exits 1, which a crash does not, and prints TEXT.
refuses() {
  local output status=0
  output=$("${@:2}" 2>&1) || status=$?
  [[ $status == 1 && $output == *"$1"* ]] || die "expected status 1 and '$1' from ${*:2}, got $status and '$output'"
}

say "A Lua with 32-bit numbers is refused: its headers when compiling, and its library when running"
refuses "build Lua without LUA_32BITS" "clang++-$LLVM_VERSION" -std=c++20 -fsyntax-only -DLUA_32BITS -I"$lua" \
  -I"$generated"/LuaGlue/{include,src} "$work/lua/LuaSF/LuaGlue/LuaGlue.cpp"
cc -shared -fPIC -DLUA_32BITS -o "$work/lua/lua32.so" "$lua"/*.c
refuses "incompatible numeric types" \
  env LD_PRELOAD="$work/lua/lua32.so" "$work/lua/bin/luasf-run" "$root/tests/runtime/sfml/vectors.lua"

# shellcheck shell=bash
# Users' own code: a new game on the package that the quickstart stage made, and Debian's tinyxml2 on LuaGlue alone.
# shellcheck source=ci/stage.sh
source "$(dirname "$0")/../stage.sh"

workspace=$work/quickstart
[[ -d $workspace/output/result/embedded ]] || bash "$root/ci/stages/quickstart.sh"
empty "$work/binding"

# builds_nothing DIR passes if building again runs neither luasf nor a compiler.
builds_nothing() {
  local output
  output=$(cmake --build "$1")
  [[ $output != *Generating* && $output != *Building* && $output != *Linking* ]] || die "an unchanged build did: $output"
}

say "A new game, with CMake 3.21"
PATH=$(cmake_bin 3.21.4):$PATH
luasf() { "$LUASF" -C "$workspace" "$@"; }
mkdir "$work/binding/my gämes"
cd "$work/binding/my gämes"
FRAMES=3 expect "Drew 3 frames" run_sample docs/binding.md 'luasf new asteroids'
game=$PWD/asteroids
builds_nothing "$game/build"
cd "$game"
FRAMES=3 expect "Drew 3 frames" run_sample runtime/game/README.md 'build/game'

say "A new method, and then an edit to a header that is only included"
echo 'print(game.Player.new({ 0, 0 }):score(), game.Player.new({ 0, 0 }).lives)' >"$game/scripts/score.lua"
echo '#define MORE_MEMBERS' >"$game/src/More.hpp"
sed -i 's|^#pragma once|&\n#include "More.hpp"|
  s|^public:|&\n    /// Counts the points.\n    int score(int bonus = 2) const { return 40 + bonus; }\n    MORE_MEMBERS|' \
  "$game/src/Player.hpp"
cmake --build "$game/build"
expect $'42\tnil' "$game/build/game" "$game/scripts/score.lua"
expect "Counts the points." cat "$game/stubs/game.d.lua"
expect "Player:score(bonus)" cat "$game/stubs/game.d.lua"
echo '#define MORE_MEMBERS int lives = 3;' >"$game/src/More.hpp"
cmake --build "$game/build"
expect $'42\t3' "$game/build/game" "$game/scripts/score.lua"
builds_nothing "$game/build"

say "The tutorial's module, which luasf run finds beside its script"
cp -r "$root/examples/binding" "$work/binding/tutorial"
cp -a "$game/LuaSF" "$work/binding/tutorial"
cmake -S "$work/binding/tutorial" -B "$work/binding/tutorial/build" --toolchain "$sysroot/toolchain.cmake" \
  -DLUASF_EXECUTABLE="$LUASF" >/dev/null
cmake --build "$work/binding/tutorial/build"
expect "goblin at 3, 4 has 7 health" luasf run "$work/binding/tutorial/play.lua"

say "tinyxml2, with GCC and Makefiles"
apt_install libtinyxml2-dev
build=$work/binding/tinyxml2
cmake -S "$root/examples/tinyxml2" -B "$build" -G "Unix Makefiles" -DCMAKE_{C,CXX}_COMPILER_LAUNCHER=ccache \
  -DLUAGLUE_ROOT="$root/runtime/LuaGlue" -DLUA_ROOT="$sysroot/usr/src/lua" -DLUASF_EXECUTABLE="$LUASF" >/dev/null
cmake --build "$build" -j "$(nproc)" >/dev/null
LUA_CPATH="$build/?.so" expect "Sword, Stick, Shield cost 8" "$build/lua" "$root/examples/tinyxml2/catalog.lua"
builds_nothing "$build"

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

say "Shipped on its own package, with no workspace named"
tar -xzf "$(LUASF_CACHE_DIR=$workspace/cache "$LUASF" ship)" -C "$work/binding"
FRAMES=3 expect "Drew 3 frames" env -C / "$work/binding/asteroids/asteroids"

say "The game's host runs an effect while the script sleeps, and prints its error"
cat >main.lua <<'END'
sf.PlaybackDevice.setDeviceToNull()
local sound <close> = sf.Sound.new(sf.SoundBuffer.new({ 1, 2, 3, 4 }, 1, 8000, { sf.SoundChannel.Mono }))
local hasRun
sound:setEffectProcessor(function() hasRun = true error("heard") end)
sound:setLooping(true)
sound:play()
for _ = 1, 1000 do sf.sleep(sf.milliseconds(hasRun and 0 or 10)) end
END
expect "main.lua:4: heard" sh -c 'build/game 2>&1'

say "A new game without C++, which is watched while it saves a picture"
cd ..
export XDG_DATA_HOME=$PWD/saves
FRAMES=3 expect "Drew 3 frames" run_sample docs/commands.md 'luasf new comet --lua'
[[ -s saves/comet/position.txt ]] || die "the new game saved nothing"
cat >comet/main.lua <<'END'
assert(sf.Image.new({ 1, 1 }, sf.Color.Red):saveToFile("shot.png"))
sf.sleep(sf.seconds(1))
os.execute("kill " .. os.getenv("WATCHER"))
END
# shellcheck disable=SC2016 # for the inner shell
output=$(timeout 60 sh -c 'WATCHER=$$ exec "$@"' sh "$LUASF" -C "$workspace" run --watch comet 2>&1)
[[ -s comet/shot.png && $output != *Restarting* ]] || die "the game's own picture restarted it: $output"

say "A shipped game's error is shown in a window, until Escape"
apt_install xdotool
cp -a "$game/LuaSF/bin" shipped
printf 'name=Broken\nfolder=.\nshipped=yes\n' >shipped/luasf-game.txt
echo 'error("broken")' >shipped/main.lua
shipped/luasf-run 2>/dev/null && die "a broken game succeeded"
dialog=$(timeout 60 xdotool search --sync --onlyvisible --name '^Broken$')
xdotool mousemove --window "$dialog" 5 5 key Escape
timeout 60 sh -c "while xdotool search --name '^Broken$'; do sleep 0.1; done" >/dev/null 2>&1

say "A new method, and then an edit to a header that is only included"
echo 'print(game.Player.new({ 0, 0 }):score(), game.Player.new({ 0, 0 }).lives)' >"$game/main.lua"
echo '#define MORE_MEMBERS' >"$game/src/More.hpp"
sed -i 's|^#pragma once|&\n#include "More.hpp"|
  s|^public:|&\n    /// Counts the points.\n    int score(int bonus = 2) const { return 40 + bonus; }\n    MORE_MEMBERS|' \
  "$game/src/Player.hpp"
cmake --build "$game/build"
expect $'42\tnil' "$game/build/game"
expect "Counts the points." cat "$game/stubs/game.d.lua"
expect "Player:score(bonus)" cat "$game/stubs/game.d.lua"
echo '#define MORE_MEMBERS int lives = 3;' >"$game/src/More.hpp"
cmake --build "$game/build"
expect $'42\t3' "$game/build/game"
builds_nothing "$game/build"

say "The tutorial's module, which luasf run finds beside its script"
cp -r "$root/examples/binding" "$work/binding/tutorial"
cp -a "$game/LuaSF" "$work/binding/tutorial"
cmake -S "$work/binding/tutorial" -B "$work/binding/tutorial/build" --toolchain "$sysroot/toolchain.cmake" \
  -DLUASF_EXECUTABLE="$LUASF" >/dev/null
cmake --build "$work/binding/tutorial/build"
expect "goblin at 3, 4 has 7 health" luasf run "$work/binding/tutorial/play.lua"

say "Box2D's bodies, drawn with SFML"
apt_install libbox2d-dev pkg-config
cp -r "$root/examples/box2d" "$work/binding/box2d"
cp -a "$game/LuaSF" "$work/binding/box2d"
cmake -S "$work/binding/box2d" -B "$work/binding/box2d/build" -DLUASF_EXECUTABLE="$LUASF" >/dev/null
cmake --build "$work/binding/box2d/build" >"$work/binding/box2d.log" 2>&1 || die "$(tail -n 40 "$work/binding/box2d.log")"
FRAMES=120 expect "4 crates broke" luasf run "$work/binding/box2d/crates.lua"

say "tinyxml2, with GCC and Makefiles"
apt_install libtinyxml2-dev
build=$work/binding/tinyxml2
cmake -S "$root/examples/tinyxml2" -B "$build" -G "Unix Makefiles" -DCMAKE_{C,CXX}_COMPILER_LAUNCHER=ccache \
  -DLUAGLUE_ROOT="$root/runtime/LuaGlue" -DLUA_ROOT="$sysroot/usr/src/lua" -DLUASF_EXECUTABLE="$LUASF" >/dev/null
cmake --build "$build" -j "$(nproc)" >/dev/null
LUA_CPATH="$build/?.so" expect "Sword, Stick, Shield cost 8" "$build/lua" "$root/examples/tinyxml2/catalog.lua"
builds_nothing "$build"

say "A workspace's own rules for SFML"
own=$work/binding/own-rules
cp -r "$root/examples/own-rules" "$own"
debian_flags "$sysroot"
log=$("$LUASF" -C "$own" generate "${debian[@]}" 2>&1)
[[ $log != *warning:* ]] || die "the example's rules gave a warning: $log"
grep -rq 'radius >= 0' "$own/output/LuaSF/src/bindings" || die "the example's check is not in the bindings"
! grep -q 'sf\.Ftp' "$own/output/LuaSF/LuaSF.d.lua" || die "the example's rules left sf.Ftp in"

say "Random headers"
"$root/tests/grammar/run.sh" "$build" 1 100

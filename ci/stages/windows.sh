# shellcheck shell=bash
# The whole job for Windows with MinGW, on the tiny library, run under wine.
# shellcheck source=ci/stage.sh
source "$(dirname "$0")/../stage.sh"

apt_install g++-mingw-w64-x86-64-posix wine wine64
export WINEPREFIX=$work/wine WINEDEBUG=-all
workspace=$work/windows/workspace
empty "$work/windows"
tiny_workspace "$workspace"

"$LUASF" -C "$workspace" all --target windows-x64-mingw
expect "counted to 42" "$LUASF" -C "$workspace" run "$root/tests/fixtures/tiny.lua"
expect /bin/LuaSF.dll unzip -l "$workspace/output/packages/LuaSF-embedded-Windows-x64-gcc.zip"
expect "Lua 5.5" "$workspace/output/result/embedded/tools/luac" -v

say "A shipped game with its DLLs, in a folder with other than ASCII letters"
sources="$work/windows/Jeu é" game="$work/windows/mön jeu ж"
mkdir "$sources"
cat >"$sources/main.lua" <<'END'
local game = require("LuaSF.game")
assert(io.open(game.folder() .. "/main.lua") and game.makeFolder("ü") and game.list("ü"))
error(game.system .. " " .. ...)
END
LC_ALL=C.UTF-8 unzip -q "$("$LUASF" -C "$workspace" ship "$sources" --target windows-x64-mingw)" -d "$game"
rm -rf "$WINEPREFIX"/drive_c/users/*/AppData/Roaming/Jeu*
LC_ALL=C.UTF-8 LUASF_NO_DIALOG=1 setarch -R wine "$game/Jeu é.exe" ß </dev/null &>"$work/windows/game.log" && die "the game succeeded"
expect "main.lua:3: Windows ß" cat "$WINEPREFIX"/drive_c/users/*/AppData/Roaming/"Jeu é/error.log"

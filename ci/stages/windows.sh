# shellcheck shell=bash
# The whole job for Windows with MinGW, on the tiny library, run under wine.
# shellcheck source=ci/stage.sh
source "$(dirname "$0")/../stage.sh"

apt_install g++-mingw-w64-x86-64-posix wine wine64
export WINEPREFIX=$work/wine WINEDEBUG=-all
repository=$work/windows/sfml workspace=$work/windows/workspace
empty "$work/windows"
cp -r "$root/tests/fixtures/tiny-sfml" "$repository"
mkdir -p "$workspace/runtime/consumer" "$workspace/variants"
pin_folder "$repository" "$workspace"

# The hand-written conversions are for the real SFML, so empty files take their place. The runner needs the effect
# codec and the timer, which use nothing of SFML's.
(cd "$root" && find runtime/LuaSF/src -type f ! -path '*/effect/*' ! -name PeriodicTask.cpp \
  -exec cp --parents --attributes-only -t "$workspace" {} +)
cp "$root/tests/fixtures/tiny-rules.yaml" "$workspace/variants/SFML.yaml"
cp "$root/tests/fixtures/tiny.lua" "$workspace/runtime/consumer/check.lua"

"$LUASF" -C "$workspace" all --target windows-x64-mingw
expect "counted to 42" "$LUASF" -C "$workspace" run "$root/tests/fixtures/tiny.lua"
expect /bin/LuaSF.dll unzip -l "$workspace/output/packages/LuaSF-embedded-Windows-x64-gcc.zip"
expect "Lua 5.5" "$workspace/output/result/embedded/tools/luac" -v

# shellcheck shell=bash
# Fetch and verify from a tagged repository of SFML's headers, then source integration from the source archive.
# shellcheck source=ci/stage.sh
source "$(dirname "$0")/../stage.sh"

repository=$work/source/sfml workspace=$work/source/workspace example=$work/source/example
empty "$work/source"
mkdir -p "$repository/include" "$workspace"
cp -r "$sysroot/usr/include/SFML" "$repository/include"
cp "$root/ci/sfml-stand-in/CMakeLists.txt" "$repository"
cp -L "$sysroot/usr/share/doc/libsfml-dev/copyright" "$repository/license.md"
pin_folder "$repository" "$workspace"

"$LUASF" -C "$workspace" --locked init
"$LUASF" -C "$workspace" generate
"$LUASF" -C "$workspace" pack --source-only

cp -r "$root/examples/embed" "$example"
tar -xzf "$workspace/output/packages/LuaSF-source.tar.gz" -C "$example/source"
mv "$workspace/third_party" "$example/source"
rm -r "$workspace"

# integrate CMAKE_VERSION FOLDER PROGRAM [CMAKE_ARG...] builds the example in that folder, and runs it.
integrate() {
  say "Source integration with CMake $1 ${*:4}"
  PATH=$(cmake_bin "$1"):$PATH
  rm -rf "$example/source/stubs"
  cmake -S "$example/source" -B "$example/$2" --toolchain "$sysroot/toolchain.cmake" \
    -DCMAKE_{C,CXX}_COMPILER_LAUNCHER=ccache "${@:4}" >/dev/null
  cmake --build "$example/$2" -- --quiet
  expect ---@meta head -n 1 "$example/source/stubs/LuaSF.d.lua"
  FRAMES=3 expect "Drew 3 frames" "$example/$2/$3" "$root/examples/window.lua"
}

integrate 4.5.2 unity game -DCMAKE_UNITY_BUILD=ON
integrate 4.5.2 multi Debug/game -G "Ninja Multi-Config"
integrate 3.21.4 build game

say "LuaGlue on its own, without RTTI"
cmake -S "$example/source/LuaGlue" -B "$example/glue" --toolchain "$sysroot/toolchain.cmake" -DCMAKE_CXX_FLAGS=-fno-rtti \
  -DLUA_INCLUDE_DIR="$example/source/third_party/Lua/src" -DLUA_LIBRARY="$example/build/liblua.so" \
  -DCMAKE_CXX_COMPILER_LAUNCHER=ccache >/dev/null
cmake --build "$example/glue" -- --quiet

say "A parent project's own SFML, and its own LuaGlue or one that is not beside LuaSF"
mv "$example/source/LuaGlue" "$example/source/Elsewhere"
for own in ON OFF; do
  cmake -S "$root/tests/fixtures/parent" -B "$example/parent-$own" --toolchain "$sysroot/toolchain.cmake" \
    -DSOURCES="$example/source" -DOWN_GLUE=$own >/dev/null
done

# shellcheck shell=bash
# ME and ME-OH, on Debian's SFML headers with the patches of tests/fixtures/forks.
# shellcheck source=ci/stage.sh
source "$(dirname "$0")/../stage.sh"

fixture=$root/tests/fixtures/forks repository=$work/forks/sfml workspace=$work/forks/workspace
install_mobile_compilers
empty "$work/forks"
mkdir -p "$repository/include" "$workspace"
luasf() { "$LUASF" -C "$workspace" "$@"; }
# Optimizing would only make the stage slow.
quick=(-- -DCMAKE_{C,CXX}_FLAGS_RELEASE='-DNDEBUG -O0 -g0' -DCMAKE_INTERPROCEDURAL_OPTIMIZATION=OFF)
# The runner names the sysroot's loader, which `check` allows only in a package that is not wholly pinned.
host=(--target host --toolchain-file "$sysroot/toolchain.cmake" --lua-root "$sysroot/usr/src/lua")

cp -r "$sysroot/usr/include/SFML" "$repository/include"
cp -L "$sysroot/usr/share/doc/libsfml-dev/copyright" "$repository/license.md"
cp "$root/ci/sfml-stand-in/CMakeLists.txt" "$repository/Upstream.cmake"
cp "$fixture/CMakeLists.txt" "$repository"
pin_folder "$repository" "$workspace"

# fork VARIANT PATCH applies the patch to the repository, pins the result as the variant, and generates from it.
fork() {
  local key=SFML_${1/-/_}
  patch -s -p1 -d "$repository" <"$fixture/$2.patch"
  commit_folder "$repository" "$2"
  sed -i "/^${key}_\(REPOSITORY\|TAG\|COMMIT\)=/d" "$workspace/versions.conf"
  printf '%s\n' "${key}_REPOSITORY=$repository" "${key}_TAG=$2" "${key}_COMMIT=" >>"$workspace/versions.conf"
  luasf init "$1"
  luasf generate "$1" 2>&1 >/dev/null | sed -n 's/^warning: //p' >"$work/forks/warnings"
}

# run_with_quirks VARIANT SCRIPT [ARG...] runs a script of the fixture on the variant's build for this machine.
run_with_quirks() {
  local bin=$workspace/output/build/$1/host-Release/bin/Release/embedded
  [[ -f $work/forks/quirks.so ]] ||
    "clang++-$LLVM_VERSION" --sysroot "$sysroot" -std=c++20 -shared -fPIC -fuse-ld=lld -o "$work/forks/quirks.so" \
      -I"$root"/runtime/{LuaSF,LuaGlue}/include -I"$sysroot/usr/src/lua/src" "$fixture/Quirks.cpp"
  LD_PRELOAD=$work/forks/quirks.so LUA_CPATH="$work/forks/?.so" LUA_PATH="$root/tests/runtime/sfml/?.lua" \
    "$bin/luasf-run" "$fixture/$2" "${@:3}"
}

say "ME"
fork ME ME
diff /dev/null "$work/forks/warnings"
luasf all ME "${host[@]}" "${quick[@]}"
run_with_quirks ME renderer.lua "$(<"$root/examples/forks.frag")"

say "ME-OH, with OpenHarmony's windows on this machine"
fork ME-OH ME-OH
diff /dev/null "$work/forks/warnings"
luasf build ME-OH "${host[@]}" "${quick[@]}" -DCMAKE_CXX_FLAGS=-DSFML_SYSTEM_HARMONY
run_with_quirks ME-OH harmony.lua

say "ME-OH for OpenHarmony"
fork ME-OH ME-OH-sources
export OHOS_SDK_NATIVE=$root/tests/fixtures/sdks/ohos
luasf build ME-OH --reset --target ohos-arm64-v8a "${quick[@]}"
luasf collect
luasf pack
archive=$(echo "$workspace"/output/packages/LuaSF-embedded-ME-OH-OHOS-*.tar.gz)
expect initializeNativeApp tar -xzOf "$archive" --wildcards '*/include/SFML/Main/MainHarmony.hpp'
for name in sfml-main '"-lrawfile.z"' '"GLESv2"' '"EGL"' '"ace_ndk.z"' '"ace_napi.z"' SFML_OPENGL_ES; do
  expect "$name" tar -xzOf "$archive" --wildcards '*/cmake/LuaSFLibraries.cmake'
done

say "The forks' later line"
fork ME-OH later
diff "$fixture/later.warnings" "$work/forks/warnings"
project=$workspace/output/LuaSF
expect 'requireCharacterSize(size);' grep -h -B3 'new sf::Text(font, std::move(string), size)' -r "$project/src/bindings"
find "$project/src" -name '*.cpp' | each "clang++-$LLVM_VERSION" -std=c++20 -fsyntax-only -I"$repository/include" \
  -I"$project"/{include,src,../LuaGlue/include} -I"$sysroot/usr/src/lua/src"

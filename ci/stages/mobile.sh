# shellcheck shell=bash
# The runtime and the real bindings, with no warning, on the Clang and libc++ of OpenHarmony and of the NDK.
# shellcheck source=ci/stage.sh
source "$(dirname "$0")/../stage.sh"

install_mobile_compilers
generate_bindings
# When CMake asks for preprocessed text on standard output, the NDK's stand-in writes a file named - in this folder.
mkdir -p "$work/mobile"
cd "$work/mobile"

# compile_for SDK CMAKE_ARG... builds the static libraries. The first argument for CMake names the processor.
compile_for() {
  local build=$work/mobile/$1-${2#*=}
  say "Compiling for $1 on ${2#*=}"
  cmake -S "$root/tests/fixtures/headers-only" -B "$build" --log-level=WARNING \
    --toolchain "$root/tests/fixtures/sdks/$1/build/cmake/$1.toolchain.cmake" -DSFML_HEADERS="$sysroot/usr/include/SFML" \
    -DLUASF_SOURCE_DIR="$generated/LuaSF" -DLUASF_LUA_ROOT="$sysroot/usr/src/lua" "${@:2}" >/dev/null
  cmake --build "$build" -- --quiet
}

compile_for ohos -DOHOS_ARCH=arm64-v8a -DOHOS_STL=c++_shared -DOHOS_COMPATIBLE_SDK_VERSION=22
for abi in arm64-v8a armeabi-v7a; do
  compile_for android -DANDROID_ABI=$abi -DANDROID_PLATFORM=android-24 -DANDROID_STL=c++_static \
    -DANDROID_SUPPORT_FLEXIBLE_PAGE_SIZES=ON
done

# shellcheck shell=bash
# quickstart.sh without a network, then packaged integration from the archive that it made.
# shellcheck source=ci/stage.sh
source "$(dirname "$0")/../stage.sh"

workspace=$work/quickstart
empty "$workspace"
LUASF_OFFLINE=1 LUASF_CACHE_DIR=$workspace/cache "$root/ci/quickstart.sh" "$workspace"
expect PNG head -c 4 "$workspace/output/picture.png"

say "Packaged integration with CMake 3.21"
PATH=$(cmake_bin 3.21.4):$PATH
example=$work/packaged
empty "$example"
cp -r "$root/examples/embed/." "$example"
mkdir "$example/packaged/LuaSF"
tar -xzf "$workspace"/output/packages/LuaSF-embedded-Linux-*-clang.tar.gz -C "$example/packaged/LuaSF" --strip-components=1

# Nothing may lead back to where the package was built.
mv "$workspace/output" "$workspace/hidden"
trap 'mv "$workspace/hidden" "$workspace/output"' EXIT
cmake -S "$example/packaged" -B "$example/build" --toolchain "$sysroot/toolchain.cmake" >/dev/null
cmake --build "$example/build"
FRAMES=3 expect "Drew 3 frames" "$example/build/game" "$root/examples/window.lua"

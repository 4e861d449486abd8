# shellcheck shell=bash
# The tree generated here, and the templates of the value API, must compile with GCC, and for Windows, macOS and a 32-bit target.
# shellcheck source=ci/stage.sh
source "$(dirname "$0")/../stage.sh"

apt_install g++-mingw-w64-x86-64-posix g++-i686-linux-gnu
install_zig
generate_bindings
objects=$work/portability
empty "$objects"
mkdir "$objects/include"
ln -s "$sysroot/usr/include/SFML" "$objects/include"
cd "$objects"

# The runner's MacOs.cpp is left out, because it needs Apple's SDK, which no registry has.
compile_with() {
  say "Compiling with $*"
  find "$generated"/{LuaSF,LuaGlue} "$root"/tests/runtime/values/{Handles,Registration}.cpp -name '*.cpp' ! -name MacOs.cpp |
    each "$@" -std=c++20 -c -o /dev/null -DLUASF_EXPORTS -DLUAGLUE_EXPORTS \
    -I"$generated"/{LuaSF,LuaGlue}/{include,src} -isystem include -isystem "$sysroot/usr/src/lua/src"
}

compile_with g++ -Wall -Wextra -Werror
compile_with i686-linux-gnu-g++ -Wall -Wextra -Werror
# MinGW's GCC 12 rejects the dllimport in SFML's own Ftp.hpp.
compile_with x86_64-w64-mingw32-g++-posix -Wa,-mbig-obj -DSFML_STATIC
compile_with python3 -m ziglang c++ -target aarch64-macos

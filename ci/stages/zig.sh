# shellcheck shell=bash
# The whole job on the tiny library for each zig target that needs no Apple SDK, run natively, under qemu or under wine.
# shellcheck source=ci/stage.sh
source "$(dirname "$0")/../stage.sh"

install_zig
apt_install libc6-arm64-cross libc6-amd64-cross qemu-user wine wine64 libgl-dev libudev-dev libx{cursor,i,randr}-dev
# zig must be the only compiler.
export CC=false CXX=false PATH=${LUASF%/*}:$PATH WINEPREFIX=$work/wine WINEDEBUG=-all
workspace=$work/zig/first/workspace
package=$workspace/output/result/embedded
# Optimizing would only make the stage slow.
quick=(-- -DCMAKE_{C,CXX}_FLAGS_RELEASE=-DNDEBUG)
empty "$work/zig"
tiny_workspace "$workspace"

for row in linux-arm64-zig:Linux-ARM64-zig.tar.gz linux-x64-zig:Linux-x64-zig.tar.gz windows-x64-zig:Windows-x64-zig.zip; do
  target=${row%:*} archive=$workspace/output/packages/LuaSF-embedded-${row#*:}
  say "$target"
  ZIG_LOCAL_CACHE_DIR=$work/zig/cache luasf -C "$workspace" all --target "$target" "${quick[@]}" 2>&1 | tee "$work/zig/all.log"
  [[ -z $(find "$work/zig/cache" -name 'Lua.o*') ]] || die "zig's cache fills with preprocessed sources"
  expect "${archive##*/} and ran a consumer" cat "$work/zig/all.log"
  expect "counted to 42" luasf -C "$workspace" run "$root/tests/fixtures/tiny.lua"
  expect "Lua 5.5" "$package/tools/luac" -v
  expect "LLVM Exceptions" cat "$package/licenses/zig-runtime/libcxx-LICENSE.TXT"
  [[ $target != linux-arm64-zig ]] || continue

  say "A program with bindings of its own links as the package says, and in no other way"
  consumer="$work/zig/$target é"
  cp -r "$root/tests/fixtures/zig-consumer" "$consumer"
  cp -r "$package" "$consumer/LuaSF"
  cd "$consumer"
  if CC=gcc CXX=g++ cmake -S . -B refused >refusal.log 2>&1; then die "GCC was let link a package of zig's"; fi
  expect "--toolchain" cat refusal.log
  run_sample runtime/LuaSF/cmake/package/README.md 'toolchain.cmake'
  [[ $target != windows-* ]] || cmake build -DCMAKE_CROSSCOMPILING_EMULATOR=wine
  run_tests build
done

say "A libclang that is too old for zig's headers takes this machine's"
conda_install libclang-16 libclang13=16 clang=16
cd "$work/zig/linux-x64-zig é"
touch Greeter.hpp
LIBCLANG_PATH=$tools/libclang-16/lib expect "are read as for this machine" cmake --build build
run_tests build

say "The same bytes from another folder, with no compiler cache"
second="$work/zig/the second é/workspace"
mkdir -p "$second"
cp -r "$workspace"/{versions.conf,runtime,variants} "$second"
# zig would take a program from its local cache, if the same objects were linked before.
CCACHE_DISABLE=1 ZIG_LOCAL_CACHE_DIR=$second/zig-cache luasf -C "$second" all --target "$target" "${quick[@]}"
diff {"$workspace","$second"}/output/result/embedded/manifest.txt
cmp "$archive" "$second/output/packages/${archive##*/}"

say "A game ships for two of them, and runs"
cd "$workspace"
luasf new comet --lua
cp "$root/tests/fixtures/tiny.lua" comet/main.lua
(
  # shellcheck disable=SC2317 # the sample calls it
  luasf() { command luasf "$@" "${quick[@]}"; }
  run_sample docs/games.md '--target windows-x64-zig'
)
unzip -q comet/dist/comet-0.1.0-Windows-x64.zip -d "$work/zig/player"
expect "counted to 42" setarch -R wine "$work/zig/player/comet.exe"
expect comet/luasf-game.txt tar -tzf comet/dist/comet-0.1.0-Linux-x64.tar.gz

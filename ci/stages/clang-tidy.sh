# shellcheck shell=bash
# The hand-written C++, tests and examples too, under clang-tidy.
# shellcheck source=ci/stage.sh
source "$(dirname "$0")/../stage.sh"

apt_install "clang-tidy-$LLVM_VERSION"
configure_tests "$work/tidy" "$sysroot" -DLUAGLUE_SEPARATE_SOURCES=ON
{
  find "$generated"/{LuaSF,LuaGlue} -name '*.cpp' -not -path '*/bindings/*'
  find "$root"/{bench,examples,tests/runtime} -name '*.cpp'
} | each "clang-tidy-$LLVM_VERSION" --quiet --config-file "$root/.clang-tidy" -p "$work/tidy" \
  --extra-arg=-std=c++20 --extra-arg=-DBENCH_DIR=\"\" \
  --extra-arg=-I"$generated"/{LuaSF,LuaGlue}/include --extra-arg=-isystem"$sysroot/usr/src/lua/src"

# shellcheck shell=bash
# The oldest libclang that luasf takes and the newest must generate what the other stages' libclang does.
# shellcheck source=ci/stage.sh
source "$(dirname "$0")/../stage.sh"

# Debian's packages would stand where clang-sys searches, and so could change the other stages' libclang.
# Each needs its clang for the builtin headers.
conda_install libclang-16 libclang13=16 clang=16
conda_install libclang-newest libclang13 clang
apt_install libtinyxml2-dev
debian_flags "$sysroot"

# generate_with NAME FOLDER writes all that the libclang in FOLDER makes of some headers to $work/libclang/NAME.
generate_with() (
  export LIBCLANG_PATH=$2
  out=$work/libclang/$1
  engine=$root/tests/runtime/engine
  empty "$out"
  empty "$out.workspace"
  "$LUASF" -C "$out.workspace" generate "${debian[@]}"
  cp -r "$out.workspace"/output/{LuaSF,LuaGlue} "$out"
  bind() { "$LUASF" -C "$out.workspace" bind --module "$1" --out "$out/$1" "${@:2}"; }
  bind core --strict {Behaviour,Codecs,Data,Language,World}.hpp -- "-I$engine/core" "-I$sysroot/usr/src/lua/src"
  bind xml --strict --rules "$root/examples/tinyxml2/tinyxml2.yaml"
  bind spell --parts 1 --rules "$root/tests/fixtures/spellings/rules.yaml" -- "-I$root/tests/fixtures/spellings"
) >"$work/libclang.log" 2>&1

trap '(($? == 0)) || cat "$work/libclang.log" >&2' EXIT
mkdir -p "$work"
generate_with usual "/usr/lib/llvm-$LLVM_VERSION/lib"
"clang++-$LLVM_VERSION" -std=c++20 -fsyntax-only -I"$root/runtime/LuaGlue/include" -I"$sysroot/usr/src/lua/src" \
  -I"$root/tests/fixtures/spellings" "$work/libclang/usual/spell/src/bindings/part1.bind.cpp"

for version in 16 newest; do
  say "$("$tools/libclang-$version/bin/clang" --version | sed -n '1s/ (.*//p')"
  generate_with "$version" "$tools/libclang-$version/lib"
  diff -ru "$work/libclang/usual" "$work/libclang/$version" || die "libclang $version generates other files"
  LIBCLANG_PATH=$tools/libclang-$version/lib cargo test --locked --quiet --target-dir "$root/target" --test generator
done

#!/bin/bash
# What one more bound method costs: 20 classes of 15 methods less 20 classes of one, here and in sol2 with safeties on.
# shellcheck source=bench/common.sh
source "$(dirname "$0")/../common.sh"

classes=20 many=15
added=$((classes * (many - 1)))
mkdir "$work/include"
ln -s "$sysroot/usr/include/sol" "$work/include/sol"
compile=("clang++-$LLVM_VERSION" -std=c++20 -O2 -DNDEBUG -fPIC -fvisibility=hidden -shared -s
  -I"$package/include" -I"$work/include" -I"$root/bench/peers")

sol2_source() {
  printf '#include "Sol2.hpp"\n#include "engine.hpp"\nextern "C" [[gnu::visibility("default")]] void open(lua_State* state) {\n'
  echo 'sol::state_view lua(state); lua.new_usertype<engine::Point>("Point", "x", &engine::Point::x, "y", &engine::Point::y);'
  awk '/^class/ { name = $2; printf "auto t%s = lua.new_usertype<engine::%s>(\"%s\");\n", name, name, name }
    /^(float|void|Point|bool|int)/ { sub(/\(.*/, "", $2); printf "t%s[\"%s\"] = &engine::%s::%s;\n", name, $2, name, $2 }' "$1"
  echo '}'
}

# build NAME METHODS SIGNATURES
build() {
  local dir=$work/$1 sources
  mkdir "$dir"
  class_set "$classes" "$2" "$3" >"$dir/engine.hpp"
  sol2_source "$dir/engine.hpp" >"$dir/sol2.cpp"
  "$luasf" -C "$dir" bind "$dir/engine.hpp" --namespace engine --module engine --out "$dir/ours" 2>/dev/null
  mapfile -t sources < <(find "$dir/ours" -name '*.cpp')
  for _ in 1 2 3; do measure "ours-$1" "${compile[@]}" -I"$dir" "${sources[@]}" -o "$dir/ours.so"; done
  measure "sol2-$1" "${compile[@]}" -DSOL_ALL_SAFETIES_ON=1 "$dir/sol2.cpp" -o "$dir/sol2.so"
}

milliseconds() { figure %.2f "1000 * ($(cpu "$1-$2") - $(cpu "$1-base")) / $added"; }
bytes() { figure %.0f "($(wc -c <"$work/$2/$1.so") - $(wc -c <"$work/base/$1.so")) / $added"; }

# sol2 compiles once for each signature of a class, so repeated ones favour it.
build base 1 1
echo "| Signatures in a class | LuaSF, ms | sol2 safe, ms | LuaSF, bytes | sol2 safe, bytes |"
echo "|--:|--:|--:|--:|--:|"
for kinds in 5 "$many"; do
  build "$kinds" "$many" "$kinds"
  echo "| $kinds | $(milliseconds ours "$kinds") | $(milliseconds sol2 "$kinds") | $(bytes ours "$kinds") | $(bytes sol2 "$kinds") |"
done
echo
for kinds in 5 "$many"; do
  judge "Compile time, less than sol2's, $kinds signatures" "$(milliseconds sol2 "$kinds") / $(milliseconds ours "$kinds")" x least 20
  judge "Size, less than sol2's, $kinds signatures" "$(bytes sol2 "$kinds") / $(bytes ours "$kinds")" x least 8
done

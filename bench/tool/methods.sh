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
    /^(float|void|Point|bool)/ { sub(/\(.*/, "", $2); printf "t%s[\"%s\"] = &engine::%s::%s;\n", name, $2, name, $2 }' "$1"
  echo '}'
}

for methods in 1 "$many"; do
  dir=$work/$methods
  mkdir "$dir"
  class_set "$classes" "$methods" >"$dir/engine.hpp"
  sol2_source "$dir/engine.hpp" >"$dir/sol2.cpp"
  "$luasf" -C "$dir" bind "$dir/engine.hpp" --namespace engine --module engine --out "$dir/ours" 2>/dev/null
  mapfile -t sources < <(find "$dir/ours" -name '*.cpp')
  for _ in 1 2 3; do measure "ours$methods" "${compile[@]}" -I"$dir" "${sources[@]}" -o "$dir/ours.so"; done
  measure "sol2$methods" "${compile[@]}" -DSOL_ALL_SAFETIES_ON=1 "$dir/sol2.cpp" -o "$dir/sol2.so"
done

milliseconds() { figure %.2f "1000 * ($(cpu "$1$many") - $(cpu "${1}1")) / $added"; }
bytes() { figure %.0f "($(wc -c <"$work/$many/$1.so") - $(wc -c <"$work/1/$1.so")) / $added"; }

echo "| For each method | LuaSF | sol2 safe |"
echo "|---|--:|--:|"
echo "| Compile, CPU ms | $(milliseconds ours) | $(milliseconds sol2) |"
echo "| Stripped bytes | $(bytes ours) | $(bytes sol2) |"
echo
judge "Compile time, less than sol2's" "$(milliseconds sol2) / $(milliseconds ours)" x least 20
judge "Size, less than sol2's" "$(bytes sol2) / $(bytes ours)" x least 8

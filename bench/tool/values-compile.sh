#!/bin/bash
# Compiling a file that uses values: the two sides of the `values` benchmark, with -O2 and no compiler cache.
# shellcheck source=bench/common.sh
source "$(dirname "$0")/../common.sh"

mkdir "$work/include"
ln -s "$sysroot/usr/include/sol" "$work/include/sol"
compile=("clang++-$LLVM_VERSION" -std=c++20 -O2 -DNDEBUG -DSOL_ALL_SAFETIES_ON=1 -I"$package/include" -I"$work/include"
  -c -o "$work/values.o")
printf '#include <%s>\n' atomic memory optional string tuple variant vector >"$work/standard.cpp"

# The same two files with one more class, whose 15 methods are registered by hand.
class_set 1 15 >"$work/engine.hpp"
mapfile -t methods < <(awk '/^(float|void|Point|bool|int)/ { sub(/\(.*/, "", $2); print $2 }' "$work/engine.hpp")
with_class() {
  printf '#include "%s"\n#include "engine.hpp"\nusing C = engine::Class0;\nvoid bind(lua_State* L) {\n%s\n' \
    "$root/bench/peers/Values$1.cpp" "$2"
  for method in "${methods[@]}"; do echo "${3//@/$method}"; done
  echo '}'
}
with_class LuaGlue 'auto type = lua_glue::BindClass<C>(lua_glue::StateView(L).globals(), "C");' \
  'lua_glue::BindMethod(type, "@", &C::@);' >"$work/ours.cpp"
with_class Sol2 'auto type = sol::state_view(L).new_usertype<C>("C");' 'type["@"] = &C::@;' >"$work/sol2.cpp"

for _ in 1 2 3; do
  measure standard "${compile[@]}" "$work/standard.cpp"
  measure ours "${compile[@]}" "$root/bench/peers/ValuesLuaGlue.cpp"
  measure sol2 "${compile[@]}" "$root/bench/peers/ValuesSol2.cpp"
  measure ours-class "${compile[@]}" "$work/ours.cpp"
  measure sol2-class "${compile[@]}" "$work/sol2.cpp"
done

echo "| CPU seconds | LuaGlue | sol2 safe |"
echo "|---|--:|--:|"
echo "| The benchmark's file | $(figure %.2f "$(cpu ours)") | $(figure %.2f "$(cpu sol2)") |"
echo "| With a class of 15 methods | $(figure %.2f "$(cpu ours-class)") | $(figure %.2f "$(cpu sol2-class)") |"
echo "| The standard headers that LuaGlue needs, alone | $(figure %.2f "$(cpu standard)") | |"
echo
judge "Time against sol2's" "$(cpu ours) / $(cpu sol2)" x most 0.2
judge "Time against sol2's, with the class" "$(cpu ours-class) / $(cpu sol2-class)" x most 0.2

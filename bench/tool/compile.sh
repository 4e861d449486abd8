#!/bin/bash
# Compiling LuaGlue and all bindings from clean, with no compiler cache. SFML's own build takes 75 times its parse.
# shellcheck source=bench/common.sh
source "$(dirname "$0")/../common.sh"

mapfile -t roots < <(cached 'LUASF_LUA_ROOT|LUASF_SFML_ROOT|CMAKE_PROJECT_TOP_LEVEL_INCLUDES')
cmake -S "$output/LuaSF" -B "$work/build" -G Ninja -DCMAKE_BUILD_TYPE=Release "${compiler[@]}" "${roots[@]}" >/dev/null
cmake --build "$work/build" --target LuaSF_lua_shared >/dev/null
if [[ -f $(cached LUASF_SFML_ROOT | cut -d= -f2-)/CMakeLists.txt ]]; then
  cmake --build "$work/build" --target sfml-{graphics,audio,network} >/dev/null
fi

measure_parse parse
measure compile cmake --build "$work/build" --target LuaSF -j 1
measure_parse parse
measure_parse parse

echo "| Work | CPU seconds | Peak MB |"
echo "|---|--:|--:|"
echo "| LuaGlue and all bindings | $(figure %.1f "$(cpu compile)") | $(figure %.0f "$(memory compile)") |"
echo "| Parsing SFML's headers | $(figure %.2f "$(cpu parse)") | $(figure %.0f "$(memory parse)") |"
echo
judge "Time against SFML's own build" "$(cpu compile) / (75 * $(cpu parse))" x most 0.5
judge "Peak memory of a compiler" "$(memory compile)" " MB" most 500

#!/bin/bash
# What `luasf` adds to the time of the tools that it drives.
# shellcheck source=bench/common.sh
source "$(dirname "$0")/../common.sh"

"$luasf" -C "$workspace" build >/dev/null 2>&1
for ((run = 0; run < runs; run++)); do
  measure_parse parse
  rm -rf "$work/fresh"
  mkdir "$work/fresh"
  measure generate "$luasf" -C "$work/fresh" generate --sfml-prefix "$package" --lua-root "$sysroot/usr/src/lua"
  measure cmake cmake --build "$(dirname "$cache")"
  measure build "$luasf" -C "$workspace" build
done

echo "| Command | CPU seconds | Baseline | CPU seconds |"
echo "|---|--:|---|--:|"
echo "| \`luasf generate\`, from clean | $(figure %.2f "$(cpu generate)") | \`clang++ -fsyntax-only\` | $(figure %.2f "$(cpu parse)") |"
echo "| \`luasf build\`, nothing changed | $(figure %.2f "$(cpu build)") | \`cmake --build\` | $(figure %.2f "$(cpu cmake)") |"
echo
judge "Generation against the parse" "$(cpu generate) / $(cpu parse)" x most 1.3
judge "A build with nothing to do" "$(cpu build)" " s" most 0.1

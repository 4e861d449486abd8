#!/usr/bin/env bash
# Runs the fuzzer in a temporary folder, on a display of its own. All paths are absolute.
#   run.sh STUB FONT CALLS SEED RUNNER...
# FUZZ_TRACE=1 prints each call before it is made. FUZZ_SCRIPT=growth.lua runs the test for growth in its place.
set -euo pipefail

here=$(cd "$(dirname "$0")" && pwd)
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cp "$2" "$folder/scratch-font.ttf"
cd "$folder"

# Mesa's cache is outside the folder, and Mesa crashes on a source that it has cached for another kind of shader.
export MESA_SHADER_CACHE_DISABLE=true
# Its default renderer would spend most of the run compiling.
export GALLIUM_DRIVER=softpipe DRAW_USE_LLVM=0
export LSAN_OPTIONS="suppressions='$here/leaks.supp'"

# Most of stderr is SFML complaining of bad arguments. Only a report, or else the end, is shown.
xvfb-run -a "${@:5}" "$here/${FUZZ_SCRIPT:-fuzz.lua}" "$1" "$3" "$4" 2>errors.log || {
  grep -a -m1 -A150 -E "^==[0-9]+==ERROR|runtime error|Assertion|rss limit|^X Error" errors.log >&2 || tail -n 40 errors.log >&2
  exit 1
}

# shellcheck shell=bash
# Debian's builds of seven libraries, bound with no rules: each must compile, load and work under the sanitizers.
# shellcheck source=ci/stage.sh
source "$(dirname "$0")/../stage.sh"

apt_install jq lib{box2d,bullet,glm,imgui,jsoncpp,pugixml,yaml-cpp}-dev
build=$work/libraries
flags="-fsanitize=address,undefined -fno-sanitize=vptr -fno-sanitize-recover=all"
# The leak checker must still see the modules' own variables after lua_close.
CC=clang-$LLVM_VERSION CXX=clang++-$LLVM_VERSION cmake -S "$root/tests/libraries" -B "$build" \
  -DCMAKE_{C,CXX}_COMPILER_LAUNCHER=ccache -DCMAKE_CXX_FLAGS="$flags" -DCMAKE_{SHARED,MODULE}_LINKER_FLAGS=-Wl,-z,nodelete \
  -DCMAKE_EXE_LINKER_FLAGS="$flags -fsanitize-link-c++-runtime -lstdc++" \
  -DLUAGLUE_ROOT="$root/runtime/LuaGlue" -DLUA_ROOT="$sysroot/usr/src/lua" -DLUASF_EXECUTABLE="$LUASF" >/dev/null
cmake --build "$build" >"$build.log" 2>&1 || die "$(grep -v '^warning: \|^\[' "$build.log" | tail -n 60)"

export LUA_CPATH="$build/?.so"
for script in use use_idioms fuzz_box2d fuzz_imgui; do "$build/lua" "$root/tests/libraries/$script.lua"; done
expect "volume 0.5, muted true, name Ada Lovelace" "$build/lua" "$root/examples/imgui/frame.lua"

# At least 90% of each library's declarations must be bound. Templates do not count, and an overload that a wider one
# hides counts as not bound, unless it has a name of its own.
share='[.bound, .bound + .skipped + (.excluded | map(select(.reason | test("go to the wider"))))
  | map(select(.template | not)) | length] | @tsv'
for library in box2d imgui glm pugi json yaml bullet; do
  read -r bound all < <(jq -r "$share" "$(find "$build" -path "*/$library/coverage.json")")
  say "$library: $bound of $all, $((100 * bound / all))%"
  ((100 * bound >= 90 * all)) || die "less than 90% of $library is bound"
done

#!/bin/bash
# Usage: tests/grammar/run.sh BUILD FIRST-SEED LAST-SEED
#
# Binds random headers with no rules, and compiles and loads the result, with GCC and Clang by turns. BUILD is a build
# folder of examples/tinyxml2, which has a Lua and LuaGlue. The headers and bindings of a failure stay in BUILD/grammar.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd) build=$(realpath "$1")
compilers=(g++ "clang++-${LLVM_VERSION:-19}") batch=${BATCH:-25} failed=()
lua_include=$(sed -n 's/^LUA_ROOT:[A-Z]*=//p' "$build/CMakeCache.txt")/src

# try FIRST LAST makes one module of those seeds' headers, in the current folder.
try() {
  local seed
  for seed in $(seq "$1" "$2"); do "$build/lua" "$here/header.lua" "$seed" >"$seed.hpp" || return; done
  "${LUASF:-luasf}" bind ./*.hpp --namespace random_headers --module random --out . --parts 1 -- -I. -I"$here" &&
    "${compilers[$1 / batch % 2]}" -std=c++20 -w -fPIC -fvisibility=hidden -shared -I. -I"$here" -I"$lua_include" \
      -I"$here/../../runtime/LuaGlue/include" src/bindings/*.cpp -L"$build/LuaGlue" -lLuaGlue -o random.so &&
    LD_LIBRARY_PATH=$build/LuaGlue LUA_CPATH='./?.so' "$build/lua" -e 'assert(next((require "random")))'
}

for ((first = $2; first <= $3; first += batch)); do
  last=$((first + batch - 1 < $3 ? first + batch - 1 : $3)) folder=$build/grammar/$first
  rm -rf "$folder"
  mkdir -p "$folder"
  if (cd "$folder" && try "$first" "$last" >log 2>&1); then
    rm -r "$folder"
  else
    grep -m 10 'error\|lua:' "$folder/log" >&2 || true
    failed+=("$first-$last")
  fi
done
((${#failed[@]} == 0)) || {
  echo "error: these seeds failed: ${failed[*]}" >&2
  exit 1
}
echo "Bound, compiled and loaded the headers of seeds $2 to $3"

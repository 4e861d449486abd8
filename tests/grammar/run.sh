#!/bin/bash
# Usage: tests/grammar/run.sh BUILD FIRST-SEED LAST-SEED
#
# Binds random headers with no rules, and compiles and loads the result, with GCC and Clang by turns. BUILD is a build
# folder of examples/tinyxml2, which has a Lua and LuaGlue. The headers and bindings of a failure stay in BUILD/grammar.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd) build=$(realpath "$1")
compilers=(g++ "clang++-${LLVM_VERSION:-19}") batch=${BATCH:-25} last_seed=$3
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

# try_batch FIRST prints the batch's seeds if they fail.
try_batch() {
  local last=$(($1 + batch - 1 < last_seed ? $1 + batch - 1 : last_seed)) folder=$build/grammar/$1
  rm -rf "$folder"
  mkdir -p "$folder"
  if (cd "$folder" && try "$1" "$last" >log 2>&1); then
    rm -r "$folder"
  else
    grep -m 10 'error\|lua:' "$folder/log" >&2 || true
    echo "$1-$last"
  fi
}

# xargs starts this script again for each batch, with --batch in place of the first seed.
if [[ $2 == --batch ]]; then
  try_batch "$4"
  exit
fi
failed=$(seq "$2" "$batch" "$3" | xargs -n 1 -P "$(nproc)" "$0" "$build" --batch "$3" | xargs)
[[ ! $failed ]] || {
  echo "error: these seeds failed: $failed" >&2
  exit 1
}
echo "Bound, compiled and loaded the headers of seeds $2 to $3"

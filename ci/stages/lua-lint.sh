# shellcheck shell=bash
# The stub and our Lua under the Lua language server, with its default limits.
# shellcheck source=ci/stage.sh
source "$(dirname "$0")/../stage.sh"

install_linters
generate_bindings
stub=$generated/LuaSF/LuaSF.d.lua
project=$work/lua-lint

# The server skips a file of 500,000 bytes, and a fork needs room for what it adds.
(($(wc -c <"$stub") < 496000)) || die "the stub has grown to $(wc -c <"$stub") bytes"

# check FILE... runs the server on a project of the stub and those files.
check() {
  empty "$project"
  cp -r "$stub" "$generated/LuaSF/runner/stub" "$root/examples/.luarc.json" "$@" "$project"
  lua-language-server --check "$project" --checklevel=Warning --logpath "$work/lua-log" --metapath "$work/lua-meta"
}

samples=$work/lua-samples
empty "$samples"
awk -v to="$samples/sample" '/^```/ { file = $0 == "```lua" ? to (++count) ".lua" : ""; next } file { print >file }' \
  "$root"/README.md "$root"/docs/{games,lua,additions,scripting,migrating}.md
check "$root/examples" "$root/runtime/consumer/check.lua" "$root/runtime/lua-game" "$samples"

# Each line that ends in a diagnostic's name must get it, and no other line may get any.
mistakes=$root/tests/fixtures/mistakes.lua
check "$mistakes" >"$work/lua-mistakes.log" && die "the language server found none of the mistakes in $mistakes"
grep -n ' -- [a-z-]*$' "$mistakes" | sed 's/:.* -- / /' >"$work/lua-mistakes.expected"
sed 's/\x1b\[[0-9;]*m//g' "$work/lua-mistakes.log" | awk '
  match($0, /mistakes\.lua:[0-9]+/) { line = substr($0, RSTART + 13, RLENGTH - 13) }
  line && match($0, /\([a-z-]+\)$/) { print line, substr($0, RSTART + 1, RLENGTH - 2); line = 0 }' |
  sort -k1,1n -k2 -u | diff "$work/lua-mistakes.expected" - || die "the language server misjudges $mistakes"

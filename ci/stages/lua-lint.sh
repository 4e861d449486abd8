# shellcheck shell=bash
# The stub and our Lua under the Lua language server, with its default limits.
# shellcheck source=ci/stage.sh
source "$(dirname "$0")/../stage.sh"

install_linters
generate_bindings
stub=$generated/LuaSF/LuaSF.d.lua
# With this name, the paths in examples/.luarc.json lead into the project, whose stubs and plugin are then checked too.
project=$work/lua-lint/output
has_plugin=true

# The server skips a file of 500,000 bytes, and a fork needs room for what it adds.
(($(wc -c <"$stub") < 496000)) || die "the stub has grown to $(wc -c <"$stub") bytes"

# check FILE... runs the server on a project of the stub and those files.
check() {
  local status=0
  empty "$project"
  empty "$work/lua-log"
  (cd "$generated" && cp -r --parents LuaSF/LuaSF.d.lua LuaSF/runner/stub "$project")
  cp -r "$root/examples/.luarc.json" "$@" "$project"
  $has_plugin || rm "$project/LuaSF/runner/stub/LuaSF.plugin.lua"
  lua-language-server --check "$project" --checklevel=Warning --logpath "$work/lua-log" --metapath "$work/lua-meta" ||
    status=$?
  ! grep -rE 'LuaSF\.plugin\.lua:[0-9]+:' "$work/lua-log" >&2 || die "the plugin raised an error"
  return "$status"
}

samples=$work/lua-samples
empty "$samples"
awk -v to="$samples/sample" '/^```/ { file = $0 == "```lua" ? to (++count) ".lua" : ""; next } file { print >file }' \
  "$root"/README.md "$root"/docs/{games,lua,additions,scripting,migrating}.md
check "$root/examples" "$root/runtime/consumer/check.lua" "$root/runtime/lua-game" "$samples"

mistakes=$root/tests/fixtures/mistakes.lua
# judge PATTERN passes if each line that ends in the pattern and a diagnostic's name gets it, and no other gets any.
judge() {
  check "$mistakes" >"$work/lua-mistakes.log" && die "the language server found none of the mistakes in $mistakes"
  grep -nE "$1[a-z-]+\$" "$mistakes" | sed 's/:.* / /' >"$work/lua-mistakes.expected"
  sed 's/\x1b\[[0-9;]*m//g' "$work/lua-mistakes.log" | awk '
    match($0, /mistakes\.lua:[0-9]+/) { line = substr($0, RSTART + 13, RLENGTH - 13) }
    line && match($0, /\([a-z-]+\)$/) { print line, substr($0, RSTART + 1, RLENGTH - 2); line = 0 }' |
    sort -k1,1n -k2 -u | diff "$work/lua-mistakes.expected" - || die "the language server misjudges $mistakes"
}
judge ' -- (plugin: )?'
has_plugin=false judge ' -- '

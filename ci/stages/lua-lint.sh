# shellcheck shell=bash
# The examples and the stub, under the Lua language server.
# shellcheck source=ci/stage.sh
source "$(dirname "$0")/../stage.sh"

install_linters
generate_bindings
project=$work/lua-lint
empty "$project"
cp -r "$root/examples" "$generated/LuaSF/LuaSF.d.lua" "$project"
echo '{ "runtime.version": "Lua 5.5", "workspace.preloadFileSize": 10000 }' >"$project/.luarc.json"
lua-language-server --check "$project" --checklevel=Warning --logpath "$work/lua-lint-log" --metapath "$work/lua-meta"

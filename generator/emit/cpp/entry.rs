//! Renders `luaopen_NAME`, the function by which `require` or a host opens a module.

use crate::emit::put;
use crate::model::Module;

pub fn header(Module { name, .. }: &Module) -> String {
    format!(
        "#pragma once\n\nstruct lua_State;\n\n\
         /// Opens the module, after those that it is built on, and returns its table. May raise a Lua error.\n\
         /// A host calls `luaL_requiref(state, \"{name}\", luaopen_{name}, 0)`.\n\
         extern \"C\" int luaopen_{name}(lua_State* state);\n"
    )
}

pub fn definition(Module { name, imports, .. }: &Module) -> String {
    let mut out = String::new();
    imports.iter().for_each(|import| put!(out, "\nextern \"C\" int luaopen_{import}(lua_State* state);"));
    put!(out, "\nextern \"C\" LUAGLUE_MODULE_EXPORT int luaopen_{name}(lua_State* state) {{");
    let imports: Vec<_> = imports.iter().map(|import| format!("luaopen_{import}")).collect();
    put!(out, "    return lua_glue::requireModule(state, {name}_module(), {{{}}});\n}}", imports.join(", "));
    out
}

//! Declares an enum in the stub, in such a way that LuaLS reports a value of the wrong enum.

use super::syntax::{documentation, heading, key, table};
use crate::emit::put;
use crate::model::{Enum, Module, Role, Shape};

/// LuaLS accepts one enum for another if their numbers agree. To prevent that, each enumerator is annotated with a
/// hidden enum type, `NAME.id`, whose only value is a hash of the enum's path.
pub fn declaration(bound: &Enum, module: &Module) -> String {
    let (mut out, mut mark) = (String::new(), String::new());
    if needs_hidden_type(bound, module) {
        let number = bound.path.bytes().fold(0u32, |hash, byte| hash.wrapping_mul(31).wrapping_add(byte.into()));
        put!(
            out,
            "\ndo\n  ---@enum {}.id\n  local _ = {{\n    id = {number}, ---@type {number}\n  }}\nend",
            bound.path
        );
        mark = format!(" ---@type {}.id", bound.path);
    }
    put!(out, "\n{}---@enum {}\n{} = {{", heading(&documentation(&bound.doc)), bound.path, table(&bound.path));
    for enumerator in &bound.enumerators {
        heading(&documentation(&enumerator.doc)).lines().for_each(|line| put!(out, "  {line}"));
        put!(out, "  {} = {},{mark}", key(&enumerator.name), enumerator.value);
    }
    out + "}\n"
}

/// Whether the enum gets the hidden type. The annotations enlarge the stub, and help only if some function takes the
/// enum. Flags get none, because combining flags gives a plain integer.
fn needs_hidden_type(bound: &Enum, module: &Module) -> bool {
    let methods = module.classes.iter().flat_map(|class| class.functions(Role::Plain));
    let functions = methods.chain(module.scopes.iter().flat_map(|scope| &scope.functions));
    let mut arguments = functions.flat_map(|it| &it.overloads).flat_map(|it| &it.arguments);
    let is_this = |shape: &Shape| matches!(shape, Shape::Enum { path, .. } if *path == bound.path);
    !bound.is_flags && !bound.enumerators.is_empty() && arguments.any(|argument| argument.shape.any(&is_this))
}

//! Declares a class in the stub: its bases, fields, elements and operators, and the types that convert to it.

use super::functions::function_type;
use super::syntax::{self, documentation, heading, key, remark};
use crate::emit::lua_types::{accepted_by, accepted_for, convertible_name, enclosed, name_of};
use crate::emit::put;
use crate::model::{Assembly, Class, Field, Function, Metamethod, Module, Overload, PlainTable, Role, Shape};

/// The metamethods that LuaLS's `@operator` cannot declare, each with its Lua operator. The class's description lists
/// them.
const COMPARISONS: [(Metamethod, &str); 3] =
    [(Metamethod::Equality, "`==`"), (Metamethod::Less, "`<`"), (Metamethod::LessOrEqual, "`<=`")];

pub fn declaration(index: usize, module: &Module) -> String {
    let class = &module.classes[index];
    let mut documentation = documentation(&class.doc);
    let has = |wanted: &Metamethod| class.functions(Role::Metamethod(*wanted)).next().is_some();
    let comparisons: Vec<_> = COMPARISONS.iter().filter(|(name, _)| has(name)).map(|(_, symbol)| *symbol).collect();
    documentation
        .blocks
        .extend((!comparisons.is_empty()).then(|| format!("Compares with {}.", comparisons.join(", "))));

    let mut out = format!("\n{}", heading(&documentation));
    let bases: Vec<_> = class.direct_bases.iter().map(|base| module.classes[*base].path.as_str()).collect();
    put!(out, "---@class {}{}{}", class.path, if bases.is_empty() { "" } else { ": " }, bases.join(", "));
    for field in &class.fields {
        let ty = member_type(&field.shape, field.set.is_some(), module);
        put!(out, "---@field {} {ty}{}", key(&field.name), remark(&summary(field)));
    }
    let elements = class.functions(Role::GetElement).flat_map(|function| function.overloads.first());
    for (overload, element) in elements.filter_map(|overload| Some((overload, overload.outputs.first()?))) {
        let text = syntax::documentation(&overload.doc).blocks.into_iter().next().unwrap_or_default();
        let is_assignable = class.functions(Role::SetElement).next().is_some();
        put!(out, "---@field [integer] {}{}", member_type(&element.shape, is_assignable, module), remark(&text));
    }
    let mut operators: Vec<String> = Vec::new();
    for line in class.metamethods().flat_map(|function| operator_lines(function, index, module)) {
        if !operators.contains(&line) {
            put!(out, "{line}");
            operators.push(line);
        }
    }
    put!(out, "{} = {{}}", syntax::table(&class.path));
    out + &conversions(class, module)
}

/// Declares `__copy` and `__deepcopy`, which LuaGlue adds as aliases of a class's `deepcopy` method.
pub fn copy_protocol(class: &Class, method: &Function) -> String {
    let names = ["__copy", "__deepcopy"].into_iter().filter(|_| method.name == "deepcopy");
    let member = |name| syntax::member(&class.path, name);
    names.map(|name| format!("{} = {}\n", member(name), member("deepcopy"))).collect()
}

/// The stub type of a field or an element. LuaLS uses one type for reading and writing, so the table forms that a
/// script may assign are declared as subclasses of the member's class.
fn member_type(shape: &Shape, is_assignable: bool, module: &Module) -> String {
    let name = name_of(shape, module);
    let Shape::Class(class) = *shape else { return name };
    match module.classes[class].plain_table.as_ref().filter(|table| is_assignable && table.assembly.is_none()) {
        Some(table) if table.fields.iter().any(|(_, is_optional)| *is_optional) => {
            format!("{name}|{name}.fields|{name}.list")
        }
        Some(_) => format!("{name}|{name}.list"),
        None => name,
    }
}

fn summary(field: &Field) -> String {
    let read_only = field.set.is_none().then(|| "(read-only)".to_owned());
    documentation(&field.doc).blocks.into_iter().chain(read_only).collect::<Vec<_>>().join(" ")
}

fn operator_lines(function: &Function, class: usize, module: &Module) -> Vec<String> {
    let name = function.name.trim_start_matches("__");
    let is_arithmetic = matches!(function.metamethod(), Some(Metamethod::Binary | Metamethod::Unary));
    let line = |overload: &Overload| {
        if function.metamethod() == Some(Metamethod::Call) {
            return Some(format!("---@overload {}", function_type(overload, 1, module)));
        }
        let result = name_of(&overload.outputs.first().filter(|_| is_arithmetic)?.shape, module);
        // LuaLS tries both orders of the operands, so `2 * v` is declared like `v * 2`.
        let operand = match overload.arguments.as_slice() {
            [left, right] if left.shape == Shape::Class(class) => format!("({})", accepted_by(right, module)),
            [left, _] => format!("({})", accepted_by(left, module)),
            _ => String::new(),
        };
        Some(format!("---@operator {name}{operand}: {result}"))
    };
    function.overloads.iter().filter_map(line).collect()
}

fn conversions(class: &Class, module: &Module) -> String {
    if !class.is_convertible() {
        return String::new();
    }
    let mut out = String::new();
    let mut forms = vec![class.path.clone()];
    if let Some(table) = &class.plain_table {
        // A table that names every field already matches the class itself, so `.fields` is needed only if some are
        // optional.
        let has_optional = table.fields.iter().any(|(_, is_optional)| *is_optional);
        let is_ordered = table.assembly != Some(Assembly::ByName);
        for (suffix, by_name) in
            [has_optional.then_some(("fields", true)), is_ordered.then_some(("list", false))].into_iter().flatten()
        {
            let name = format!("{}.{suffix}", class.path);
            put!(out, "\n---@class (partial) {name}: {}{}", class.path, plain_fields(class, table, by_name, module));
            forms.push(name);
        }
    }
    for source in &class.implicit_from {
        let name = enclosed(name_of(source.shape.present(), module));
        if !forms.contains(&name) {
            forms.push(name);
        }
    }
    put!(out, "\n---@alias {} {}", convertible_name(&class.path), forms.join("|"));
    out
}

/// The `@field` lines of a class's table form. LuaLS reports a missing field for a class, but not for a table type.
fn plain_fields(class: &Class, table: &PlainTable, by_name: bool, module: &Module) -> String {
    let line = |(&(field, is_optional), position): (&(usize, bool), usize)| {
        let Field { name, shape, .. } = &class.fields[field];
        let key = if by_name { key(name) } else { format!("[{position}]") };
        format!("\n---@field {key}{} {}", if is_optional { "?" } else { "" }, accepted_for(shape, module))
    };
    table.fields.iter().zip(1..).map(line).collect()
}

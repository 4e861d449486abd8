//! NAME.d.lua: the API as lua-language-server annotations.

use super::lua_types::{name_of, parameter_list};
use super::{markdown, put};
use crate::model::{Class, Doc, Enum, Function, Module, Scope};

/// The stub's entries, each a declaration with its documentation, by the source file that binds them.
pub fn by_unit(module: &Module) -> Vec<(String, Vec<String>)> {
    let mut header = Some(format!("---@meta\n\n{0} = {0} or {{}}\n", module.table));
    let entries = |unit: &str| {
        let mut entries: Vec<_> = header.take().into_iter().collect();
        for class in module.classes.iter().filter(|class| class.unit.as_deref() == Some(unit)) {
            entries.push(class_entry(class, module));
            entries.extend(
                class
                    .constructor
                    .iter()
                    .chain(&class.methods)
                    .map(|function| function_entry(&class.path, function, module)),
            );
        }
        for scope in module.scopes.iter().filter(|scope| scope.unit == unit) {
            entries.push(scope_entry(scope, module));
            entries.extend(scope.functions.iter().map(|function| function_entry(&scope.path, function, module)));
        }
        entries.extend(module.enums.iter().filter(|bound| bound.unit.as_deref() == Some(unit)).map(enum_entry));
        entries.extend(
            module
                .aliases
                .iter()
                .filter(|alias| alias.unit == unit)
                .map(|alias| format!("\n{} = {}\n", alias.path, alias.target)),
        );
        (unit.to_owned(), entries)
    };
    module.units().into_iter().map(entries).collect()
}

fn documented(doc: &Doc) -> String {
    markdown::lines(&doc.comment).iter().fold(String::from("\n"), |text, line| text + "--- " + line + "\n")
}

fn class_entry(class: &Class, module: &Module) -> String {
    let mut out = documented(&class.doc);
    let bases: Vec<_> = class.direct_bases.iter().map(|base| module.classes[*base].path.as_str()).collect();
    put!(out, "---@class {}{}{}", class.path, if bases.is_empty() { "" } else { ": " }, bases.join(", "));
    for field in &class.fields {
        put!(out, "---@field {} {}", field.name, name_of(&field.shape, module));
    }
    put!(out, "{} = {{}}", class.path);
    out
}

fn function_entry(path: &str, function: &Function, module: &Module) -> String {
    let mut out = function.overloads.first().map(|overload| documented(&overload.doc)).unwrap_or_default();
    for overload in &function.overloads {
        let results: Vec<_> = overload.outputs.iter().map(|output| name_of(&output.shape, module)).collect();
        put!(
            out,
            "---@overload fun({}){}{}",
            parameter_list(overload, module),
            if results.is_empty() { "" } else { ": " },
            results.join(", ")
        );
    }
    put!(out, "function {path}.{}(...) end", function.name);
    out
}

fn scope_entry(scope: &Scope, module: &Module) -> String {
    let mut out = format!("\n{0} = {0} or {{}}\n", scope.path);
    for enumerator in &scope.enumerators {
        put!(out, "{}.{} = {}", scope.path, enumerator.name, enumerator.value);
    }
    for field in scope.constants.iter().chain(&scope.variables) {
        put!(out, "---@type {}\n{}.{} = nil", name_of(&field.shape, module), scope.path, field.name);
    }
    out
}

fn enum_entry(bound: &Enum) -> String {
    let mut out = documented(&bound.doc);
    put!(out, "---@enum {0}\n{0} = {{", bound.path);
    for enumerator in &bound.enumerators {
        put!(out, "    {} = {},", enumerator.name, enumerator.value);
    }
    out + "}\n"
}

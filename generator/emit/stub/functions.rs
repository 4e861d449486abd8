//! Declares functions in the stub. Each overload gets its own definition, because `@overload` cannot carry
//! documentation.

use std::collections::HashSet;

use super::constants::is_copy_of_constant;
use super::syntax::{self, documentation, heading, local, remark};
use crate::emit::lua_types::{accepted_by, enclosed, name_of};
use crate::emit::markdown::Documentation;
use crate::emit::put;
use crate::model::{Argument, Function, Module, Output, Overload, Role, Value};
use crate::names::is_lua_name;

pub fn definitions(path: &str, function: &Function, module: &Module) -> String {
    let mut out = String::new();
    let mut written: Vec<String> = Vec::new();
    let mut signatures = HashSet::new();
    // If several overloads have the same Lua types, calls reach only the first, so only the first is declared.
    let is_distinct = |overload: &&Overload| {
        let types: Vec<_> = overload.arguments.iter().map(|argument| accepted_by(argument, module)).collect();
        signatures.insert((types, overload.required))
    };
    for overload in function.overloads.iter().filter(is_distinct) {
        let mut documentation = documentation(&overload.doc);
        // An editor shows all overloads together, so a repeated paragraph is dropped. Each overload keeps its summary.
        let details = documentation.blocks.split_off(documentation.blocks.len().min(1));
        let is_new = |block: &String| !overload.is_spread && !written.contains(block);
        documentation.blocks.extend(details.into_iter().filter(is_new));
        written.extend_from_slice(&documentation.blocks);
        put!(
            out,
            "\n{}{}",
            heading(&documentation),
            definition(path, &function.name, overload, &documentation, module)
        );
    }
    out
}

fn definition(path: &str, name: &str, overload: &Overload, documentation: &Documentation, module: &Module) -> String {
    let has_colon = overload.is_method && is_lua_name(name);
    let required = overload.counts().next().unwrap_or_default();
    let mut out = String::new();
    let mut names = Vec::new();
    for (position, argument) in overload.arguments.iter().enumerate().skip(usize::from(has_colon)) {
        let name = local(overload.shown_name(argument), position + 1);
        let (mark, ty) = parameter_type(argument, position >= required, module);
        put!(out, "---@param {name}{mark} {ty}{}", remark(documentation.parameter(&argument.name)));
        names.push(name);
    }
    for (position, output) in overload.outputs.iter().enumerate() {
        let ty = name_of(&output.shape, module);
        let text = match documentation.parameter(&output.name) {
            // A getter's `@return` text would repeat its summary.
            _ if name.starts_with("get") && overload.arguments.len() == usize::from(overload.is_method) => "",
            text if position == 0 && (text.is_empty() || output.name == "result") => &documentation.result,
            text => text,
        };
        let is_named = overload.outputs.len() > 1 && output.name != "result";
        let label = if is_named { Some(output.name.as_str()) } else { result_label(name, overload, output, module) };
        let label = label.map(|label| format!(" {}", local(label, position + 1))).unwrap_or_default();
        put!(out, "---@return {ty}{label}{}", remark(text));
    }
    if overload.gives_reason() {
        put!(out, "---@return string|nil reason");
    }
    // Getters go without `@nodiscard` to keep the stub small: nobody calls one for its side effects.
    if overload.must_use && !overload.outputs.is_empty() && !name.starts_with("get") {
        put!(out, "---@nodiscard");
    }

    let (names, target) = (names.join(", "), syntax::member(path, name));
    out + &match target.rsplit_once('.') {
        _ if target.contains('[') => {
            let receiver = if has_colon { ["self", &names].join(", ") } else { names };
            format!("{target} = function({}) end", receiver.trim_end_matches(", "))
        }
        Some((table, _)) if has_colon => format!("function {table}:{name}({names}) end"),
        _ => format!("function {target}({names}) end"),
    }
}

/// The name of a result that is easy to misuse: `copy` if a change to it is lost, or `next` if an iterator repeats the
/// method `name` until the result is nil. The editor shows the name, and LuaSF.plugin.lua looks for it.
fn result_label(name: &str, overload: &Overload, output: &Output, module: &Module) -> Option<&'static str> {
    if is_copy_of_constant(output, module) {
        return Some("copy");
    }
    let class = &module.classes[overload.arguments.first().filter(|_| overload.is_method)?.shape.class()?];
    let mut outputs = class.functions(Role::Plain).flat_map(|it| &it.overloads).flat_map(|it| &it.outputs);
    outputs.any(|it| matches!(&it.value, Value::RepeatedCall(method) if method == name)).then_some("next")
}

/// The suffix of a parameter's name, which is `?` if the parameter is optional, and the parameter's stub type.
fn parameter_type(argument: &Argument, is_optional: bool, module: &Module) -> (&'static str, String) {
    if !is_optional {
        return ("", accepted_by(argument, module));
    }
    ("?", accepted_by(&Argument { shape: argument.shape.present().clone(), ..argument.clone() }, module))
}

/// The overload as a `fun(...)` type, without its first `skipped` arguments.
pub fn function_type(overload: &Overload, skipped: usize, module: &Module) -> String {
    let parameters = overload.arguments.iter().enumerate().skip(skipped).map(|(position, argument)| {
        let (mark, ty) = parameter_type(argument, position >= overload.required, module);
        format!("{}{mark}: {}", local(&argument.name, position + 1), enclosed(ty))
    });
    let results: Vec<_> = overload.outputs.iter().map(|output| name_of(&output.shape, module)).collect();
    let colon = if results.is_empty() { "" } else { ": " };
    format!("fun({}){colon}{}", parameters.collect::<Vec<_>>().join(", "), results.join(", "))
}

//! Declares the named callback types in the stub: the aliases of special codecs, and the method tables of interfaces.

use super::syntax::{documentation, heading, key, local};
use crate::emit::lua_types::{accepted_for, name_of};
use crate::emit::put;
use crate::model::{Implementation, Module, Override, OverrideParameter, Route};

pub fn declarations(module: &Module) -> String {
    let aliases = module.callback_codecs.iter().filter(|codec| codec.rule.alias.is_some());
    let aliases = aliases.map(|codec| format!("\n---@alias {} {}\n", codec.lua_type, codec.rule.lua));
    let classes = module.classes.iter();
    aliases
        .chain(classes.filter_map(|class| Some(methods(&class.path, class.implementation.as_ref()?, module))))
        .collect()
}

fn methods(path: &str, implementation: &Implementation, module: &Module) -> String {
    let mut out = format!("\n---@class {path}.Table\n");
    for function in &implementation.overrides {
        let mark = if function.fallback.is_some() { "?" } else { "" };
        let with_self = signature(function, module).replacen("fun(", "fun(self: any, ", 1).replacen(", )", ")", 1);
        put!(out, "{}---@field {}{mark} {with_self}", heading(&documentation(&function.doc)), key(&function.name));
    }
    let lone = implementation.sole_requirement().map(|function| format!("|({})", signature(function, module)));
    put!(out, "\n---@alias {path}.Methods {path}.Table{}", lone.unwrap_or_default());
    out
}

fn signature(function: &Override, module: &Module) -> String {
    match &function.route {
        Route::Policy(signature) => signature.clone(),
        Route::Direct { arguments, results, .. } => {
            let parameters = arguments.iter().zip(1..);
            let parameters: Vec<_> = parameters
                .map(|(OverrideParameter { name, shape, .. }, position)| {
                    format!("{}: {}", local(name, position), name_of(shape, module))
                })
                .collect();
            let result = results.first().map(|shape| format!(": {}", accepted_for(shape, module)));
            format!("fun({}){}", parameters.join(", "), result.unwrap_or_default())
        }
    }
}

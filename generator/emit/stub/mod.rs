//! Renders the stub, NAME.d.lua, which declares the module for lua-language-server (LuaLS).

mod callbacks;
mod classes;
mod constants;
mod enums;
mod functions;
mod syntax;

use std::collections::BTreeSet;

use super::put;
use crate::model::{Alias, Module, Role, Scope};
use syntax::{documentation, heading, member, table};

/// The stub's entries, grouped by the source file that binds them. An entry is a declaration with its documentation.
pub fn by_unit(module: &Module) -> Vec<Vec<String>> {
    let mut preamble = Some(preamble(module) + &callbacks::declarations(module) + &constants::declarations(module));
    let entries = |unit: usize| {
        let is_here = |home: &Option<usize>| *home == Some(unit);
        let mut entries: Vec<_> = preamble.take().into_iter().collect();
        for (index, class) in module.classes.iter().enumerate().filter(|(_, class)| is_here(&class.unit)) {
            entries.push(classes::declaration(index, module));
            let functions = class.functions(Role::Constructor).chain(class.functions(Role::Plain));
            let entry = |it| functions::definitions(&class.path, it, module) + &classes::copy_protocol(class, it);
            entries.extend(functions.map(entry));
        }
        entries.extend(
            module.enums.iter().filter(|bound| is_here(&bound.unit)).map(|bound| enums::declaration(bound, module)),
        );
        for scope in module.scopes.iter().filter(|scope| scope.unit == unit) {
            entries.push(values(scope, module));
            entries
                .extend(scope.functions.iter().map(|function| functions::definitions(&scope.path, function, module)));
        }
        entries.extend(module.aliases.iter().filter(|alias| alias.unit == unit).map(alias));
        entries.retain(|entry| !entry.is_empty());
        entries
    };
    let mut units: Vec<Vec<_>> = (0..module.units).map(entries).collect();
    if let Some(last) = units.last_mut().filter(|_| module.has_entry_point) {
        last.push(format!("\nreturn {}\n", table(&module.table)));
    }
    units
}

/// The start of the stub. It declares each namespace's table as a class, so that LuaLS reports a misspelt member.
fn preamble(module: &Module) -> String {
    let classes = module.classes.iter().filter(|class| class.unit.is_some()).map(|class| class.path.as_str());
    let enums = module.enums.iter().filter(|bound| bound.unit.is_some()).map(|bound| bound.path.as_str());
    let members = classes.chain(enums).chain(module.aliases.iter().map(|alias| alias.path.as_str()));
    let scopes = module.scopes.iter().map(|scope| scope.path.as_str());
    let parents = members.chain(scopes.clone()).flat_map(|path| path.match_indices('.').map(|(dot, _)| &path[..dot]));
    let paths: BTreeSet<_> = parents.chain(scopes).chain([module.table.as_str()]).collect();

    // `---@meta NAME` makes LuaLS resolve `require "NAME"` to this stub.
    let name = if module.has_entry_point { format!(" {}", module.name) } else { String::new() };
    // The stub itself would trigger these diagnostics, with members of deprecated classes and with enums' hidden types.
    let mut out = format!("---@meta{name}\n---@diagnostic disable: deprecated, assign-type-mismatch\n");
    for path in paths.into_iter().filter(|path| module.classes.iter().all(|class| class.path != *path)) {
        let is_root = path == module.table;
        // The outermost namespace gets no description: its comment is whatever happens to precede it in some header.
        let scope = module.scopes.iter().find(|scope| scope.path == path && !is_root);
        let heading = scope.map(|scope| heading(&documentation(&scope.doc))).unwrap_or_default();
        let value = if is_root { format!("{} or {{}}", table(path)) } else { "{}".into() };
        put!(out, "\n{heading}---@class {path}\n{} = {value}", table(path));
    }
    out
}

fn values(scope: &Scope, module: &Module) -> String {
    let mut out = String::new();
    for enumerator in &scope.enumerators {
        let heading = heading(&documentation(&enumerator.doc));
        let value =
            enumerator.home.as_ref().map_or(enumerator.value.to_string(), |home| member(home, &enumerator.name));
        put!(out, "\n{heading}{} = {value}", member(&scope.path, &enumerator.name));
    }
    for field in scope.constants.iter().chain(&scope.variables) {
        let heading = heading(&documentation(&field.doc));
        let ty = constants::variable_type(field, module);
        put!(out, "\n{heading}---@type {ty}\n{} = nil", member(&scope.path, &field.name));
    }
    out
}

fn alias(Alias { path, target, .. }: &Alias) -> String {
    format!("\n---@alias {path} {target}\n\n{} = {}\n", table(path), table(target))
}

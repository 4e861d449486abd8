//! Declares the objects that a script must not change. Their class gets a subclass, `NAME.constant`, in which the
//! mutating methods are private.

use std::collections::BTreeSet;

use super::syntax::key;
use crate::emit::lua_types::name_of;
use crate::emit::put;
use crate::model::{Class, Field, Function, Module, Output, Push, Role, Shape};

pub fn declarations(module: &Module) -> String {
    let variables = module.scopes.iter().flat_map(|scope| scope.constants.iter().chain(&scope.variables));
    let own_classes = module.classes.iter().filter(|class| class.unit.is_some());
    let methods = own_classes.flat_map(|class| class.functions(Role::Plain));
    let functions = methods.chain(module.scopes.iter().flat_map(|scope| &scope.functions));
    let outputs = functions.flat_map(|it| &it.overloads).flat_map(|it| &it.outputs);
    let copied = outputs.filter(|it| is_copy_of_constant(it, module)).map(|it| &it.shape);
    let shapes = variables.filter(|it| is_constant(it, module)).map(|it| &it.shape).chain(copied);

    let mut out = String::new();
    for class in BTreeSet::from_iter(shapes.filter_map(Shape::class)).into_iter().map(|it| &module.classes[it]) {
        put!(out, "\n---@class {0}.constant: {0}", class.path);
        mutators(class).for_each(|method| put!(out, "---@field private {} function", key(&method.name)));
    }
    out
}

pub fn variable_type(field: &Field, module: &Module) -> String {
    let name = name_of(&field.shape, module);
    if is_constant(field, module) { format!("{name}|{name}.constant") } else { name }
}

/// Whether a result is Lua's own copy of an object that C++ returns by const reference, so that a change to the result
/// does not reach the object.
pub fn is_copy_of_constant(output: &Output, module: &Module) -> bool {
    output.push == Push::Copy && output.ty.referent().is_some() && has_mutators(&output.shape, module)
}

fn is_constant(field: &Field, module: &Module) -> bool {
    field.is_const && has_mutators(&field.shape, module)
}

fn has_mutators(shape: &Shape, module: &Module) -> bool {
    matches!(shape, Shape::Class(class) if mutators(&module.classes[*class]).next().is_some())
}

fn mutators(class: &Class) -> impl Iterator<Item = &Function> {
    let changes = |method: &&Function| method.overloads.iter().all(|it| it.is_method && it.arguments[0].is_writable);
    class.functions(Role::Plain).filter(changes)
}

//! Conveniences for classes whose data members are all public: conversion from a table, and a memberwise `new`.

use super::Types;
use super::signature::MAX_ARGUMENTS;
use super::synthesized::{MAX_PLAIN_FIELDS, constructor};
use crate::api::{Decl, DeclKind};
use crate::model::{Argument, Assembly, Callee, Class, Field, Function, Overload, PlainTable, Shape};
use crate::names::local_name;

/// The table conversion of a class that `synthesized::plain_table` does not cover. LuaGlue creates a default object,
/// and calls the setter of each entry.
pub fn assembled_table(types: &Types, index: usize, class: &Class) -> Option<PlainTable> {
    let (decl, traits) = (types.decl(index), types.traits[index]);
    let data = |class: usize| types.decl(class).children().iter().filter(|member| member.field().is_some());
    let is_open = class.bases.iter().chain([&index]).flat_map(|&class| data(class)).all(Decl::is_public);
    let writable = class.fields.iter().enumerate().filter(|(_, field)| field.set.is_some());
    let fields: Vec<_> = writable.map(|(position, _)| (position, true)).collect();
    if !is_open || fields.is_empty() || !traits.is_ownable || !traits.is_default_constructible {
        return None;
    }
    let is_whole = matches!(&decl.kind, DeclKind::Class(it) if it.bases.is_empty() && !it.is_union)
        && data(index).count() == fields.len();
    let has_bit_fields = data(index).filter_map(Decl::field).any(|field| field.width.is_some());
    let is_copied = is_whole
        && !has_bit_fields
        && fields.len() <= MAX_PLAIN_FIELDS
        && traits.is_movable
        && traits.copies_implicitly
        && !types.may_hold_links(index)
        && class.fields.iter().all(|field| is_assigned_plainly(types, field));
    let assembly = Some(if is_whole { Assembly::ByNameOrOrder } else { Assembly::ByName });
    Some(PlainTable { fields, constructor: Vec::new(), is_copied, assembly })
}

/// Whether the field's setter is a plain `object.member = value`, whose value can be read without running Lua code.
fn is_assigned_plainly(types: &Types, field: &Field) -> bool {
    let needs_care = |shape: &Shape| match shape {
        Shape::Class(class) => !types.traits[*class].copies_implicitly,
        other => matches!(other, Shape::Custom(_) | Shape::Callback { .. }),
    };
    let is_plain = |set: &Overload| matches!(set.callee, Callee::Assign(_)) && set.requires.is_empty();
    field.set.as_ref().is_some_and(is_plain) && !field.shape.any(&needs_care)
}

/// A constructor `new(first, second, ...)` for an aggregate, like `T{first, second, ...}` in C++.
pub fn memberwise_constructor(types: &Types, index: usize, class: &Class) -> Option<Function> {
    let declares_one = types.decl(index).children().iter().filter_map(Decl::function).any(|it| it.is_constructor());
    class
        .plain_table
        .as_ref()
        .filter(|table| table.is_copied && !declares_one && class.fields.len() <= MAX_ARGUMENTS)?;
    let argument = |field: &Field| {
        let name = if field.member == "self" { "self_".into() } else { local_name(&field.member) };
        Some(Argument { name, ..field.set.as_ref()?.arguments.last()?.clone() })
    };
    let arguments = class.fields.iter().map(argument).collect::<Option<_>>()?;
    let members = class.fields.iter().map(|field| field.member.clone()).collect();
    let mut overload = constructor(types, index, "Takes the fields in order.", arguments);
    overload.passed.iter_mut().zip(1..).for_each(|(passed, min_arguments)| passed.min_arguments = min_arguments);
    let callee = Callee::Aggregate { ty: types.ty(index), members };
    Some(Function::member("new", Overload { required: 1, callee, ..overload }))
}

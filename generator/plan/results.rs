//! Plans how a function's result, and any buffer that it fills, are returned to Lua.

use super::containers::{referring_shape, refers_to_arguments};
use super::operators::is_safe_bool;
use super::pointers::opaque;
use super::shapes::{Direction, copied_out, element_shape, shape};
use super::signature::Subject;
use super::{SkipReason, Types, ranges};
use crate::api::{StdKind, Type};
use crate::model::{Capture, Code, Output, Push, Shape, Value};

/// Whether a buffer is returned as a table of elements or as a string of bytes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Packing {
    Table,
    String,
}

pub fn result(types: &Types, subject: Subject, packing: Packing) -> Result<Option<(Capture, Output)>, SkipReason> {
    let Subject { function, rule, owner, .. } = subject;
    let declared = if is_safe_bool(function) { Type::Bool } else { function.result.clone() };
    let ty = &owner.filter(|_| function.is_constructor()).map_or(declared, |class| types.ty(class));
    // A stream parameter is returned only for chaining, so Lua gets no result for it.
    let is_chained = ty.value().is_stream() && function.parameters.iter().any(|it| it.ty.key() == ty.key());
    if *ty.plain() == Type::Void || is_chained || rule.valid.is_some() {
        return Ok(None);
    }
    let is_borrowed = ty.referent().is_some() || ty.is(StdKind::Span);
    let output = |push, shape| Output::new("result", Value::Result, push, shape);
    let copy = |value, shape| (Capture::Copy, Output::copied("result", value, ty, shape));
    Ok(Some(if let Some(via_class) = types.via_class(ty)? {
        copy(Value::FromHandle(types.ty(via_class)), Shape::Class(via_class))
    } else if let (Some(target), Some(count)) = (ty.pointee(), &rule.count) {
        (Capture::Copy, elements(types, None, target, count, packing)?)
    } else if let Some(class) = types.pointed_class(ty) {
        (Capture::Copy, output(Push::Reference, Shape::Class(class).optional()))
    } else if let Some(pointer) = opaque(types, ty) {
        let shape = Shape::Opaque(pointer.name.clone()).optional();
        copy(Value::Opaque(pointer, Value::Result.into()), shape)
    } else if ty.pointee().is_some_and(|target| matches!(target.plain(), Type::Integer(_) | Type::Float(_)))
        && !ty.is_c_string()
        && types.catalog.conversion_of(ty).is_none()
    {
        return Err(subject.suggest(&format!("nothing says how many elements its {ty} points at"), "count: NUMBER"));
    } else if let Some(class) = types.class_of(ty) {
        match ty.referent() {
            _ if types.is_value[class] && !ty.is_writable_reference() => copy(Value::Result, Shape::Class(class)),
            Some(_) => (Capture::Address, output(Push::Reference, Shape::Class(class))),
            None if ty.is_rvalue_reference() && !types.traits[class].is_movable => {
                return Err(format!("it returns a {} to be moved from, which cannot be moved", ty.key()));
            }
            None if types.traits[class].is_ownable => {
                (Capture::New(types.ty(class)), output(Push::New, Shape::Class(class)))
            }
            None => return Err(format!("only the library can make and destroy a {}", ty.key())),
        }
    } else if let Some(output) = ranges::result(types, ty) {
        (Capture::Copy, output)
    } else if refers_to_arguments(types, ty, is_borrowed) {
        let capture = if ty.referent().is_some() { Capture::Address } else { Capture::Copy };
        (capture, referring(types, ty, Value::Result, is_borrowed)?)
    } else if let (Packing::String, Some(is_optional)) = (packing, byte_container(ty)) {
        copy(Value::Bytes, if is_optional { Shape::Text.optional() } else { Shape::Text })
    } else if ty.referent().is_some() {
        copy(Value::Result, copied_out(types, ty.value())?)
    } else {
        copy(Value::Result, shape(types, ty.value(), Direction::ToLua)?)
    }))
}

/// An output of type `ty` whose objects depend on the call's arguments. See `Push::Referring`.
pub fn referring(types: &Types, ty: &Type, value: Value, is_borrowed: bool) -> Result<Output, SkipReason> {
    let shape = referring_shape(types, ty.value(), Direction::ToLua)?;
    Ok(Output { push: Push::Referring { is_borrowed }, ..Output::copied("result", value, ty, shape) })
}

/// An output of `count` elements from the local `buffer`, or else from the returned pointer. `target` is the pointee
/// type.
pub fn elements(
    types: &Types,
    buffer: Option<&str>,
    target: &Type,
    count: &Code,
    packing: Packing,
) -> Result<Output, SkipReason> {
    let (element, as_string) = (element_of(target), packing == Packing::String);
    let shape =
        if as_string { Shape::Text } else { Shape::Sequence(element_shape(types, &element, Direction::ToLua)?.into()) };
    let cast = (buffer.is_none() && element != *target.plain()).then(|| element.clone());
    let value = Value::Elements { buffer: buffer.map(str::to_owned), cast, count: count.clone(), as_string };
    Ok(Output::copied(buffer.unwrap_or("result"), value, &element, shape))
}

/// Whether the function returns a buffer of numbers, and so also gets an `AsString` variant that returns the bytes.
pub fn has_string_variant(types: &Types, Subject { function, rule, .. }: Subject) -> bool {
    let is_number =
        |ty: &Type| matches!(shape(types, &element_of(ty), Direction::ToLua), Ok(Shape::Integer | Shape::Number));
    let filled = function.parameters.iter().zip(&rule.parameters).filter(|(_, rule)| rule.capacity.is_some());
    (rule.count.is_some() && function.result.pointee().is_some_and(is_number))
        || filled.filter_map(|(parameter, _)| parameter.ty.pointee()).any(is_number)
        || byte_container(&function.result).is_some()
}

/// The element type of a buffer whose pointer points at `target`. A `void*` buffer holds bytes.
pub fn element_of(target: &Type) -> Type {
    if *target.plain() == Type::Void { Type::byte() } else { target.value().clone() }
}

/// `Some` if `ty` is a vector or an array of bytes, possibly in a `std::optional`. The flag is true if it is in one.
fn byte_container(ty: &Type) -> Option<bool> {
    let optional = ty.value().inside(StdKind::Optional);
    let container = optional.unwrap_or(ty.value());
    container.inside(StdKind::Vector).or(container.inside(StdKind::Array))?.is_byte().then_some(optional.is_some())
}

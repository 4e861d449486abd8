//! Plans data members and variables. Each gets a getter, and a setter unless it is read-only.

use super::containers::{contains, contains_pointers, contains_smart_pointers, is_unique_ptr};
use super::parameters::standard_array;
use super::pointers::opaque;
use super::results::referring;
use super::shapes::{
    Direction, argument, borrows_text, class_argument, copied_out, opaque_argument, pointer_argument, read_as, shape,
};
use super::{SkipReason, Types, doc_of};
use crate::api::{Decl, StdKind, Type, Variable};
use crate::model::{
    Action, Argument, Callee, Elements, Field, Holder, Link, Output, Overload, Pass, Passed, Place, Push, Read, Shape,
    Slot, Step, Value,
};
use crate::rules::Rule;

/// Plans a data member of the class `owner`, or a variable if `owner` is `None`.
pub fn field(
    types: &Types,
    decl: &Decl,
    variable: &Variable,
    rule: &Rule,
    owner: Option<usize>,
) -> Result<Field, SkipReason> {
    // A global reference is bound like its target, which exists before any script runs and never changes.
    let ty = variable.ty.referent().filter(|_| owner.is_none()).unwrap_or(&variable.ty);
    if ty.referent().is_some() || decl.name.is_empty() || !decl.template.is_empty() {
        return Err("it is a reference or a template, or has no name".into());
    }
    let place =
        if owner.is_some() { Place::Field(decl.name.clone()) } else { Place::Variable(decl.qualified_name.clone()) };
    let output = Output { name: decl.name.clone(), ..getter(types, ty, place.clone())? };
    let accessor = |value: Option<Argument>| {
        let receiver = owner.map(|owner| class_argument(types, "self", owner, value.is_some()));
        let arguments: Vec<_> = receiver.into_iter().chain(value).collect();
        Overload { is_method: owner.is_some(), required: arguments.len(), arguments, ..Overload::default() }
    };
    let is_array = matches!(ty.plain(), Type::Array(..));
    let fit = variable.width.map(|width| Action::RequireFit { field: place.clone(), width });
    let set = setter(types, ty, &place)?.map(|(value, link)| Overload {
        callee: if is_array { Callee::AssignArray(place.clone()) } else { Callee::Assign(place.clone()) },
        passed: vec![Passed::new("value", pass(ty))],
        requires: rule
            .preconditions()
            .iter()
            .cloned()
            .map(Action::Require)
            .chain(fit.clone())
            .map(Step::from)
            .collect(),
        marks_busy: link.is_some(),
        links: Vec::from_iter(link.map(|link| (if owner.is_some() { Holder::Receiver } else { Holder::State }, link))),
        ..accessor(Some(value))
    });
    let is_plain = fit.is_none() && !is_array && set.is_some() && rule.preconditions().is_empty();
    Ok(Field {
        name: rule.name.clone().unwrap_or_else(|| decl.name.clone()),
        doc: doc_of(decl),
        member: decl.name.clone(),
        is_const: ty.is_const(),
        read: read_as(&decl.name, ty.value().clone()),
        is_direct: is_plain && owner.is_some_and(|owner| types.is_value[owner]),
        elements: elements(types, ty, &output),
        shape: output.shape.clone(),
        get: Overload {
            marks_busy: matches!(output.push, Push::Referring { .. }),
            outputs: vec![output],
            ..accessor(None)
        },
        set,
    })
}

fn elements(types: &Types, ty: &Type, Output { shape, push, .. }: &Output) -> Option<Elements> {
    let is_table = |it: &Shape| matches!(it, Shape::Sequence(_) | Shape::Map { .. } | Shape::Tuple(_));
    let is_set =
        |it: &Type| it.is(StdKind::List) && matches!(it.plain(), Type::Named { name, .. } if name.ends_with("set"));
    // An optional or a variant gives a copy of its object, and a write to that would be lost too.
    let copies_object = *push == Push::Copy && shape.any(&|it| matches!(it, Shape::Class(_)));
    if is_function(types, ty) || !(shape.any(&is_table) || copies_object) {
        None
    } else if contains(types, ty, &is_set) {
        Some(Elements::Keys)
    } else if contains_pointers(types, ty) || contains_smart_pointers(types, ty) {
        Some(Elements::Pointers)
    } else {
        Some(Elements::Copies)
    }
}

fn getter(types: &Types, ty: &Type, place: Place) -> Result<Output, SkipReason> {
    let output = |value, push, shape| Ok(Output::new("", value, push, shape));
    if let Some(copy) = array_copy(ty) {
        if copy.any(&|inner| inner.pointee().is_some() || inner.smart_pointee().is_some()) {
            return Err("it is a C array of pointers".into());
        }
        Ok(Output::copied("", Value::CopyOfArray(place), &copy, copied_out(types, &copy)?))
    } else if is_function(types, ty) || holds_objects(types, ty) {
        referring(types, ty, Value::At(place), true)
    } else if let Some(class) = types.pointed_class(ty) {
        output(Value::At(place), Push::Reference, Shape::Class(class).optional())
    } else if let Some(pointer) = opaque(types, ty) {
        let shape = Shape::Opaque(pointer.name.clone()).optional();
        output(Value::Opaque(pointer, Value::At(place).into()), Push::Copy, shape)
    } else if let Some(class) = types.class_of(ty) {
        let push = if matches!(place, Place::Field(_)) && !ty.is_const() { Push::Member } else { Push::Reference };
        output(Value::AddressOf(place), push, Shape::Class(class))
    } else {
        Ok(Output::copied("", Value::At(place), ty, copied_out(types, ty.value())?))
    }
}

/// The setter's argument, and the link that keeps the assigned object alive. `None` if the field is read-only.
fn setter(types: &Types, ty: &Type, place: &Place) -> Result<Option<(Argument, Option<Link>)>, SkipReason> {
    let (Place::Field(name) | Place::Variable(name)) = place;
    let is_field = matches!(place, Place::Field(_));
    let number = 1 + usize::from(is_field);
    if is_function(types, ty) && !ty.is_const() {
        let value =
            Argument::temporary("value", Read::Plain(ty.clone()), shape(types, ty, Direction::FromLua)?).or_nil();
        return Ok(Some((value, is_field.then_some(Link::AnchorCallbacks))));
    }
    if ty.is_c_string() && !ty.is_const() {
        return Ok(Some((Argument::temporary("value", Read::Plain(ty.value().clone()), Shape::Text).or_nil(), None)));
    }
    if borrows_text(ty) || holds_objects(types, ty) || !types.abilities.of(ty).is_assignable {
        return Ok(None);
    }
    if let Some(pointer) = opaque(types, ty) {
        return Ok(Some((opaque_argument("value", pointer).or_nil(), None)));
    }
    if let Some(target) = ty.pointee() {
        let value = types.class_of(target).map(|class| pointer_argument(types, "value", class, !target.is_const()));
        let link = Link::Retain { argument: number, slot: Slot::Named(name.clone()), lends: false };
        return Ok(value.map(|value| (value, Some(link))));
    }
    let class = types.class_of(ty).filter(|&class| types.may_hold_links(class));
    let link = class.map(|class| Link::Assign { argument: number, class: types.ty(class), member: place.clone() });
    let value = argument(types, name.rsplit(':').next().unwrap_or(name), array_copy(ty).as_ref().unwrap_or(ty));
    Ok(value.ok().map(|value| (Argument { name: "value".into(), ..value }, link)))
}

fn pass(ty: &Type) -> Pass {
    match ty {
        _ if ty.is_c_string() => Pass::Intern,
        _ if ty.is(StdKind::Function) => Pass::Move,
        _ => Pass::AsIs,
    }
}

/// The type as which a C array is copied to and from Lua: a string for `char`, and otherwise a `std::array`.
fn array_copy(ty: &Type) -> Option<Type> {
    let Type::Array(element, _) = ty.plain() else { return None };
    Some(if element.is_char() { StdKind::String.of(vec![element.value().clone()]) } else { standard_array(ty) })
}

fn is_function(types: &Types, ty: &Type) -> bool {
    ty.is(StdKind::Function) && types.catalog.conversion_of(ty).is_none()
}

/// Whether `ty` holds objects that cannot be copied to Lua: a container of pointers, or a `std::unique_ptr`.
fn holds_objects(types: &Types, ty: &Type) -> bool {
    contains_pointers(types, ty) || contains(types, ty, &is_unique_ptr)
}

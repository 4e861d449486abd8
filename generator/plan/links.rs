//! Decides which objects keep which others alive after a call. Where neither a rule nor the types tell, the call is
//! assumed to store its arguments.

use super::ambiguity::other_overloads;
use super::containers::{contains_pointers, contains_smart_pointers};
use super::pointers::{is_named_as_setter, may_store_address};
use super::signature::Subject;
use super::{SkipReason, Types};
use crate::api::{Parameter, Role, StdKind, Type};
use crate::model::{Holder, Kind, Link, Overload, Push, Shape, Slot};
use crate::names::local_name;
use crate::rules::{Retention, SlotRule};

/// The links that a call of `overload` creates, each with its holder.
pub fn of(types: &Types, subject: Subject, overload: &Overload) -> Result<Vec<(Holder, Link)>, SkipReason> {
    let Subject { function, rule, .. } = subject;
    let made = overload.outputs.first().filter(|output| matches!(output.push, Push::New | Push::Copy));
    let made = made.and_then(|output| output.shape.class()).filter(|&class| !types.is_value[class]);
    let holder = match made {
        _ if overload.has_self() => Holder::Receiver,
        Some(_) => Holder::Result,
        None => Holder::State,
    };

    let (mut all, mut links) = (Vec::new(), Vec::new());
    for slot in &rule.releases {
        links.push(if *slot == SlotRule::All {
            Link::ReleaseAll
        } else {
            Link::Release { slot: slot_of(slot, overload)? }
        });
    }
    for (position, parameter) in function.parameters.iter().enumerate() {
        let name = local_name(&parameter.name);
        let Some(argument) = overload.number_of(&name) else { continue };
        if name != "self" && !rule.parameters[position].is_borrowed() {
            match link_for(types, subject, overload, position, argument)? {
                Some(link) => links.push(link),
                None => all.extend(links_from_arguments(types, overload, parameter, argument)),
            }
        }
    }
    if holder != Holder::State && overload.takes_callback() {
        links.push(Link::AnchorCallbacks);
    }
    all.extend(links.into_iter().map(|link| (holder, link)));

    all.extend(if function.is_constructor() { Vec::new() } else { of_result(types, overload) });
    Ok(all)
}

/// The links of a returned object, which may point at any object among the arguments.
pub fn of_result(types: &Types, overload: &Overload) -> Vec<(Holder, Link)> {
    let made = overload.outputs.first().and_then(|output| match output.push {
        Push::New | Push::Copy => output.shape.class(),
        Push::Each => types.class_of(&output.ty),
        _ => None,
    });
    let Some(class) = made.filter(|&class| !types.is_value[class] && types.may_hold_links(class)) else {
        return Vec::new();
    };
    let objects = overload.arguments.iter().zip(1..).filter(|(argument, _)| argument.kind == Kind::Object);
    // A trivially copyable class cannot own what it points at, so it is a handle into an argument's memory.
    let cursor = objects.clone().next().filter(|_| types.traits[class].is_trivially_copyable).map(|_| Link::Cursor);
    cursor
        .into_iter()
        .chain(objects.map(|(_, argument)| Link::Inherit { argument }))
        .map(|it| (Holder::Result, it))
        .collect()
}

/// The link from the call's default holder to the parameter at `position`, which is Lua argument number `argument`.
fn link_for(
    types: &Types,
    subject: Subject,
    overload: &Overload,
    position: usize,
    argument: usize,
) -> Result<Option<Link>, SkipReason> {
    let Subject { function, rule, .. } = subject;
    let parameter = &function.parameters[position];
    let given = &overload.arguments[argument - 1];
    if contains_pointers(types, &parameter.ty) {
        let is_kept = !function.is_const || rule.parameters[position].is_kept();
        return Ok(is_kept.then_some(Link::RetainEach { argument }));
    }
    // Smart pointers own their objects, and text that may be kept has been interned, so neither needs a link.
    if contains_smart_pointers(types, &parameter.ty) || given.shape == Shape::Text {
        return Ok(None);
    }
    if let Some(Retention::Kept { slot, lends }) = &rule.parameters[position].retention {
        let slot = slot_of(slot, overload)?;
        return match given.shape.present() {
            Shape::Class(_) => Ok(Some(Link::Retain { argument, slot, lends: *lends })),
            Shape::Packed { .. } | Shape::Sequence(_) if parameter.ty.pointee().is_some() => {
                Ok(Some(Link::Keep { argument, slot }))
            }
            _ => Err(format!("a rule retains `{}`, which is neither an object nor a buffer", parameter.name)),
        };
    }
    let retain = |slot| Some(Link::Retain { argument, slot, lends: false });
    if let Some(class) = given.shape.class().filter(|_| given.kind == Kind::Value && parameter.ty.pointee().is_some()) {
        // A pointer to a value class usually only avoids a copy, so the value is kept only if something could store the
        // pointer.
        let is_hidden =
            |it: &Type| matches!(it.plain(), Type::Named { name, .. } if !types.definitions.is_defined(name));
        let could_hold = |ty: &Type| {
            types.pointed_class(ty) == Some(class) || ty.smart_pointee().or(ty.pointee()).is_some_and(is_hidden)
        };
        let may_be_kept = match subject.owner.filter(|_| function.role != Role::Static) {
            Some(owner) => !function.is_const && types.definitions.stores(types.decl(owner), &could_hold),
            None => is_named_as_setter(&subject.decl.name),
        };
        return Ok(
            retain(Slot::PerValueOf(argument)).filter(|_| may_be_kept && !rule.parameters[position].is_mentioned)
        );
    }
    if given.kind == Kind::Value && parameter.ty.referent().is_some_and(|it| may_store_address(types, subject, it)) {
        return Ok(retain(Slot::PerValueOf(argument)));
    }
    let Some(class) = given.shape.class().filter(|_| given.kind == Kind::Object) else { return Ok(None) };
    Ok(if function.role == Role::CopyConstructor {
        types.may_hold_links(class).then_some(Link::Inherit { argument })
    } else if refuses_temporary(types, subject, position) {
        retain(Slot::Named(types.decl(class).name.clone()))
    } else if function.is_const {
        None
    } else if parameter.ty.pointee().is_some() || could_point_at(types, subject.owner, parameter, class) {
        // Only a setter is known to replace the object that it kept before. Otherwise every object gets its own slot.
        retain(setter_slot(types, subject, overload, argument, class).unwrap_or(Slot::PerValueOf(argument)))
    } else {
        could_hold_copy(types, subject, class).then_some(Link::Inherit { argument })
    })
}

/// The slot for a setter's object: one slot for `setParent(node)`, or one for each key for `setChild(index, node)`.
/// `None` if there are more arguments, since any of them could be part of the key.
fn setter_slot(types: &Types, subject: Subject, overload: &Overload, argument: usize, class: usize) -> Option<Slot> {
    let Subject { decl, function, .. } = subject;
    let property = decl.name.strip_prefix("set").or(decl.name.strip_prefix("Set"))?;
    let is_setter = function.has_receiver() && property.starts_with(|it: char| it == '_' || it.is_ascii_uppercase());
    // Overloads that take different classes may set different members, so the class is part of the slot's name.
    let name = is_setter.then(|| format!("{}({})", decl.qualified_name, types.decl(class).name))?;
    let others = Vec::from_iter((2..=overload.arguments.len()).filter(|&other| other != argument));
    let is_key = |shape: &Shape| matches!(shape, Shape::Boolean | Shape::Integer | Shape::Enum { .. } | Shape::Text);
    match others[..] {
        [] => Some(Slot::Named(name)),
        [key] if is_key(&overload.arguments[key - 1].shape) => Some(Slot::Keyed(name, key)),
        _ => None,
    }
}

/// Links from other writable arguments to `argument`. A function like `equip(Entity&, const Skin&)` may store one
/// argument in another.
fn links_from_arguments(
    types: &Types,
    overload: &Overload,
    parameter: &Parameter,
    argument: usize,
) -> Vec<(Holder, Link)> {
    let given = &overload.arguments[argument - 1];
    let Some(class) = given.shape.class().filter(|_| given.kind == Kind::Object) else { return Vec::new() };
    let mut links = Vec::new();
    for (other, holder) in overload.arguments.iter().zip(1..) {
        let is_written = other.is_writable && other.name != "self" && holder != argument;
        if is_written && could_point_at(types, other.shape.class(), parameter, class) {
            let slot = Slot::PerValueOf(argument);
            links.push((Holder::Argument(holder), Link::Retain { argument, slot, lends: false }));
        }
    }
    links
}

/// Whether an overload that takes the parameter as an rvalue is deleted, which is the C++ idiom for a retained
/// argument.
fn refuses_temporary(types: &Types, subject: Subject, position: usize) -> bool {
    let wanted = subject.function.parameters[position].ty.key();
    other_overloads(types, subject).filter(|(_, twin)| twin.is_deleted && twin.role != Role::MoveConstructor).any(
        |(_, twin)| {
            twin.parameters.get(position).is_some_and(|it| it.ty.is_rvalue_reference() && it.ty.key() == wanted)
        },
    )
}

fn could_point_at(types: &Types, holder: Option<usize>, parameter: &Parameter, class: usize) -> bool {
    let is_target = |target: &Type| {
        types
            .class_of(target)
            .is_some_and(|found| class == found || types.catalog.classes[class].bases.contains(&found))
    };
    let points = |ty: &Type| {
        let wrapped = ty.inside(StdKind::ReferenceWrapper);
        ty.pointee().or(ty.referent()).or(wrapped).is_some_and(is_target)
    };
    parameter.ty.referent().is_some()
        && holder.is_some_and(|holder| types.definitions.stores(types.decl(holder), &points))
}

fn could_hold_copy(types: &Types, subject: Subject, class: usize) -> bool {
    let is_copy = |ty: &Type| ty.referent().is_none() && types.class_of(ty) == Some(class);
    types.may_hold_links(class)
        && subject.owner.is_some_and(|owner| types.definitions.stores(types.decl(owner), &is_copy))
}

fn slot_of(slot: &SlotRule, overload: &Overload) -> Result<Slot, SkipReason> {
    let name = match slot {
        SlotRule::All => return Err("the slot `*` can only be released".into()),
        SlotRule::Named(name) => return Ok(Slot::Named(name.clone())),
        SlotRule::PerValueOf(name) => name,
    };
    let tells_slots_apart = |&number: &usize| {
        let shape = &overload.arguments[number - 1].shape;
        shape.class().is_some() || matches!(shape, Shape::Integer | Shape::Enum { .. } | Shape::Text)
    };
    let slot = overload.number_of(&local_name(name)).filter(tells_slots_apart).map(Slot::PerValueOf);
    slot.ok_or_else(|| format!("the slot `{{{name}}}` names no object, integer or string among the arguments"))
}

//! Plans pointer parameters, which may point at an object, a number, an array or an opaque type.

use super::{Planned, Site};
use crate::api::{Parameter, StdKind, Type};
use crate::model::{Action, Argument, Code, Output, Overload, Pass, Push, Read, Shape, Value};
use crate::names::local_name;
use crate::plan::results::{Packing, element_of, elements};
use crate::plan::shapes::{Direction, buffer_shape, class_argument, opaque_argument, pointer_argument, shape};
use crate::plan::signature::Subject;
use crate::plan::{SkipReason, pointers};

/// If the parameter is a pointer followed by an end pointer or a count, adds one Lua argument for both, and returns how
/// the second parameter is passed.
pub(super) fn add_pair(site: &Site, overload: &mut Overload) -> Option<Pass> {
    let Site { types, subject: Subject { function, rule, .. }, position, ref local, .. } = *site;
    let (ty, next) = (&site.parameter.ty, function.parameters.get(position + 1)?);
    let target = ty.pointee().filter(|target| target.is_const() && types.catalog.conversion_of(ty).is_none())?;
    let is_end = pointers::is_followed_by_end(function, position);
    // Guess nothing if a rule guards or replaces the call, or mentions either parameter.
    let has_rule =
        rule.guards || rule.replaces_call() || rule.parameters[position..][..2].iter().any(|it| it.is_mentioned);
    if has_rule || !(is_end || pointers::is_followed_by_count(function, position)) {
        return None;
    }
    if ty.is_c_string() && is_end {
        let view = StdKind::StringView.of(vec![target.value().clone()]);
        overload.arguments.push(Argument::temporary(local, Read::Plain(view), Shape::Text));
        let intern = Action::Intern { text: local.clone() };
        overload.before.extend(site.is_kept(&Type::is_text_view).then(|| intern.into()));
        return Some(Pass::End);
    }
    let element = element_of(target);
    let is_object = types.class_of(target).is_some_and(|class| !types.is_value[class]);
    let is_held = |held: &Type| held.pointee().is_some_and(|it| it.is_const() && it.key() == target.key());
    let shape = buffer_shape(types, &element).ok().filter(|_| !is_object && !site.is_kept(&is_held))?;
    let shape = if ty.is_c_string() { Shape::Text } else { shape };
    overload.arguments.push(Argument::temporary(local, Read::Buffer(element), shape));
    Some(if is_end { Pass::End } else { Pass::Length(next.ty.clone()) })
}

pub(super) fn add_pointer(site: &Site, target: &Type, packing: Packing, overload: &mut Overload) -> Planned {
    let Site { types, subject, parameter: Parameter { name, ty, default, .. }, rule, ref local, .. } = *site;
    let element = element_of(target);
    // If the size parameter were misspelt, the script could pass a size that is unrelated to the buffer.
    let is_missing = |size: &&String| subject.function.parameters.iter().all(|other| other.name != **size);
    if let Some(size) = rule.size.as_ref().filter(is_missing) {
        return Err(format!("a rule gives `{name}` the size `{size}`, which is no parameter"));
    }
    if let Some(capacity) = &rule.capacity {
        let count = subject.rule.count.as_ref().ok_or("a rule with `fills` needs `count`")?;
        overload.outputs.push(elements(types, Some(local), target, count, packing)?);
        let capacity = Code(local_name(&capacity.0));
        overload.before.push(Action::Allocate { local: local.clone(), element, capacity }.into());
        return Ok(Pass::Data);
    }
    if target.is_const() && (rule.least.is_some() || rule.size.is_some()) {
        let check = |least: &Code| Action::RequireLength { buffer: local.clone(), least: least.clone() }.into();
        overload.requires.extend(rule.least.iter().map(check));
        let shape = buffer_shape(types, &element)?;
        overload.arguments.push(Argument::temporary(local, Read::Buffer(element), shape));
        return Ok(Pass::Data);
    }
    let is_nullable = rule.is_nullable || default.is_some();
    let is_single = rule.is_mentioned || !pointers::may_be_array(subject, site.position);
    let is_sized = pointers::is_followed_by_count(subject.function, site.position);
    if let Some(pointer) =
        pointers::opaque(types, ty).filter(|_| *target.plain() != Type::Void || rule.is_mentioned || !is_sized)
    {
        let argument = opaque_argument(local, pointer);
        overload.arguments.push(if is_nullable { argument.or_nil() } else { argument });
        return Ok(Pass::AsIs);
    }
    if target.is_char() && is_sized && !target.is_const() && default.is_none() && !rule.is_mentioned {
        let capacity = local_name(&subject.function.parameters[site.position + 1].name);
        let text = StdKind::String.of(vec![target.clone()]);
        overload.arguments.push(Argument::temporary(local, Read::Plain(text), Shape::Text));
        overload.before.push(Action::Reserve { text: local.clone(), capacity }.into());
        overload.outputs.push(Output::new(local, Value::Terminated(local.clone()), Push::Copy, Shape::Text));
        return Ok(Pass::Data);
    }
    let class = types.class_of(target);
    let written = shape(types, target, Direction::ToLua).ok().filter(|_| class.is_none() && !target.is_const());
    match written {
        Some(_) if rule.is_inout => return site.add_inout(target, is_nullable, overload),
        Some(Shape::Text) if !is_sized && !rule.is_mentioned && default.is_none() && !target.is_c_string() => {
            return site.declare_output(target, Shape::Text, overload).map(|()| Pass::Address);
        }
        Some(shape) if shape.is_scalar() && !rule.is_mentioned && !target.is_byte() && !target.is_character() => {
            let is_single = is_single || shape == Shape::Boolean;
            if is_single && pointers::is_named_out(site.parameter) && default.is_none() {
                return site.declare_output(target, shape, overload).map(|()| Pass::Address);
            } else if is_single {
                return site.add_inout(target, is_nullable, overload);
            }
        }
        _ => {}
    }
    let Some(class) = class.filter(|&class| !types.is_value[class] || is_single) else {
        return Err(unknown_pointer(site, target));
    };
    if is_nullable {
        overload.arguments.push(pointer_argument(types, local, class, !target.is_const()));
        return Ok(Pass::AsIs);
    }
    overload.arguments.push(class_argument(types, local, class, !target.is_const()));
    Ok(Pass::Address)
}

fn unknown_pointer(site: &Site, target: &Type) -> SkipReason {
    let Parameter { name, ty, .. } = site.parameter;
    let reason = format!("no rule says what `{name}`, a {ty}, points at");
    let one = if site.types.class_of(target).is_some() { "borrows" } else { "inout" };
    let several = match target.is_const() {
        true => format!("needs: {{{name}: NUMBER}}"),
        false => format!("fills: {{{name}: NUMBER}}, count: NUMBER"),
    };
    match shape(site.types, &element_of(target), Direction::FromLua) {
        Err(_) => site.subject.suggest(&reason, &format!("passes: {{{name}: VALUE}}")),
        Ok(_) if one == "inout" && (target.is_const() || *target.plain() == Type::Void) => {
            site.subject.suggest(&reason, &several)
        }
        Ok(_) => {
            format!(
                "{} for one, or {{{several}}} for an array",
                site.subject.suggest(&reason, &format!("{one}: {name}"))
            )
        }
    }
}

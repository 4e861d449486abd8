//! Plans parameters that refer to memory that they do not own: spans, C arrays, kept text, lists of pointers and
//! streams.

use super::{Planned, Site};
use crate::api::{Parameter, StdKind, Type};
use crate::model::{Action, Argument, Output, Overload, Pass, Push, Read, Shape, Value};
use crate::plan::SkipReason;
use crate::plan::containers::{contains, contains_pointers, is_unique_ptr, referring_shape};
use crate::plan::shapes::{Direction, element_shape, no_lua_form};
use crate::plan::signature::Subject;

/// Plans the parameter if it is an `out` pointer, a span, a C array, kept text or a list of pointers. `None` otherwise.
pub(super) fn add_view(site: &Site, overload: &mut Overload) -> Result<Option<Pass>, SkipReason> {
    let (types, Parameter { name, ty, .. }) = (site.types, site.parameter);
    let may_keep =
        |what| site.subject.suggest(&format!("its class may keep {what} `{name}`"), &format!("borrows: {name}"));
    let (stored, is_written, pass) = match (ty.value().plain(), ty.value().standard()) {
        (Type::Pointer(target), _) if site.rule.is_out && !target.is_const() => {
            site.declare_output(target, element_shape(types, target, Direction::ToLua)?, overload)?;
            return Ok(Some(Pass::Address));
        }
        (size, _) if size.is_size_t() => return check_length(site).map(|()| None),
        (Type::Array(element, _), _) if ty.referent().is_none() && !matches!(element.plain(), Type::Array(..)) => {
            (standard_array(ty.value()), !element.is_const() && !ty.is_const(), Pass::Data)
        }
        (_, Some((row, arguments))) if row.kind == StdKind::Span => {
            if site.is_kept(&|ty| ty.is(StdKind::Span)) {
                return Err(may_keep("the span"));
            }
            if ty.is_writable_reference() {
                return Err(format!("it may point the span `{name}` elsewhere"));
            }
            span_storage(name, arguments)?
        }
        _ if ty.is_writable_reference() => return Ok(None),
        _ if ty.referent().is_some() && contains(types, ty, &is_unique_ptr) => {
            return Err(format!("`{name}` refers to a std::unique_ptr; take the object itself"));
        }
        _ if contains_pointers(types, ty) => (ty.value().clone(), false, Pass::Move),
        _ if !contains(types, ty, &Type::is_text_view) || !site.is_kept(&Type::is_text_view) => return Ok(None),
        _ if ty.value().is_text_view() => (ty.value().clone(), false, Pass::Intern),
        _ => return Err(may_keep("the text in")),
    };
    if is_written && contains_pointers(types, &stored) {
        return Err(format!("it may change the pointers in `{name}`"));
    }
    let shape = referring_shape(types, &stored, Direction::FromLua)?;
    overload.outputs.extend(is_written.then(|| Output::written(&site.local, &stored, shape.clone())));
    overload.arguments.push(Argument::temporary(&site.local, Read::Plain(stored), shape));
    Ok(Some(pass))
}

/// Skips a function with a `size_t` after a C string. If that is the string's length, a script could read past the end.
fn check_length(site: &Site) -> Result<(), SkipReason> {
    let Subject { function, rule, .. } = site.subject;
    let Some(before) = site.position.checked_sub(1) else { return Ok(()) };
    let (Parameter { name, ty, .. }, size) = (&function.parameters[before], &site.parameter.name);
    if !ty.is_c_string() || rule.guards || rule.parameters[before].is_mentioned {
        return Ok(());
    }
    let rule = site
        .subject
        .suggest(&format!("`{size}` may be the length of `{name}`"), &format!("buffers: {{{name}: {size}}}"));
    Err(format!("{rule} if it is, or {{borrows: {name}}} if not"))
}

pub(super) fn add_stream(site: &Site, stream: &Type, overload: &mut Overload) -> Planned {
    let (Parameter { name, ty, default, .. }, local) = (site.parameter, site.local.clone());
    // A constructor that takes a stream is assumed to keep it.
    let is_held = |held: &Type| held.referent().or(held.pointee()).is_some_and(Type::is_stream);
    if site.is_kept(&is_held) || (site.subject.function.is_constructor() && !site.rule.is_borrowed()) {
        return Err(site
            .subject
            .suggest(&format!("its class may keep the stream `{name}`"), &format!("borrows: {name}")));
    }
    match (stream.inside(StdKind::OutputStream), stream.inside(StdKind::InputStream)) {
        (Some(character), _) if character.is_char() && default.is_none() => {
            overload.before.push(Action::OpenOutput { local: local.clone() }.into());
            overload.outputs.push(Output::new(&site.local, Value::Streamed(local), Push::Copy, Shape::Text));
            Ok(if ty.pointee().is_some() { Pass::Address } else { Pass::AsIs })
        }
        (_, Some(character)) if character.is_char() && ty.referent().is_some() => {
            overload.arguments.push(Argument::temporary(
                &local,
                Read::Plain(StdKind::String.of(vec![character.clone()])),
                Shape::Text,
            ));
            (overload.is_adapted, overload.marks_busy) = (true, true);
            Ok(Pass::Stream)
        }
        _ => Err(no_lua_form(site.types, ty)),
    }
}

/// The `std::array` that corresponds to a possibly multidimensional C array.
pub fn standard_array(ty: &Type) -> Type {
    let Type::Array(element, size) = ty.plain() else { return ty.value().clone() };
    StdKind::Array.of(vec![standard_array(element), Type::Constant(size.to_string())])
}

/// The container that backs a span parameter, whether the call may write its elements, and how the span is passed.
fn span_storage(name: &str, arguments: &[Type]) -> Result<(Type, bool, Pass), SkipReason> {
    let [element, rest @ ..] = arguments else { return Err("a span has no element type".into()) };
    let extent = match rest.first().map(Type::to_string).filter(|text| !text.ends_with("dynamic_extent")) {
        Some(text) => text.parse::<i128>().map_err(|_| format!("the span `{name}` has the unknown length {text}"))?,
        None => -1,
    };
    let extent = u32::try_from(extent).ok().filter(|size| *size < u32::MAX).map(u64::from);
    let stored = match extent {
        Some(size) => standard_array(&Type::Array(element.clone().into(), size)),
        None if *element.plain() == Type::Bool => return Err("a std::vector<bool> cannot back a span".into()),
        None => StdKind::Vector.of(vec![element.value().clone()]),
    };
    Ok((stored, !element.is_const(), Pass::Span { element: element.clone(), extent }))
}

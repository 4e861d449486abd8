//! Guesses the purpose of a pointer parameter that has no rule. A type cannot tell one object from an array, so the
//! guesses go by names.

use std::borrow::Cow;

use super::Types;
use super::shapes::words;
use super::signature::Subject;
use crate::api::{Function, Parameter, Role, Type, is_standard, without_global_scope};
use crate::model::Opaque;
use crate::rules::FunctionRule;

const COUNTS: [&str; 9] = ["count", "num", "n", "size", "sz", "len", "length", "capacity", "stride"];
const ARRAYS: [&str; 12] =
    ["array", "arr", "buf", "buffer", "list", "matrix", "src", "dst", "begin", "end", "first", "last"];
/// Endings of words that look plural, but name a single object.
const SINGULARS: [&str; 8] = ["ss", "us", "is", "pos", "flags", "settings", "options", "atlas"];

fn has_word(name: &str, wanted: &[&str]) -> bool {
    words(name).iter().any(|word| wanted.contains(&word.as_str()))
}

fn is_count(parameter: &Parameter) -> bool {
    matches!(parameter.ty.plain(), Type::Integer(_)) && (parameter.ty.is_size_t() || has_word(&parameter.name, &COUNTS))
}

/// Whether a name or a neighbouring count suggests that the pointer at `position` is an array.
pub fn may_be_array(Subject { decl, function, .. }: Subject, position: usize) -> bool {
    let Parameter { name, ty, .. } = &function.parameters[position];
    let is_plural = |word: &String| word.ends_with('s') && !SINGULARS.iter().any(|ending| word.ends_with(ending));
    let mut neighbours = function.parameters.iter().take(position + 2).skip(position.saturating_sub(1));
    let is_number = ty.pointee().is_some_and(|target| matches!(target.plain(), Type::Integer(_) | Type::Float(_)));
    // Functions often take a matrix or a vector as a bare pointer to its numbers.
    let is_of_several = has_word(&decl.name, &["matrix", "mat", "array", "vector", "vec"])
        || decl.name.ends_with(|character: char| character.is_ascii_digit());
    words(name).iter().any(is_plural)
        || has_word(name, &ARRAYS)
        || neighbours.any(is_count)
        || (is_number && is_of_several)
}

/// Whether the pointer at `position` is followed by the number of its elements.
pub fn is_followed_by_count(function: &Function, position: usize) -> bool {
    let [pointer, count, ..] = &function.parameters[position..] else { return false };
    let Some(target) = pointer.ty.pointee().filter(|_| is_count(count)) else { return false };
    let is_bytes = target.is_byte() || *target.plain() == Type::Void;
    let names_pointer = words(&pointer.name).iter().any(|word| words(&count.name).contains(word));
    let has_stride = function.parameters.iter().any(|it| has_word(&it.name, &["stride", "pitch"]));
    !has_stride
        && match target.plain() {
            // "size" after a string does not count, since it may be a font size.
            _ if pointer.ty.is_c_string() => has_word(&count.name, &["len", "length", "sz", "bytes"]),
            // The count must name the pointer: in `points, count`, each point could take several numbers.
            Type::Integer(_) | Type::Float(_) if !is_bytes => names_pointer,
            _ if is_bytes => names_pointer || has_word(&count.name, &["size", "sz", "len", "length", "capacity"]),
            _ => names_pointer || has_word(&count.name, &["count", "num", "n"]),
        }
}

/// The function's rule, with `buffers` inferred for each `int count, const Point* points` of a free function.
pub fn with_leading_counts<'a>(
    types: &Types,
    Subject { function, rule, owner, .. }: Subject<'a>,
) -> Cow<'a, FunctionRule> {
    let mut completed = Cow::Borrowed(rule);
    for (position, pair) in function.parameters.windows(2).enumerate().filter(|_| owner.is_none() && !rule.guards) {
        let (count, array) = (&pair[0], &pair[1]);
        let is_of_values = array.ty.pointee().is_some_and(Type::is_const)
            && types.pointed_class(&array.ty).is_some_and(|it| types.is_value[it]);
        let is_counted = is_count(count) && has_word(&count.name, &["count", "num", "n"]) && array.name.ends_with('s');
        let is_taken = is_followed_by_count(function, position + 1)
            || position
                .checked_sub(1)
                .is_some_and(|it| function.parameters[it].ty.pointee().is_some_and(Type::is_const));
        if is_of_values && is_counted && !is_taken && !rule.parameters[position..][..2].iter().any(|it| it.is_mentioned)
        {
            let inferred = &mut completed.to_mut().parameters[position + 1];
            (inferred.size, inferred.is_mentioned) = (Some(count.name.clone()), true);
        }
    }
    completed
}

/// Whether the pointer at `position` is followed by a pointer to the end of its elements.
pub fn is_followed_by_end(function: &Function, position: usize) -> bool {
    let [begin, end, ..] = &function.parameters[position..] else { return false };
    let is_end = has_word(&end.name, &["end"]) || (begin.name == "first" && end.name == "last");
    is_end && begin.ty.pointee().is_some_and(Type::is_const) && begin.ty.canonical() == end.ty.canonical()
}

pub fn is_named_out(parameter: &Parameter) -> bool {
    has_word(&parameter.name, &["out"])
}

/// Whether a function's name suggests that it stores its argument.
pub fn is_named_as_setter(name: &str) -> bool {
    words(name)
        .first()
        .is_some_and(|word| ["set", "bind", "register", "attach", "add", "push"].contains(&word.as_str()))
}

/// Whether a constructor or a setter could store the address of an argument of type `target` in its object.
pub fn may_store_address(types: &Types, Subject { decl, function, owner, .. }: Subject, target: &Type) -> bool {
    let is_setter = function.role == Role::Method && !function.is_const && is_named_as_setter(&decl.name);
    let could_hold = |member: &Type| {
        let held = member.pointee().or(member.referent());
        held.is_some_and(|held| held.key() == target.key() && (held.is_const() || !target.is_const()))
    };
    (is_setter || function.role == Role::Constructor)
        && owner.is_some_and(|owner| types.definitions.stores(types.decl(owner), &could_hold))
}

/// Whether the function takes a printf-style format.
pub fn takes_format(function: &Function) -> bool {
    let format = function.parameters.last().filter(|last| function.is_variadic && last.ty.is_c_string());
    format.is_some_and(|last| function.is_printf || has_word(&last.name, &["fmt", "format"]))
}

/// Describes `ty` as an opaque pointer, if it points at `void`, at a class that the headers do not define, or at a
/// function. A script cannot make a function pointer, so the headers must also offer a way to get one.
pub fn opaque(types: &Types, ty: &Type) -> Option<Opaque> {
    let target = ty.pointee().filter(|_| ty.is_spellable() && types.catalog.conversion_of(ty).is_none())?;
    let name = match target.plain() {
        Type::Void => ty.alias_names().first().map_or("void*".into(), |alias| alias.to_string()),
        Type::Named { name, .. } if !is_standard(name) && !types.definitions.is_defined(name) => {
            types.catalog.conversion_of(target).is_none().then(|| format!("{}*", target.key()))?
        }
        Type::Function { .. } if types.definitions.function_pointers.contains(&ty.key()) => target
            .alias_names()
            .last()
            .map(|alias| format!("{alias}*"))
            .or(ty.alias_names().last().map(|it| it.to_string()))?,
        _ => return None,
    };
    Some(Opaque { pointer: ty.value().clone(), name: without_global_scope(&name).into_owned() })
}

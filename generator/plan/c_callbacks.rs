//! Binds a C callback, which is a function pointer followed by a `void*` user pointer, as one Lua function argument.

use super::pointers::opaque;
use super::shapes::{callback_parameter, callback_results, words};
use super::signature::Subject;
use super::{SkipReason, Types};
use crate::api::{StdKind, Type};
use crate::model::{Argument, Pass, Read, Shape};

/// A function with one of these words in its name is assumed not to use its callback after returning.
const TRAVERSALS: [&str; 6] = ["each", "foreach", "visit", "iterate", "enumerate", "traverse"];

/// Plans the parameters at `position` and after it as a C callback. Returns the Lua argument and how each parameter is
/// passed, or `None` if they are not a function pointer and its user pointer.
pub fn plan(
    types: &Types,
    subject: Subject,
    position: usize,
    name: &str,
) -> Option<Result<(Argument, [Pass; 2]), SkipReason>> {
    let is_user_pointer =
        |ty: &Type| ty.pointee().is_some_and(|target| *target.plain() == Type::Void && !target.is_const());
    let [callback, user, ..] = &subject.function.parameters[position..] else { return None };
    let Type::Function { result, parameters } = callback.ty.pointee().unwrap_or(&callback.ty).plain() else {
        return None;
    };
    let [user_position] = Vec::from_iter((0..parameters.len()).filter(|&it| is_user_pointer(&parameters[it])))[..]
    else {
        return None;
    };
    let is_spellable = parameters.iter().chain([&**result]).all(Type::is_spellable);
    if !is_user_pointer(&user.ty)
        || !is_spellable
        || subject.rule.parameters[position..][..2].iter().any(|it| it.passes.is_some())
    {
        return None;
    }
    let given = |ty: &Type| match opaque(types, ty) {
        Some(pointer) => Ok((Shape::Opaque(pointer.name.clone()).optional(), Read::Opaque(pointer))),
        None if ty.is_c_string() => Ok((Shape::Text.optional(), Read::Plain(ty.clone()))),
        None => callback_parameter(types, ty, true).map(|shape| (shape, Read::Plain(ty.clone()))),
    };
    let others = parameters.iter().enumerate().filter(|(it, _)| *it != user_position).map(|(_, ty)| given(ty));
    Some(others.collect::<Result<(Vec<_>, Vec<_>), _>>().and_then(|(shapes, reads)| {
        let shape = Shape::Callback { parameters: shapes, results: callback_results(types, result)?, declared: None };
        let signature = Type::Function { result: result.clone(), parameters: parameters.clone() };
        let read = Read::Callback {
            original: StdKind::Function.of(vec![signature]),
            result: (**result).clone(),
            parameters: reads,
        };
        let is_borrowed = subject.rule.parameters[position].is_borrowed()
            || words(&subject.decl.name).iter().any(|word| TRAVERSALS.contains(&word.as_str()));
        let trampoline = Pass::Trampoline { parameters: parameters.clone(), user_position };
        Ok((
            Argument::temporary(name, read, shape),
            [trampoline, if is_borrowed { Pass::Address } else { Pass::Persist }],
        ))
    }))
}

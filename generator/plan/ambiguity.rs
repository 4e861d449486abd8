//! Finds calls that C++ would reject as ambiguous, such as `f(1)` given `f(int)` and `f(int, int = 1)`.

use super::signature::Subject;
use super::{SkipReason, Types};
use crate::api::{Decl, DeclKind, Function, Role, Type};
use crate::model::{Callee, Overload, Pass};

/// The other functions with the same name and scope as `subject`, including private and unbound ones.
pub fn other_overloads<'s>(types: &'s Types, subject: Subject<'s>) -> impl Iterator<Item = (&'s Decl, &'s Function)> {
    let Subject { decl, function, owner, .. } = subject;
    let class = owner.filter(|_| function.role != Role::Free);
    let outside = if class.is_some() { &[] } else { types.definitions.entities(&decl.qualified_name) };
    let all = class
        .into_iter()
        .flat_map(|class| types.catalog.classes[class].members_named(&decl.name))
        .chain(outside.iter().copied());
    all.filter(move |other| !std::ptr::eq(*other, decl)).filter_map(|other| Some((other, other.function()?)))
}

/// The base classes' overloads that `using Base::name;` adds to a method, except those that the method hides.
fn used<'s>(types: &'s Types, Subject { decl, function, owner, .. }: Subject<'s>) -> Vec<(&'s Decl, &'s Function)> {
    let named = |class: usize| types.catalog.classes[class].members_named(&decl.name);
    let user = owner.filter(|&class| named(class).any(|member| matches!(member.kind, DeclKind::Using)));
    let inherited = user.iter().flat_map(|&class| &types.catalog.classes[class].bases).flat_map(|&base| named(base));
    let is_visible = |other: &&Function| !other.has_parameters_of(function);
    inherited.filter_map(|member| Some((member, member.function().filter(is_visible)?))).collect()
}

/// Removes from `overload` each argument count for which its C++ call would be ambiguous. Fails if no count remains.
pub fn drop_ambiguous_counts(types: &Types, subject: Subject, overload: &mut Overload) -> Result<(), SkipReason> {
    if !matches!(overload.callee, Callee::Method(_) | Callee::Function(_) | Callee::Constructor(_)) {
        return Ok(());
    }
    let rival_at =
        |count| rival(types, subject, overload.passed_with(count).filter(|it| it.pass != Pass::TextFormat).count());
    let lost: Vec<_> = overload.counts().filter_map(|count| Some((count, rival_at(count)?))).collect();
    let Some((_, rival)) = lost.last() else { return Ok(()) };
    overload.lost_counts.extend(lost.iter().map(|(count, _)| count));
    let least = overload.counts().next();
    let reason =
        || subject.suggest(&format!("C++ cannot tell a call of it from {}", rival.signature()), "call: EXPRESSION");
    overload.required = least.ok_or_else(reason)?;
    Ok(())
}

/// Another function that makes a call of `subject` with `count` C++ arguments ambiguous.
pub fn rival<'s>(types: &'s Types, subject: Subject<'s>, count: usize) -> Option<&'s Decl> {
    // Templates and inherited constructors lose a tie in overload resolution, so they cause no ambiguity.
    let is_equal = |other: &Decl| other.template.is_empty() && other.qualified_name == subject.decl.qualified_name;
    let mut rivals = other_overloads(types, subject).filter(|(other, _)| is_equal(other)).chain(used(types, subject));
    rivals.find(|(_, rival)| tie(subject.function, rival, count)).map(|(decl, _)| decl)
}

/// Whether `count` arguments of `own`'s parameter types match `rival` equally well.
fn tie(own: &Function, rival: &Function, count: usize) -> bool {
    let receiver_decides = [own, rival].iter().all(|function| function.role == Role::Method)
        && (own.is_const != rival.is_const || rival.needs_rvalue);
    !receiver_decides
        && (rival.required()..=rival.parameters.len()).contains(&count)
        && own.parameters.iter().zip(&rival.parameters).take(count).all(|(own, rival)| bind_alike(&own.ty, &rival.ty))
}

/// Whether overload resolution ranks two parameter types equally. Passing by value ties with any reference.
fn bind_alike(own: &Type, rival: &Type) -> bool {
    let reference = |ty: &Type| match ty.plain() {
        Type::Reference(target) | Type::RvalueReference(target) => Some((ty.is_rvalue_reference(), target.is_const())),
        _ => None,
    };
    reference(own).zip(reference(rival)).is_none_or(|(own, rival)| own == rival) && own.key() == rival.key()
}

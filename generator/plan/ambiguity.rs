//! Calls that C++ itself could not resolve, such as `f(1)` between `f(int)` and `f(int, int = 1)`.

use super::signature::Subject;
use super::{Types, Unbound};
use crate::api::{Decl, DeclKind, Function, Role, Type};
use crate::model::{Callee, Overload, Pass};

/// The other functions of its name in its scope, of any access and whether bound or not.
pub fn namesakes<'s>(types: &'s Types, subject: Subject<'s>) -> impl Iterator<Item = (&'s Decl, &'s Function)> {
    let Subject { decl, function, owner, .. } = subject;
    let class = owner.filter(|_| function.role != Role::Free);
    let outside = if class.is_some() { &[] } else { types.definitions.entities(&decl.qualified_name) };
    let all = class
        .into_iter()
        .flat_map(|class| types.catalog.classes[class].members_named(&decl.name))
        .chain(outside.iter().copied());
    all.filter(move |other| !std::ptr::eq(*other, decl)).filter_map(|other| Some((other, other.function()?)))
}

/// The overloads that `using Base::name;` sets beside a method, which hides any with its own parameters.
fn used<'s>(types: &'s Types, Subject { decl, function, owner, .. }: Subject<'s>) -> Vec<(&'s Decl, &'s Function)> {
    let named = |class: usize| types.catalog.classes[class].members_named(&decl.name);
    let user = owner.filter(|&class| named(class).any(|member| matches!(member.kind, DeclKind::Using)));
    let inherited = user.iter().flat_map(|&class| &types.catalog.classes[class].bases).flat_map(|&base| named(base));
    let is_visible = |other: &&Function| !other.has_parameters_of(function);
    inherited.filter_map(|member| Some((member, member.function().filter(is_visible)?))).collect()
}

/// Takes from the overload each count of arguments for which its call would not compile. Fails if none is left.
pub fn drop_ambiguous_counts(types: &Types, subject: Subject, overload: &mut Overload) -> Result<(), Unbound> {
    if !matches!(overload.callee, Callee::Method(_) | Callee::Function(_) | Callee::Constructor(_)) {
        return Ok(());
    }
    let rival_at =
        |count| rival(types, subject, overload.passed_with(count).filter(|it| it.pass != Pass::TextFormat).count());
    let lost: Vec<_> = overload.counts().filter_map(|count| Some((count, rival_at(count)?))).collect();
    let Some((_, rival)) = lost.last() else { return Ok(()) };
    overload.lost_counts.extend(lost.iter().map(|(count, _)| count));
    let least = overload.counts().next();
    overload.required = least.ok_or_else(|| format!("C++ cannot tell a call of it from {}", rival.signature()))?;
    Ok(())
}

/// A function that a call with `count` C++ arguments fits as well.
pub fn rival<'s>(types: &'s Types, subject: Subject<'s>, count: usize) -> Option<&'s Decl> {
    // A template loses such a tie, and so does an inherited constructor.
    let is_equal = |other: &Decl| other.template.is_empty() && other.qualified_name == subject.decl.qualified_name;
    let mut rivals = namesakes(types, subject).filter(|(other, _)| is_equal(other)).chain(used(types, subject));
    rivals.find(|(_, rival)| tie(subject.function, rival, count)).map(|(decl, _)| decl)
}

/// Whether `count` arguments of the types that `own` takes fit `rival` as well.
fn tie(own: &Function, rival: &Function, count: usize) -> bool {
    let receiver_decides = [own, rival].iter().all(|function| function.role == Role::Method)
        && (own.is_const != rival.is_const || rival.consumes_receiver);
    !receiver_decides
        && (rival.required()..=rival.parameters.len()).contains(&count)
        && own.parameters.iter().zip(&rival.parameters).take(count).all(|(own, rival)| bind_alike(&own.ty, &rival.ty))
}

/// A parameter that copies is no better and no worse than any reference.
fn bind_alike(own: &Type, rival: &Type) -> bool {
    let reference = |ty: &Type| match ty.plain() {
        Type::Reference(target) | Type::RvalueReference(target) => Some((ty.is_rvalue_reference(), target.is_const())),
        _ => None,
    };
    reference(own).zip(reference(rival)).is_none_or(|(own, rival)| own == rival) && own.key() == rival.key()
}

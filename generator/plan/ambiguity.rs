//! Calls that C++ itself could not resolve, such as `f(1)` between `f(int)` and `f(int, int = 1)`.

use super::signature::Subject;
use super::{Context, Unbound};
use crate::api::{Decl, DeclKind, Function, Role, Type};
use crate::model::{Callee, Overload};

impl Context<'_> {
    /// The other functions of its name in its scope, of any access and whether bound or not.
    pub fn namesakes<'s>(&'s self, subject: Subject<'s>) -> impl Iterator<Item = (&'s Decl, &'s Function)> {
        let Subject { decl, function, owner, .. } = subject;
        let class = owner.filter(|_| function.role != Role::Free);
        let outside = if class.is_some() { &[] } else { self.definitions.entities(&decl.qualified_name) };
        let all =
            class.into_iter().flat_map(|class| self.members_named(class, &decl.name)).chain(outside.iter().copied());
        all.filter(move |other| !std::ptr::eq(*other, decl)).filter_map(|other| Some((other, other.function()?)))
    }

    /// The overloads that `using Base::name;` sets beside a method, which hides any with its own parameters.
    fn used<'s>(&'s self, Subject { decl, function, owner, .. }: Subject<'s>) -> Vec<(&'s Decl, &'s Function)> {
        let named = |class: usize| self.members_named(class, &decl.name);
        let user = owner.filter(|&class| named(class).any(|member| matches!(member.kind, DeclKind::Using)));
        let inherited = user.iter().flat_map(|&class| &self.bases[class]).flat_map(|&base| named(base));
        let is_visible = |other: &&Function| !other.has_parameters_of(function);
        inherited.filter_map(|member| Some((member, member.function().filter(is_visible)?))).collect()
    }

    /// Takes from the overload each count of arguments for which its call would not compile. Fails if none is left.
    pub fn drop_ambiguous_counts(&self, subject: Subject, overload: &mut Overload) -> Result<(), Unbound> {
        if subject.rule.through.is_some() || !matches!(overload.callee, Callee::Function(_)) {
            return Ok(());
        }
        let rival = |count| self.rival(subject, overload.passed_with(count).len());
        let lost: Vec<_> = overload.counts().filter_map(|count| Some((count, rival(count)?))).collect();
        let Some((_, rival)) = lost.last() else { return Ok(()) };
        overload.lost_counts.extend(lost.iter().map(|(count, _)| count));
        let least = overload.counts().next();
        overload.required = least.ok_or_else(|| format!("C++ cannot tell a call of it from {}", rival.signature()))?;
        Ok(())
    }

    /// A function that a call with `count` C++ arguments fits as well.
    pub fn rival<'s>(&'s self, subject: Subject<'s>, count: usize) -> Option<&'s Decl> {
        // A template loses such a tie, and so does an inherited constructor.
        let is_equal = |other: &Decl| other.template.is_empty() && other.qualified_name == subject.decl.qualified_name;
        let mut rivals = self.namesakes(subject).filter(|(other, _)| is_equal(other)).chain(self.used(subject));
        rivals.find(|(_, rival)| tie(subject.function, rival, count)).map(|(decl, _)| decl)
    }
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

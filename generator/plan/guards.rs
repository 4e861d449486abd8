//! Keeps a function of other headers from silently losing a guard that the rules meant it to have.

use super::signature::Subject;
use super::{Context, Unbound};
use crate::api::Parameter;
use crate::model::Overload;
use crate::names::local_name;

impl Context<'_> {
    /// Fails if the function may lack a guard, and no rule has been written for the function as it is.
    pub fn check_guards(&self, subject: Subject) -> Result<(), Unbound> {
        let Subject { decl, function, rule, .. } = subject;
        if let Some(misfit) = &rule.misfit {
            return Err(misfit.clone());
        }
        let is_known = self.rules.entries.knows(&decl.qualified_name, function);
        let is_guarded = rule.guards() || rule.unguarded.is_some();
        if let Some(place) = self.stale_guards.place_for(&decl.qualified_name, is_guarded, is_known) {
            return Err(format!("the safety rule at {place} no longer matches it"));
        }
        match self.replaced(subject).first() {
            Some(guarded) if !is_known => Err(format!("it takes the place of {guarded}, whose rules do not reach it")),
            _ => Ok(()),
        }
    }

    /// The names of the guarded functions that this one hides, or that may have moved here.
    fn replaced(&self, Subject { decl, function, rule, owner, .. }: Subject) -> Vec<String> {
        // An overrider has the rules of its base.
        if function.is_virtual && rule.code().next().is_some() {
            return Vec::new();
        }
        let in_base = |base: &usize| format!("{}::{}", self.decl(*base).qualified_name, decl.name);
        let hidden = owner.iter().flat_map(|&class| &self.bases[class]).map(in_base);
        let hidden = hidden.filter(|hidden| !function.is_virtual && self.rules.entries.guards_expected(hidden));
        let moved = self.stale_guards.moved_to(&decl.qualified_name, &function.parameters);
        hidden.chain(moved.map(|missing| missing.name.clone())).collect()
    }

    /// What a bound function lacks: guards that it had in the expected headers, and calls that would skip a guard.
    pub fn guard_warnings(&self, subject: Subject) -> Vec<String> {
        let Subject { decl, function, .. } = subject;
        let start = || format!("{}:{}: {}", decl.file, decl.line, decl.signature());
        let replaced = self.replaced(subject);
        let lost = self.rules.entries.lost_guards(&decl.qualified_name, function, &replaced, &self.stale_guards);
        let unguarded = (!lost.is_empty()).then(|| {
            let advice = "give its rule a guard, or say under `unguarded` why it needs none";
            format!("{} is bound without {}; {advice}", start(), lost.join(" and "))
        });
        let shorter = newly_optional(subject).last().map(|Parameter { name, .. }| {
            format!("{} cannot be called without `{name}`: its rules need the value, and expect no default", start())
        });
        unguarded.into_iter().chain(shorter).collect()
    }
}

/// Makes scripts give each argument without which a guard would be dropped.
pub fn require_guarded_arguments(subject: Subject, overload: &mut Overload) {
    for parameter in newly_optional(subject) {
        let position = overload.arguments.iter().position(|argument| argument.name == local_name(&parameter.name));
        overload.required = overload.required.max(position.map_or(0, |position| position + 1));
    }
}

fn newly_optional<'a>(Subject { function, rule, .. }: Subject<'a>) -> impl Iterator<Item = &'a Parameter> {
    function.parameters.iter().filter(|it| it.default.is_some() && rule.mandatory.contains(&it.name))
}

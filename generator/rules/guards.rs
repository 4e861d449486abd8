//! Keeps a function of other headers from silently losing a guard that the rules meant it to have.

use super::{Findings, FunctionRule};
use crate::api::{Decl, Function, Parameter};

impl Findings<'_> {
    /// Sets the rule's `misfit` if the function may lack a guard, and no rule has been written for it as it is.
    /// Otherwise returns warnings of the guards that it had in the expected headers, and of calls that would skip one.
    /// `bases` has the qualified names of its class's bases.
    pub fn review(&self, decl: &Decl, function: &Function, bases: &[&str], rule: &mut FunctionRule) -> Vec<String> {
        let name = &decl.qualified_name;
        let replaced = self.replaced(decl, function, bases, rule);
        let is_known = self.entries.knows(name, function);
        let stale = self.place_for(name, rule.guards || rule.is_unguarded, is_known);
        let stale = stale.map(|place| format!("the safety rule at {place} no longer matches it"));
        let usurps = replaced.first().filter(|_| !is_known);
        let usurps = usurps.map(|guarded| format!("it takes the place of {guarded}, whose rules do not reach it"));
        rule.misfit = rule.misfit.take().or(stale).or(usurps);

        let start = || format!("{}:{}: {}", decl.file, decl.line, decl.signature());
        let lost = self.entries.lost_guards(name, function, &replaced, self);
        let unguarded = (!lost.is_empty()).then(|| {
            let advice = "give its rule a guard, or say under `unguarded` why it needs none";
            format!("{} is bound without {}; {advice}", start(), lost.join(" and "))
        });
        let mandatory = function.parameters.iter().zip(&rule.parameters).rfind(|(_, rule)| rule.is_mandatory);
        let shorter = mandatory.map(|(Parameter { name, .. }, _)| {
            format!("{} cannot be called without `{name}`: its rules need the value, and expect no default", start())
        });
        unguarded.into_iter().chain(shorter).collect()
    }

    /// The names of the guarded functions that this one hides, or that may have moved here.
    fn replaced(&self, decl: &Decl, function: &Function, bases: &[&str], rule: &FunctionRule) -> Vec<String> {
        // An overrider has the rules of its base.
        if function.is_virtual && rule.has_code {
            return Vec::new();
        }
        let hidden = bases.iter().map(|base| format!("{base}::{}", decl.name));
        let hidden = hidden.filter(|hidden| !function.is_virtual && self.entries.guards_expected(hidden));
        let moved = self.moved_to(&decl.qualified_name, &function.parameters);
        hidden.chain(moved.map(|missing| missing.name.clone())).collect()
    }
}

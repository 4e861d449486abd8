//! Keeps a function from silently losing a guard when the headers change. A guard is a rule key that prevents undefined
//! behaviour, such as `requires`.

use super::{Findings, FunctionRule};
use crate::api::{Decl, Function, Parameter};

impl Findings<'_> {
    /// Sets `rule.skip_reason` if the function may have lost a guard and no rule was written for its current signature.
    /// Returns warnings about lost guards, and about defaults that scripts may not use. `bases` has the qualified names
    /// of the bases of the function's class.
    pub fn review(&self, decl: &Decl, function: &Function, bases: &[&str], rule: &mut FunctionRule) -> Vec<String> {
        let name = &decl.qualified_name;
        let replaced = self.replaced(decl, function, bases, rule);
        let is_known = self.entries.knows(name, function);
        let stale = self.stale_guard_for(name, rule.guards || rule.is_unguarded, is_known);
        let stale = stale.map(|place| format!("the safety rule at {place} no longer matches it"));
        let replaces = replaced.first().filter(|_| !is_known);
        let replaces = replaces.map(|guarded| format!("it takes the place of {guarded}, whose rules do not reach it"));
        rule.skip_reason = rule.skip_reason.take().or(stale).or(replaces);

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

    /// The names of the guarded functions that this function hides, or that may have been moved to it.
    fn replaced(&self, decl: &Decl, function: &Function, bases: &[&str], rule: &FunctionRule) -> Vec<String> {
        // An overrider inherits the rules of the function that it overrides, so it loses none.
        if function.is_virtual && rule.has_code {
            return Vec::new();
        }
        let hidden = bases.iter().map(|base| format!("{base}::{}", decl.name));
        let hidden = hidden.filter(|hidden| !function.is_virtual && self.entries.guards_expected(hidden));
        let moved = self.moved_to(&decl.qualified_name, &function.parameters);
        hidden.chain(moved.map(|missing| missing.name.clone())).collect()
    }
}

//! Resolves each function's overloads, and binds those that lose under names of their own, such as `set_float`.

use super::overloads::{Clash, resolve};
use super::suggestions::with_rule_for;
use crate::api::Type;
use crate::model::{Class, CoverageEntry, Function, Role, Status};

/// What became of an overload that Lua cannot tell from another.
pub struct Outcome {
    clash: Clash,
    /// The overload's new Lua path, if it has one.
    path: Option<String>,
}

/// Resolves the functions of the class or table at `path`, and adds the renamed ones.
pub fn resolve_all(path: &str, functions: &mut Vec<Function>, classes: &[Class]) -> Vec<Outcome> {
    let (mut outcomes, declared) = (Vec::new(), functions.len());
    for position in 0..declared {
        for clash in resolve(&mut functions[position], classes) {
            let is_free = |new: &Function| functions[..declared].iter().all(|other| other.name != new.name);
            let renamed = renamed(&functions[position], &clash).filter(is_free);
            outcomes.push(Outcome { path: renamed.as_ref().map(|it| format!("{path}.{}", it.name)), clash });
            let Some(renamed) = renamed else { continue };
            match functions[declared..].iter_mut().find(|other| other.name == renamed.name) {
                Some(known) => known.overloads.extend(renamed.overloads),
                None => functions.push(renamed),
            }
        }
    }
    let again = functions[declared..].iter_mut().flat_map(|function| resolve(function, classes));
    outcomes.extend(again.map(|clash| Outcome { clash, path: None }));
    outcomes
}

/// The loser as a function of its own, named after its first parameter type that differs from the winner's.
fn renamed(function: &Function, Clash { loser, winner, .. }: &Clash) -> Option<Function> {
    let role = match function.role {
        _ if loser.origin.is_none() || loser.is_conversion || loser.is_spread => return None,
        Role::GetElement | Role::SetElement => return None,
        Role::Metamethod(_) => Role::Plain,
        role => role,
    };
    let differs = |&(position, ty): &(usize, &Type)| {
        winner.parameter_types.get(position).is_none_or(|other| other.key() != ty.key())
    };
    let (_, ty) = loser.parameter_types.iter().enumerate().find(differs)?;
    let name = format!("{}_{}", function.name.trim_start_matches("__"), short_name(ty));
    Some(Function { role, ..Function::plain(&name, loser.clone()) })
}

/// A type's name without scopes, qualifiers or template arguments, as part of an identifier.
fn short_name(ty: &Type) -> String {
    if let Type::Pointer(target) | Type::Array(target, _) = ty.value() {
        return short_name(target) + "_ptr";
    }
    let spelled = ty.value().to_string();
    let bare = spelled.split(['<', '(']).next().and_then(|name| name.rsplit("::").next()).unwrap_or_default();
    bare.replace(|it: char| !it.is_alphanumeric(), "_")
}

impl Outcome {
    /// Updates the loser's coverage. Returns a warning if a script could mean the loser and silently get the winner.
    pub fn record(self, coverage: &mut [CoverageEntry]) -> Option<String> {
        let Clash { loser, winner, is_narrower } = self.clash;
        let rival = winner.origin.map_or("a generated overload".into(), |it| coverage[it].declaration.clone());
        let CoverageEntry { declaration, selector, file, line, status, .. } = &mut coverage[loser.origin?];
        let reason = with_rule_for(&format!("Lua cannot tell it from {rival}"), selector, "as: NAME");
        *status = match self.path.clone() {
            Some(lua) => Status::Bound { lua },
            None if is_narrower => Status::Excluded { reason: format!("Lua's values go to the wider {rival}") },
            None => Status::Skipped { reason: reason.clone() },
        };
        let path = self.path.filter(|_| !is_narrower)?;
        Some(format!("{file}:{line}: {declaration} is bound as {path}: {reason}"))
    }
}

//! Skips the declarations whose use would not compile or would not link.

use std::collections::HashSet;

use anyhow::Result;

use super::candidates::{Candidate, Candidates};
use super::functions::is_excluded;
use super::suggestions::with_rule;
use super::{SkipReason, Types};
use crate::api::{Api, Compiler, Decl, DeclKind, Trial};

/// Detects declarations that the job's libraries do not export.
pub struct Linkage<'a> {
    defined: &'a HashSet<String>,
    /// The header folders in which some declaration is exported. Only these are checked: declarations in other folders
    /// may be defined by code that the job does not know.
    folders: HashSet<&'a str>,
}

impl<'a> Linkage<'a> {
    pub fn new(api: &'a Api, defined: &'a HashSet<String>) -> Self {
        let symbols = api.all().into_iter().filter_map(|decl| decl.symbol.as_ref());
        Linkage { defined, folders: symbols.filter(|it| defined.contains(&it.name)).map(|it| &*it.folder).collect() }
    }

    pub fn check(&self, decl: &Decl) -> Result<(), SkipReason> {
        match &decl.symbol {
            Some(symbol) if self.folders.contains(&*symbol.folder) && !self.defined.contains(&symbol.name) => {
                Err("the library does not export it".into())
            }
            _ => Ok(()),
        }
    }
}

/// Skips the pure virtual functions of a final class. A compiler would call them directly, although they have no body.
pub fn skip_pure_in_final_classes(types: &Types, candidates: &mut Candidates) {
    let is_final = |class| matches!(&types.decl(class).kind, DeclKind::Class(class) if class.is_final);
    for Candidate { decl, rule, home, .. } in candidates.functions() {
        if decl.function().is_some_and(|it| it.is_pure) && home.class().is_some_and(is_final) {
            rule.skip_reason = Some("it is pure virtual in a final class, so nothing implements it".into());
        }
    }
}

/// Compiles a call of each member of a template instance, and skips the members that fail.
pub fn try_instances(types: &Types, candidates: &mut Candidates, compiler: &dyn Compiler) -> Result<()> {
    let mut tried: Vec<_> = candidates.functions().filter(|candidate| trial(types, candidate).is_some()).collect();
    let errors = compiler.try_calls(&Vec::from_iter(tried.iter().filter_map(|candidate| trial(types, candidate))))?;
    for (candidate, error) in tried.iter_mut().zip(errors) {
        let reason = error.map(|error| format!("it does not compile for this instance: {error}"));
        candidate.rule.skip_reason = reason.map(|reason| with_rule(&reason, &candidate.decl, "call: EXPRESSION"));
    }
    Ok(())
}

fn trial<'a>(types: &Types, candidate: &'a Candidate) -> Option<Trial<'a>> {
    let Candidate { decl, rule, home, .. } = candidate;
    let function = decl.function()?;
    let class = home.class().map(|class| &types.catalog.classes[class]);
    // A member that is inherited from an unbound instance keeps the instance's qualified name, so it is tried too.
    let is_instance = decl.is_member_of_instance() || !rule.instances.is_empty();
    let is_plain = decl.template.is_empty() && decl.is_public() && rule.skip_reason.is_none() && !rule.replaces_call();
    let is_callable = !function.is_constrained && !function.needs_rvalue && !function.is_consteval;
    let is_spellable = function.parameters.iter().all(|parameter| parameter.ty.decayed().is_spellable());
    let is_wanted = class.is_none_or(|class| !class.imported) && !is_excluded(types, candidate);
    let class = class.map(|class| class.decl.qualified_name.clone()).unwrap_or_default();
    (is_instance && is_plain && is_callable && is_spellable && is_wanted).then_some(Trial { class, decl, function })
}

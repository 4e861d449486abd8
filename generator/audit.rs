//! Checks that everything that the user explicitly asked to bind exists and was bound.

use std::collections::{BTreeSet, HashMap};

use anyhow::{Result, ensure};

use crate::api::{Api, Decl, Role, without_global_scope};
use crate::config;
use crate::model::{Module, Status};
use crate::rules::{Rules, has_mark};

/// Fails if a namespace that is to be bound does not exist.
pub fn namespaces_exist(api: &Api, rules: &Rules) -> Result<()> {
    let namespaces = api.all().into_iter().filter(|decl| decl.is_namespace());
    let names: BTreeSet<_> = namespaces.map(|decl| without_global_scope(&decl.qualified_name)).collect();
    for root in rules.roots.iter().filter(|root| !root.imported && root.picks.is_none()) {
        let name = root.namespace.as_str();
        let suggestion = || config::did_you_mean(name, names.iter().map(|known| &**known));
        ensure!(names.contains(name), "the headers have no namespace `{name}`{}", suggestion());
    }
    Ok(())
}

/// Fails unless every declaration marked `LUAGLUE_BIND` is bound or deliberately excluded.
pub fn marked_are_bound(api: &Api, rules: &Rules, module: &Module) -> Result<()> {
    let mut statuses = HashMap::<_, Vec<_>>::new();
    for entry in &module.coverage {
        statuses.entry((entry.file.as_str(), entry.line)).or_default().push(entry);
    }
    let fault = |decl: &Decl, class: Option<&Decl>| {
        // Coverage lists a free operator as a member of its class, so the signatures differ.
        let is_renamed = decl.is_operator() && decl.function().is_some_and(|function| function.role == Role::Free);
        let signature = decl.signature();
        let mut on_line = statuses.get(&(decl.file.as_str(), decl.line)).into_iter().flatten();
        match on_line.find(|entry| is_renamed || entry.declaration == signature).map(|entry| &entry.status) {
            Some(Status::Skipped { reason }) => Some(reason.clone()),
            Some(_) => None,
            None if !decl.is_public() => Some("it is not public".into()),
            None => Some(class.map_or("it has no name that Lua could use".into(), |class| {
                format!("its class is not bound; mark {} too", class.signature())
            })),
        }
    };

    let mut faults = Vec::new();
    let mut pending: Vec<_> = api.declarations.iter().rev().map(|decl| (decl, None)).collect();
    while let Some((decl, class)) = pending.pop() {
        if class.is_none() && rules.is_imported(decl) {
            continue;
        }
        if let Some(reason) = has_mark(decl, "bind").then(|| fault(decl, class)).flatten() {
            faults.push(format!("{}:{}: {} cannot be bound: {reason}", decl.file, decl.line, decl.signature()));
        }
        // Coverage lists a template's members under each instance, not under the template.
        if decl.template.is_empty() {
            pending.extend(decl.children().iter().rev().map(|child| (child, (!decl.is_namespace()).then_some(decl))));
        }
    }
    ensure!(faults.is_empty(), "{}", faults.join("\n"));
    Ok(())
}

//! What a class gets from its bases, where Lua's own inheritance would not bring it.

use std::collections::{HashMap, HashSet};

use super::catalog::Catalog;
use super::definitions::{Definitions, class_of};
use crate::api::{Access, Decl, DeclKind, Function, Role, Type};
use crate::rules::Rules;

/// Makes members of each class the constructors that it inherits, and what it has from bases that are not bound.
pub fn add_inherited_members(catalog: &mut Catalog, rules: &Rules, definitions: &Definitions) {
    for index in 0..catalog.classes.len() {
        let decl = &catalog.classes[index].decl;
        let mut inherited = constructors(decl, definitions);
        let is_unbound = |base: &Decl| {
            !catalog.class_by_key.contains_key(&base.qualified_name)
                && rules.of(&base.qualified_name, None).exclude.is_none()
        };
        let mut pending = vec![decl.clone()];
        let mut seen = HashSet::new();
        while let Some(derived) = pending.pop() {
            let public = class_of(&derived).bases.iter().filter(|base| base.access == Access::Public);
            for base in public.filter_map(|base| definitions.class(&base.ty)).filter(|base| is_unbound(base)) {
                if seen.insert(base.qualified_name.clone()) {
                    let is_reached = |member: &&Decl| is_inheritable(member) && finds(decl, member, definitions);
                    inherited.extend(base.children().iter().filter(is_reached).cloned());
                    pending.push(base.into_owned());
                }
            }
        }
        if let DeclKind::Class(class) = &mut catalog.classes[index].decl.kind {
            class.members.extend(inherited);
        }
    }
}

fn is_inheritable(member: &Decl) -> bool {
    let is_method = |function: &Function| matches!(function.role, Role::Method | Role::Static);
    member.is_public()
        && member.name != "operator="
        && (member.field().is_some() || member.function().is_some_and(is_method))
}

/// They keep the base's qualified name, so that its rules hold for them.
fn constructors(decl: &Decl, definitions: &Definitions) -> Vec<Decl> {
    let types = |member: &Decl| {
        let function = member.function().filter(|function| function.role == Role::Constructor)?;
        Some(function.parameters.iter().map(|parameter| parameter.ty.canonical()).collect::<Vec<_>>())
    };
    let own: Vec<_> = decl.children().iter().filter_map(types).collect();
    let is_inherited = |member: &Decl| {
        types(member).is_some_and(|types| !own.contains(&types) && (own.is_empty() || !types.is_empty()))
    };
    let lenders = class_of(decl).bases.iter().filter(|base| base.lends_constructors);
    let members = lenders.filter_map(|base| definitions.class(&base.ty)).flat_map(|base| {
        let further = constructors(&base, definitions);
        base.children().iter().cloned().chain(further).collect::<Vec<_>>()
    });
    members.filter(is_inherited).map(|member| Decl { name: decl.name.clone(), ..member }).collect()
}

/// Whether C++, looking for the name of `member` in `decl`, finds it and no other.
pub fn finds(decl: &Decl, member: &Decl, definitions: &Definitions) -> bool {
    fn look_up(decl: &Decl, member: &Decl, definitions: &Definitions, found: &mut HashSet<String>) {
        let is_own = |other: &Decl| {
            other.name == member.name && other.qualified_name == format!("{}::{}", decl.qualified_name, member.name)
        };
        if decl.children().iter().any(is_own) {
            found.insert(decl.qualified_name.clone());
            return;
        }
        let bases = class_of(decl).bases.iter().filter_map(|base| definitions.class(&base.ty));
        bases.for_each(|base| look_up(&base, member, definitions, found));
    }
    let mut found = HashSet::new();
    look_up(decl, member, definitions, &mut found);
    let Some(owner) = found.iter().next().filter(|_| found.len() == 1) else { return false };
    member.qualified_name == format!("{owner}::{}", member.name) && !repeated_bases(decl, definitions).contains(owner)
}

/// The bases of which an object has several, so that C++ cannot convert to them.
pub fn repeated_bases(decl: &Decl, definitions: &Definitions) -> HashSet<String> {
    let (mut counts, mut shared) = (HashMap::<String, usize>::new(), HashSet::new());
    let bases_of = |decl: &Decl| class_of(decl).bases.iter().map(|it| (it.ty.clone(), it.is_virtual)).collect();
    let mut pending: Vec<(Type, bool)> = bases_of(decl);
    while let Some((base, is_virtual)) = pending.pop() {
        if !is_virtual || shared.insert(base.key()) {
            *counts.entry(base.key()).or_default() += 1;
            pending.extend(definitions.class(&base).map(|base| bases_of(&base)).unwrap_or_default());
        }
    }
    counts.into_iter().filter(|(_, count)| *count > 1).map(|(key, _)| key).collect()
}

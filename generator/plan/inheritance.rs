//! C++ inheritance: a class's bases, name lookup in them, and the inherited members that must be bound in the class
//! itself.

use std::collections::{HashMap, HashSet};

use super::catalog::Catalog;
use super::definitions::Definitions;
use super::implementations::declare;
use crate::api::{Access, Decl, DeclKind, Function, Role, StdKind, Type, Variable};
use crate::rules::Resolver;

/// A class or one of its bases. `is_accessible` is false if private inheritance hides it from a subclass.
pub struct Ancestor {
    pub decl: Decl,
    pub is_accessible: bool,
}

/// The inherited constructors of a class, and the members that it inherits from unbound bases.
pub fn inherited_members(
    decl: &Decl,
    catalog: &Catalog,
    definitions: &Definitions,
    resolver: &mut Resolver,
) -> Vec<Decl> {
    let mut inherited = constructors(decl, definitions);
    inherited.extend(pair_members(decl, definitions));
    let mut pending = decl.bases().to_vec();
    let mut seen = HashSet::new();
    while !pending.is_empty() {
        let base = pending.remove(0);
        let is_unbound = base.access == Access::Public && catalog.class_of(&base.ty).is_none();
        let Some(base) = definitions.class(&base.ty).filter(|_| is_unbound) else { continue };
        if seen.insert(base.qualified_name.clone()) && resolver.rule(&base).exclude.is_none() {
            let is_reached = |member: &&Decl| is_inheritable(member) && finds(decl, member, definitions);
            inherited.extend(base.children().iter().filter(is_reached).cloned());
            pending.extend_from_slice(base.bases());
        }
    }
    inherited
}

/// `first` and `second` of a class that derives from `std::pair`, whose definition the parse does not read.
fn pair_members(decl: &Decl, definitions: &Definitions) -> Vec<Decl> {
    let public = decl.bases().iter().filter(|base| base.access == Access::Public);
    let Some(pair) = public.map(|base| &base.ty).find(|ty| ty.arguments_of("std::pair").is_some()) else {
        return Vec::new();
    };
    let lineage = lineage(decl, definitions);
    let pairs = lineage.iter().flat_map(|class| class.decl.bases()).filter(|base| base.ty.is(StdKind::Tuple)).count();
    let is_unambiguous =
        |name| pairs == 1 && lineage.iter().flat_map(|class| class.decl.children()).all(|it| it.name != name);
    let member = |(name, ty): (&str, &Type)| {
        let field = Variable { ty: ty.clone(), is_field: true, width: None, has_initializer: false, text: None };
        declare(decl, &pair.key(), name, "", DeclKind::Variable(field))
    };
    let members = ["first", "second"].into_iter().zip(pair.elements().unwrap_or_default());
    members.filter(|(name, _)| is_unambiguous(*name)).map(member).collect()
}

/// The nearest bound class on each path of public inheritance from `decl`.
pub fn direct_bases(decl: &Decl, catalog: &Catalog, definitions: &Definitions) -> Vec<usize> {
    let nearest = |ty: &Type| match catalog.class_of(ty) {
        Some(class) => vec![class],
        None => definitions.class(ty).map(|base| direct_bases(&base, catalog, definitions)).unwrap_or_default(),
    };
    decl.bases().iter().filter(|base| base.access == Access::Public).flat_map(|base| nearest(&base.ty)).collect()
}

/// The bound public bases of a class, nearest first, without the ambiguous ones.
pub fn all_bases(class: usize, catalog: &Catalog, definitions: &Definitions) -> Vec<usize> {
    let mut bases = vec![class];
    let mut next = 0;
    while let Some(&base) = bases.get(next) {
        for further in &catalog.classes[base].direct_bases {
            if !bases.contains(further) {
                bases.push(*further);
            }
        }
        next += 1;
    }
    let repeated = repeated_bases(&catalog.classes[class].decl, definitions);
    bases.into_iter().skip(1).filter(|&base| !repeated.contains(&catalog.classes[base].decl.qualified_name)).collect()
}

/// The class and all its bases, nearest first.
pub fn lineage(class: &Decl, definitions: &Definitions) -> Vec<Ancestor> {
    let mut lineage = vec![Ancestor { decl: class.clone(), is_accessible: true }];
    let mut next = 0;
    while let Some(Ancestor { decl, is_accessible }) = lineage.get(next) {
        let bases = decl.bases().iter().filter_map(|base| {
            let is_accessible = *is_accessible && base.access != Access::Private;
            Some(Ancestor { decl: definitions.class(&base.ty)?.into_owned(), is_accessible })
        });
        lineage.extend(bases.collect::<Vec<_>>());
        next += 1;
    }
    lineage
}

/// The protected methods that a subclass can make public. A using-declaration fails if an overload is private.
pub fn exposed_methods(lineage: &[Ancestor]) -> Vec<Decl> {
    let mut exposed: Vec<Decl> = Vec::new();
    for members in lineage.iter().filter(|class| class.is_accessible).map(|class| class.decl.children()) {
        let is_exposed = |member: &&Decl| {
            member.function().is_some_and(|function| function.role == Role::Method && !function.is_virtual)
                && member.access == Access::Protected
                && !member.is_operator()
                && exposed.iter().all(|nearer| nearer.name != member.name)
                && members.iter().all(|other| other.name != member.name || other.access != Access::Private)
        };
        exposed.extend(members.iter().filter(is_exposed).cloned().collect::<Vec<_>>());
    }
    exposed
}

fn is_inheritable(member: &Decl) -> bool {
    let is_method = |function: &Function| matches!(function.role, Role::Method | Role::Static);
    member.is_public()
        && member.name != "operator="
        && (member.field().is_some() || member.function().is_some_and(is_method))
}

/// The constructors inherited by `using Base::Base;`. They keep the base's qualified name, so that its rules match
/// them.
fn constructors(decl: &Decl, definitions: &Definitions) -> Vec<Decl> {
    let types = |member: &Decl| {
        let function = member.function().filter(|function| function.role == Role::Constructor)?;
        Some(function.parameters.iter().map(|parameter| parameter.ty.canonical()).collect::<Vec<_>>())
    };
    let own: Vec<_> = decl.children().iter().filter_map(types).collect();
    let is_inherited = |member: &Decl| {
        types(member).is_some_and(|types| !own.contains(&types) && (own.is_empty() || !types.is_empty()))
    };
    let lenders = decl.bases().iter().filter(|base| base.inherits_constructors);
    let members = lenders.filter_map(|base| definitions.class(&base.ty)).flat_map(|base| {
        let further = constructors(&base, definitions);
        base.children().iter().cloned().chain(further).collect::<Vec<_>>()
    });
    members.filter(is_inherited).map(|member| Decl { name: decl.name.clone(), ..member }).collect()
}

/// Whether C++ name lookup in the class `decl` finds `member` unambiguously.
pub fn finds(decl: &Decl, member: &Decl, definitions: &Definitions) -> bool {
    fn look_up(decl: &Decl, member: &Decl, definitions: &Definitions, found: &mut HashSet<String>) {
        let is_own = |other: &Decl| {
            other.name == member.name && other.qualified_name == format!("{}::{}", decl.qualified_name, member.name)
        };
        if decl.children().iter().any(is_own) {
            found.insert(decl.qualified_name.clone());
            return;
        }
        let bases = decl.bases().iter().filter_map(|base| definitions.class(&base.ty));
        bases.for_each(|base| look_up(&base, member, definitions, found));
    }
    let mut found = HashSet::new();
    look_up(decl, member, definitions, &mut found);
    let Some(owner) = found.iter().next().filter(|_| found.len() == 1) else { return false };
    member.qualified_name == format!("{owner}::{}", member.name) && !repeated_bases(decl, definitions).contains(owner)
}

/// The bases that occur more than once in an object, so that converting to them is ambiguous.
fn repeated_bases(decl: &Decl, definitions: &Definitions) -> HashSet<String> {
    let (mut counts, mut shared) = (HashMap::<String, usize>::new(), HashSet::new());
    let bases_of = |decl: &Decl| decl.bases().iter().map(|it| (it.ty.clone(), it.is_virtual)).collect();
    let mut pending: Vec<(Type, bool)> = bases_of(decl);
    while let Some((base, is_virtual)) = pending.pop() {
        if !is_virtual || shared.insert(base.key()) {
            *counts.entry(base.key()).or_default() += 1;
            pending.extend(definitions.class(&base).map(|base| bases_of(&base)).unwrap_or_default());
        }
    }
    counts.into_iter().filter(|(_, count)| *count > 1).map(|(key, _)| key).collect()
}

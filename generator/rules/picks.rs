//! What is bound outside the namespaces that are bound whole: what is marked, and the named headers' global scope.

use std::collections::{BTreeMap, BTreeSet};

use super::marks::has_mark;
use super::{Root, Rules};
use crate::api::{Api, Decl, DeclKind, Type, unrooted};

/// By outermost namespace, which the module's table stands for: the signatures of the declarations to bind, and the
/// names of the namespaces on the way to them.
pub type Picks = BTreeMap<String, BTreeSet<String>>;

/// How the global namespace is asked for.
pub const GLOBAL: &str = "::";

/// A declaration at namespace scope, with the namespaces around it, outermost first.
type Found<'a> = (Vec<&'a Decl>, &'a Decl);

/// What no root covers yet, and this module is to bind.
pub fn pick(api: &Api, rules: &Rules) -> Picks {
    let mut found = Vec::new();
    flatten(&api.declarations, &[], &mut found);
    found.retain(|(scopes, decl)| !rules.roots.iter().any(|root| covers(root, scopes, decl)));
    let marked: BTreeSet<_> =
        found.iter().filter(|(_, decl)| has_mark(decl, "bind")).map(|(_, decl)| &decl.qualified_name).collect();
    // An operator is part of its class's interface, but C++ streams have no place in Lua.
    let serves_marked = |decl: &Decl| {
        let parameters = decl.function().filter(|_| decl.is_operator()).map_or(&[][..], |it| &it.parameters);
        let types = || parameters.iter().map(|parameter| parameter.ty.value());
        types().any(|ty| marked.contains(&ty.key())) && !types().any(|ty| ty.is_stream())
    };

    let mut picks = Picks::new();
    for (scopes, decl) in &found {
        let is_ours = scopes.first().is_none_or(|outer| !matches!(outer.name.as_str(), "std" | "lua_glue"));
        let (outer, inner) = match scopes.split_first() {
            _ if rules.binds_global && is_ours && decl.is_of_library => ("", &scopes[..]),
            _ if !has_mark(decl, "bind") && !serves_marked(decl) => continue,
            Some((outer, inner)) => (outer.name.as_str(), inner),
            None => ("", &[][..]),
        };
        picks.entry(outer.to_owned()).or_default().extend(inner.iter().chain([decl]).map(|decl| decl.signature()));
    }
    picks
}

fn flatten<'a>(declarations: &'a [Decl], scopes: &[&'a Decl], found: &mut Vec<Found<'a>>) {
    for decl in declarations {
        match &decl.kind {
            DeclKind::Namespace(children) => flatten(children, &[scopes, &[decl]].concat(), found),
            _ => found.push((scopes.to_vec(), decl)),
        }
    }
}

fn covers(root: &Root, scopes: &[&Decl], decl: &Decl) -> bool {
    match &root.picks {
        Some(picks) => picks.contains(&decl.signature()),
        None => scopes.iter().any(|scope| unrooted(&scope.qualified_name) == root.namespace),
    }
}

/// The types that a smart pointer holds somewhere, less those that another module has decided on.
pub fn held_classes(api: &Api, rules: &Rules) -> BTreeSet<String> {
    let types = api.all().into_iter().flat_map(Decl::types).flat_map(Type::walk);
    let held: BTreeSet<_> = types.filter_map(Type::smart_pointee).map(Type::key).collect();
    let is_imported = |key: &String| {
        let key = unrooted(key);
        let mut scopes = key.match_indices("::").map(|(end, _)| &key[..end]).chain([&*key]);
        scopes.any(|scope| {
            let binds = |root: &Root| root.picks.as_ref().map_or(root.namespace == scope, |it| it.contains(scope));
            rules.roots.iter().any(|root| root.imported && binds(root))
        })
    };
    held.into_iter().filter(|key| !is_imported(key)).collect()
}

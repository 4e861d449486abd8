//! Picks the individual declarations to bind outside the namespaces that are bound whole: those marked `LUAGLUE_BIND`,
//! and with the namespace `::` all that belong to the library.

use std::collections::{BTreeMap, BTreeSet};

use super::marks::has_mark;
use super::{Root, Rules};
use crate::api::{Api, Decl, DeclKind, Type, without_global_scope};

/// Maps an outermost namespace to the signatures of its declarations to bind, and of the namespaces that enclose those.
pub type Picks = BTreeMap<String, BTreeSet<String>>;

/// The name by which a user asks for the global namespace.
pub const GLOBAL: &str = "::";

/// The enclosing namespaces of a declaration, outermost first, and the declaration itself.
type Found<'a> = (Vec<&'a Decl>, &'a Decl);

/// The declarations that this module must bind and that no existing root covers.
pub fn pick(api: &Api, rules: &Rules) -> Picks {
    let mut found = Vec::new();
    flatten(&api.declarations, &[], &mut found);
    found.retain(|(scopes, decl)| !rules.roots.iter().any(|root| covers(root, scopes, decl)));
    let marked: BTreeSet<_> =
        found.iter().filter(|(_, decl)| has_mark(decl, "bind")).map(|(_, decl)| &decl.qualified_name).collect();
    // A marked class brings its free operators, except the stream operators.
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
        None => scopes.iter().any(|scope| without_global_scope(&scope.qualified_name) == root.namespace),
    }
}

/// The types that some declaration holds in a smart pointer, except those of imported modules.
pub fn held_classes(api: &Api, rules: &Rules) -> BTreeSet<String> {
    let types = api.all().into_iter().flat_map(Decl::types).flat_map(Type::walk);
    let held: BTreeSet<_> = types.filter_map(Type::smart_pointee).map(Type::key).collect();
    let is_imported = |key: &String| {
        let key = without_global_scope(key);
        let mut scopes = key.match_indices("::").map(|(end, _)| &key[..end]).chain([&*key]);
        scopes.any(|scope| {
            let binds = |root: &Root| root.picks.as_ref().map_or(root.namespace == scope, |it| it.contains(scope));
            rules.roots.iter().any(|root| root.imported && binds(root))
        })
    };
    held.into_iter().filter(|key| !is_imported(key)).collect()
}

//! Adds the alternate names that C++ allows: an unscoped enumerator without its enum, a base's member through a derived
//! class, and a member of a namespace with the rule `inline` through that namespace.

use std::collections::{BTreeMap, HashSet};

use super::catalog::Catalog;
use crate::model::{Alias, Enumerator, Module, Role, Scope};

pub fn add(module: &mut Module, catalog: &Catalog) {
    let mut taken = paths_in(module);
    add_unscoped_enumerators(module, &mut taken);
    let types = types_in(module);
    add_inherited_names(module, &types, &mut taken);
    for (path, original) in &catalog.inlined {
        let target = types.get(original).filter(|_| taken.insert(path.clone()));
        module.aliases.extend(target.map(|target| Alias { path: path.clone(), target: target.clone(), unit: 0 }));
    }
}

fn paths_in(module: &Module) -> HashSet<String> {
    let mut paths: HashSet<_> = types_in(module).into_keys().collect();
    for class in &module.classes {
        let functions = class.functions(Role::Plain).chain(class.functions(Role::Constructor)).map(|it| &it.name);
        let names = functions.chain(class.fields.iter().map(|field| &field.name));
        paths.extend(names.map(|name| format!("{}.{name}", class.path)));
    }
    for scope in &module.scopes {
        let values = scope.constants.iter().chain(&scope.variables).map(|it| &it.name);
        let names = values.chain(scope.functions.iter().map(|it| &it.name));
        let names = names.chain(scope.enumerators.iter().map(|it| &it.name));
        paths.extend(names.map(|name| format!("{}.{name}", scope.path)).chain([scope.path.clone()]));
    }
    paths
}

/// Maps each Lua path of a class or an enum, including aliases, to the path of its definition.
fn types_in(module: &Module) -> BTreeMap<String, String> {
    let classes = module.classes.iter().filter(|class| !class.is_dropped).map(|class| &class.path);
    let own = classes.chain(module.enums.iter().map(|bound| &bound.path)).map(|path| (path.clone(), path.clone()));
    own.chain(module.aliases.iter().map(|alias| (alias.path.clone(), alias.target.clone()))).collect()
}

fn scope_at<'a>(scopes: &'a mut Vec<Scope>, path: &str) -> &'a mut Scope {
    let position = scopes.iter().position(|scope| scope.path == path).unwrap_or_else(|| {
        scopes.push(Scope { path: path.to_owned(), ..Scope::default() });
        scopes.len() - 1
    });
    &mut scopes[position]
}

fn add_unscoped_enumerators(module: &mut Module, taken: &mut HashSet<String>) {
    for bound in module.enums.iter().filter(|bound| !bound.is_scoped && bound.unit.is_some()) {
        let Some((parent, _)) = bound.path.rsplit_once('.') else { continue };
        let free = bound.enumerators.iter().filter(|it| taken.insert(format!("{parent}.{}", it.name)));
        let named = free.map(|it| Enumerator { home: Some(bound.path.clone()), ..it.clone() });
        scope_at(&mut module.scopes, parent).enumerators.extend(named);
    }
}

/// Makes the nested types, enumerators and static data of bases reachable through derived classes. As in C++, the
/// class's own names come first, and then those of the nearest base.
fn add_inherited_names(module: &mut Module, types: &BTreeMap<String, String>, taken: &mut HashSet<String>) {
    let Module { classes, scopes, aliases, .. } = module;
    for class in classes.iter().filter(|class| class.unit.is_some()) {
        for base in class.bases.iter().map(|&base| &classes[base].path) {
            let mut claim = |name: &str| taken.insert(format!("{}.{name}", class.path));
            let prefix = format!("{base}.");
            let nested = types.range(prefix.clone()..).map_while(|(path, to)| Some((path.strip_prefix(&prefix)?, to)));
            for (name, target) in nested.filter(|(name, _)| !name.contains('.') && claim(name)) {
                aliases.push(Alias { path: format!("{}.{name}", class.path), target: target.clone(), unit: 0 });
            }
            let Some(mut inherited) = scopes.iter().find(|scope| scope.path == *base).cloned() else { continue };
            inherited.enumerators.retain(|it| claim(&it.name));
            inherited.constants.retain(|it| claim(&it.name));
            inherited.variables.retain(|it| claim(&it.name));
            let scope = scope_at(scopes, &class.path);
            scope.enumerators.extend(inherited.enumerators);
            scope.constants.extend(inherited.constants);
            scope.variables.extend(inherited.variables);
        }
    }
}

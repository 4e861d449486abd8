//! Applies the rules about objects that a library owns: `destroys` and `downcast`.

use std::cmp::Reverse;

use super::Types;
use crate::api::without_global_scope;
use crate::model::{Action, Kind, Module, Overload};

/// The class of each object that the overload destroys, with its likely owner: the class of another object argument.
fn destroyed(overload: &Overload) -> impl Iterator<Item = (usize, Option<usize>)> + '_ {
    overload.before.iter().filter_map(|step| {
        let Action::Destroy { argument: name, only_contents: false } = &step.action else { return None };
        let class = overload.arguments[overload.number_of(name)? - 1].shape.class()?;
        let others = overload.arguments.iter().filter(|it| it.kind == Kind::Object).filter_map(|it| it.shape.class());
        Some((class, others.into_iter().find(|&other| other != class)))
    })
}

pub fn find_owners(module: &mut Module) {
    for (class, owner) in Vec::from_iter(module.overloads().flat_map(destroyed)) {
        let known = module.classes[class].owned_by.filter(|&known| known != class);
        module.classes[class].owned_by = known.or(owner).or(Some(class));
    }
}

pub fn resolve_downcasts(module: &mut Module, types: &Types) {
    for (base, class) in types.catalog.classes.iter().enumerate() {
        for (name, condition) in &class.rule.downcasts {
            let is_named = |index: usize| {
                let (qualified, name) =
                    (without_global_scope(&types.decl(index).qualified_name), without_global_scope(name));
                qualified.strip_suffix(&*name).is_some_and(|scope| scope.is_empty() || scope.ends_with("::"))
            };
            match (0..module.classes.len()).find(|&it| module.classes[it].bases.contains(&base) && is_named(it)) {
                Some(derived) => module.classes[base].downcasts.push((derived, condition.clone())),
                None if class.imported => {}
                None => module.warnings.push(format!(
                    "`downcast` names {name}, which is no bound class that derives from {}",
                    without_global_scope(&class.decl.qualified_name)
                )),
            }
        }
        module.classes[base].downcasts.sort_by_key(|(derived, _)| Reverse(types.catalog.classes[*derived].bases.len()));
    }
}

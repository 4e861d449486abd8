//! The members of each class.

use super::definitions::class_of;
use super::inheritance::finds;
use super::{Context, Home, Planner, doc_of};
use crate::api::Role;
use crate::model::{Alias, Class, Status};

impl Context<'_> {
    pub fn empty_class(&self, index: usize) -> Class {
        let named = &self.catalog.classes[index];
        Class {
            cpp: named.decl.qualified_name.clone(),
            path: named.path.clone(),
            doc: doc_of(&named.decl),
            unit: (!named.imported).then_some(0),
            is_value: self.is_value[index],
            bases: self.bases[index].clone(),
            direct_bases: self.direct_bases(&named.decl),
            native_size: self.native_size(index).cloned(),
            is_exclusive: self.bases[index]
                .iter()
                .chain([&index])
                .any(|&class| self.catalog.classes[class].rule.exclusive == Some(true)),
            ..Class::default()
        }
    }
}

impl Planner<'_> {
    pub fn add_classes(&mut self) {
        let context = self.context;
        (0..context.catalog.classes.len()).for_each(|class| self.name_alternatives(class));
        for (class, named) in context.catalog.classes.iter().enumerate() {
            if !named.imported {
                self.cover(&named.decl, Status::Bound { lua: self.module.classes[class].path.clone() });
            }
            self.add_fields(class);
            // The catalog has placed the friends of any other class.
            let is_instance = context.catalog.instances.contains_key(&class);
            for member in named.decl.children().iter().filter(|member| member.is_public()) {
                if member.function().is_some_and(|function| function.role != Role::Free || is_instance) {
                    self.add_function(member, Home::Class(class), named.imported);
                }
            }
        }
    }

    /// What a class gets beyond its declarations, where these leave room.
    pub fn complete_classes(&mut self) {
        let context = self.context;
        for (index, named) in context.catalog.classes.iter().enumerate() {
            self.module.classes[index].plain_table = context.plain_table(index, &self.module.classes[index]);
            if named.imported {
                continue;
            }
            self.add_inherited_overloads(index);
            let class = &self.module.classes[index];
            let mut members: Vec<(String, _)> = Vec::new();
            if !class_of(&named.decl).is_abstract && context.definitions.can_be_owned(&named.decl) {
                members
                    .extend(context.implicit_constructors(index).into_iter().map(|overload| ("new".into(), overload)));
            }
            if class.is_value {
                members.extend(["copy", "deepcopy"].map(|name| (name.into(), context.copy_method(index))));
            }
            members
                .extend(context.component_members(index).into_iter().map(|(name, overload)| (name.into(), overload)));
            members.extend(context.array_text(index, class).map(|overload| ("__tostring".into(), overload)));
            members.extend(named.rule.variant.iter().flat_map(|variant| context.variant_members(index, variant)));
            members.retain(|(name, _)| {
                class.methods.iter().chain(&class.operators).all(|declared| declared.name != *name)
            });
            for (name, overload) in members {
                self.add_overload(Home::Class(index), &name, overload);
            }
        }
    }

    /// An alternative is `Outer_Inner` beside its variant, and also `Outer.Inner`.
    fn name_alternatives(&mut self, class: usize) {
        let context = self.context;
        let named = &context.catalog.classes[class];
        for alternative in named.rule.variant.iter().flat_map(|_| context.alternatives(class)) {
            let target = format!("{}_{}", named.path, context.decl(alternative).name);
            let inner = &mut self.module.classes[alternative];
            if inner.path.starts_with(&format!("{}.", named.path)) {
                let path = std::mem::replace(&mut inner.path, target.clone());
                self.module.aliases.extend(inner.unit.map(|unit| Alias { path, target, unit }));
            }
        }
    }

    /// Its own data members, then those of its bases that they do not hide.
    fn add_fields(&mut self, class: usize) {
        let context = self.context;
        for &declarer in std::iter::once(&class).chain(&context.bases[class]) {
            for member in context.decl(declarer).children().iter().filter(|member| member.is_public()) {
                let is_seen = || finds(context.decl(class), member, &context.definitions);
                let Some(variable) = member.field().filter(|_| declarer == class || is_seen()) else { continue };
                let rule = context.rules.of(&member.qualified_name, None);
                let bound = &mut self.module.classes[class];
                let status = match (&rule.exclude, context.field(member, variable, &rule, Some(class))) {
                    (Some(reason), _) => Status::Excluded { reason: reason.clone() },
                    (None, Err(reason)) => Status::Skipped { reason },
                    (None, Ok(field)) => {
                        let lua = format!("{}.{}", bound.path, field.name);
                        if bound.fields.iter().all(|known| known.name != field.name) {
                            bound.fields.push(field);
                        }
                        Status::Bound { lua }
                    }
                };
                if declarer == class && bound.unit.is_some() {
                    self.cover(member, status);
                }
            }
        }
    }
}

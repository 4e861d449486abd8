//! Builds the module: plans each candidate, adds the result to its class or scope, and records its coverage.

use super::candidates::{Candidate, Candidates, Interface, Members, NonMember};
use super::catalog::{Placed, Table, coverage_entry, enumerators_of};
use super::functions::{self, Binding};
use super::shapes::{Direction, shape};
use super::{
    Home, SkipReason, Types, aggregates, components, doc_of, fields, implementations, pointers, ranges, rounding,
    suggestions, synthesized, variants, virtuals,
};
use crate::api::{Decl, DeclKind, Type, Variable, without_global_scope};
use crate::model::{Alias, Class, Function, Module, Overload, Push, Role, Scope, Shape, Status};
use crate::rules::Rule;

struct Assembler<'a> {
    types: &'a Types<'a>,
    module: Module,
    /// Operators such as `!=`, which count as bound only if their class ends up with the metamethod that Lua derives
    /// them from. Each item has an index into the coverage list, the class and the metamethod.
    derived: Vec<(usize, usize, &'static str)>,
}

/// Builds the module's classes, enums, scopes, aliases, coverage and warnings.
pub fn assemble(types: &Types, candidates: &Candidates) -> Module {
    let catalog = types.catalog;
    let scope = |table: &Table| Scope { path: table.path.clone(), doc: table.doc.clone(), ..Scope::default() };
    let module = Module {
        classes: (0..catalog.classes.len()).map(|class| empty_class(types, class)).collect(),
        enums: catalog.enums.clone(),
        scopes: catalog.tables.iter().map(scope).collect(),
        coverage: catalog.coverage.clone(),
        ..Module::default()
    };
    let mut assembler = Assembler { types, module, derived: Vec::new() };
    (0..catalog.classes.len()).for_each(|class| assembler.name_alternatives(class));
    candidates.members.iter().enumerate().for_each(|(class, members)| assembler.add_members(class, members));
    candidates.interfaces.iter().for_each(|interface| assembler.add_implementation(interface));
    candidates.non_members.iter().for_each(|it| assembler.add_non_member(it));
    candidates.members.iter().enumerate().for_each(|(class, members)| assembler.complete_class(class, members));
    assembler.check_derived_operators();
    assembler.module
}

fn empty_class(types: &Types, index: usize) -> Class {
    let class = &types.catalog.classes[index];
    Class {
        ty: types.ty(index),
        path: class.path.clone(),
        doc: doc_of(&class.decl),
        unit: (!class.imported).then_some(0),
        is_value: types.is_value[index],
        has_default_value: types.is_value[index] && types.traits[index].is_default_constructible,
        bases: class.bases.clone(),
        direct_bases: class.direct_bases.clone(),
        native_size: types.catalog.native_size(index).cloned(),
        is_exclusive: types.catalog.rules_of(index).any(|rule| rule.is_exclusive),
        ..Class::default()
    }
}

impl Assembler<'_> {
    fn cover(&mut self, decl: &Decl, status: Status) {
        self.module.coverage.push(coverage_entry(decl, status));
    }

    /// Adds a function to `home`, merging its overloads into an existing function of the same name. Returns its Lua
    /// path.
    fn add(&mut self, home: Home, function: Function) -> String {
        let (path, functions) = match home {
            Home::Class(class) => {
                let class = &mut self.module.classes[class];
                (&class.path, &mut class.functions)
            }
            Home::Table(table) => {
                let scope = &mut self.module.scopes[table];
                (&scope.path, &mut scope.functions)
            }
        };
        let path = format!("{path}.{}", function.name);
        match functions.iter_mut().rfind(|known| known.name == function.name) {
            Some(known) => known.overloads.extend(function.overloads),
            None => functions.push(function),
        }
        path
    }

    /// Renames each nested alternative of a variant class to `Outer_Inner`, and keeps `Outer.Inner` as an alias.
    fn name_alternatives(&mut self, class: usize) {
        let named = &self.types.catalog.classes[class];
        for alternative in named.rule.variant.iter().flat_map(|_| variants::alternatives(self.types, class)) {
            let target = format!("{}_{}", named.path, self.types.decl(alternative).name);
            let inner = &mut self.module.classes[alternative];
            if inner.path.starts_with(&format!("{}.", named.path)) {
                let path = std::mem::replace(&mut inner.path, target.clone());
                self.module.aliases.extend(inner.unit.map(|unit| Alias { path, target, unit }));
            }
        }
    }

    fn add_members(&mut self, class: usize, members: &Members) {
        let named = &self.types.catalog.classes[class];
        if !named.imported && named.interface.is_none() {
            self.cover(&named.decl, Status::Bound { lua: self.module.classes[class].path.clone() });
        }
        for (decl, rule, is_own) in &members.fields {
            let bound = &mut self.module.classes[class];
            let planned = decl.field().map(|variable| fields::field(self.types, decl, variable, rule, Some(class)));
            let status = match (&rule.exclude, planned) {
                (Some(reason), _) => Status::Excluded { reason: reason.clone() },
                (None, Some(Err(reason))) => Status::Skipped { reason },
                (None, Some(Ok(mut field))) => {
                    if named.rule.rounds {
                        rounding::round_field(&mut field);
                    }
                    let lua = format!("{}.{}", bound.path, field.name);
                    if bound.fields.iter().all(|known| known.name != field.name) {
                        bound.fields.push(field);
                    }
                    Status::Bound { lua }
                }
                (None, None) => continue,
            };
            if *is_own && !named.imported {
                self.cover(decl, status);
            }
        }
        members.functions.iter().for_each(|candidate| self.add_function(candidate, named.imported));
    }

    fn add_function(&mut self, candidate: &Candidate, imported: bool) {
        let origin = self.module.coverage.len();
        let status = match functions::bind(self.types, candidate) {
            Binding::Excluded(reason) => Status::Excluded { reason },
            Binding::Skipped(reason) => Status::Skipped { reason },
            Binding::ByAlternative => Status::Bound { lua: "one for each alternative".into() },
            Binding::Derived { lua, class, metamethod } => {
                self.derived.push((origin, class, metamethod));
                Status::Bound { lua: lua.to_owned() }
            }
            Binding::Functions { functions, conversion } => {
                if let (Home::Class(class), Some(source)) = (candidate.home, conversion) {
                    self.module.classes[class].implicit_from.push(*source);
                }
                let Decl { file, line, .. } = &*candidate.decl;
                let first = functions.iter().flat_map(|(_, function)| &function.overloads).next().filter(|_| !imported);
                self.module.warnings.extend(first.iter().flat_map(|it| &it.unreachable).map(|(parameter, reason)| {
                    format!(
                        "{file}:{line}: {} is bound without `{parameter}`: {}",
                        candidate.decl.signature(),
                        without_global_scope(reason)
                    )
                }));
                let mut paths = Vec::new();
                for (home, mut function) in functions {
                    function.overloads.iter_mut().for_each(|overload| overload.origin = (!imported).then_some(origin));
                    let is_listed = function.role != Role::SetElement;
                    paths.extend(Some(self.add(home, function)).filter(|_| is_listed));
                }
                Status::Bound { lua: paths.join(", ") }
            }
        };
        if !imported {
            self.module.warnings.extend(candidate.warnings.iter().filter(|_| status.is_bound()).cloned());
            self.cover(&candidate.decl, status);
        }
    }

    fn add_implementation(&mut self, interface: &Interface) {
        let subclass = &mut self.module.classes[interface.subclass];
        match virtuals::implementation(self.types, interface) {
            Ok(implementation) => {
                subclass.implementation = Some(implementation);
                let lua = subclass.path.clone();
                self.cover(self.types.decl(interface.subclass), Status::Bound { lua });
                let constructors = implementations::constructors(self.types, interface);
                interface.exposed.iter().chain(&constructors).for_each(|it| self.add_function(it, false));
            }
            Err(reason) => {
                (subclass.unit, subclass.is_dropped) = (None, true);
                self.module.coverage.push(implementations::refusal(self.types.decl(interface.class), reason));
            }
        }
    }

    fn add_non_member(&mut self, non_member: &NonMember) {
        let placed = match non_member {
            NonMember::Function(candidate) => return self.add_function(candidate, false),
            NonMember::Foreign(decl) => {
                return self.cover(decl, Err("its class belongs to another module".into()).into());
            }
            NonMember::Other(placed) => placed,
        };
        let status = match &placed.decl.kind {
            DeclKind::Variable(variable) => self.add_variable(placed, variable).into(),
            DeclKind::Alias(target) => self.add_alias(placed, target),
            DeclKind::Class(_) => self.instances_of(placed.decl).into(),
            _ => {
                let scope = &mut self.module.scopes[placed.table];
                scope.enumerators.extend(enumerators_of(placed.decl, 0));
                Status::Bound { lua: scope.path.clone() }
            }
        };
        self.cover(placed.decl, status);
    }

    fn add_variable(&mut self, placed: &Placed, variable: &Variable) -> Result<String, SkipReason> {
        self.types.linkage.check(placed.decl)?;
        let field = fields::field(self.types, placed.decl, variable, &placed.rule, None)?;
        let lua = self.types.catalog.free_path(placed.table, &field.name, placed.decl)?;
        let scope = &mut self.module.scopes[placed.table];
        // A const object is read once too, because the reference to it stays valid.
        let is_object = variable.ty.pointee().is_none() && field.get.outputs[0].push == Push::Reference;
        let is_scalar = field.shape.is_scalar() || field.shape == Shape::Text;
        if variable.ty.is_const() && (is_object || is_scalar) { &mut scope.constants } else { &mut scope.variables }
            .push(field);
        Ok(lua)
    }

    fn add_alias(&mut self, placed: &Placed, target: &Type) -> Status {
        let Types { catalog, callbacks, .. } = self.types;
        if let Some(codec) = callbacks.iter().find(|codec| codec.selects_alias(&placed.decl.qualified_name)) {
            return Status::Bound { lua: codec.lua_type() };
        }
        let path = catalog.path_of(placed);
        let class = catalog.class_of(target.pointee().unwrap_or(target)).map(|class| &self.module.classes[class].path);
        let Some(named) = class.or_else(|| Some(&catalog.enum_of(target)?.path)) else {
            let alias = Type::Alias { name: placed.decl.qualified_name.clone(), target: target.clone().into() };
            let pointer =
                if matches!(target.plain(), Type::Function { .. }) { Type::Pointer(alias.into()) } else { alias };
            return match shape(self.types, target, Direction::FromLua) {
                Ok(_) => Status::Excluded { reason: "it names a type whose values are Lua's own".into() },
                Err(_) if pointers::opaque(self.types, &pointer).is_some() => Status::Bound { lua: "userdata".into() },
                Err(reason) => Status::Skipped { reason },
            };
        };
        if *named != path {
            let alias = Alias { path: path.clone(), target: named.clone(), unit: 0 };
            self.module.aliases.push(alias);
        }
        Status::Bound { lua: path }
    }

    fn instances_of(&self, template: &Decl) -> Result<String, SkipReason> {
        let is_instance = |ty: &Type| ty.arguments_of(&template.qualified_name).is_some();
        let instances = self.types.catalog.classes.iter().filter(|class| class.instance.iter().any(is_instance));
        let paths: Vec<_> = instances.map(|class| class.path.as_str()).collect();
        if paths.is_empty() {
            let instance = format!("{}<TYPE>", template.qualified_name);
            Err(suggestions::with_alias("no alias names an instance of this template", &instance))
        } else {
            Ok(paths.join(", "))
        }
    }

    /// Adds a class's table conversion and synthesized members, unless the class declares a member of the same name.
    fn complete_class(&mut self, index: usize, members: &Members) {
        let class = &mut self.module.classes[index];
        class.plain_table = synthesized::plain_table(self.types, index, class)
            .or_else(|| aggregates::assembled_table(self.types, index, class));
        if self.module.classes[index].unit.is_none() {
            return;
        }
        members.usings.iter().for_each(|(using, rule)| self.add_inherited_overloads(index, using, rule));
        let class = &self.module.classes[index];
        let mut functions = synthesized::members(self.types, index, &members.implicit);
        functions.extend(synthesized::copy_methods(self.types, index, class));
        functions.extend(synthesized::sequence_members(self.types, index, class));
        functions.extend(aggregates::memberwise_constructor(self.types, index, class));
        functions.extend(synthesized::text_from_rule(self.types, index));
        for fallback in [ranges::pairs(self.types, index), ranges::length(self.types, index)].into_iter().flatten() {
            if functions.iter().all(|function| function.name != fallback.name) {
                functions.push(fallback);
            }
        }
        functions.extend(components::members(self.types, index));
        functions.extend(synthesized::array_text(self.types, index, class));
        functions.extend(variants::members(self.types, index));
        functions.retain(|it| it.role == Role::Constructor || class.functions.iter().all(|own| own.name != it.name));
        functions.into_iter().for_each(|function| drop(self.add(Home::Class(index), function)));
    }

    /// Handles `using Base::name;` by copying the base's overloads that the class's own method would otherwise hide.
    fn add_inherited_overloads(&mut self, class: usize, using: &Decl, rule: &Rule) {
        let classes = &self.module.classes;
        let named = |class: usize| classes[class].functions(Role::Plain).find(|method| method.name == using.name);
        let takes_same = |left: &Overload, right: &Overload| {
            left.arguments.iter().map(|it| &it.read).skip(1).eq(right.arguments.iter().map(|it| &it.read).skip(1))
        };
        let own = named(class).map_or(&[][..], |own| &own.overloads);
        let status = match (&rule.exclude, classes[class].bases.iter().find_map(|&base| named(base))) {
            (Some(reason), _) => Status::Excluded { reason: reason.clone() },
            (None, Some(inherited)) => {
                let mut inherited = inherited.clone();
                inherited.overloads.retain(|overload| own.iter().all(|own| !takes_same(own, overload)));
                Status::Bound { lua: self.add(Home::Class(class), inherited) }
            }
            (None, None) => Status::Skipped { reason: "it names no method that this module binds".into() },
        };
        self.cover(using, status);
    }

    fn check_derived_operators(&mut self) {
        let Module { classes, coverage, .. } = &mut self.module;
        for &(origin, class, metamethod) in &self.derived {
            let has_metamethod =
                |class: &Class| class.unit.is_none() || class.metamethods().any(|it| it.name == metamethod);
            if !classes[class].bases.iter().chain([&class]).any(|&class| has_metamethod(&classes[class])) {
                let reason = format!("Lua derives it from {metamethod}, which no operator of its class gives");
                let reason = suggestions::with_rule_for(&reason, &coverage[origin].selector, "as: NAME");
                coverage[origin].status = Status::Skipped { reason };
            }
        }
    }
}

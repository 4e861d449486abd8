//! Which virtual functions a script can implement, and how each reaches Lua.

use std::collections::HashSet;

use super::definitions::class_of;
use super::shapes::{Flow, checked_type};
use super::signature::{NO_PLAIN_CALL, element_of, is_byte};
use super::{Context, Unbound, doc_of};
use crate::api::{Access, Decl, Function, Parameter, Role, Type, mentions};
use crate::model::{Implementation, Override, Route, Shape};
use crate::rules::Rule;

/// A class or one of its bases, with whether a subclass can call into it.
struct Ancestor {
    decl: Decl,
    is_accessible: bool,
}

fn same_function(left: &Decl, right: &Decl) -> bool {
    let functions = left.function().zip(right.function()).filter(|_| left.name == right.name);
    functions.is_some_and(|(left, right)| left.is_const == right.is_const && left.has_parameters_of(right))
}

impl Context<'_> {
    pub fn implementation(&self, interface: usize) -> Result<Implementation, Unbound> {
        let named = &self.catalog.classes[interface];
        let lineage = self.lineage(&named.decl);
        self.check_derivable(&lineage)?;
        let policy = lineage.iter().find_map(|class| self.rules.of(&class.decl.qualified_name, None).policy);
        let virtuals: Vec<_> = lineage
            .iter()
            .flat_map(|class| class.decl.children().iter().map(|member| (member, class.is_accessible)))
            .filter_map(|(member, is_accessible)| Some((member, member.function()?, is_accessible)))
            .filter(|(_, function, _)| function.is_virtual && function.role == Role::Method)
            .collect();

        let mut overrides = Vec::new();
        for (position, &(member, function, is_accessible)) in virtuals.iter().enumerate() {
            if virtuals[..position].iter().any(|(nearer, ..)| same_function(nearer, member)) {
                continue;
            }
            let mut rule = Rule::default();
            for (decl, declared, _) in virtuals.iter().rev().filter(|(other, ..)| same_function(other, member)) {
                rule.add(&self.rules.of_overridden(&decl.qualified_name, declared, function));
            }
            let can_fall_back = is_accessible && member.access != Access::Private && !function.is_deleted;
            let route = match rule.by_policy.clone() {
                _ if function.is_final || rule.overridable == Some(false) => Err("it may not be overridden".into()),
                _ if function.is_variadic || function.consumes_receiver => Err(NO_PLAIN_CALL.into()),
                _ if !function.is_pure && !can_fall_back => continue,
                _ if rule.misfit.is_some() => Err(rule.misfit.clone().unwrap_or_default()),
                Some(signature) if policy.is_some() => Ok(Route::Policy(signature)),
                Some(_) => Err("its class has no `policy`".into()),
                None => self.direct_route(function, &rule),
            };
            match route {
                Ok(route) => overrides.push(override_of(member, function, &rule, route)),
                Err(reason) if function.is_pure => return Err(format!("{}: {reason}", member.signature())),
                Err(_) => {}
            }
        }
        if overrides.is_empty() {
            return Err("it has no virtual function that Lua can implement".into());
        }

        let mut seen = HashSet::new();
        let exposed = self.exposed_methods(interface).into_iter().map(|member| member.qualified_name);
        Ok(Implementation {
            namespace: self.namespace_of(&named.decl.qualified_name).to_owned(),
            name: format!("Lua{}", named.path.rsplit('.').next().unwrap_or_default()),
            interface: named.decl.qualified_name.clone(),
            policy,
            overrides,
            exposed: exposed.filter(|name| seen.insert(name.clone())).collect(),
        })
    }

    fn check_derivable(&self, lineage: &[Ancestor]) -> Result<(), Unbound> {
        if class_of(&lineage[0].decl).is_final {
            return Err("it is final".into());
        }
        // The most derived class constructs these, and has no arguments for them.
        let shared = lineage.iter().flat_map(|class| &class_of(&class.decl).bases).filter(|base| base.is_virtual);
        let mut shared = shared.filter_map(|base| self.definitions.class(&base.ty));
        match shared.find(|base| !self.definitions.is_default_constructible_as_base(base)) {
            Some(base) => Err(format!("its virtual base {} has no default constructor", base.qualified_name)),
            None => Ok(()),
        }
    }

    /// The protected methods that a subclass can make public: those with no private namesake.
    pub fn exposed_methods(&self, interface: usize) -> Vec<Decl> {
        let mut exposed: Vec<Decl> = Vec::new();
        for class in self.lineage(self.decl(interface)).iter().filter(|class| class.is_accessible) {
            let members = class.decl.children();
            let is_exposed = |member: &&Decl| {
                let is_plain =
                    member.function().is_some_and(|function| function.role == Role::Method && !function.is_virtual);
                is_plain
                    && member.access == Access::Protected
                    && !member.is_operator()
                    && exposed.iter().all(|nearer| nearer.name != member.name)
                    && members.iter().all(|other| other.name != member.name || other.access != Access::Private)
            };
            exposed.extend(members.iter().filter(is_exposed).cloned().collect::<Vec<_>>());
        }
        exposed
    }

    /// Nearest first.
    fn lineage(&self, class: &Decl) -> Vec<Ancestor> {
        let mut lineage = vec![Ancestor { decl: class.clone(), is_accessible: true }];
        let mut next = 0;
        while let Some(Ancestor { decl, is_accessible }) = lineage.get(next) {
            let bases = class_of(decl).bases.iter().filter_map(|base| {
                let is_accessible = *is_accessible && base.access != Access::Private;
                Some(Ancestor { decl: self.definitions.class(&base.ty)?.into_owned(), is_accessible })
            });
            lineage.extend(bases.collect::<Vec<_>>());
            next += 1;
        }
        lineage
    }

    fn namespace_of<'n>(&self, name: &'n str) -> &'n str {
        let template = name.split('<').next().unwrap_or(name);
        let scope = template.rsplit_once("::").map_or("", |(scope, _)| scope);
        if self.definitions.class(&Type::named(scope)).is_some() { self.namespace_of(scope) } else { scope }
    }

    fn direct_route(&self, function: &Function, rule: &Rule) -> Result<Route, Unbound> {
        let mut arguments = Vec::new();
        let mut filled = None;
        for parameter in &function.parameters {
            let Parameter { name, ty, .. } = parameter;
            if let Some((capacity, target)) = rule.fills.get(name).zip(ty.pointee()) {
                filled = Some((name, capacity, target));
            } else if rule.buffers.values().all(|size| size != name) {
                let (shape, expression) = self.virtual_argument(parameter, rule)?;
                arguments.push((name.clone(), shape, expression));
            }
        }
        let Some((name, capacity, target)) = filled else {
            let Shape::Callback { results, .. } = self.shape_as_callback(function.result.clone(), Vec::new())? else {
                return Err("its result has no Lua form".into());
            };
            return Ok(Route::Direct { arguments, results, fills: None });
        };
        let counts = rule.count.as_ref().is_some_and(|count| mentions(count, "result"));
        if rule.fills.len() != 1 || !counts || *self.shape(&function.result, Flow::FromLua)?.present() != Shape::Integer
        {
            return Err("it must fill one buffer, and return the count".into());
        }
        let element = element_of(target);
        let shape = self.buffer_shape(&element)?.optional();
        Ok(Route::Direct {
            arguments,
            results: vec![shape],
            fills: Some((format!("static_cast<{element}*>({name})"), capacity.clone())),
        })
    }

    /// What Lua gives for elements that native code reads.
    pub fn buffer_shape(&self, element: &Type) -> Result<Shape, Unbound> {
        Ok(match self.element_shape(element, Flow::FromLua)? {
            number @ (Shape::Integer | Shape::Number) => {
                Shape::Packed { element: number.into(), is_bytes: is_byte(element) }
            }
            other => Shape::Sequence(other.into()),
        })
    }

    /// Beyond what a generic callback takes, objects are lent by pointer or writable reference.
    fn virtual_argument(
        &self,
        Parameter { name, ty, .. }: &Parameter,
        rule: &Rule,
    ) -> Result<(Shape, String), Unbound> {
        if let Some((size, target)) = rule.buffers.get(name).zip(ty.pointee()) {
            let element = element_of(target);
            let (copy, shape) = if is_byte(&element) {
                ("bytesOf", Shape::Text)
            } else {
                ("copyOf", Shape::Sequence(self.element_shape(&element, Flow::ToLua)?.into()))
            };
            return Ok((shape, format!("lua_glue::{copy}(static_cast<const {element}*>({name}), {size})")));
        }
        let written = ty.referent().filter(|target| !target.is_const());
        if let Some(class) = written.and_then(|target| self.catalog.class_of(target)) {
            return Ok((Shape::Class(class), format!("std::addressof({name})")));
        }
        // A pointer to a value is as likely an array.
        if let Some(class) =
            ty.pointee().and_then(|target| self.catalog.class_of(target)).filter(|&class| !self.is_value[class])
        {
            return Ok((Shape::Class(class).optional(), name.clone()));
        }
        let Shape::Callback { mut parameters, .. } = self.shape_as_callback(Type::Void, vec![ty.clone()])? else {
            return Err(format!("`{name}` has no Lua form"));
        };
        let is_moved = ty.referent().is_none() && !ty.is_const();
        Ok((
            parameters.remove(0),
            if is_moved { format!("std::move({name})") } else { format!("static_cast<{}>({name})", ty.plain()) },
        ))
    }

    fn shape_as_callback(&self, result: Type, parameters: Vec<Type>) -> Result<Shape, Unbound> {
        let signature = Type::Function { result: result.into(), parameters };
        self.callback_shape(&signature, true)
    }
}

fn override_of(member: &Decl, function: &Function, rule: &Rule, route: Route) -> Override {
    let qualifiers = [(function.is_const, " const"), (function.needs_lvalue, "&"), (function.is_noexcept, " noexcept")];
    Override {
        name: member.name.clone(),
        doc: doc_of(member),
        result: function.result.to_string(),
        checked_result: checked_type(&member.name, &function.result),
        parameters: function
            .parameters
            .iter()
            .map(|parameter| (parameter.ty.to_string(), parameter.name.clone()))
            .collect(),
        qualifiers: qualifiers.iter().filter(|(is_set, _)| *is_set).map(|(_, word)| *word).collect(),
        fallback: (!function.is_pure).then(|| rule.fallback.as_ref().unwrap_or(&member.qualified_name).clone()),
        route,
    }
}

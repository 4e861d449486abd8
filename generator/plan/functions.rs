//! Accounts for each function: excluded, skipped, or bound under its Lua names.

use super::catalog::Placed;
use super::definitions::class_of;
use super::operators::{DerivedOperator, Operator};
use super::shapes::SIZE_MARK;
use super::signature::{Packing, Subject};
use super::{Home, Planner, Unbound};
use crate::api::{Decl, DeclKind, Function, Role};
use crate::model::{Argument, Callee, Overload, Status};
use crate::rules::Rule;

/// How an argument may be passed that is still the argument itself.
const CASTS: [&str; 3] = ["std::move(", "std::addressof(", "std::as_const("];

impl Planner<'_> {
    pub fn add_free_function(&mut self, placed: Placed) {
        let Placed { decl, root, table } = placed;
        let context = self.context;
        let owners = if decl.is_operator() { context.operator_owners(decl) } else { Vec::new() };
        for (class, member) in &owners {
            // Another module's class already has its metatable.
            if context.catalog.classes[*class].imported == root.imported {
                self.add_function(member, Home::Class(*class), root.imported);
            } else {
                self.cover(decl, Status::Skipped { reason: "its class belongs to another module".into() });
            }
        }
        if !owners.is_empty() {
            return;
        }
        let first = decl.function().and_then(|function| function.parameters.first());
        let extended = first
            .filter(|first| root.extends && first.name == "self")
            .and_then(|first| context.catalog.class_of(&first.ty));
        self.add_function(decl, extended.map_or(Home::Table(table), Home::Class), root.imported);
    }

    pub fn add_function(&mut self, decl: &Decl, home: Home, imported: bool) {
        let Some(function) = decl.function() else { return };
        // An imported class is needed only for what converts to it.
        if imported && function.role != Role::Constructor {
            return;
        }
        let rule = self.rule_for(decl, function, home);
        let owner = if let Home::Class(class) = home { Some(class) } else { None };
        let has_receiver = matches!(function.role, Role::Method | Role::Conversion);
        let subject = Subject { decl, function, rule: &rule, owner, has_receiver };
        let status = match self.exclusion(subject) {
            Some(reason) => Status::Excluded { reason },
            None => self.bind(subject, home).into(),
        };
        if !imported {
            if matches!(status, Status::Bound { .. }) {
                self.module.warnings.extend(self.context.guard_warnings(subject));
            }
            self.cover(decl, status);
        }
    }

    /// What the rules say of a virtual function holds for its overriders too.
    fn rule_for(&self, decl: &Decl, function: &Function, home: Home) -> Rule {
        let mut rule = Rule::default();
        if let (Home::Class(class), true) = (home, function.is_virtual) {
            for &base in self.context.bases[class].iter().rev() {
                let namesakes = self.context.members_named(base, &decl.name).filter_map(Decl::function);
                let virtuals = namesakes.filter(|it| it.is_virtual);
                if let Some(nearest) = virtuals.max_by_key(|it| it.has_parameters_of(function)) {
                    let declared = if nearest.has_parameters_of(function) { nearest } else { function };
                    let name = format!("{}::{}", self.context.decl(base).qualified_name, decl.name);
                    rule.add(&self.context.rules.of_overridden(&name, declared, function));
                }
            }
        }
        rule.add(&self.context.rules.of(&decl.qualified_name, Some(function)));
        // One wildcard can reach both a function and what it overrides.
        for statements in [&mut rule.before, &mut rule.after, &mut rule.names] {
            let mut seen = std::collections::HashSet::new();
            statements.retain(|statement| seen.insert(statement.clone()));
        }
        rule
    }

    fn exclusion(&self, subject: Subject) -> Option<String> {
        let Subject { function, rule, owner, .. } = subject;
        let context = self.context;
        let class = owner.map(|owner| context.decl(owner));
        let reason = match (function.role, subject.operator()) {
            _ if function.is_deleted => "it is deleted",
            _ if rule.exclude.is_some() => return rule.exclude.clone(),
            (Role::Destructor, _) => "the collector or `<close>` destroys an object",
            (Role::MoveConstructor, _) => "Lua holds objects by reference and never moves them",
            (_, Some(Operator::Absent(reason))) if rule.names.is_empty() => reason,
            _ if function.is_constructor() && class.is_some_and(|class| class_of(class).is_abstract) => {
                "its class is abstract"
            }
            _ if function.is_constructor() && class.is_some_and(|class| !context.definitions.can_be_owned(class)) => {
                "only the library can destroy its class"
            }
            _ => return None,
        };
        Some(reason.to_owned())
    }

    /// Returns the Lua names.
    pub fn bind(&mut self, subject: Subject, home: Home) -> Result<String, Unbound> {
        let Subject { decl, function, rule, owner, .. } = subject;
        let context = self.context;
        context.check_guards(subject)?;
        if !decl.template.is_empty() {
            let variant = owner.and_then(|owner| context.catalog.classes[owner].rule.variant.as_ref());
            let is_expanded = variant.is_some_and(|variant| {
                function.is_constructor() || [&variant.test, &variant.get].contains(&&decl.name)
            });
            return if is_expanded { Ok("one for each alternative".into()) } else { Err("it is a template".into()) };
        }
        let own_name = match subject.operator() {
            _ if !rule.names.is_empty() => "",
            _ if function.is_constructor() => "new",
            _ if !decl.is_operator() => &decl.name,
            Some(Operator::Metamethod(name)) if owner.is_some() => name,
            Some(Operator::Derived(lua, metamethod)) if owner.is_some() => {
                let origin = self.module.coverage.len();
                self.derived.extend(owner.map(|class| DerivedOperator { origin, class, metamethod }));
                return Ok(lua.to_owned());
            }
            Some(Operator::Index) => return self.bind_elements(subject, home),
            _ => return Err("it is an operator that Lua lacks, or has no bound class; a rule can name it".into()),
        };
        let callee = match (function.role, decl.operator_symbol()) {
            (Role::Method | Role::Conversion, _) => Callee::Function(format!("self.{}", decl.name)),
            (Role::Free, Some(symbol)) => Callee::Operator(symbol.to_owned()),
            (Role::Free | Role::Static, _) => Callee::Function(decl.qualified_name.clone()),
            _ => Callee::Function(owner.map(|owner| context.decl(owner).qualified_name.clone()).unwrap_or_default()),
        };

        let mut forms = vec![("", context.overload(subject, callee.clone(), Packing::Table)?)];
        if context.has_string_twin(subject) {
            forms.push(("AsString", context.overload(subject, callee, Packing::String)?));
        }
        if let Some(class) =
            owner.filter(|_| function.role == Role::Constructor && !function.is_explicit && rule.through.is_none())
        {
            self.add_implicit_conversion(class, function, &forms[0].1);
        }
        let names = if rule.names.is_empty() { vec![own_name.to_owned()] } else { rule.names.clone() };
        let mut paths = Vec::new();
        for name in &names {
            let (home, name) = name
                .rsplit_once('.')
                .map_or(Ok((home, name.as_str())), |(path, name)| self.home_at(path).map(|home| (home, name)))?;
            if let Home::Table(table) = home {
                context.catalog.check_free(table, name)?;
            }
            for (suffix, overload) in &forms {
                let is_method = matches!(home, Home::Class(_)) && overload.has_self();
                let overload = Overload { origin: Some(self.module.coverage.len()), is_method, ..overload.clone() };
                paths.push(self.add_overload(home, &format!("{name}{suffix}"), overload));
            }
        }
        Ok(paths.join(", "))
    }

    fn bind_elements(&mut self, subject: Subject, home: Home) -> Result<String, Unbound> {
        let (get, set) = self.context.element_access(subject)?;
        if let Some(set) = set {
            self.add_overload(home, "[]=", set);
        }
        Ok(self.add_overload(home, "[]", get))
    }

    /// A conversion skips the constructor's own body, so it is offered only where that has nothing to check.
    fn add_implicit_conversion(&mut self, class: usize, function: &Function, overload: &Overload) {
        let is_plain = overload.requires.is_empty()
            && overload.before.is_empty()
            && matches!(overload.callee, Callee::Function(_));
        let Some((argument, parameter)) = overload.arguments.first().zip(function.parameters.first()) else { return };
        let is_direct = argument.shape.class().is_none() || self.context.catalog.conversion_of(&parameter.ty).is_none();
        // Spans, arrays and kept text are adapted on their way, and pointers in containers are accounted for.
        let is_adapted = self.context.contains_pointers(&parameter.ty)
            || overload.passed.first().is_some_and(|it| {
                CASTS.iter().fold(&*it.expression, |text, cast| text.trim_start_matches(cast)).contains('(')
            });
        let is_size = argument.cpp.contains(SIZE_MARK);
        let takes_one = function.required() <= 1 && overload.takes(1);
        if is_plain && is_direct && !is_adapted && takes_one && (is_size || !argument.cpp.starts_with("lua_glue::")) {
            let cpp = if is_size { argument.cpp.clone() } else { parameter.ty.to_string() };
            let source = Argument { cpp, ..argument.clone() };
            self.module.classes[class].implicit_from.push(source);
        }
    }

    /// `using Base::name;` brings back the overloads that the class's own would hide.
    pub fn add_inherited_overloads(&mut self, class: usize) {
        let context = self.context;
        for using in context
            .decl(class)
            .children()
            .iter()
            .filter(|member| member.is_public() && matches!(member.kind, DeclKind::Using))
        {
            let classes = &self.module.classes;
            let named = |class: usize| classes[class].methods.iter().find(|method| method.name == using.name);
            let takes_same = |left: &Overload, right: &Overload| {
                left.arguments.iter().map(|a| &a.cpp).skip(1).eq(right.arguments.iter().map(|a| &a.cpp).skip(1))
            };
            let is_hidden = |overload: &Overload| {
                named(class).is_some_and(|own| own.overloads.iter().any(|own| takes_same(own, overload)))
            };
            let inherited = context.bases[class].iter().find_map(|&base| named(base));
            let overloads: Vec<_> = inherited
                .iter()
                .flat_map(|function| &function.overloads)
                .filter(|overload| !is_hidden(overload))
                .cloned()
                .collect();
            let status = match context.rules.of(&using.qualified_name, None).exclude {
                Some(reason) => Status::Excluded { reason },
                None if inherited.is_some() => Status::Bound { lua: format!("{}.{}", classes[class].path, using.name) },
                None => Status::Skipped { reason: "it names no method that this module binds".into() },
            };
            if matches!(status, Status::Bound { .. }) {
                overloads
                    .into_iter()
                    .for_each(|overload| drop(self.add_overload(Home::Class(class), &using.name, overload)));
            }
            self.cover(using, status);
        }
    }
}

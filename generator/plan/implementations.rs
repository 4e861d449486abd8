//! Subclasses whose virtual functions call Lua. Each joins the API as a class, and is then bound like any other.

use std::borrow::Cow;

use super::catalog::{GENERATED, covered};
use super::signature::Subject;
use super::{Context, Home, Planner, Unbound};
use crate::api::{Access, Api, Base, Class, Decl, DeclKind, Function, Parameter, Role, Type};
use crate::model::{Argument, Implementation, Shape, Status};
use crate::rules::{Rule, Rules, StaleGuards};

/// The template of the constructor's first parameter.
const METHODS: &str = "lua_glue::Methods";

/// An interface that a rule marks, with the name of its subclass or why it can have none.
pub struct Request {
    interface: String,
    subclass: Result<String, Unbound>,
}

/// The API with the subclasses in it.
pub fn extend<'a>(api: &'a Api, rules: &Rules) -> (Cow<'a, Api>, Vec<Request>) {
    let context = Context::new(api, rules, StaleGuards::default());
    let mut extended = Cow::Borrowed(api);
    let mut requests = Vec::new();
    for (index, named) in context.catalog.classes.iter().enumerate() {
        if named.imported || named.rule.implement != Some(true) {
            continue;
        }
        let subclass = context.implementation(index).and_then(|implementation| {
            let class = subclass_of(&named.decl, &implementation);
            let name = class.qualified_name.clone();
            if context.definitions.class(&Type::named(&name)).is_some() {
                return Err(format!("{name} already exists"));
            }
            extended.to_mut().declarations.push(in_namespace(&implementation.namespace, class));
            Ok(name)
        });
        requests.push(Request { interface: named.decl.qualified_name.clone(), subclass });
    }
    (extended, requests)
}

/// A public declaration with no comment, in the place of `beside`.
fn declare(beside: &Decl, scope: &str, name: &str, kind: DeclKind) -> Decl {
    Decl {
        name: name.to_owned(),
        qualified_name: format!("{scope}::{name}"),
        file: beside.file.clone(),
        line: beside.line,
        access: Access::Public,
        doc: String::new(),
        deprecated: None,
        marks: Vec::new(),
        template: Vec::new(),
        kind,
    }
}

fn constructor(role: Role, parameters: Vec<Parameter>) -> Function {
    Function { role, parameters, is_explicit: true, is_deleted: role == Role::CopyConstructor, ..Function::default() }
}

fn subclass_of(interface: &Decl, Implementation { namespace, name, .. }: &Implementation) -> Decl {
    let no_copy = declare(interface, name, name, DeclKind::Function(constructor(Role::CopyConstructor, Vec::new())));
    let class = Class {
        bases: vec![Base {
            ty: Type::named(&interface.qualified_name),
            access: Access::Public,
            line: interface.line,
            is_virtual: false,
            lends_constructors: false,
        }],
        members: vec![Decl { access: Access::Private, ..no_copy }],
        ..Class::default()
    };
    let doc = format!("/// Implements `{}` in Lua.", interface.name);
    Decl { doc, marks: vec![GENERATED.into()], ..declare(interface, namespace, name, DeclKind::Class(class)) }
}

fn in_namespace(namespace: &str, inner: Decl) -> Decl {
    if namespace.is_empty() {
        return inner;
    }
    let (outer, name) = namespace.rsplit_once("::").unwrap_or(("", namespace));
    in_namespace(outer, declare(&inner, outer, name, DeclKind::Namespace(vec![inner.clone()])))
}

impl Context<'_> {
    /// The argument for the script's methods, if that is what `ty` is.
    pub fn methods_argument(&self, name: &str, ty: &Type) -> Option<Argument> {
        let class = self.catalog.class_of(ty.arguments_of(METHODS)?.first()?)?;
        let declared = Some(format!("{}.Methods", self.catalog.classes[class].path));
        let shape = Shape::Callback { parameters: Vec::new(), results: Vec::new(), declared };
        Some(Argument::temporary(name, ty.to_string(), shape))
    }
}

impl Planner<'_> {
    pub fn add_implementations(&mut self, requests: &[Request]) {
        let context = self.context;
        let class_named = |name: &String| context.catalog.class_by_key.get(name).copied();
        for Request { interface, subclass } in requests {
            let Some(interface) = class_named(interface) else { continue };
            let subclass = subclass.clone().and_then(|name| class_named(&name).ok_or(format!("{name} is not bound")));
            if let Err(reason) = subclass.and_then(|subclass| self.add_implementation(interface, subclass)) {
                let mut entry = covered(context.decl(interface), Status::Skipped { reason });
                entry.declaration = format!("the Lua implementation of {}", entry.declaration);
                self.module.coverage.push(entry);
            }
        }
    }

    fn add_implementation(&mut self, interface: usize, subclass: usize) -> Result<(), Unbound> {
        let context = self.context;
        self.module.classes[subclass].implementation = Some(context.implementation(interface)?);
        for member in context.exposed_methods(interface) {
            self.add_function(&member, Home::Class(subclass), false);
        }
        let declared =
            context.decl(interface).children().iter().filter_map(|member| Some((member, member.function()?)));
        let constructors: Vec<_> = declared.filter(|(_, function)| function.is_constructor()).collect();
        if constructors.is_empty() {
            self.add_constructor(subclass, &[], &Rule::default());
        }
        for (member, function) in constructors {
            let rule = context.rules.of(&member.qualified_name, Some(function));
            let is_callable = member.access != Access::Private && !function.is_deleted && member.template.is_empty();
            if function.role != Role::Constructor || !is_callable || rule.exclude.is_some() {
                continue;
            }
            let subject = Subject { decl: member, function, rule: &rule, owner: Some(interface), has_receiver: false };
            let mut counts = function.required()..=function.parameters.len();
            if let Some(least) = counts.find(|&count| context.rival(subject, count).is_none()) {
                let mut parameters = function.parameters.clone();
                parameters[..least].iter_mut().for_each(|parameter| parameter.default = None);
                self.add_constructor(subclass, &parameters, &Rule { call: None, names: Vec::new(), ..rule });
            }
        }
        Ok(())
    }

    /// Takes the methods, and then what a constructor of the interface takes.
    fn add_constructor(&mut self, subclass: usize, inherited: &[Parameter], rule: &Rule) {
        let class = self.context.decl(subclass);
        let ty = Type::Named { name: METHODS.into(), arguments: vec![Type::named(&class.qualified_name)] };
        let methods = Parameter { name: "methods".into(), ty, default: None, marks: Vec::new(), line: class.line };
        let function = &constructor(Role::Constructor, [&[methods], inherited].concat());
        let decl = &Decl {
            doc: "/// Takes the methods from a table, which each of them gets as `self`.".into(),
            ..declare(class, &class.qualified_name, &class.name, DeclKind::Function(function.clone()))
        };
        let subject = Subject { decl, function, rule, owner: Some(subclass), has_receiver: false };
        let bound = self.bind(subject, Home::Class(subclass));
        self.cover(decl, bound.into());
    }
}

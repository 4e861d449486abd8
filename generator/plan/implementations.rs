//! Declares the subclasses through which scripts implement interfaces. Each joins the catalog, and is then bound like
//! any other class.

use std::borrow::Cow;

use super::ambiguity::rival;
use super::candidates::{Candidate, Interface};
use super::catalog::coverage_entry;
use super::signature::Subject;
use super::{Home, SkipReason, Types};
use crate::api::{Access, Base, Class, Decl, DeclKind, Function, Parameter, Role, Type};
use crate::model::{Argument, CoverageEntry, Read, Shape, Status};
use crate::rules::{FunctionRule, ParameterRule};

/// A synthesized public declaration, with the file and line of `beside`.
pub fn declare(beside: &Decl, scope: &str, name: &str, doc: &str, kind: DeclKind) -> Decl {
    Decl {
        name: name.to_owned(),
        qualified_name: format!("{scope}::{name}"),
        file: beside.file.clone(),
        line: beside.line,
        is_of_library: false,
        access: Access::Public,
        doc: format!("/// {doc}"),
        deprecated: None,
        marks: Vec::new(),
        template: Vec::new(),
        symbol: None,
        kind,
    }
}

pub fn subclass_of(interface: &Decl, namespace: &str, name: &str) -> Decl {
    let (ty, line) = (Type::named(&interface.qualified_name), interface.line);
    let base = Base { ty, access: Access::Public, line, is_virtual: false, inherits_constructors: false };
    let class = DeclKind::Class(Class { bases: vec![base], ..Class::default() });
    declare(interface, namespace, name, &format!("Implements `{}` in Lua.", interface.name), class)
}

/// The coverage entry that says why an interface got no subclass.
pub fn refusal(interface: &Decl, reason: SkipReason) -> CoverageEntry {
    let entry = coverage_entry(interface, Status::Skipped { reason });
    CoverageEntry { declaration: format!("the Lua implementation of {}", entry.declaration), ..entry }
}

/// If the parameter at `position` is the first of a generated subclass's constructor: the argument for the script's
/// methods.
pub fn methods_argument(types: &Types, Subject { function, owner, .. }: Subject, position: usize) -> Option<Argument> {
    let class = owner.filter(|_| position == 0 && function.is_constructor())?;
    let subclass = Some(&types.catalog.classes[class]).filter(|class| class.interface.is_some())?;
    let shape = Shape::declared_callback(format!("{}.Methods", subclass.path));
    Some(Argument::temporary(&function.parameters[0].name, Read::Methods(types.ty(class)), shape))
}

/// The subclass's constructors. Each takes the script's methods, followed by the parameters of an interface
/// constructor.
pub fn constructors(types: &Types, interface: &Interface) -> Vec<Candidate<'static>> {
    let class = types.decl(interface.subclass);
    let constructor = |inherited: &[Parameter], mut rule: FunctionRule| {
        let ty = Type::Named { name: "lua_glue::Methods".into(), arguments: vec![types.ty(interface.subclass)] };
        let methods = Parameter { name: "methods".into(), ty, line: class.line, ..Parameter::default() };
        let parameters = [&[methods], inherited].concat();
        rule.parameters.insert(0, ParameterRule::default());
        let function = Function { role: Role::Constructor, parameters, is_explicit: true, ..Function::default() };
        let doc = "Takes the methods from a table, which each of them gets as `self`.";
        let decl = declare(class, &class.qualified_name, &class.name, doc, DeclKind::Function(function));
        (rule.call, rule.names) = (None, Vec::new());
        Candidate { decl: Cow::Owned(decl), rule, home: Home::Class(interface.subclass), warnings: Vec::new() }
    };
    let inherit = |Candidate { decl, rule, .. }: &Candidate| {
        let function = decl.function().filter(|it| it.role == Role::Constructor && !it.is_deleted)?;
        let is_callable = decl.access != Access::Private && decl.template.is_empty() && rule.exclude.is_none();
        let subject = Subject { decl, function, rule, owner: Some(interface.class) };
        let mut counts = (function.required()..=function.parameters.len()).filter(|_| is_callable);
        let least = counts.find(|&count| rival(types, subject, count).is_none())?;
        let mut parameters = function.parameters.clone();
        parameters[..least].iter_mut().for_each(|parameter| parameter.default = None);
        Some(constructor(&parameters, rule.clone()))
    };
    let implicit = interface.constructors.is_empty().then(|| constructor(&[], FunctionRule::default()));
    interface.constructors.iter().filter_map(inherit).chain(implicit).collect()
}

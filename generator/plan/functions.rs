//! Decides whether each function is excluded, skipped or bound, and under which Lua names.

use std::borrow::Cow;

use super::candidates::Candidate;
use super::containers::contains_pointers;
use super::operators::{Operator, conversion_name, element_access, is_safe_bool, operator_of, wrapped_array_length};
use super::results::{Packing, has_string_variant};
use super::signature::{Subject, overload};
use super::{Home, SkipReason, Types, synthesized};
use crate::api::{Role, Type};
use crate::model::{Action, Argument, Callee, Function, Overload, Pass, Read};

pub enum Binding {
    Excluded(String),
    Skipped(SkipReason),
    Functions {
        functions: Vec<(Home, Function)>,
        /// For an implicit constructor, the argument that it converts from.
        conversion: Option<Box<Argument>>,
    },
    /// An operator that Lua derives from a metamethod of `class`. A script writes it as `lua`.
    Derived {
        lua: &'static str,
        class: usize,
        metamethod: &'static str,
    },
    /// A member template of a variant class, which the generated members for each alternative call.
    ByAlternative,
}

pub fn bind(types: &Types, Candidate { decl, rule, home, .. }: &Candidate) -> Binding {
    let Some(function) = decl.function() else { return Binding::Skipped("it is no function".into()) };
    let owner = home.class();
    let mut rule = Cow::Borrowed(rule);
    if let Some(element) = function.result.pointee().filter(|it| function.role == Role::Conversion && !it.is_char())
        && rule.count.is_none()
    {
        rule.to_mut().count = wrapped_array_length(types, owner, element);
    }
    let subject = Subject { decl, function, rule: &rule, owner };
    match exclusion(types, subject) {
        Some(reason) => Binding::Excluded(reason.to_owned()),
        None => bind_included(types, subject, *home).unwrap_or_else(Binding::Skipped),
    }
}

pub fn is_excluded(types: &Types, Candidate { decl, rule, home, .. }: &Candidate) -> bool {
    let owner = home.class();
    decl.function().is_none_or(|function| exclusion(types, Subject { decl, function, rule, owner }).is_some())
}

fn exclusion<'a>(types: &Types, subject: Subject<'a>) -> Option<&'a str> {
    let Subject { function, rule, owner, .. } = subject;
    let constructed = owner.filter(|_| function.is_constructor()).map(|class| types.traits[class]);
    Some(match (function.role, operator_of(subject), constructed) {
        _ if function.is_deleted => "it is deleted",
        _ if rule.exclude.is_some() => return rule.exclude.as_deref(),
        (Role::Destructor, ..) => "the collector or `<close>` destroys an object",
        (Role::MoveConstructor, ..) => "Lua holds objects by reference and never moves them",
        (_, Some(Operator::Absent(reason)), _) if rule.names.is_empty() => reason,
        (.., Some(class)) if class.is_abstract => "its class is abstract",
        (.., Some(class)) if !class.is_ownable => "only the library can destroy its class",
        _ => return None,
    })
}

fn bind_included(types: &Types, subject: Subject, home: Home) -> Result<Binding, SkipReason> {
    let Subject { decl, function, rule, owner } = subject;
    rule.skip_reason.clone().map_or(Ok(()), Err)?;
    if !rule.replaces_call() {
        types.linkage.check(decl).map_err(|reason| subject.suggest(&reason, "call: EXPRESSION"))?;
    }
    if !decl.template.is_empty() {
        let variant = owner.and_then(|owner| types.catalog.classes[owner].rule.variant.as_ref());
        let is_expanded =
            variant.is_some_and(|it| function.is_constructor() || [&it.test, &it.get].contains(&&decl.name));
        return if is_expanded {
            Ok(Binding::ByAlternative)
        } else {
            Err(subject.suggest("it is a template", "instances: {NAME: TYPE}"))
        };
    }
    let conversion = conversion_name(types, subject).unwrap_or_default();
    let target = types.class_of(&function.result).filter(|_| function.role == Role::Conversion);
    let target = target.map(|class| &types.catalog.classes[class]).filter(|class| !class.imported);
    let cast = target.filter(|_| function.result.referent().is_none()).map(|class| format!("{}.new", class.path));
    let own_name = match (operator_of(subject), owner) {
        _ if !rule.names.is_empty() => "",
        _ if function.is_constructor() => "new",
        _ if ["operator new", "operator delete"].contains(&decl.name.trim_end_matches("[]")) => {
            return Err("it allocates or frees objects, which `new` and the collector do through it".into());
        }
        _ if !decl.is_operator() => &decl.name,
        _ if !conversion.is_empty() => &conversion,
        (Some(Operator::Metamethod(name)), Some(_)) => name,
        (Some(Operator::Derived(lua, metamethod)), Some(class)) => {
            return Ok(Binding::Derived { lua, class, metamethod });
        }
        (Some(Operator::Index), _) => {
            let functions = element_access(types, subject)?.into_iter().map(|function| (home, function)).collect();
            return Ok(Binding::Functions { functions, conversion: None });
        }
        _ => return Err(subject.suggest("it is an operator that Lua lacks, or has no bound class", "as: NAME")),
    };
    let callee = match (function.role, decl.operator_symbol(), owner) {
        (Role::Conversion, ..) if is_safe_bool(function) => Callee::Cast(Type::Bool),
        (Role::Method | Role::Conversion, ..) => Callee::Method(decl.name.clone()),
        (Role::Free, Some(symbol), _) => Callee::Operator(symbol.to_owned()),
        (.., Some(class)) if function.is_constructor() => Callee::Constructor(types.ty(class)),
        _ => Callee::Function(decl.qualified_name.clone()),
    };

    let mut forms = vec![("", overload(types, subject, callee.clone(), Packing::Table)?)];
    if has_string_variant(types, subject) {
        forms.push(("AsString", overload(types, subject, callee, Packing::String)?));
    }
    let mut functions = Vec::new();
    if let Some(name) = &rule.iterator {
        let iterator = synthesized::iterator(rule.names.first().map_or(own_name, String::as_str), &forms[0].1);
        let iterator = iterator.ok_or("`iterator` is for a method that needs no argument and may give nil")?;
        functions.push((home, Function::plain(name, iterator)));
    }
    for name in
        rule.names.iter().map(String::as_str).chain(rule.names.is_empty().then_some(own_name)).chain(cast.as_deref())
    {
        let (home, name) = match name.rsplit_once('.') {
            Some((path, name)) => (types.catalog.home_at(path)?, name),
            None => (home, name),
        };
        for (suffix, overload) in &forms {
            let (name, overload) = (format!("{name}{suffix}"), overload.clone());
            functions.push(match home {
                Home::Class(_) if name == "new" && overload.has_self() => (home, converting_constructor(overload)),
                Home::Class(_) => {
                    (home, Function::member(&name, Overload { is_method: overload.has_self(), ..overload }))
                }
                Home::Table(table) => {
                    types.catalog.free_path(table, &name, decl)?;
                    (home, Function::plain(&name, Overload { is_method: false, ..overload }))
                }
            });
        }
    }
    Ok(Binding::Functions { functions, conversion: implicit_conversion(types, subject, &forms[0].1).map(Box::new) })
}

/// Turns a method of a source class into `Target.new(source)`. It refuses tables, which belong to the target's own
/// constructors.
fn converting_constructor(mut overload: Overload) -> Function {
    overload.arguments[0].converts = false;
    overload.require(Action::RequireObject);
    Function::member("new", Overload { is_method: false, is_conversion: true, must_use: false, ..overload })
}

/// The argument of an implicit converting constructor. LuaGlue converts without running the generated body, so the
/// conversion is offered only if that body has no checks and adapts nothing.
fn implicit_conversion(types: &Types, Subject { function, .. }: Subject, overload: &Overload) -> Option<Argument> {
    let (argument, parameter) = overload.arguments.first().zip(function.parameters.first())?;
    let is_implicit = function.role == Role::Constructor && !function.is_explicit && function.required() <= 1;
    let is_plain =
        overload.requires.is_empty() && overload.before.is_empty() && matches!(overload.callee, Callee::Constructor(_));
    let is_itself = matches!(overload.passed.first()?.pass, Pass::AsIs | Pass::Move | Pass::Const | Pass::Address)
        && !contains_pointers(types, &parameter.ty);
    let read = match &argument.read {
        Read::Plain(_) => Read::Plain(parameter.ty.clone()),
        Read::Size(_) => argument.read.clone(),
        _ => return None,
    };
    (is_implicit && is_plain && is_itself && overload.takes(1)).then(|| Argument { read, ..argument.clone() })
}

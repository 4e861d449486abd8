//! C++ operators as metamethods.

use super::catalog::Catalog;
use super::results::Packing;
use super::shapes::argument;
use super::signature::{Subject, overload};
use super::{Types, Unbound};
use crate::api::{Decl, Substitution, Type};
use crate::model::{Action, Callee, Capture, Function, Overload, Pass, Passed, Push, Role, Shape, Value};
use crate::names::local_name;

/// What Lua makes of an operator.
pub enum Operator {
    Metamethod(&'static str),
    Index,
    /// What a script writes, and the metamethod that Lua derives it from.
    Derived(&'static str, &'static str),
    Absent(&'static str),
}

/// What Lua makes of a function, if it is an operator that Lua knows.
pub fn operator_of(Subject { decl, function, .. }: Subject) -> Option<Operator> {
    let (symbol, operands) =
        (decl.operator_symbol()?, function.parameters.len() + usize::from(function.has_receiver()));
    let metamethod = match (symbol, operands) {
        ("+", 2) => "__add",
        ("-", 2) => "__sub",
        ("-", 1) => "__unm",
        ("*", 2) => "__mul",
        ("/", _) => "__div",
        ("%", _) => "__mod",
        ("==", _) => "__eq",
        ("<", _) => "__lt",
        ("<=", _) => "__le",
        ("<<", _) => "__shl",
        (">>", _) => "__shr",
        ("&", 2) => "__band",
        ("|", _) => "__bor",
        ("^", _) => "__bxor",
        ("~", _) => "__bnot",
        ("()", _) => "__call",
        ("[]", 2) => return Some(Operator::Index),
        ("!=", _) => return Some(Operator::Derived("~=", "__eq")),
        ("<=>", _) => return Some(Operator::Derived("<, <=, >, >=", "__lt")),
        (">", _) => return Some(Operator::Derived(">", "__lt")),
        (">=", _) => return Some(Operator::Derived(">=", "__le")),
        ("=", _) => return Some(Operator::Absent("assignment in Lua rebinds a name; the copy constructor copies")),
        ("+=" | "-=" | "*=" | "/=" | "%=" | "&=" | "|=" | "^=" | "<<=" | ">>=" | "++" | "--", _) => {
            return Some(Operator::Absent("Lua has no compound assignment"));
        }
        ("+" | "!" | "&&" | "||" | "," | "&" | "->" | "*", _) => {
            return Some(Operator::Absent("Lua cannot overload it"));
        }
        _ => return None,
    };
    Some(Operator::Metamethod(metamethod))
}

/// A free operator as a member of each bound class that it applies to: one, or for a template each instance.
pub fn operator_owners(catalog: &Catalog, decl: &Decl) -> Vec<(usize, Decl)> {
    let parameters = decl.function().map_or(&[][..], |function| &function.parameters);
    let as_member = |class: usize, arguments: &Substitution| {
        (class, decl.instantiate(format!("{}::{}", catalog.classes[class].decl.qualified_name, decl.name), arguments))
    };
    if decl.template.is_empty() {
        let owner = parameters.iter().find_map(|parameter| catalog.class_of(&parameter.ty));
        return owner.map(|class| as_member(class, &Substitution::new())).into_iter().collect();
    }
    let pattern = parameters.iter().find_map(|parameter| match parameter.ty.value().plain() {
        Type::Named { name, arguments } if !arguments.is_empty() => Some((name, arguments)),
        _ => None,
    });
    let Some((template, pattern)) = pattern else { return Vec::new() };
    let deduce = |(class, instance): (usize, &Type)| {
        let pairs = pattern.iter().zip(instance.arguments_of(template)?);
        let arguments = pairs.map(|(parameter, argument)| (parameter.to_string(), argument.clone())).collect();
        Some(as_member(class, &arguments)).filter(|(_, member)| member.template.is_empty())
    };
    catalog.classes.iter().enumerate().filter_map(|(index, class)| deduce((index, class.instance.as_ref()?))).collect()
}

/// The getter that `operator[]` gives, and the setter if it returns a writable reference.
pub fn element_access(types: &Types, subject: Subject) -> Result<Vec<Function>, Unbound> {
    let Subject { function, rule, owner, .. } = subject;
    let count = rule.count.clone().ok_or("no rule gives the `count` that bounds its index")?;
    let index = local_name(&function.parameters[0].name);
    let mut get = overload(types, subject, Callee::Subscript, Packing::Table)?;
    if get.arguments.last().is_none_or(|key| key.shape != Shape::Integer) || get.outputs.len() != 1 {
        return Err("only an integer can index an object".into());
    }
    get.require(Action::RequireIndex { index: index.clone(), count: count.clone() });
    (get.preserves, get.measures) = (true, false);

    let is_self_contained =
        |ty: &Type| types.definitions.class(ty).is_none_or(|decl| !types.definitions.points_at_objects(&decl));
    let element = function.result.referent();
    let assigned = element.filter(|ty| types.abilities.of(ty).is_assignable && is_self_contained(ty));
    let set = assigned.and_then(|ty| argument(types, "value", ty).ok()).map(|value| Overload {
        arguments: [get.arguments.clone(), vec![value]].concat(),
        required: 3,
        callee: Callee::Subscript,
        passed: vec![Passed::new(&index, Pass::AsIs), Passed::new("value", Pass::AsIs)],
        capture: Capture::Discard,
        outputs: Vec::new(),
        chains: false,
        ..get.clone()
    });

    if let (Push::Reference, Some(element), Some(owner)) = (&get.outputs[0].push, element, owner) {
        let index_type = function.parameters[0].ty.clone();
        get.outputs[0].value = Value::Element { container: types.ty(owner), index, index_type, count };
        (get.outputs[0].ty, get.callee, get.chains) = (element.clone(), Callee::Nothing, false);
    }
    let set = set.map(|set| Function { role: Role::SetElement, ..Function::plain("[]=", set) });
    Ok(set.into_iter().chain([Function { role: Role::GetElement, ..Function::plain("[]", get) }]).collect())
}

//! Maps C++ operators to Lua metamethods and methods.

use super::catalog::Catalog;
use super::definitions::subobjects;
use super::results::Packing;
use super::shapes::{Direction, argument, shape};
use super::signature::{Subject, overload};
use super::{SkipReason, Types};
use crate::api::{self, Decl, DeclKind, Substitution, Type};
use crate::model::{
    Action, Callee, Capture, Code, ElementCount, Function, Overload, Pass, Passed, Push, Role, Shape, Value,
};
use crate::names::local_name;

/// The Lua counterpart of a C++ operator.
pub enum Operator {
    Metamethod(&'static str),
    Index,
    /// An operator that Lua derives: its Lua symbol, and the metamethod that it is derived from.
    Derived(&'static str, &'static str),
    Absent(&'static str),
}

/// The Lua counterpart of `subject`. `None` if it is not an operator, or is one that only a rule can name.
pub fn operator_of(Subject { decl, function, .. }: Subject) -> Option<Operator> {
    let (symbol, operands) =
        (decl.operator_symbol()?, function.parameters.len() + usize::from(function.has_receiver()));
    let is_streamed = function
        .parameters
        .first()
        .is_some_and(|it| operands == function.parameters.len() && it.ty.value().is_stream());
    let metamethod = match (symbol, operands) {
        ("<<", _) if is_streamed => "__tostring",
        (">>", _) if is_streamed => "readFrom",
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

/// The bound classes that a free operator belongs to, each with the operator renamed as its member. An ordinary
/// operator has at most one. An operator template has one for each matching instance.
pub fn operator_owners(catalog: &Catalog, decl: &Decl) -> Vec<(usize, Decl)> {
    let parameters = decl.function().map_or(&[][..], |function| &function.parameters);
    let as_member = |class: usize, arguments: &Substitution| {
        (class, decl.instantiate(format!("{}::{}", catalog.classes[class].decl.qualified_name, decl.name), arguments))
    };
    if decl.template.is_empty() {
        let owner = parameters.iter().find_map(|parameter| catalog.class_of(&parameter.ty));
        return owner.map(|class| as_member(class, &Substitution::new())).into_iter().collect();
    }
    let deduce = |(index, class): (usize, &super::catalog::Class)| {
        let instance = class.instance.as_ref()?;
        let mut patterns =
            parameters.iter().map(|it| it.ty.value().plain()).filter(|it| matches!(it, Type::Named { .. }));
        let mut arguments = Substitution::new();
        let pattern = patterns.next().filter(|pattern| pattern.deduce(instance, &decl.template, &mut arguments))?;
        // Resolves a dependent type such as `typename Matrix<T>::Column`, which clang gives only as text.
        let member_type = |text: &str| {
            let (owner, name) = text.strip_prefix("typename ")?.rsplit_once("::")?;
            let alias = class.members_named(name).next().filter(|_| pattern.to_string().ends_with(owner))?;
            if let DeclKind::Alias(target) = &alias.kind { Some(target.clone()) } else { None }
        };
        for ty in decl.types().into_iter().flat_map(Type::walk) {
            if let Type::Unspellable(text) = ty {
                arguments.extend(member_type(text).map(|target| (text.clone(), target)));
            }
        }
        Some(as_member(index, &arguments)).filter(|(_, member)| member.template.is_empty())
    };
    catalog.classes.iter().enumerate().filter_map(deduce).collect()
}

/// Whether this is the safe bool idiom: a conversion to a function or member pointer in place of
/// `explicit operator bool`.
pub fn is_safe_bool(function: &api::Function) -> bool {
    let result = function.result.plain();
    let is_useless = match result {
        Type::Unspellable(text) => text.ends_with("::*"),
        _ => result.is_function_pointer(),
    };
    function.role == api::Role::Conversion && is_useless
}

/// If the class's only data is a C array of `element`, its length. That bounds `operator[]` and conversions to a pointer.
pub fn wrapped_array_length(types: &Types, owner: Option<usize>, element: &Type) -> Option<Code> {
    let [data] = Vec::from_iter(subobjects(types.decl(owner?)))[..] else { return None };
    let Type::Array(stored, length) = data.plain() else { return None };
    (stored.key() == element.key()).then(|| Code(length.to_string()))
}

/// The Lua method name of a conversion operator, such as `toBoolean`.
pub fn conversion_name(types: &Types, Subject { function, rule, .. }: Subject) -> Option<String> {
    let result = Some(function.result.value()).filter(|_| function.role == api::Role::Conversion)?;
    let target = match (types.class_of(result), shape(types, result, Direction::FromLua)) {
        (Some(class), _) => &super::synthesized::short_name(types, class),
        _ if is_safe_bool(function) => "Boolean",
        _ if rule.count.is_some() && result.pointee().is_some() => "Table",
        (_, Ok(Shape::Boolean)) => "Boolean",
        (_, Ok(Shape::Integer)) => "Integer",
        (_, Ok(Shape::Number)) => "Number",
        (_, Ok(Shape::Text)) => "String",
        _ => return None,
    };
    Some(format!("to{target}"))
}

/// Plans `operator[]` as a getter, plus a setter if it returns a writable reference. A bounded integer index gives
/// `object[i]`. Other keys use the methods `getAt` and `setAt`, because a member's name could hide such a key.
pub fn element_access(types: &Types, subject: Subject) -> Result<Vec<Function>, SkipReason> {
    let Subject { function, rule, owner, .. } = subject;
    let index = local_name(&function.parameters[0].name);
    let mut get = overload(types, subject, Callee::Subscript, Packing::Table)?;
    if get.arguments.len() != 2 || get.outputs.len() != 1 {
        return Err("it must take one key and give one element".into());
    }
    let is_size = |member: &Decl| {
        let function = member.function().filter(|it| {
            member.is_public() && (it.is_const || it.role == api::Role::Static) && it.parameters.is_empty()
        });
        function.is_some_and(|it| matches!(it.result.plain(), Type::Integer(_)))
    };
    let sizes =
        owner.iter().flat_map(|&it| ["size", "length"].map(|name| types.catalog.classes[it].members_named(name)));
    let size = sizes.flatten().find(|member| is_size(member));
    let length = wrapped_array_length(types, owner, &function.result).filter(|_| !rule.guards);
    let has_stable_elements = rule.invalidates == Some(false) || length.is_some();
    let count = match (&get.arguments[1].shape, &rule.count) {
        (Shape::Integer, Some(count)) => Some(ElementCount::Rule(count.clone())),
        (Shape::Integer, None) if size.is_some() => size.map(|method| ElementCount::Method(method.name.clone())),
        (Shape::Integer, None) if length.is_some() => length.map(ElementCount::Rule),
        (Shape::Enum { .. } | Shape::Integer, _) if !rule.guards => {
            return Err(subject.suggest("nothing bounds its index", "count: NUMBER"));
        }
        _ => None,
    };
    if let Some(count) = count.clone() {
        get.require(Action::RequireIndex { index: index.clone(), count });
        (get.preserves_references, get.updates_native_size) = (true, false);
    } else {
        // As in `std::map`, looking up a key may insert it, which can invalidate references.
        get.preserves_references = rule.invalidates == Some(false);
    }

    let is_self_contained =
        |ty: &Type| types.definitions.class(ty).is_none_or(|decl| !types.definitions.points_at_objects(&decl));
    let element = function.result.referent();
    let assigned = element.filter(|ty| types.abilities.of(ty).is_assignable && is_self_contained(ty));
    let set = assigned.and_then(|ty| argument(types, "value", ty).ok()).map(|value| Overload {
        arguments: [get.arguments.clone(), vec![value]].concat(),
        required: 3,
        callee: Callee::Subscript,
        passed: [get.passed.clone(), vec![Passed::new("value", Pass::AsIs)]].concat(),
        capture: Capture::Discard,
        outputs: Vec::new(),
        may_return_receiver: false,
        ..get.clone()
    });

    let Some(count) = count else {
        return Ok(set
            .map(|set| Function::plain("setAt", set))
            .into_iter()
            .chain([Function::plain("getAt", get)])
            .collect());
    };
    if let (Push::Reference, Some(element), Some(owner)) = (&get.outputs[0].push, element, owner) {
        let index_type = function.parameters[0].ty.value().clone();
        // Unless a rule vouches for the bound, the library may still refuse the index, and its error should be raised here.
        let callee = if rule.count.is_some() { Callee::Nothing } else { Callee::Subscript };
        get.outputs[0].value = Value::Element { container: types.ty(owner), index, index_type, count };
        (get.outputs[0].ty, get.callee, get.may_return_receiver) = (element.clone(), callee, false);
        get.capture = Capture::Discard;
        get.before.extend((!has_stable_elements).then(|| Action::WatchElements.into()));
    }
    let set = set.map(|set| Function { role: Role::SetElement, ..Function::plain("[]=", set) });
    Ok(set.into_iter().chain([Function { role: Role::GetElement, ..Function::plain("[]", get) }]).collect())
}

//! Decides which of an interface's virtual functions a script can override, and how each override calls Lua.

use super::candidates::{Interface, Virtual};
use super::inheritance::lineage;
use super::results::element_of;
use super::shapes::{Direction, buffer_shape, callback_parameter, callback_results, element_shape, read_as, shape};
use super::{SkipReason, Types, doc_of};
use crate::api::{Access, Decl, DeclKind, Function, Parameter, Type};
use crate::model::{Fallback, Forwarding, Implementation, OutBuffer, Override, OverrideParameter, Route, Shape};
use crate::rules::{FunctionRule, ParameterRule};

pub fn implementation(types: &Types, interface: &Interface) -> Result<Implementation, SkipReason> {
    check_derivable(types, types.decl(interface.class))?;
    let mut overrides = Vec::new();
    for Virtual { decl, rule, is_callable } in &interface.virtuals {
        let Some(function) = decl.function() else { continue };
        let route = match rule.by_policy.clone() {
            _ if function.is_final || rule.is_sealed => Err("it may not be overridden".into()),
            _ if function.is_variadic || function.needs_rvalue => {
                Err("it is variadic, or needs an rvalue receiver".into())
            }
            _ if !function.is_pure && !is_callable => continue,
            _ if rule.skip_reason.is_some() => Err(rule.skip_reason.clone().unwrap_or_default()),
            Some(signature) if interface.policy.is_some() => Ok(Route::Policy(signature)),
            Some(_) => Err("its class has no `policy`".into()),
            None => direct_route(types, function, rule),
        };
        match route {
            Ok(route) => overrides.push(override_of(decl, function, rule, route)),
            Err(reason) if function.is_pure => return Err(format!("{}: {reason}", decl.signature())),
            Err(_) => {}
        }
    }
    if overrides.is_empty() {
        return Err("it has no virtual function that Lua can implement".into());
    }
    let subclass = types.decl(interface.subclass);
    let mut exposed: Vec<_> = interface.exposed.iter().map(|method| method.decl.qualified_name.clone()).collect();
    let mut seen = std::collections::HashSet::new();
    exposed.retain(|name| seen.insert(name.clone()));
    Ok(Implementation {
        namespace: subclass.qualified_name.rsplit_once("::").unwrap_or_default().0.to_owned(),
        name: subclass.name.clone(),
        interface: types.ty(interface.class),
        policy: interface.policy.clone(),
        overrides,
        exposed,
    })
}

fn check_derivable(types: &Types, interface: &Decl) -> Result<(), SkipReason> {
    if matches!(&interface.kind, DeclKind::Class(class) if class.is_final) {
        return Err("it is final".into());
    }
    // The most derived class constructs the virtual bases, and the generated subclass has no arguments for them.
    let needs_arguments = |base: &Decl| {
        let all = base.children().iter().filter_map(|member| Some((member.access, member.function()?)));
        let mut constructors = all.filter(|(_, function)| function.is_constructor()).peekable();
        constructors.peek().is_some()
            && !constructors.any(|(access, it)| access != Access::Private && !it.is_deleted && it.required() == 0)
    };
    let lineage = lineage(interface, types.definitions);
    let shared = lineage.iter().flat_map(|class| class.decl.bases()).filter(|base| base.is_virtual);
    match shared.filter_map(|base| types.definitions.class(&base.ty)).find(|base| needs_arguments(base)) {
        Some(base) => Err(format!("its virtual base {} has no default constructor", base.qualified_name)),
        None => Ok(()),
    }
}

fn direct_route(types: &Types, function: &Function, rule: &FunctionRule) -> Result<Route, SkipReason> {
    let (mut arguments, mut filled) = (Vec::new(), Vec::new());
    for (parameter, own) in function.parameters.iter().zip(&rule.parameters) {
        if let Some((capacity, target)) = own.capacity.clone().zip(parameter.ty.pointee()) {
            filled.push(OutBuffer { pointer: parameter.name.clone(), element: element_of(target), capacity });
        } else if rule.buffer_sized_by(&parameter.name).is_none() {
            let (shape, how) = forwarding(types, parameter, own)?;
            arguments.push(OverrideParameter { name: parameter.name.clone(), shape, how });
        }
    }
    let Some(fills) = filled.pop() else {
        return Ok(Route::Direct { arguments, results: callback_results(types, &function.result)?, fills: None });
    };
    let counts = rule.count.as_ref().is_some_and(|count| count.mentions("result"));
    if !filled.is_empty() || !counts || *shape(types, &function.result, Direction::FromLua)?.present() != Shape::Integer
    {
        return Err("it must fill one buffer, and return the count".into());
    }
    Ok(Route::Direct { arguments, results: vec![buffer_shape(types, &fills.element)?.optional()], fills: Some(fills) })
}

/// How an override passes one parameter to Lua. Unlike a `std::function`, it can pass buffers and writable references
/// to values.
fn forwarding(
    types: &Types,
    Parameter { ty, .. }: &Parameter,
    rule: &ParameterRule,
) -> Result<(Shape, Forwarding), SkipReason> {
    if let Some((size, target)) = rule.size.clone().zip(ty.pointee()) {
        let element = element_of(target);
        let as_string = element.is_byte();
        let shape = if as_string {
            Shape::Text
        } else {
            Shape::Sequence(element_shape(types, &element, Direction::ToLua)?.into())
        };
        return Ok((shape, Forwarding::Elements { element, size, as_string }));
    }
    if let Some(class) = types.class_of(ty).filter(|_| ty.is_writable_reference()) {
        return Ok((Shape::Class(class), Forwarding::Address));
    }
    let how = match ty.plain() {
        Type::Pointer(_) => Forwarding::AsIs,
        plain if ty.referent().is_some() || ty.is_const() => Forwarding::Cast(plain.clone()),
        _ => Forwarding::Move,
    };
    Ok((callback_parameter(types, ty, true)?, how))
}

fn override_of(member: &Decl, function: &Function, rule: &FunctionRule, route: Route) -> Override {
    let fallback = rule.fallback.clone().map_or_else(|| Fallback::Base(member.qualified_name.clone()), Fallback::Rule);
    Override {
        name: member.name.clone(),
        doc: doc_of(member),
        result: read_as(&member.name, function.result.clone()),
        parameters: function.parameters.iter().map(|it| (it.ty.clone(), it.name.clone())).collect(),
        is_const: function.is_const,
        needs_lvalue: function.needs_lvalue,
        is_noexcept: function.is_noexcept,
        fallback: (!function.is_pure).then_some(fallback),
        route,
    }
}

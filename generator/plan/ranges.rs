//! Binds ranges, which are classes with `begin` and `end`. Lua gets a table of the elements, never a C++ iterator.

use super::inheritance::lineage;
use super::shapes::{Direction, shape};
use super::synthesized::getter;
use super::{Types, links};
use crate::api::{Decl, StdKind, Type};
use crate::model::{ElementCount, Function, Output, Overload, Push, Shape, Value};

/// The result types of the class's public methods `name()`, each with whether the method is const.
fn results<'a>(class: &'a Decl, name: &'a str) -> impl Iterator<Item = (&'a Type, bool)> {
    let methods = class.children().iter().filter(move |it| it.name == name && it.is_public() && it.template.is_empty());
    let callable = methods.filter_map(Decl::function).filter(|it| it.parameters.is_empty() && !it.is_deleted);
    callable.filter(|it| it.has_receiver() && !it.needs_rvalue).map(|it| (&it.result, it.is_const))
}

/// The type of `*begin()` on a const object of the class. `None` if a range-based `for` might not compile or link.
fn element_of(types: &Types, class: &Decl) -> Option<Type> {
    let mut ends = class.children().iter().filter(|it| it.name == "begin" || it.name == "end");
    ends.try_for_each(|it| types.linkage.check(it)).ok()?;
    let of_const = |name| results(class, name).find(|(_, is_const)| *is_const).map(|(ty, _)| ty);
    let iterator = of_const("begin").filter(|begin| of_const("end").is_some_and(|end| end.key() == begin.key()))?;
    if let Some(element) = iterator.pointee() {
        return Some(Type::Reference(element.clone().into()));
    }
    let iterator = types.definitions.class(iterator)?;
    let lineage = lineage(&iterator, types.definitions);
    let members = || lineage.iter().flat_map(|ancestor| ancestor.decl.children());
    let namespace = types.definitions.namespace_of(&iterator.qualified_name);
    let compares = |symbol: &&str| {
        let free = types.definitions.entities(&format!("{namespace}::operator{symbol}"));
        let takes_it = |decl: &&Decl| decl.types().iter().any(|ty| ty.key() == iterator.qualified_name);
        members().any(|it| it.is_public() && it.operator_symbol() == Some(symbol)) || free.iter().any(takes_it)
    };
    let is_linked = members().filter(|it| it.is_operator()).all(|it| types.linkage.check(it).is_ok());
    let is_usable = is_linked && ["!=", "=="].iter().any(compares) && results(&iterator, "operator++").next().is_some();
    results(&iterator, "operator*").next().filter(|_| is_usable).map(|(element, _)| element.clone())
}

fn each(types: &Types, element: &Type, value: Value) -> Option<Output> {
    let element = element.value().clone();
    let shape = shape(types, &element, Direction::FromLua).ok().filter(|_| element.smart_pointee().is_none())?;
    let is_plain =
        shape.is_scalar() || (shape == Shape::Text && !element.is_text_view()) || matches!(shape, Shape::Class(_));
    is_plain.then(|| Output {
        push: Push::Each,
        ..Output::copied("result", value, &element, Shape::Sequence(shape.into()))
    })
}

/// Plans a result as a table, if it is a range of an unbound class, or a vector of objects that point at other objects.
pub fn result(types: &Types, ty: &Type) -> Option<Output> {
    let points =
        |element: &&Type| types.class_of(element).is_some_and(|it| types.definitions.points_at_objects(types.decl(it)));
    let element = match ty.inside(StdKind::Vector) {
        Some(element) => Some(element).filter(points)?.clone(),
        None => {
            element_of(types, &*types.definitions.class(ty).filter(|_| types.catalog.conversion_of(ty).is_none())?)?
        }
    };
    each(types, &element, Value::Result)
}

/// `__pairs` for a range whose elements can be copied without changing their meaning: numbers, strings, handles, and
/// objects that the iterator itself returns by value.
pub fn pairs(types: &Types, class: usize) -> Option<Function> {
    let element = element_of(types, types.decl(class))?;
    let is_handle = |class: usize| types.traits[class].is_trivially_copyable && !types.is_value[class];
    let is_copy_enough = element.referent().is_none() || types.class_of(&element).is_none_or(is_handle);
    let output = each(types, &element, Value::Receiver).filter(|_| is_copy_enough)?;
    let mut overload = Overload { marks_busy: true, ..getter(types, class, "", vec![output]) };
    overload.links = links::of_result(types, &overload);
    Some(Function::member("__pairs", overload))
}

/// `__len` for a range, which counts its elements.
pub fn length(types: &Types, class: usize) -> Option<Function> {
    element_of(types, types.decl(class))?;
    let count = Output::new("result", Value::Count(ElementCount::Distance), Push::Copy, Shape::Integer);
    Some(Function::member("__len", Overload { marks_busy: true, ..getter(types, class, "", vec![count]) }))
}

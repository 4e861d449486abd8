//! The Lua shapes of standard containers, smart pointers and `std::function`.

use super::Types;
use super::shapes::{Direction, Shaped, argument, check_spelling, element_shape, no_lua_form, shape};
use crate::api::{Decl, StdKind, Type};
use crate::model::Shape;

/// The shape of a standard container, using `element` for the shapes of its elements. `None` if `ty` is not a
/// container.
pub fn container_shape(ty: &Type, direction: Direction, element: &dyn Fn(&Type) -> Shaped) -> Option<Shaped> {
    let (row, arguments) = ty.standard()?;
    let all = |types: &[Type]| types.iter().map(element).collect::<Result<Vec<_>, _>>();
    let sequence = |inner| element(inner).map(|shape| Shape::Sequence(shape.into()));
    let shape = match (row.kind, arguments) {
        (StdKind::Optional, [inner]) => element(inner).map(Shape::optional),
        (StdKind::Vector | StdKind::Array | StdKind::List, [inner, ..]) => sequence(inner),
        (StdKind::Span, [inner, ..]) if direction == Direction::ToLua => sequence(inner.value()),
        (StdKind::Map, [key, value, ..]) => element(key).and_then(|key| {
            if !key.is_scalar() && key != Shape::Text {
                return Err(format!("only numbers, booleans and strings can be the keys of a {ty}"));
            }
            Ok(Shape::Map { key: key.into(), value: element(value)?.into() })
        }),
        (StdKind::Tuple, [_, ..]) => all(arguments).map(Shape::Tuple),
        (StdKind::Variant, [_, ..]) => {
            let present: Vec<_> = arguments.iter().filter(|it| !it.is(StdKind::Nil)).cloned().collect();
            let has_nil = present.len() < arguments.len();
            all(&present).map(Shape::Union).map(|union| if has_nil { union.optional() } else { union })
        }
        _ => return None,
    };
    Some(check_spelling(ty).and(shape))
}

/// A smart pointer has the shape of its class, and is optional when it goes to Lua. `None` if `ty` is not a smart
/// pointer.
pub fn smart_pointer_shape(types: &Types, ty: &Type, direction: Direction) -> Option<Shaped> {
    let target = ty.smart_pointee()?;
    if ty.standard()?.1.get(1).is_some_and(|deleter| !deleter.is(StdKind::DefaultPolicy)) {
        return Some(Err(format!("{ty} has a deleter of its own")));
    }
    Some(object_shape(types, target).map(|shape| if direction == Direction::ToLua { shape.optional() } else { shape }))
}

/// The shape of a `std::function` that goes to Lua. It must return by value, because the owner of a returned reference
/// would be unknown.
pub fn function_shape(types: &Types, signature: &Type) -> Shaped {
    let Type::Function { result, parameters } = signature.plain() else { return Err(no_lua_form(types, signature)) };
    let refusal = |ty: &Type| format!("Lua cannot call a std::function that has a {ty}");
    let parameter = |ty: &Type| {
        let is_written = ty.is_writable_reference() && types.class_of(ty).is_none();
        if is_written || ty.is_rvalue_reference() || contains(types, ty, &is_unique_ptr) {
            return Err(refusal(ty));
        }
        match types.pointed_class(ty) {
            Some(class) if !types.is_value[class] => Ok(Shape::Class(class).optional()),
            _ => argument(types, "", ty).map(|argument| argument.shape),
        }
    };
    let results = match result.plain() {
        Type::Void => Vec::new(),
        Type::Reference(_) => return Err(refusal(result)),
        _ => vec![element_shape(types, result, Direction::ToLua)?],
    };
    let parameters = parameters.iter().map(parameter).collect::<Result<_, _>>()?;
    Ok(Shape::Callback { parameters, results, declared: None }.optional())
}

fn object_shape(types: &Types, target: &Type) -> Shaped {
    match types.class_of(target) {
        Some(class) if !types.is_value[class] => Ok(Shape::Class(class)),
        Some(_) => Err(format!("{target} is a value, which Lua copies, so nothing can point at it")),
        None => Err(format!("{target} is not a bound class, so Lua cannot hold a pointer to one")),
    }
}

/// Like `shape`, but also allows raw pointers to objects. The caller must keep those objects alive.
pub fn referring_shape(types: &Types, ty: &Type, direction: Direction) -> Shaped {
    match ty.pointee().filter(|target| types.class_of(target).is_some()) {
        Some(target) => object_shape(types, target),
        None if types.catalog.conversion_of(ty).is_some() => shape(types, ty, direction),
        None => container_shape(ty, direction, &|inner| referring_shape(types, inner, direction))
            .unwrap_or_else(|| element_shape(types, ty, direction)),
    }
}

/// Whether `test` holds for `ty` or, recursively, for an element of a standard container. Types with a codec never
/// match.
pub fn contains(types: &Types, ty: &Type, test: &dyn Fn(&Type) -> bool) -> bool {
    let container = ty.value().standard().filter(|(row, _)| row.kind != StdKind::Function);
    let inside = || container.is_some_and(|(_, all)| all.iter().any(|inner| contains(types, inner, test)));
    (test(ty.value()) || inside()) && types.catalog.conversion_of(ty).is_none()
}

/// Whether `ty` is a container of raw pointers to bound classes.
pub fn contains_pointers(types: &Types, ty: &Type) -> bool {
    ty.value().pointee().is_none() && contains(types, ty, &|inner| types.pointed_class(inner).is_some())
}

pub fn contains_smart_pointers(types: &Types, ty: &Type) -> bool {
    contains(types, ty, &|inner| inner.smart_pointee().is_some())
}

pub fn is_unique_ptr(ty: &Type) -> bool {
    ty.is(StdKind::UniquePointer)
}

/// Whether a result of type `ty` holds objects that the call's arguments may own, or that may point at the arguments.
pub fn refers_to_arguments(types: &Types, ty: &Type, is_borrowed: bool) -> bool {
    let may_point = |class: usize| {
        let is_polymorphic = types.decl(class).children().iter().filter_map(Decl::function).any(|it| it.is_virtual);
        is_polymorphic || !types.catalog.classes[class].bases.is_empty() || types.may_hold_links(class)
    };
    let refers = |inner: &Type| {
        (is_borrowed && is_unique_ptr(inner))
            || inner.is(StdKind::Function)
            || inner.smart_pointee().and_then(|target| types.class_of(target)).is_some_and(may_point)
    };
    contains_pointers(types, ty) || contains(types, ty, &refers)
}

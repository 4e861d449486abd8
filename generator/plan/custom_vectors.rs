//! Recognizes a library's own counterpart of `std::vector`, which converts to and from a table as that does.

use std::collections::BTreeMap;

use super::Types;
use super::catalog::Catalog;
use super::definitions::Definitions;
use crate::api::{Decl, Function, Type};

/// The element type of each custom vector, by the vector's `Type::key`.
pub type CustomVectors = BTreeMap<String, Type>;

/// Finds the unbound template instances in bound declarations that have the interface of a vector.
pub fn find(catalog: &Catalog, definitions: &Definitions) -> CustomVectors {
    let is_unbound_instance = |ty: &&Type| {
        matches!(ty, Type::Named { arguments, .. } if !arguments.is_empty())
            && ty.std_kind().is_none()
            && ty.is_spellable()
            && catalog.class_of(ty).is_none()
            && catalog.conversion_of(ty).is_none()
    };
    let instances: BTreeMap<_, _> = catalog.used_types().filter(is_unbound_instance).map(|ty| (ty.key(), ty)).collect();
    instances.into_iter().filter_map(|(key, ty)| Some((key, element_of(ty, definitions)?))).collect()
}

fn element_of(ty: &Type, definitions: &Definitions) -> Option<Type> {
    let class = definitions.class(ty)?;
    let is_index = |ty: &Type| matches!(ty.plain(), Type::Integer(_));
    let element = methods(&class, "operator[]", 1).find(|it| it.is_const && is_index(&it.parameters[0].ty))?;
    let element = element.result.value();
    let has_size = methods(&class, "size", 0).any(|it| it.is_const && is_index(&it.result));
    let appends = methods(&class, "push_back", 1).any(|it| it.parameters[0].ty.key() == element.key());
    // A vector of fixed capacity could overflow when a table is copied into it.
    let grows =
        methods(&class, "reserve", 1).next().is_some() && definitions.stores(&class, &|it| it.pointee().is_some());
    (has_size && appends && grows).then(|| element.canonical())
}

fn methods<'a>(class: &'a Decl, name: &'a str, arity: usize) -> impl Iterator<Item = &'a Function> {
    let named = class.children().iter().filter(move |it| it.name == name && it.is_public() && it.template.is_empty());
    let callable =
        named.filter_map(Decl::function).filter(|it| it.has_receiver() && !it.is_deleted && !it.needs_rvalue);
    callable.filter(move |it| it.parameters.len() == arity)
}

/// Whether the vector with this key can be copied to and from a table. Its elements must be plain bytes, since many
/// custom vectors copy them with `memcpy`.
pub fn is_convertible(types: &Types, key: &str, element: &Type) -> bool {
    let is_plain = match types.class_of(element) {
        // A method that returns a pointer to the class itself may find a neighbour in the vector by its own address.
        Some(class) => {
            let mut functions = types.decl(class).children().iter().filter_map(Decl::function);
            types.is_value[class] && !functions.any(|it| types.pointed_class(&it.result) == Some(class))
        }
        None => {
            matches!(element.plain(), Type::Bool | Type::Integer(_) | Type::Float(_))
                || types.catalog.enum_of(element).is_some()
        }
    };
    let traits = types.abilities.of(&Type::named(key));
    is_plain && traits.is_default_constructible && traits.copies_implicitly && traits.is_movable
}

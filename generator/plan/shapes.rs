//! Maps C++ types to Lua shapes. A type has a shape exactly when LuaGlue has a codec for it.

use super::containers::{container_shape, contains, function_shape, is_unique_ptr, smart_pointer_shape};
use super::{SkipReason, Types, suggestions};
use crate::api::{StdKind, Type};
use crate::model::{Argument, Kind, Opaque, Read, Shape};
use crate::rules::Conversion;

/// The direction in which a value is converted.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    FromLua,
    ToLua,
}

pub type Shaped = Result<Shape, SkipReason>;

/// The shape of a value of type `ty` that is copied or moved between C++ and Lua.
pub fn shape(types: &Types, ty: &Type, direction: Direction) -> Shaped {
    // A special codec applies only to parameters. In a field or a container, the generic callback would break its
    // contract.
    if let Some(codec) = types.callbacks.iter().find(|codec| codec.selects_type(ty)) {
        return Err(format!("the codec `{}` serves only parameters", codec.name));
    }
    check_spelling(ty)?;
    if let Some(Conversion::Codec(lua_type)) = types.catalog.conversion_of(ty) {
        return Ok(if lua_type == "string" { Shape::Text } else { Shape::Custom(lua_type.clone()) });
    }
    if let Some(class) = types.class_of(ty) {
        return copied_class(types, class, direction);
    }
    if let Some(bound) = types.catalog.enum_of(ty) {
        return Ok(Shape::Enum { path: bound.path.clone(), is_shifted: bound.offset != 0 });
    }
    let container = || container_shape(ty, direction, &|element| element_shape(types, element, direction));
    if let Some(shape) = smart_pointer_shape(types, ty, direction).or_else(container) {
        return shape;
    }
    match (ty.plain(), ty.standard().map(|(row, arguments)| (row.kind, arguments))) {
        (Type::Bool, _) => Ok(Shape::Boolean),
        (Type::Integer(_), _) | (_, Some((StdKind::Integer, _))) => Ok(Shape::Integer),
        (Type::Float(_), _) => Ok(Shape::Number),
        _ if ty.is_c_string() => Ok(if direction == Direction::ToLua { Shape::Text.optional() } else { Shape::Text }),
        (_, Some((StdKind::Text, _))) => Ok(Shape::Text),
        (_, Some((StdKind::String, [character, ..]))) if character.is_character() => Ok(Shape::Text),
        (_, Some((StdKind::StringView, [character, ..]))) if character.is_char() => Ok(Shape::Text),
        (_, Some((StdKind::Function, [signature]))) => match direction {
            Direction::FromLua => callback_shape(types, signature, !types.plain_callbacks),
            Direction::ToLua if types.plain_callbacks => Err("a std::function does not go to Lua".into()),
            Direction::ToLua => function_shape(types, signature),
        },
        _ => match types.vectors.get(&ty.key()).filter(|_| ty.referent().is_none()) {
            Some(element) => Ok(Shape::Sequence(shape(types, element, direction)?.into())),
            None => Err(no_lua_form(types, ty)),
        },
    }
}

/// The shape of a value that goes to Lua while C++ keeps the original, so that it must be copyable and not only
/// movable.
pub fn copied_out(types: &Types, ty: &Type) -> Shaped {
    shape(types, ty, Direction::FromLua).and_then(|_| shape(types, ty, Direction::ToLua))
}

/// The shape of a container's element. Elements are copied without links, so they must not point at other objects.
pub fn element_shape(types: &Types, ty: &Type, direction: Direction) -> Shaped {
    let shape = shape(types, ty, direction)?;
    if let Shape::Class(class) = shape
        && ty.smart_pointee().is_none()
        && types.definitions.points_at_objects(types.decl(class))
    {
        return Err(format!("a {ty} inside a container could outlive what it points at"));
    }
    Ok(shape)
}

/// The shape of an array that C++ reads through a pointer.
pub fn buffer_shape(types: &Types, element: &Type) -> Shaped {
    Ok(match element_shape(types, element, Direction::FromLua)? {
        number @ (Shape::Integer | Shape::Number) => {
            Shape::Packed { element: number.into(), is_bytes: element.is_byte() }
        }
        other => Shape::Sequence(other.into()),
    })
}

fn copied_class(types: &Types, class: usize, direction: Direction) -> Shaped {
    let (name, traits) = (&types.decl(class).qualified_name, types.traits[class]);
    if !traits.is_movable || !traits.is_ownable || (direction == Direction::FromLua && !traits.is_copyable) {
        Err(not_copyable(types, class))
    } else if direction == Direction::FromLua && !traits.copies_implicitly {
        Err(format!("{name} has an explicit copy constructor, so it cannot be copied inside another type"))
    } else {
        Ok(Shape::Class(class))
    }
}

/// The shape of a `std::function` that Lua implements. A signature with unclear ownership needs a special codec.
fn callback_shape(types: &Types, signature: &Type, allows_writable: bool) -> Shaped {
    let Type::Function { result, parameters } = signature.plain() else { return Err(no_lua_form(types, signature)) };
    let results = callback_results(types, result)?;
    let parameters = parameters.iter().map(|ty| callback_parameter(types, ty, allows_writable));
    Ok(Shape::Callback { parameters: parameters.collect::<Result<_, _>>()?, results, declared: None })
}

pub fn callback_parameter(types: &Types, ty: &Type, allows_writable: bool) -> Shaped {
    let lent = types.class_of(ty.pointee().unwrap_or(ty)).filter(|&class| !types.is_value[class]);
    match (ty.referent(), lent) {
        (None, Some(class)) if allows_writable && ty.pointee().is_some() => Ok(Shape::Class(class).optional()),
        (Some(target), Some(class)) if allows_writable || target.is_const() => Ok(Shape::Class(class)),
        _ if is_indirect(ty) || ty.is_writable_reference() => Err(needs_codec(ty)),
        (Some(_), _) if contains(types, ty, &is_unique_ptr) => Err(needs_codec(ty)),
        _ => shape(types, ty.value(), Direction::ToLua),
    }
}

pub fn callback_results(types: &Types, result: &Type) -> Result<Vec<Shape>, SkipReason> {
    match result.plain() {
        Type::Void => Ok(Vec::new()),
        // The result must be default-constructible, because a callback that raises an error returns a default value.
        _ if is_indirect(result) || borrows_text(result) || !types.abilities.of(result).is_default_constructible => {
            Err(needs_codec(result))
        }
        _ => Ok(vec![element_shape(types, result, Direction::FromLua)?]),
    }
}

fn is_indirect(ty: &Type) -> bool {
    ty.pointee().is_some() || ty.is_rvalue_reference()
}

fn needs_codec(ty: &Type) -> SkipReason {
    format!("a callback that has a {ty} needs a special codec")
}

/// The Lua argument for a parameter of type `ty`, which is a value or a reference.
pub fn argument(types: &Types, name: &str, ty: &Type) -> Result<Argument, SkipReason> {
    if let Some(class) = types.class_of(ty) {
        if ty.referent().is_none() && !types.traits[class].is_copyable {
            return Err(not_copyable(types, class));
        }
        return Ok(class_argument(types, name, class, ty.is_writable_reference()));
    }
    let shape = shape(types, ty.value(), Direction::FromLua)?;
    let kind = match &shape {
        Shape::Boolean => Kind::Boolean,
        Shape::Number => Kind::Number,
        Shape::Integer if matches!(ty.value().plain(), Type::Integer(_)) => Kind::Integer,
        Shape::Enum { .. } if types.catalog.enum_of(ty).is_some_and(|bound| bound.range().is_some()) => Kind::Integer,
        _ => Kind::Custom,
    };
    let value = ty.value().clone();
    let held = if kind == Kind::Custom && ty.referent().is_some() {
        Type::Reference(value.with_const().into())
    } else {
        value
    };
    Ok(Argument { kind, ..Argument::temporary(name, read_as(name, held), shape) })
}

pub fn class_argument(types: &Types, name: &str, class: usize, is_writable: bool) -> Argument {
    let target = if is_writable { types.ty(class) } else { types.ty(class).with_const() };
    Argument {
        name: name.to_owned(),
        read: Read::Plain(Type::Reference(target.into())),
        shape: Shape::Class(class),
        kind: if types.is_value[class] { Kind::Value } else { Kind::Object },
        is_writable,
        converts: !is_writable,
        default_value: None,
    }
}

/// An argument that is an object or nil, and is read as a pointer.
pub fn pointer_argument(types: &Types, name: &str, class: usize, is_writable: bool) -> Argument {
    let reference = class_argument(types, name, class, is_writable);
    let pointer = Type::Pointer(reference.read.ty().referent().cloned().unwrap_or_default().into());
    Argument { read: Read::Plain(pointer), shape: reference.shape.optional(), converts: false, ..reference }
}

pub fn opaque_argument(name: &str, pointer: Opaque) -> Argument {
    let shape = Shape::Opaque(pointer.name.clone());
    Argument::temporary(name, Read::Opaque(pointer), shape)
}

pub fn no_lua_form(types: &Types, ty: &Type) -> SkipReason {
    let reason = format!("{ty} has no Lua form");
    let Type::Named { name, arguments } = ty.plain() else { return reason };
    if types.definitions.class(ty).is_none() && !types.definitions.is_enum(ty) {
        return reason;
    }
    let reason = reason + "; bind it too, or give it a lua_glue::Codec";
    let namespace = types.definitions.namespace_of(name);
    if !arguments.is_empty() {
        suggestions::with_alias(&reason, &ty.key())
    } else if namespace.is_empty() || types.catalog.binds_namespace(namespace) {
        reason
    } else {
        suggestions::with_namespace(&reason, namespace)
    }
}

fn not_copyable(types: &Types, class: usize) -> SkipReason {
    let decl = types.decl(class);
    let reason = format!("{} cannot be copied", decl.qualified_name);
    match types.abilities.only_suspects_copy(decl) {
        true => suggestions::with_rule(&reason, decl, "copyable: true") + " if its destructor frees nothing",
        false => reason,
    }
}

/// Fails if generated code cannot write the template instance `ty`. This covers arguments that have no shape of their
/// own, such as a length or a comparator.
pub fn check_spelling(ty: &Type) -> Result<(), SkipReason> {
    let is_instance = matches!(ty.value(), Type::Named { .. });
    if is_instance && !ty.value().is_spellable() {
        return Err(format!("generated code cannot spell {ty}"));
    }
    Ok(())
}

/// How to read a value of type `ty` named `name`. Negative Lua integers normally wrap around to the upper half of an
/// unsigned 64-bit type, but sizes, counts and indices refuse them. `std::size_t` is always a size. For other types,
/// the name decides.
pub fn read_as(name: &str, ty: Type) -> Read {
    let names_size = words(name).iter().any(|word| ["size", "count", "index", "offset", "length"].contains(&&**word));
    if holds_only_sizes(ty.value(), names_size) { Read::Size(ty) } else { Read::Plain(ty) }
}

/// Splits a camelCase or snake_case name into lower-case words.
pub fn words(name: &str) -> Vec<String> {
    let characters = name.chars().flat_map(|it| [it.is_uppercase().then_some('_'), Some(it.to_ascii_lowercase())]);
    characters.flatten().collect::<String>().split('_').filter(|word| !word.is_empty()).map(str::to_owned).collect()
}

fn holds_only_sizes(ty: &Type, names_size: bool) -> bool {
    match (ty.std_kind(), ty.elements()) {
        (Some(StdKind::Optional | StdKind::Vector | StdKind::Array | StdKind::List), Some([element])) => {
            holds_only_sizes(element, names_size)
        }
        _ => ty.is_size_t() || (names_size && ty.is_wide_unsigned()),
    }
}

/// Whether a value of type `ty` that is read from Lua would point into a Lua string.
pub fn borrows_text(ty: &Type) -> bool {
    ty.any(&Type::is_text_view)
}

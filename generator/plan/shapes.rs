//! Maps C++ types to Lua shapes. A type has a shape exactly when LuaGlue has a codec for it.

use super::containers::{container_shape, contains, function_shape, is_unique_ptr, smart_pointer_shape};
use super::{Types, Unbound};
use crate::api::{Form, Type};
use crate::model::{Argument, Kind, Opaque, Read, Shape};
use crate::rules::Conversion;

/// The direction in which a value is converted.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Flow {
    FromLua,
    ToLua,
}

pub type Shaped = Result<Shape, Unbound>;

/// The shape of a value of type `ty` that is copied or moved between C++ and Lua.
pub fn shape(types: &Types, ty: &Type, flow: Flow) -> Shaped {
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
        return copied_class(types, class, flow);
    }
    if let Some(bound) = types.catalog.enum_of(ty) {
        return Ok(Shape::Enum { path: bound.path.clone(), is_shifted: bound.offset != 0 });
    }
    let container = || container_shape(ty, flow, &|element| element_shape(types, element, flow));
    if let Some(shape) = smart_pointer_shape(types, ty, flow).or_else(container) {
        return shape;
    }
    match (ty.plain(), ty.standard().map(|(row, arguments)| (row.form, arguments))) {
        (Type::Bool, _) => Ok(Shape::Boolean),
        (Type::Integer(_), _) | (_, Some((Form::Integer, _))) => Ok(Shape::Integer),
        (Type::Float(_), _) => Ok(Shape::Number),
        _ if ty.is_c_string() => Ok(if flow == Flow::ToLua { Shape::Text.optional() } else { Shape::Text }),
        (_, Some((Form::Text, _))) => Ok(Shape::Text),
        (_, Some((Form::String, [letter, ..]))) if letter.is_letter() => Ok(Shape::Text),
        (_, Some((Form::StringView, [letter, ..]))) if letter.is_char() => Ok(Shape::Text),
        (_, Some((Form::Function, [signature]))) => match flow {
            Flow::FromLua => callback_shape(types, signature, !types.plain_callbacks),
            Flow::ToLua if types.plain_callbacks => Err("a std::function does not go to Lua".into()),
            Flow::ToLua => function_shape(types, signature),
        },
        _ => Err(no_form(types, ty)),
    }
}

/// The shape of a value that goes to Lua while C++ keeps the original, so that it must be copyable and not only
/// movable.
pub fn copied_out(types: &Types, ty: &Type) -> Shaped {
    shape(types, ty, Flow::FromLua).and_then(|_| shape(types, ty, Flow::ToLua))
}

/// The shape of a container's element. Elements are copied without links, so they must not point at other objects.
pub fn element_shape(types: &Types, ty: &Type, flow: Flow) -> Shaped {
    let shape = shape(types, ty, flow)?;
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
    Ok(match element_shape(types, element, Flow::FromLua)? {
        number @ (Shape::Integer | Shape::Number) => {
            Shape::Packed { element: number.into(), is_bytes: element.is_byte() }
        }
        other => Shape::Sequence(other.into()),
    })
}

fn copied_class(types: &Types, class: usize, flow: Flow) -> Shaped {
    let (name, traits) = (&types.decl(class).qualified_name, types.traits[class]);
    if !traits.is_movable || !traits.is_ownable || (flow == Flow::FromLua && !traits.is_copyable) {
        Err(format!("{name} cannot be copied"))
    } else if flow == Flow::FromLua && !traits.copies_implicitly {
        Err(format!("{name} has an explicit copy constructor, so it cannot be copied inside another type"))
    } else {
        Ok(Shape::Class(class))
    }
}

/// The shape of a `std::function` that Lua implements. A signature with unclear ownership needs a special codec.
fn callback_shape(types: &Types, signature: &Type, lends_writable: bool) -> Shaped {
    let Type::Function { result, parameters } = signature.plain() else { return Err(no_form(types, signature)) };
    let results = callback_results(types, result)?;
    let parameters = parameters.iter().map(|ty| callback_parameter(types, ty, lends_writable));
    Ok(Shape::Callback { parameters: parameters.collect::<Result<_, _>>()?, results, declared: None })
}

pub fn callback_parameter(types: &Types, ty: &Type, lends_writable: bool) -> Shaped {
    let lent = types.class_of(ty.pointee().unwrap_or(ty)).filter(|&class| !types.is_value[class]);
    match (ty.referent(), lent) {
        (None, Some(class)) if lends_writable && ty.pointee().is_some() => Ok(Shape::Class(class).optional()),
        (Some(target), Some(class)) if lends_writable || target.is_const() => Ok(Shape::Class(class)),
        _ if is_indirect(ty) || ty.is_writable_reference() => Err(needs_codec(ty)),
        (Some(_), _) if contains(types, ty, &is_unique_ptr) => Err(needs_codec(ty)),
        _ => shape(types, ty.value(), Flow::ToLua),
    }
}

pub fn callback_results(types: &Types, result: &Type) -> Result<Vec<Shape>, Unbound> {
    match result.plain() {
        Type::Void => Ok(Vec::new()),
        // The result must be default-constructible, because a callback that raises an error returns a default value.
        _ if is_indirect(result) || borrows_text(result) || !types.abilities.of(result).is_default_constructible => {
            Err(needs_codec(result))
        }
        _ => Ok(vec![element_shape(types, result, Flow::FromLua)?]),
    }
}

fn is_indirect(ty: &Type) -> bool {
    ty.pointee().is_some() || ty.is_rvalue_reference()
}

fn needs_codec(ty: &Type) -> Unbound {
    format!("a callback that has a {ty} needs a special codec")
}

/// The Lua argument for a parameter of type `ty`, which is a value or a reference.
pub fn argument(types: &Types, name: &str, ty: &Type) -> Result<Argument, Unbound> {
    if let Some(class) = types.class_of(ty) {
        if ty.referent().is_none() && !types.traits[class].is_copyable {
            return Err(format!("{} cannot be copied", ty.key()));
        }
        return Ok(class_argument(types, name, class, ty.is_writable_reference()));
    }
    let shape = shape(types, ty.value(), Flow::FromLua)?;
    let kind = match &shape {
        Shape::Boolean => Kind::Boolean,
        Shape::Number => Kind::Number,
        Shape::Integer if matches!(ty.value().plain(), Type::Integer(_)) => Kind::Integer,
        Shape::Enum { .. } if types.catalog.enum_of(ty).is_some_and(|bound| bound.range().is_some()) => Kind::Integer,
        _ => Kind::Custom,
    };
    let value = ty.value().clone();
    let held =
        if kind == Kind::Custom && ty.referent().is_some() { Type::Reference(value.constant().into()) } else { value };
    Ok(Argument { kind, ..Argument::temporary(name, read_as(name, held), shape) })
}

pub fn class_argument(types: &Types, name: &str, class: usize, is_writable: bool) -> Argument {
    let target = if is_writable { types.ty(class) } else { types.ty(class).constant() };
    Argument {
        name: name.to_owned(),
        read: Read::Plain(Type::Reference(target.into())),
        shape: Shape::Class(class),
        kind: if types.is_value[class] { Kind::Value } else { Kind::Object },
        is_writable,
        converts: !is_writable,
        fill: None,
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

pub fn no_form(types: &Types, ty: &Type) -> Unbound {
    let is_declared = types.definitions.class(ty).is_some() || types.definitions.is_enum(ty);
    let remedy = if is_declared { "; bind it too, or give it a lua_glue::Codec" } else { "" };
    format!("{ty} has no Lua form{remedy}")
}

/// Fails if generated code cannot write the template instance `ty`. This covers arguments that have no shape of their
/// own, such as a length or a comparator.
pub fn check_spelling(ty: &Type) -> Result<(), Unbound> {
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
    let letters = name.chars().flat_map(|it| [it.is_uppercase().then_some('_'), Some(it.to_ascii_lowercase())]);
    letters.flatten().collect::<String>().split('_').filter(|word| !word.is_empty()).map(str::to_owned).collect()
}

fn holds_only_sizes(ty: &Type, names_size: bool) -> bool {
    match (ty.form(), ty.elements()) {
        (Some(Form::Optional | Form::Vector | Form::Array | Form::List), Some([element])) => {
            holds_only_sizes(element, names_size)
        }
        _ => ty.is_size_t() || (names_size && ty.is_wide_unsigned()),
    }
}

/// Whether a value of type `ty` that is read from Lua would point into a Lua string.
pub fn borrows_text(ty: &Type) -> bool {
    ty.any(&Type::is_text_view)
}

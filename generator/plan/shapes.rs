//! What each C++ type is in Lua. A type has a shape exactly when the runtime has a codec for it.

use super::abilities::copies_explicitly;
use super::views::is_unique_ptr;
use super::{Context, Unbound};
use crate::api::Type;
use crate::model::{Argument, Kind, Shape};

/// Which way a value crosses.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Flow {
    FromLua,
    ToLua,
}

impl Context<'_> {
    /// The shape of a value of type `ty` that is copied across.
    pub fn shape(&self, ty: &Type, flow: Flow) -> Result<Shape, Unbound> {
        self.refuse_coded_alias(ty)?;
        check_spelling(ty)?;
        if let Some(lua_type) = self.catalog.conversion_of(ty).and_then(|rule| rule.codec.as_ref()) {
            return Ok(if lua_type == "string" { Shape::Text } else { Shape::Custom(lua_type.clone()) });
        }
        if ty.alias_names().contains(&"std::filesystem::file_time_type") {
            self.standard_types.borrow_mut().insert(ty.to_string());
            return Ok(Shape::Integer);
        }
        if let Some(index) = self.catalog.class_of(ty) {
            return self.copied_class(index, flow);
        }
        if let Some(&index) = self.catalog.enum_by_key.get(&ty.key()) {
            let bound = &self.enums[index];
            return Ok(Shape::Enum { path: bound.path.clone(), is_shifted: bound.offset != 0 });
        }
        let container = || self.container_shape(ty, flow, &|element| self.element_shape(element, flow));
        if let Some(shape) = self.smart_pointer_shape(ty, flow).or_else(container) {
            return shape;
        }
        match ty.plain() {
            Type::Bool => Ok(Shape::Boolean),
            Type::Integer(_) => Ok(Shape::Integer),
            Type::Float(_) => Ok(Shape::Number),
            Type::Pointer(_) if is_c_string(ty) => {
                Ok(if flow == Flow::ToLua { Shape::Text.optional() } else { Shape::Text })
            }
            Type::Named { name, arguments } => self.standard_shape(ty, name, arguments, flow),
            _ => Err(self.no_form(ty)),
        }
    }

    fn standard_shape(&self, ty: &Type, name: &str, arguments: &[Type], flow: Flow) -> Result<Shape, Unbound> {
        let is_of = |letters: &[&str]| matches!(arguments.first(), Some(Type::Integer(letter)) if letters.contains(&letter.as_str()));
        self.standard_types.borrow_mut().insert(name.to_owned());
        match (name, arguments) {
            ("std::basic_string", _) if is_of(&["char", "wchar_t", "char32_t"]) => Ok(Shape::Text),
            ("std::basic_string_view", _) if is_of(&["char"]) => Ok(Shape::Text),
            ("std::filesystem::path" | "std::filesystem::file_type", _) => Ok(Shape::Text),
            ("std::byte" | "std::filesystem::perms", _) => Ok(Shape::Integer),
            ("std::function", [signature]) if flow == Flow::FromLua => {
                self.callback_shape(signature, !self.rules.plain_callbacks)
            }
            ("std::function", _) if self.rules.plain_callbacks => Err("a std::function does not go to Lua".into()),
            ("std::function", [signature]) => self.function_shape(signature),
            _ => Err(self.no_form(ty)),
        }
    }

    /// What is inside a container is copied with no record of what it points at.
    pub fn element_shape(&self, ty: &Type, flow: Flow) -> Result<Shape, Unbound> {
        let shape = self.shape(ty, flow)?;
        if let Shape::Class(index) = shape
            && ty.smart_pointee().is_none()
            && self.definitions.points_at_objects(self.decl(index))
        {
            return Err(format!("a {ty} inside a container could outlive what it points at"));
        }
        Ok(shape)
    }

    fn copied_class(&self, index: usize, flow: Flow) -> Result<Shape, Unbound> {
        let decl = self.decl(index);
        let name = &decl.qualified_name;
        if !self.definitions.is_movable(decl) || (flow == Flow::FromLua && !self.definitions.is_copyable(decl)) {
            Err(format!("{name} cannot be copied"))
        } else if flow == Flow::FromLua && copies_explicitly(decl) {
            Err(format!("{name} has an explicit copy constructor, so it cannot be copied inside another type"))
        } else {
            Ok(Shape::Class(index))
        }
    }

    /// The generic bridge takes only signatures whose types say all there is to say.
    pub fn callback_shape(&self, signature: &Type, lends_writable: bool) -> Result<Shape, Unbound> {
        let Type::Function { result, parameters } = signature.plain() else { return Err(self.no_form(signature)) };
        let needs_codec = |ty: &Type| format!("a callback that has a {ty} needs a special codec");
        let is_indirect = |ty: &Type| ty.pointee().is_some() || ty.is_rvalue_reference();
        let lent = |ty: &Type| self.catalog.class_of(ty.pointee().unwrap_or(ty)).filter(|&it| !self.is_value[it]);
        let parameter = |ty: &Type| match (ty.referent(), lent(ty)) {
            (None, Some(index)) if lends_writable && ty.pointee().is_some() => Ok(Shape::Class(index).optional()),
            (Some(target), Some(index)) if (lends_writable || target.is_const()) && target.pointee().is_none() => {
                Ok(Shape::Class(index))
            }
            (referent, _) if is_indirect(ty) || referent.is_some_and(|target| !target.is_const()) => {
                Err(needs_codec(ty))
            }
            (Some(_), _) if self.contains(ty, &is_unique_ptr) => Err(needs_codec(ty)),
            _ => self.shape(ty.value(), Flow::ToLua),
        };
        let results = match result.plain() {
            Type::Void => Vec::new(),
            // A callback that fails gives a default value.
            _ if is_indirect(result) || borrows_text(result) || !self.definitions.has_default_value(result) => {
                return Err(needs_codec(result));
            }
            _ => vec![self.element_shape(result, Flow::FromLua)?],
        };
        Ok(Shape::Callback {
            parameters: parameters.iter().map(parameter).collect::<Result<_, _>>()?,
            results,
            declared: None,
        })
    }

    /// An argument that is read as `ty`: a value, or a reference to one.
    pub fn argument(&self, name: &str, ty: &Type) -> Result<Argument, Unbound> {
        let is_writable = ty.referent().is_some_and(|target| !target.is_const());
        if let Some(index) = self.catalog.class_of(ty) {
            if ty.referent().is_none() && !self.definitions.is_copyable(self.decl(index)) {
                return Err(format!("{} cannot be copied", ty.key()));
            }
            return Ok(self.class_argument(name, index, is_writable));
        }
        let shape = self.shape(ty.value(), Flow::FromLua)?;
        let kind = match (&shape, self.catalog.enum_by_key.get(&ty.key())) {
            (Shape::Boolean, _) => Kind::Boolean,
            (Shape::Number, _) => Kind::Number,
            (Shape::Integer, _) if matches!(ty.value().plain(), Type::Integer(_)) => Kind::Integer,
            (_, Some(&index)) if self.enums[index].range().is_some() => Kind::Integer,
            _ => Kind::Custom,
        };
        let held = checked_type(name, ty.value());
        let cpp = if kind == Kind::Custom && ty.referent().is_some() { format!("const {held}&") } else { held };
        Ok(Argument { name: name.to_owned(), cpp, shape, kind, is_writable: false, converts: false })
    }

    pub fn class_argument(&self, name: &str, index: usize, is_writable: bool) -> Argument {
        let key = &self.decl(index).qualified_name;
        Argument {
            name: name.to_owned(),
            cpp: if is_writable { format!("{key}&") } else { format!("const {key}&") },
            shape: Shape::Class(index),
            kind: if self.is_value[index] { Kind::Value } else { Kind::Object },
            is_writable,
            converts: !is_writable,
        }
    }

    /// An object or nil, read as a pointer.
    pub fn pointer_argument(&self, name: &str, index: usize, is_writable: bool) -> Argument {
        let reference = self.class_argument(name, index, is_writable);
        Argument {
            cpp: reference.cpp.replace('&', "*"),
            shape: reference.shape.optional(),
            converts: false,
            ..reference
        }
    }

    pub fn no_form(&self, ty: &Type) -> Unbound {
        let is_declared = self.definitions.class(ty).is_some() || self.definitions.is_enum(ty);
        let remedy = if is_declared { "; bind it too, or give it a lua_glue::Codec" } else { "" };
        format!("{ty} has no Lua form{remedy}")
    }
}

/// An instance's other arguments, such as a length or a comparison, go into generated code without a shape of their own.
pub fn check_spelling(ty: &Type) -> Result<(), Unbound> {
    let is_instance = matches!(ty.value(), Type::Named { .. });
    if is_instance && !ty.value().is_spellable() {
        return Err(format!("generated code cannot spell {ty}"));
    }
    Ok(())
}

/// What starts the type that `checked_type` gives to a size.
pub const SIZE_MARK: &str = "lua_glue::Size<";

/// The type as which the runtime reads a `ty` that is called `name`. A negative integer stands for the upper half of an
/// unsigned 64-bit type, so sizes, counts and indices are marked to refuse one. `std::size_t` always is such a number;
/// for the other types only the name tells.
pub fn checked_type(name: &str, ty: &Type) -> String {
    let snake_case: String = name
        .chars()
        .flat_map(|letter| [letter.is_uppercase().then_some('_'), Some(letter.to_ascii_lowercase())])
        .flatten()
        .collect();
    let names_size = snake_case.split('_').any(|word| ["size", "count", "index", "offset", "length"].contains(&word));
    if holds_only_sizes(&ty.canonical(), names_size) { format!("{SIZE_MARK}{ty}>") } else { ty.to_string() }
}

fn holds_only_sizes(ty: &Type, names_size: bool) -> bool {
    const WIDE: [&str; 5] =
        ["std::uint64_t", "std::uintmax_t", "std::uintptr_t", "unsigned long", "unsigned long long"];
    const HOLDERS: [&str; 7] =
        ["std::optional", "std::vector", "std::array", "std::deque", "std::list", "std::set", "std::unordered_set"];
    match ty.plain() {
        Type::Integer(name) => name == "std::size_t" || (names_size && WIDE.contains(&name.as_str())),
        Type::Named { name, arguments } if HOLDERS.contains(&name.as_str()) => {
            arguments.first().is_some_and(|element| holds_only_sizes(element, names_size))
        }
        _ => false,
    }
}

pub fn is_c_string(ty: &Type) -> bool {
    ty.pointee().is_some_and(|target| target.is_const() && *target.plain() == Type::Integer("char".into()))
}

/// Whether a value read from Lua points into a Lua string.
pub fn borrows_text(ty: &Type) -> bool {
    ty.any(&|inner| is_c_string(inner) || inner.arguments_of("std::basic_string_view").is_some())
}

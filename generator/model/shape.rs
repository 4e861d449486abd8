//! The types that Lua sees.

/// What a C++ type is in Lua.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Shape {
    Boolean,
    Integer,
    Number,
    Text,
    /// `is_shifted`: its values cannot be mistaken for other integers.
    Enum {
        path: String,
        is_shifted: bool,
    },
    /// By index into `Module::classes`.
    Class(usize),
    Optional(Box<Shape>),
    Sequence(Box<Shape>),
    /// A table of numbers, or a string of their bytes.
    Packed {
        element: Box<Shape>,
        is_bytes: bool,
    },
    Map {
        key: Box<Shape>,
        value: Box<Shape>,
    },
    /// A table with one element of each.
    Tuple(Vec<Shape>),
    Union(Vec<Shape>),
    Callback {
        parameters: Vec<Shape>,
        results: Vec<Shape>,
        /// The Lua type, where a rule gives it in place of the two lists.
        declared: Option<String>,
    },
    /// A pointer that Lua cannot look behind, by the name of its type.
    Opaque(String),
    /// A `lua_glue::Codec` of the user's, with the Lua type that it declares.
    Custom(String),
}

impl Shape {
    pub fn declared_callback(lua_type: String) -> Shape {
        Shape::Callback { parameters: Vec::new(), results: Vec::new(), declared: Some(lua_type) }
    }

    pub fn optional(self) -> Shape {
        if matches!(self, Shape::Optional(_)) { self } else { Shape::Optional(Box::new(self)) }
    }

    /// Without its nil.
    pub fn present(&self) -> &Shape {
        if let Shape::Optional(inner) = self { inner } else { self }
    }

    pub fn class(&self) -> Option<usize> {
        if let Shape::Class(index) = self.present() { Some(*index) } else { None }
    }

    pub fn is_scalar(&self) -> bool {
        matches!(self, Shape::Boolean | Shape::Integer | Shape::Number | Shape::Enum { .. })
    }

    /// Whether `test` holds for this shape or any inside it.
    pub fn any(&self, test: &dyn Fn(&Shape) -> bool) -> bool {
        test(self)
            || match self {
                Shape::Optional(inner) | Shape::Sequence(inner) | Shape::Packed { element: inner, .. } => {
                    inner.any(test)
                }
                Shape::Map { key, value } => key.any(test) || value.any(test),
                Shape::Union(shapes) | Shape::Tuple(shapes) => shapes.iter().any(|shape| shape.any(test)),
                Shape::Callback { parameters, results, .. } => {
                    parameters.iter().chain(results).any(|shape| shape.any(test))
                }
                _ => false,
            }
    }
}

//! The Lua types of bound values.

/// The Lua type that a C++ type converts to or from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Shape {
    Boolean,
    Integer,
    Number,
    Text,
    /// `is_shifted` is true if the enum has an `offset`, which lets overloads tell its values from other integers.
    Enum {
        path: String,
        is_shifted: bool,
    },
    /// An index into `Module::classes`.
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
    /// A list with one element of each shape.
    Tuple(Vec<Shape>),
    Union(Vec<Shape>),
    Callback {
        parameters: Vec<Shape>,
        results: Vec<Shape>,
        /// The stub type, if a rule or a generated subclass names one. `parameters` and `results` are then empty.
        declared: Option<String>,
    },
    /// A pointer that scripts cannot dereference, with the name of its C++ type.
    Opaque(String),
    /// A type with a user's `lua_glue::Codec`, with the Lua type that the codec declares.
    Custom(String),
}

impl Shape {
    pub fn declared_callback(lua_type: String) -> Shape {
        Shape::Callback { parameters: Vec::new(), results: Vec::new(), declared: Some(lua_type) }
    }

    pub fn optional(self) -> Shape {
        if matches!(self, Shape::Optional(_)) { self } else { Shape::Optional(Box::new(self)) }
    }

    /// The shape inside an `Optional`, or else this shape.
    pub fn present(&self) -> &Shape {
        if let Shape::Optional(inner) = self { inner } else { self }
    }

    pub fn class(&self) -> Option<usize> {
        if let Shape::Class(index) = self.present() { Some(*index) } else { None }
    }

    pub fn is_scalar(&self) -> bool {
        matches!(self, Shape::Boolean | Shape::Integer | Shape::Number | Shape::Enum { .. })
    }

    /// Whether `test` holds for this shape or any shape nested in it.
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

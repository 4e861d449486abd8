//! Shapes as the type names that the stub and error messages show.

use crate::api::Form;
use crate::model::{Argument, Kind, Module, Overload, Read, Shape};

/// Names the types of one side of a call.
#[derive(Clone, Copy)]
struct Namer<'a> {
    module: &'a Module,
    /// Whether a name also covers what converts to its type.
    converts: bool,
}

/// The type of a value of exactly this shape.
pub fn name_of(shape: &Shape, module: &Module) -> String {
    Namer { module, converts: false }.name(shape)
}

/// The type of all that converts to this shape.
pub fn accepted_for(shape: &Shape, module: &Module) -> String {
    Namer { module, converts: true }.name(shape)
}

/// The type of all that can be given for the argument.
pub fn accepted_by(argument: &Argument, module: &Module) -> String {
    let name = Namer { module, converts: argument.converts || argument.kind == Kind::Custom }.name(&argument.shape);
    match (&argument.read, &argument.shape) {
        (Read::Rounded(_), _) => name.replace("integer", "number"),
        (read, Shape::Text) if read.ty().value().is(Form::Text) => name,
        (_, Shape::Text) => "string|number".into(),
        _ => name,
    }
}

/// The alias of a class and all that converts to it.
pub fn convertible_name(path: &str) -> String {
    format!("{path}.like")
}

/// A function type would take in whatever follows it.
pub fn enclosed(name: String) -> String {
    if name.starts_with("fun(") { format!("({name})") } else { name }
}

/// Such as `self: sf.Sprite, offset: sf.Vector2f, scale?: number`.
pub fn parameter_list(overload: &Overload, module: &Module) -> String {
    let parameters = overload.arguments.iter().enumerate().map(|(position, argument)| {
        let mark = if position < overload.required { "" } else { "?" };
        format!("{}{mark}: {}", overload.shown_name(argument), name_of(&argument.shape, module))
    });
    parameters.collect::<Vec<_>>().join(", ")
}

impl Namer<'_> {
    fn name(self, shape: &Shape) -> String {
        match shape {
            Shape::Boolean => "boolean".into(),
            Shape::Integer => "integer".into(),
            Shape::Number => "number".into(),
            Shape::Text => "string".into(),
            Shape::Opaque(_) => "userdata".into(),
            Shape::Enum { path, .. } if self.converts && self.is_flags(path) => format!("{path}|integer"),
            Shape::Enum { path: name, .. } | Shape::Custom(name) => name.clone(),
            Shape::Class(index) => {
                let class = &self.module.classes[*index];
                if self.converts && class.is_convertible() { convertible_name(&class.path) } else { class.path.clone() }
            }
            Shape::Optional(inner) => format!("{}|nil", self.alternative(inner)),
            Shape::Sequence(element) => self.array(element),
            Shape::Packed { element, .. } => format!("string|{}", self.array(element)),
            Shape::Map { key, value } => format!("table<{}, {}>", self.name(key), self.alternative(value)),
            Shape::Tuple(shapes) => {
                format!("[{}]", shapes.iter().map(|it| self.alternative(it)).collect::<Vec<_>>().join(", "))
            }
            Shape::Union(shapes) => shapes.iter().map(|shape| self.alternative(shape)).collect::<Vec<_>>().join("|"),
            Shape::Callback { declared: Some(name), .. } => name.clone(),
            Shape::Callback { parameters, results, .. } => {
                let parameters = parameters.iter().zip(1..);
                let parameters: Vec<_> =
                    parameters.map(|(shape, number)| format!("arg{number}: {}", name_of(shape, self.module))).collect();
                let results: Vec<_> = results.iter().map(|shape| self.alternative(shape)).collect();
                let colon = if results.is_empty() { "" } else { ": " };
                format!("fun({}){colon}{}", parameters.join(", "), results.join(", "))
            }
        }
    }

    fn alternative(self, shape: &Shape) -> String {
        enclosed(self.name(shape))
    }

    fn array(self, element: &Shape) -> String {
        let name = self.name(element);
        if name.contains(['|', '?', '(']) { format!("({name})[]") } else { format!("{name}[]") }
    }

    fn is_flags(self, path: &str) -> bool {
        self.module.enums.iter().any(|bound| bound.is_flags && bound.path == path)
    }
}

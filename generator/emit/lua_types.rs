//! Renders shapes as LuaLS type names, for the stub and for error messages.

use crate::api::StdKind;
use crate::model::{Argument, Kind, Module, Overload, Read, Shape};

#[derive(Clone, Copy)]
struct Namer<'a> {
    module: &'a Module,
    /// Whether names also cover the values that convert implicitly, as the type of an argument must.
    converts: bool,
}

/// The type of a value that has exactly this shape, such as a result.
pub fn name_of(shape: &Shape, module: &Module) -> String {
    Namer { module, converts: false }.name(shape)
}

/// The type of every value that converts to this shape.
pub fn accepted_for(shape: &Shape, module: &Module) -> String {
    Namer { module, converts: true }.name(shape)
}

/// The type of every value that a script may pass for `argument`.
pub fn accepted_by(argument: &Argument, module: &Module) -> String {
    let name = Namer { module, converts: argument.converts || argument.kind == Kind::Custom }.name(&argument.shape);
    match (&argument.read, &argument.shape) {
        (Read::Rounded(_), _) => name.replace("integer", "number"),
        (read, Shape::Text) if read.ty().value().is(StdKind::Text) => name,
        (_, Shape::Text) => "string|number".into(),
        _ => name,
    }
}

/// The name of the stub's alias for a class together with everything that converts to it.
pub fn convertible_name(path: &str) -> String {
    format!("{path}.like")
}

/// Puts a function type in parentheses, because its result list would absorb a following `|` or `,`.
pub fn enclosed(name: String) -> String {
    if name.starts_with("fun(") { format!("({name})") } else { name }
}

/// An overload's parameters for error messages, such as `self: sf.Sprite, offset: sf.Vector2f, scale?: number`.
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

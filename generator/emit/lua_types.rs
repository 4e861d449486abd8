//! Shapes as the type names that the stub and error messages show.

use crate::model::{Module, Overload, Shape};

pub fn name_of(shape: &Shape, module: &Module) -> String {
    let list = |shapes: &[Shape]| shapes.iter().map(|shape| name_of(shape, module)).collect::<Vec<_>>();
    let enclosed = |inner: &Shape| {
        let name = name_of(inner, module);
        if name.contains(['|', ' ', '?', '(']) { format!("({name})") } else { name }
    };
    match shape {
        Shape::Boolean => "boolean".into(),
        Shape::Integer => "integer".into(),
        Shape::Number => "number".into(),
        Shape::Text => "string".into(),
        Shape::Enum { path: name, .. } | Shape::Custom(name) => name.clone(),
        Shape::Class(index) => module.classes[*index].path.clone(),
        Shape::Optional(inner) => format!("{}|nil", enclosed(inner)),
        Shape::Sequence(element) => format!("{}[]", enclosed(element)),
        Shape::Packed { element, .. } => format!("string|{}[]", enclosed(element)),
        Shape::Union(shapes) => list(shapes).join("|"),
        Shape::Callback { parameters, results } => {
            let parameters: Vec<_> =
                list(parameters).iter().zip(1..).map(|(name, number)| format!("arg{number}: {name}")).collect();
            let results = if results.is_empty() { String::new() } else { format!(": {}", list(results).join(", ")) };
            format!("fun({}){results}", parameters.join(", "))
        }
    }
}

/// Such as `self, offset: sf.Vector2f, scale?: number`.
pub fn parameter_list(overload: &Overload, module: &Module) -> String {
    let parameters = overload.arguments.iter().enumerate().map(|(position, argument)| {
        let mark = if position < overload.required { "" } else { "?" };
        format!("{}{mark}: {}", argument.name, name_of(&argument.shape, module))
    });
    parameters.collect::<Vec<_>>().join(", ")
}

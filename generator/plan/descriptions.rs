//! Chooses how value classes appear to people: the members that `tostring` shows, and the conversion functions that
//! type errors suggest.

use crate::model::{Class, Function, Maker, Module, Overload, Part, Role, Shape, Value};

pub fn add(module: &mut Module) {
    for index in (0..module.classes.len()).filter(|&index| module.classes[index].is_value).collect::<Vec<_>>() {
        let (parts, makers) = (parts(module, &module.classes[index]), makers(module, index));
        (module.classes[index].parts, module.classes[index].makers) = (parts, makers);
    }
}

fn has_own_text(class: &Class) -> bool {
    class.metamethods().any(|it| it.name == "__tostring")
}

/// The result's shape, if the function is a const method with no arguments and no preconditions.
fn result_of_getter(function: &Function) -> Option<&Shape> {
    let only_reads = |it: &&Overload| {
        it.is_method && it.arguments.len() == 1 && !it.arguments[0].is_writable && it.requires.is_empty()
    };
    let [output] = &function.overloads.iter().find(only_reads)?.outputs[..] else { return None };
    Some(&output.shape)
}

/// The members that `tostring` shows: the class's fields, or its getters if it has no fields. For a variant class, the
/// getter `get` shows the current alternative.
fn parts(module: &Module, class: &Class) -> Vec<Part> {
    let part = |label: &str, member: &str, shape: &Shape| Part {
        label: label.to_owned(),
        member: member.to_owned(),
        enumeration: if let Shape::Enum { path, .. } = shape { Some(path.clone()) } else { None },
    };
    if has_own_text(class) {
        return Vec::new();
    }
    if !class.fields.is_empty() {
        return class.fields.iter().map(|field| part(&field.name, &field.name, &field.shape)).collect();
    }
    // Skip getters that return other described classes. One such as `getInverse` would recurse without end.
    let may_recur = |shape: &Shape| shape.class().is_some_and(|inner| !has_own_text(&module.classes[inner]));
    let getter = |function: &Function| {
        let shape = result_of_getter(function).filter(|_| !function.name.ends_with("AsString"))?;
        let name = function.name.strip_prefix("get").or(function.name.strip_prefix("to"))?.trim_start_matches('_');
        let is_payload = function.overloads[0].outputs.iter().any(|it| matches!(it.value, Value::AnyPayload(_)));
        let is_shown = is_payload || !(matches!(shape, Shape::Optional(_)) || shape.any(&may_recur));
        let label: String = name.chars().take(1).flat_map(char::to_lowercase).chain(name.chars().skip(1)).collect();
        is_shown.then(|| part(&label, &function.name, shape))
    };
    class.functions(Role::Plain).filter_map(getter).collect()
}

fn makers(module: &Module, index: usize) -> Vec<Maker> {
    let class = &module.classes[index];
    let source = |overload: &Overload| match (&overload.arguments[..], &overload.outputs[..]) {
        ([argument], [output]) if output.shape == Shape::Class(index) => Some(argument.shape.clone()),
        _ => None,
    };
    let mut makers = Vec::new();
    for overload in
        class.functions(Role::Constructor).filter(|it| it.name == "new").flat_map(|function| &function.overloads)
    {
        let from = source(overload).and_then(|shape| shape.class()).filter(|&from| from != index);
        makers.extend(from.map(|from| Maker { from: Shape::Class(from), function: format!("{}.new", class.path) }));
    }
    // Search only the class's own namespace. A function elsewhere, such as `Touch.getPosition(finger)`, is no
    // conversion.
    let namespace = class.path.rsplit_once('.').map_or("", |(namespace, _)| namespace);
    for scope in module.scopes.iter().filter(|scope| scope.path == namespace) {
        for function in &scope.functions {
            let from =
                function.overloads.iter().filter_map(source).find(|it| matches!(it, Shape::Number | Shape::Integer));
            makers.extend(from.map(|from| Maker { from, function: format!("{}.{}", scope.path, function.name) }));
        }
    }
    makers
}

//! Implements the rule `components`: functions that take or return a small value as separate numbers, and so allocate
//! no userdata.

use super::Types;
use super::shapes::argument;
use super::signature::MAX_ARGUMENTS;
use super::synthesized::{constructor, described, getter, short_name, text_method};
use crate::api::Type;
use crate::model::{
    Action, Argument, Capture, Class, Function, Initializer, Output, Overload, Pass, Passed, Push, Shape, Value,
};

/// One number inside a value.
struct Component {
    /// The field names that lead from the value to the number.
    path: Vec<String>,
    argument: Argument,
}

/// The components of a value, and the initializer that rebuilds the value from them.
#[derive(Default)]
struct Layout {
    components: Vec<Component>,
    parts: Vec<Initializer>,
}

impl Layout {
    fn of(types: &Types, class: usize, prefix: &[String]) -> Option<Layout> {
        if !types.catalog.classes[class].rule.has_components || !types.is_value[class] {
            return None;
        }
        let mut layout = Layout::default();
        for (member, field) in types.decl(class).children().iter().filter_map(|it| Some((it, it.field()?))) {
            let path = [prefix, std::slice::from_ref(&member.name)].concat();
            if let Some(inner) = types.class_of(&field.ty).filter(|_| member.is_public()) {
                let inner = Layout::of(types, inner, &path)?;
                layout.parts.push(Initializer::Group(inner.parts));
                layout.components.extend(inner.components);
            } else {
                let is_number =
                    member.is_public() && matches!(field.ty.plain(), Type::Bool | Type::Integer(_) | Type::Float(_));
                let mut argument = argument(types, &path.join("_"), &field.ty).ok().filter(|_| is_number)?;
                if types.catalog.classes[class].rule.rounds {
                    super::rounding::round(&mut argument);
                }
                layout.parts.push(Initializer::Local(argument.name.clone()));
                layout.components.push(Component { path, argument });
            }
        }
        Some(layout).filter(|layout| layout.components.len() < MAX_ARGUMENTS)
    }

    fn is_flat(&self) -> bool {
        self.parts.iter().all(|part| matches!(part, Initializer::Local(_)))
    }

    fn outputs(&self, whole: &Value) -> Vec<Output> {
        let of = |Component { path, argument }: &Component| {
            let value = Value::Component { whole: whole.clone().into(), path: path.clone() };
            Output::new(&argument.name, value, Push::Copy, argument.shape.clone())
        };
        self.components.iter().map(of).collect()
    }
}

/// The methods `unpack` and `__tostring`. A class with nested values also gets a constructor that takes all components.
pub fn members(types: &Types, class: usize) -> Vec<Function> {
    let Some(layout) = Layout::of(types, class, &[]) else { return Vec::new() };
    let outputs = layout.outputs(&Value::Receiver);
    let numbers = outputs.iter().map(|output| output.value.clone()).collect();
    let mut members = vec![
        Function::plain("unpack", getter(types, class, "Returns the components.", outputs)),
        text_method(types, class, Value::Description { name: short_name(types, class), numbers }),
    ];
    if !layout.is_flat() {
        let arguments = layout.components.into_iter().map(|part| part.argument).collect();
        let passed = layout.parts.into_iter().map(|part| Passed::new("", Pass::Assembled(part))).collect();
        let overload = Overload { passed, ..constructor(types, class, "Makes one from its components.", arguments) };
        members.push(Function::member("new", overload));
    }
    members
}

/// For each overload whose only argument has components, an extra overload that takes the components.
pub fn spread_overloads(types: &Types, function: &Function, owner: Option<usize>, classes: &[Class]) -> Vec<Overload> {
    let mut spread: Vec<Overload> = Vec::new();
    for overload in function.overloads.iter().filter(|overload| overload.links.is_empty()) {
        let position = usize::from(overload.is_method);
        let [lone] = &overload.arguments[position..] else { continue };
        let Some(class) = lone.shape.class().filter(|&class| lone.converts && Some(class) != owner) else { continue };
        let Some(layout) = Layout::of(types, class, &[]) else { continue };
        let fields =
            classes[class].plain_table.iter().filter(|table| table.assembly.is_none()).flat_map(|table| &table.fields);
        let optional = fields.filter(|(_, is_optional)| *is_optional && layout.is_flat()).count();
        for count in layout.components.len() - optional..=layout.components.len() {
            let takes_numbers =
                |other: &Overload| other.takes(position + count) && other.arguments[position].shape.is_scalar();
            if count < 2 || function.overloads.iter().chain(&spread).any(takes_numbers) {
                continue;
            }
            let mut form = overload.clone();
            let parts = layout.parts[..count.min(layout.parts.len())].to_vec();
            form.locals.push(Action::Assemble { local: lone.name.clone(), ty: types.ty(class), parts }.into());
            form.arguments.truncate(position);
            form.arguments.extend(layout.components[..count].iter().map(|part| part.argument.clone()));
            form.required = form.arguments.len();
            form.is_spread = true;
            if form.number_of(&lone.name).is_none() {
                spread.push(form);
            }
        }
    }
    spread
}

/// For a getter whose result has components, an extra getter such as `getPositionXY` that returns the components.
pub fn spread_getter(types: &Types, function: &Function) -> Option<Function> {
    let overload = function.overloads.iter().find(|it| it.arguments.len() == usize::from(it.is_method))?;
    let [Output { shape: Shape::Class(class), push: Push::Copy, value: Value::Result, .. }] = overload.outputs[..]
    else {
        return None;
    };
    let is_getter = function.name.starts_with("get") && overload.capture == Capture::Copy;
    let layout = Layout::of(types, class, &[]).filter(|layout| is_getter && layout.is_flat())?;
    let suffix: String = layout.components.iter().map(|part| part.argument.name.to_uppercase()).collect();
    let doc = described(&format!("Like `{}`, but returns the components.", function.name));
    let spread = Overload { doc, outputs: layout.outputs(&Value::Result), ..overload.clone() };
    Some(Function::plain(&format!("{}{suffix}", function.name), spread))
}

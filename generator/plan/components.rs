//! Forms that take or give a small value as separate numbers, and so allocate nothing.

use super::Context;
use super::derived::described;
use crate::api::{Decl, Type};
use crate::model::{Argument, Capture, Class, Function, Output, Overload, Push, Shape};

/// One number of a value.
struct Component {
    /// From the value down, such as `size.x`.
    path: String,
    argument: Argument,
}

/// A value's numbers, and the constructor arguments that put them together.
struct Layout {
    components: Vec<Component>,
    initializer: Vec<String>,
    is_flat: bool,
}

impl Context<'_> {
    fn layout(&self, class: usize, prefix: &str) -> Option<Layout> {
        if self.catalog.classes[class].rule.components != Some(true) || !self.is_value[class] {
            return None;
        }
        let mut layout = Layout { components: Vec::new(), initializer: Vec::new(), is_flat: true };
        let fields = self.decl(class).children().iter().filter_map(|member| Some((member, Decl::field(member)?)));
        for (member, field) in fields {
            let path = format!("{prefix}{}", member.name);
            if let Some(inner) = self.catalog.class_of(&field.ty) {
                let inner = self.layout(inner, &format!("{path}."))?;
                layout.initializer.push(format!("{{{}}}", inner.initializer.join(", ")));
                layout.components.extend(inner.components);
                layout.is_flat = false;
            } else {
                let is_number =
                    member.is_public() && matches!(field.ty.plain(), Type::Bool | Type::Integer(_) | Type::Float(_));
                let argument = self.argument(&path.replace('.', "_"), &field.ty).ok().filter(|_| is_number)?;
                layout.initializer.push(argument.name.clone());
                layout.components.push(Component { path, argument });
            }
        }
        Some(layout)
    }

    /// A class's own `unpack` and `__tostring` and, if its fields are values too, a constructor from all the numbers.
    pub fn component_members(&self, class: usize) -> Vec<(&'static str, Overload)> {
        let Some(layout) = self.layout(class, "") else { return Vec::new() };
        let numbers: Vec<_> =
            layout.components.iter().map(|part| format!("static_cast<double>(self.{})", part.path)).collect();
        let mut members = vec![
            ("unpack", self.getter(class, "Returns the components.", outputs(&layout, "self"))),
            ("__tostring", self.text_method(class, &format!("{{{}}}", numbers.join(", ")))),
        ];
        if !layout.is_flat {
            let arguments = layout.components.into_iter().map(|part| part.argument).collect();
            members.push((
                "new",
                self.constructor(class, "Makes one from its components.", arguments, &layout.initializer.join(", ")),
            ));
        }
        members
    }

    /// For each overload whose only argument is such a value, one that takes its numbers.
    pub fn spread_overloads(&self, function: &Function, owner: Option<usize>, classes: &[Class]) -> Vec<Overload> {
        let mut spread: Vec<Overload> = Vec::new();
        for overload in &function.overloads {
            let position = usize::from(overload.is_method);
            let lone =
                overload.arguments.get(position).filter(|lone| lone.converts && overload.required <= position + 1);
            let Some((lone, class)) =
                lone.and_then(|lone| Some((lone, lone.shape.class().filter(|&class| Some(class) != owner)?)))
            else {
                continue;
            };
            let Some(layout) = self
                .layout(class, "")
                .filter(|_| overload.links.is_empty() && overload.arguments.len() == position + 1)
            else {
                continue;
            };
            let optional = classes[class]
                .plain_table
                .iter()
                .flat_map(|table| &table.fields)
                .filter(|(_, optional)| *optional)
                .count();
            for count in layout.components.len() - if layout.is_flat { optional } else { 0 }..=layout.components.len() {
                let takes_numbers =
                    |other: &Overload| other.takes(position + count) && other.arguments[position].shape.is_scalar();
                if count < 2 || function.overloads.iter().chain(&spread).any(takes_numbers) {
                    continue;
                }
                let mut form = overload.clone();
                let initializer = layout.initializer[..count.min(layout.initializer.len())].join(", ");
                form.locals.push(format!("const {} {}{{{initializer}}};", self.decl(class).qualified_name, lone.name));
                form.arguments.truncate(position);
                form.arguments.extend(layout.components[..count].iter().map(|part| part.argument.clone()));
                form.required = form.arguments.len();
                form.is_spread = true;
                if form.arguments.iter().all(|argument| argument.name != lone.name) {
                    spread.push(form);
                }
            }
        }
        spread
    }

    /// For a getter of such a value, one named after the components, such as `getPositionXY`, that returns them.
    pub fn spread_getter(&self, function: &Function) -> Option<Function> {
        let overload =
            function.overloads.iter().find(|overload| overload.arguments.len() == usize::from(overload.is_method))?;
        let [result] = overload.outputs.as_slice() else { return None };
        let is_getter =
            function.name.starts_with("get") && overload.capture == Capture::Copy && result.push == Push::Copy;
        let Shape::Class(class) = result.shape else { return None };
        let layout = self.layout(class, "").filter(|layout| is_getter && layout.is_flat)?;
        let suffix: String = layout.components.iter().map(|part| part.path.to_uppercase()).collect();
        let doc = described(&format!("Like `{}`, but returns the components.", function.name));
        let spread = Overload { doc, outputs: outputs(&layout, "result"), ..overload.clone() };
        Some(Function { name: format!("{}{suffix}", function.name), overloads: vec![spread], shortcuts: Vec::new() })
    }
}

fn outputs(layout: &Layout, value: &str) -> Vec<Output> {
    let of = |part: &Component| {
        Output::new(&part.argument.name, format!("{value}.{}", part.path), Push::Copy, part.argument.shape.clone())
    };
    layout.components.iter().map(of).collect()
}

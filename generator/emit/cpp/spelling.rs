//! Renders the binding model's small enums as C++ types and expressions.

use super::literal;
use crate::api::Type;
use crate::model::{
    Alternative, DefaultValue, ElementCount, Initializer, Opaque, Overload, Pass, Passed, Place, Read, Shape, Slot,
    Value,
};

pub fn list<T: ToString>(items: impl IntoIterator<Item = T>) -> String {
    Vec::from_iter(items.into_iter().map(|item| item.to_string())).join(", ")
}

/// The type `T` in `call.arg<T>(index)`.
pub fn read(how: &Read) -> String {
    match how {
        Read::Plain(ty) => ty.to_string(),
        Read::Size(ty) if ty.referent().is_some() => format!("const lua_glue::Size<{}>&", ty.value()),
        Read::Size(ty) => format!("lua_glue::Size<{ty}>"),
        Read::OrNil(inner) => format!("lua_glue::OrNil<{}>", read(inner)),
        Read::Rounded(inner) => format!("lua_glue::Rounded<{}>", read(inner)),
        Read::Buffer(element) => format!("lua_glue::Buffer<{element}>"),
        Read::Coded { function, codec } => format!("lua_glue::Coded<{function}, {codec}>"),
        Read::Methods(subclass) => format!("lua_glue::Methods<{subclass}>"),
        Read::Opaque(pointer) => opaque(pointer),
        Read::Callback { result, parameters, .. } => {
            format!("std::function<{result}({})>", list(parameters.iter().map(read)))
        }
    }
}

/// The member accesses, such as `.value`, that unwrap an argument that was read through a wrapper type.
fn unwrapping(how: &Read) -> String {
    match how {
        Read::OrNil(inner) => format!(".value{}", unwrapping(inner)),
        Read::Coded { .. } => ".function".into(),
        Read::Opaque(_) => ".pointer".into(),
        _ => String::new(),
    }
}

fn opaque(Opaque { pointer, name }: &Opaque) -> String {
    format!("lua_glue::Opaque<{pointer}, {}>", literal(name))
}

pub fn element_count(count: &ElementCount) -> String {
    match count {
        ElementCount::Rule(code) => code.to_string(),
        ElementCount::Distance => "lua_glue::countElements(self)".into(),
        ElementCount::Method(name) => format!("self.{name}()"),
    }
}

/// The default value as an expression of exactly the parameter's type, so that it selects the same C++ overload.
pub fn default_value(DefaultValue { ty, value }: &DefaultValue) -> String {
    match value {
        Some(code) if code.0.starts_with('{') => format!("std::remove_cvref_t<{ty}>{code}"),
        Some(code) => format!("static_cast<{ty}>({code})"),
        None => format!("{ty}{{}}"),
    }
}

pub fn place(place: &Place) -> String {
    match place {
        Place::Field(name) => format!("self.{name}"),
        Place::Variable(name) => name.clone(),
    }
}

pub fn initializer(part: &Initializer) -> String {
    match part {
        Initializer::Local(name) => name.clone(),
        Initializer::Group(parts) => format!("{{{}}}", list(parts.iter().map(initializer))),
    }
}

/// One argument expression of the C++ call, in the body for `count` Lua arguments.
pub fn passed(Passed { local, pass, min_arguments, otherwise }: &Passed, overload: &Overload, count: usize) -> String {
    if let Some(empty) = otherwise.as_ref().filter(|_| *min_arguments > count) {
        return format!("{empty}{{}}");
    }
    let argument = overload.number_of(local).map(|number| &overload.arguments[number - 1]);
    let local = format!("{local}{}", argument.map(|argument| unwrapping(&argument.read)).unwrap_or_default());
    match pass {
        Pass::AsIs => local,
        Pass::Move => format!("std::move({local})"),
        Pass::Const => format!("std::as_const({local})"),
        Pass::Address => format!("std::addressof({local})"),
        Pass::Copy(ty) => format!("{ty}({local})"),
        Pass::Data => format!("{local}.data()"),
        Pass::Trampoline { parameters, user_position } => {
            argument.map(|argument| trampoline(&argument.read, parameters, *user_position)).unwrap_or_default()
        }
        Pass::Persist => format!(
            "lua_glue::persist(std::make_shared<std::remove_reference_t<decltype({local})>>(std::move({local})))"
        ),
        Pass::Stream => format!("lua_glue::InputStream({local}).get()"),
        Pass::End => format!("{local}.data() + {local}.size()"),
        Pass::AddressIfAny => format!("{local} ? std::addressof(*{local}) : nullptr"),
        Pass::TextFormat => literal("%s"),
        Pass::Default(default) => default_value(default),
        Pass::Length(ty) => format!("{local}.sizeAs<{ty}>()"),
        Pass::Handle => format!("{local}.getHandle()"),
        Pass::Intern => format!("lua_glue::intern({local})"),
        Pass::Span { element, extent: Some(extent) } => format!("std::span<{element}, {extent}>({local})"),
        Pass::Span { element, extent: None } => format!("std::span<{element}>({local})"),
        Pass::Call => "call".into(),
        Pass::Assembled(part) => initializer(part),
        Pass::Rule(code) => code.to_string(),
    }
}

/// A lambda without captures that has a C callback's signature, and calls the `std::function` behind its user pointer.
fn trampoline(callback: &Read, parameters: &[Type], user_position: usize) -> String {
    let reads = if let Read::Callback { parameters, .. } = callback { &parameters[..] } else { &[] };
    let given = (0..parameters.len()).filter(|position| *position != user_position).zip(reads);
    let given = list(
        given.map(|(it, read)| if matches!(read, Read::Opaque(_)) { format!("{{a{it}}}") } else { format!("a{it}") }),
    );
    let declared = list(parameters.iter().enumerate().map(|(position, ty)| format!("{ty} a{position}")));
    format!("+[]({declared}) {{ return (*static_cast<{}*>(a{user_position}))({given}); }}", read(callback))
}

pub fn slot(slot: &Slot, overload: &Overload, count: usize) -> String {
    let argument = match slot {
        Slot::Named(name) => return literal(name),
        Slot::Keyed(name, number) => {
            return format!(
                "std::string({}) + {}",
                literal(name),
                self::slot(&Slot::PerValueOf(*number), overload, count)
            );
        }
        Slot::PerValueOf(number) if *number > count => return literal(&overload.arguments[number - 1].name),
        Slot::PerValueOf(number) => &overload.arguments[number - 1],
    };
    let name = &argument.name;
    match argument.shape {
        Shape::Class(_) => format!("lua_glue::slotFor(std::addressof({name}))"),
        Shape::Optional(_) => format!("lua_glue::slotFor({name})"),
        Shape::Text => format!("lua_glue::slotFor(std::string_view({name}))"),
        _ => format!("lua_glue::slotFor(static_cast<lua_Integer>({name}))"),
    }
}

pub fn holds(Alternative { ty, test, .. }: &Alternative) -> String {
    format!("self.{test}<{ty}>()")
}

pub fn payload(Alternative { ty, get, .. }: &Alternative) -> String {
    format!("self.{get}<{ty}>()")
}

/// An expression that copies `count` elements from `pointer` into a container, or into a string of their bytes.
pub fn elements(pointer: &str, count: &str, as_string: bool) -> String {
    format!("lua_glue::{}({pointer}, {count})", if as_string { "bytesOf" } else { "copyOf" })
}

pub fn value(source: &Value) -> String {
    match source {
        Value::Result => "result".into(),
        Value::Receiver => "self".into(),
        Value::Local(name) => name.clone(),
        Value::At(at) => place(at),
        Value::AddressOf(at) => format!("std::addressof({})", place(at)),
        Value::CopyOfArray(at) => format!("lua_glue::copyOfArray({})", place(at)),
        Value::Component { whole, path } => format!("{}.{}", value(whole), path.join(".")),
        Value::FromHandle(class) => format!("{class}::fromHandle(result)"),
        Value::Elements { buffer: Some(buffer), count, as_string, .. } => {
            elements(&format!("{buffer}.data()"), &format!("{buffer}.filled({count})"), *as_string)
        }
        Value::Elements { cast, count, as_string, .. } => {
            let pointer = cast.as_ref().map_or("result".into(), |ty| format!("static_cast<const {ty}*>(result)"));
            elements(&pointer, &count.0, *as_string)
        }
        Value::Streamed(stream) => format!("{stream}.str()"),
        Value::Terminated(text) => format!("std::string_view({text}.c_str())"),
        Value::Opaque(pointer, inner) => format!("{}{{{}}}", opaque(pointer), value(inner)),
        Value::Bytes => "lua_glue::bytesOf(result)".into(),
        Value::Description { name, numbers } => {
            let numbers = list(numbers.iter().map(|number| format!("static_cast<double>({})", value(number))));
            format!("lua_glue::describe({}, {{{numbers}}})", literal(name))
        }
        Value::ArrayDescription { name, array } => {
            format!("lua_glue::describe({0}, {1}.data(), {1}.size())", literal(name), place(array))
        }
        Value::Text(code) => format!("std::string({code})"),
        Value::RepeatedCall(method) => literal(method),
        Value::Holds(alternative) => holds(alternative),
        Value::Payload(alternative) => payload(alternative),
        Value::AlternativeName(all) => {
            let choices: String = all.iter().map(|it| format!("{} ? {} : ", holds(it), literal(&it.name))).collect();
            format!("std::string_view({choices}\"\")")
        }
        Value::Count(count) => format!("static_cast<lua_Integer>({})", element_count(count)),
        // `Body::results` pushes these with dedicated statements, so they have no expression.
        Value::AnyPayload(_) | Value::Iterator => String::new(),
        Value::Element { index_type, count, .. } => {
            format!(
                "lua_glue::isIndex(index, {}) ? std::addressof(self[static_cast<{index_type}>(index)]) : nullptr",
                element_count(count)
            )
        }
    }
}

//! Renders the includes and template specializations that tell LuaGlue which C++ types are bound. They go in Types.hpp,
//! or at the top of each source file if the files include different headers.

use std::collections::BTreeSet;

use super::{identifier, literal};
use crate::api::{StdKind, Type};
use crate::emit::put;
use crate::model::{Action, Callee, Class, ElementCount, Enum, Link, Module, Overload, Pass, Push, Shape, Value};
use crate::names::include;

const PRELUDE: &str = r#"// Deprecated declarations are bound too, fields are found by offset whatever their class's layout, and an object is
// deleted as the class that it was made as.
#if defined(__GNUC__) || defined(__clang__)
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
#pragma GCC diagnostic ignored "-Wdeprecated-copy"
#pragma GCC diagnostic ignored "-Winvalid-offsetof"
#pragma GCC diagnostic ignored "-Wdelete-non-virtual-dtor"
#elif defined(_MSC_VER)
#pragma warning(disable : 4146 4996)
#endif

#include <LuaGlue/Bindings.hpp>
"#;

pub fn header(module: &Module) -> String {
    format!("#pragma once\n\n{}", declarations(module, |_| true, |_| true))
}

/// The includes and specializations that `code`, the rest of a source file, needs.
pub fn prelude_of(module: &Module, code: &str) -> String {
    let Some(graph) = &module.header_graph else { return "#include \"Types.hpp\"\n".into() };
    let needed = graph.needed_by(&(downcasts(module) + code));
    let is_included =
        |header: &str| graph.spellings.iter().position(|it| it == header).is_none_or(|it| needed.contains(&it));
    declarations(module, is_included, |ty| graph.suffices(&needed, &ty.to_string()))
}

fn declarations(module: &Module, is_included: impl Fn(&str) -> bool, is_declared: impl Fn(&Type) -> bool) -> String {
    let mut out = format!("{PRELUDE}#include <LuaGlue/Callback.hpp>\n");
    for header in optional_headers(module) {
        put!(out, "#include <LuaGlue/{header}.hpp>");
    }
    put!(out);
    module.headers.iter().filter(|header| is_included(header)).for_each(|header| out += &include(header));
    module.code.iter().for_each(|code| put!(out, "\n{}", code.0.trim_end()));
    out += &super::implementation::declarations(module);
    put!(out, "\nnamespace lua_glue {{\n");
    module
        .classes
        .iter()
        .filter(|class| !class.is_dropped && is_declared(&class.ty))
        .for_each(|class| put!(out, "{}", bound_class(class)));
    put!(out);
    module
        .enums
        .iter()
        .enumerate()
        .filter(|(_, bound)| is_declared(&bound.ty))
        .for_each(|(position, bound)| put!(out, "{}", enum_codec(position, bound)));
    for (vector, element) in module.custom_vectors.iter().filter(|(vector, _)| is_declared(vector)) {
        put!(out, "template <> struct Codec<{vector}> : CustomVectorCodec<{vector}, {element}> {{}};");
    }
    out += &downcasts(module);
    put!(out, "\n}}  // namespace lua_glue\n");
    module.includes.iter().for_each(|header| out += &include(header));
    out
}

/// The LuaGlue headers that this module needs among those that are left out by default because they compile slowly.
fn optional_headers(module: &Module) -> BTreeSet<&'static str> {
    let overrides = || module.classes.iter().flat_map(|it| &it.implementation).flat_map(|it| &it.overrides);
    let arguments = module.overloads().flat_map(|overload| &overload.arguments);
    let sources = module.classes.iter().filter(|class| class.unit.is_some()).flat_map(|class| &class.implicit_from);
    let read = Vec::from_iter(arguments.chain(sources).map(|it| &it.read).chain(overrides().map(|it| &it.result)));
    let read = || read.iter().flat_map(|read| read.ty().walk());
    let outputs = module.overloads().flat_map(|overload| &overload.outputs).map(|output| &output.ty);
    let lent = overrides().flat_map(|function| &function.parameters).map(|(ty, _)| ty);
    let signatures = read().filter(|ty| matches!(ty, Type::Function { .. }));
    let pushed = Vec::from_iter(outputs.chain(lent).chain(signatures).flat_map(Type::walk));

    let mut headers: BTreeSet<_> =
        read().chain(pushed.iter().copied()).filter_map(|ty| ty.standard()?.0.header).collect();
    headers.extend(pushed.iter().filter(|ty| ty.is(StdKind::Function)).flat_map(|_| ["Functions", "Pointers"]));
    let holds_pointers =
        |ty: &Type| ty.elements().into_iter().flatten().any(|it| it.pointee().is_some() && !it.is_c_string());
    headers.extend(read().any(holds_pointers).then_some("Pointers"));
    headers.extend(module.custom_vectors.first().map(|_| "Collections"));
    headers.extend(module.overloads().flat_map(helper_headers));
    headers
}

fn helper_headers(
    Overload { arguments, before, callee, passed, outputs, links, .. }: &Overload,
) -> impl Iterator<Item = &'static str> + use<> {
    let has_views = matches!(callee, Callee::AssignArray(_))
        || passed.iter().any(|it| matches!(it.pass, Pass::Intern | Pass::Persist | Pass::Span { .. }))
        || before.iter().any(|step| matches!(step.action, Action::Intern { .. } | Action::Reserve { .. }))
        || outputs.iter().any(|output| matches!(output.value, Value::CopyOfArray(_)));
    let has_streams = passed.iter().any(|it| it.pass == Pass::Stream)
        || outputs.iter().any(|it| matches!(it.value, Value::Streamed(_)));
    let has_ranges = outputs
        .iter()
        .any(|output| output.push == Push::Each || matches!(output.value, Value::Count(ElementCount::Distance)));
    let mut shapes = arguments.iter().map(|it| &it.shape).chain(outputs.iter().map(|it| &it.shape));
    let has_opaque = shapes.any(|shape| shape.any(&|it| matches!(it, Shape::Opaque(_))));
    let has_pointers = outputs.iter().any(|output| matches!(output.push, Push::Referring { .. }))
        || links.iter().any(|(_, link)| matches!(link, Link::RetainEach { .. }));
    [
        (has_views, "Views"),
        (has_pointers, "Pointers"),
        (has_opaque, "Opaque"),
        (has_streams, "Streams"),
        (has_ranges, "Ranges"),
    ]
    .into_iter()
    .filter_map(|(is_needed, header)| is_needed.then_some(header))
}

fn bound_class(class: &Class) -> String {
    let id = format!("typeIdOf({})", literal(&class.ty.to_string()));
    let base = if class.is_value {
        format!("BoundValue<{id}, {}>", class.nested_fields().count())
    } else {
        format!("BoundObject<{id}>")
    };
    format!("template <> struct Bound<{}> : {base} {{}};", class.ty)
}

/// The `Downcast` specializations, most derived class first, because a base's downcast calls those of its derived
/// classes.
fn downcasts(module: &Module) -> String {
    let mut bases = Vec::from_iter(module.classes.iter().filter(|class| !class.downcasts.is_empty()));
    bases.sort_by_key(|class| std::cmp::Reverse(class.bases.len()));
    bases.into_iter().map(|class| downcast_of(class, module)).collect()
}

fn downcast_of(Class { ty, downcasts, .. }: &Class, module: &Module) -> String {
    let mut out = format!("\ntemplate <> struct Downcast<{ty}> {{\n    static TypedObject of({ty}& self) {{\n");
    for (derived, condition) in downcasts {
        put!(out, "        if ({condition}) return downcastTo<{}>(self);", module.classes[*derived].ty);
    }
    out + &format!("        return downcastTo<{ty}>(self);\n    }}\n}};\n")
}

fn enum_codec(position: usize, bound: &Enum) -> String {
    let cpp = &bound.ty.to_string();
    if let Some((low, high)) = bound.range() {
        return format!(
            "template <> struct Codec<{cpp}> : IntegerCodec<{cpp}, {}, {}> {{}};",
            integer(low),
            integer(high)
        );
    }
    if bound.enumerators.is_empty() {
        let underlying = format!("Codec<std::underlying_type_t<{cpp}>>");
        return format!(
            "template <> struct Codec<{cpp}> : IntegerCodec<{cpp}, {underlying}::low, {underlying}::high> {{}};"
        );
    }
    // Two enum names can map to the same identifier, so the enum's index keeps the symbol unique.
    let symbol = format!("enum{position}_{}", identifier(cpp));
    let values: Vec<_> =
        bound.enumerators.iter().map(|enumerator| integer(enumerator.value.wrapping_sub(bound.offset))).collect();
    format!(
        "inline constexpr lua_Integer {symbol}_values[] = {{{}}};\n\
         inline constexpr detail::Enumeration {symbol}{{{}, {symbol}_values, {}, {}}};\n\
         template <> struct Codec<{cpp}> : EnumCodec<{cpp}, {symbol}> {{}};",
        values.join(", "),
        literal(&bound.path),
        bound.offset,
        bound.is_flags,
    )
}

/// A C++ expression for `value`. C++ has no literal for the lowest 64-bit integer.
pub fn integer(value: i64) -> String {
    if value == i64::MIN { "LUA_MININTEGER".into() } else { value.to_string() }
}

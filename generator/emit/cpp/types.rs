//! Types.hpp: tells LuaGlue which C++ types are bound. Every source file of a module includes it.

use super::{identifier, literal};
use crate::emit::put;
use crate::model::{Class, Enum, Field, Module, Shape};
use crate::names::include;

const PRELUDE: &str = r#"#pragma once

// Deprecated declarations are bound too, fields are found by offset whatever their class's layout, and an object is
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

/// Codecs that cost much to compile, each with how the names of its standard types start.
const OPTIONAL_HEADERS: [(&str, &[&str]); 6] = [
    ("Filesystem", &["filesystem::"]),
    ("Collections", &["list", "deque", "set", "map", "unordered_", "pair", "tuple"]),
    ("Functions", &["invoke"]),
    ("Pointers", &["shared_ptr"]),
    ("Variant", &["variant"]),
    ("Views", &["span"]),
];

pub fn header(module: &Module) -> String {
    let mut out = format!("{PRELUDE}#include <LuaGlue/Callback.hpp>\n");
    let is_used = |start: &&str| module.standard_types.iter().any(|name| name.starts_with(&format!("std::{start}")));
    for (header, _) in OPTIONAL_HEADERS.iter().filter(|(_, types)| types.iter().any(is_used)) {
        put!(out, "#include <LuaGlue/{header}.hpp>");
    }
    put!(out);
    module.headers.iter().for_each(|header| out += &include(header));
    module.code.iter().for_each(|code| put!(out, "\n{}", code.trim_end()));
    out += &super::implementation::declarations(module);
    put!(out, "\nnamespace lua_glue {{\n");
    module.classes.iter().for_each(|class| put!(out, "{}", bound_class(class)));
    put!(out);
    module.enums.iter().enumerate().for_each(|(position, bound)| put!(out, "{}", enum_codec(position, bound)));
    put!(out, "\n}}  // namespace lua_glue\n");
    module.includes.iter().for_each(|header| out += &include(header));
    out
}

/// The fields that a bare value keeps an alias of.
pub fn nested_fields(class: &Class) -> impl Iterator<Item = &Field> {
    let is_nested = |field: &&Field| field.is_direct && matches!(field.shape, Shape::Class(_));
    class.fields.iter().filter(is_nested).take(u8::MAX.into())
}

fn bound_class(class: &Class) -> String {
    let id = format!("typeIdOf({})", literal(&class.cpp));
    let base = if class.is_value {
        format!("BoundValue<{id}, {}>", nested_fields(class).count())
    } else {
        format!("BoundObject<{id}>")
    };
    format!("template <> struct Bound<{}> : {base} {{}};", class.cpp)
}

fn enum_codec(position: usize, bound: &Enum) -> String {
    let cpp = &bound.cpp;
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
    // Two names can give one identifier, but no two enums have one place.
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

/// The least integer has no literal.
pub fn integer(value: i64) -> String {
    if value == i64::MIN { "LUA_MININTEGER".into() } else { value.to_string() }
}

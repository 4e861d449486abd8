//! The table of standard library types that the generator knows. An unlisted standard type cannot be bound.

use super::Type;

/// The category of a standard type, which decides how it converts to and from Lua.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StdKind {
    String,
    StringView,
    /// Another type that converts to a Lua string, such as a path.
    Text,
    Integer,
    Optional,
    Vector,
    Array,
    /// A sequence or set other than `vector` and `array`, which converts to a Lua list.
    List,
    Map,
    Tuple,
    Variant,
    /// `std::monostate`, which converts to nil.
    Nil,
    Span,
    Function,
    SharedPointer,
    UniquePointer,
    /// `std::default_delete` or `std::allocator`, which have no effect as template arguments.
    DefaultPolicy,
    ReferenceWrapper,
    /// A container that does not convert. Its elements still decide whether a class that holds one can be copied.
    OtherContainer,
    /// A `std::chrono` duration or time point, which does not convert.
    Quantity,
    /// An `istream` parameter, which takes a Lua string.
    InputStream,
    /// An `ostream` parameter, whose output Lua gets as a string.
    OutputStream,
    OtherStream,
}

pub struct Standard {
    /// The name without `std::`. An alias must be listed before the type that it names.
    name: &'static str,
    pub kind: StdKind,
    /// The LuaGlue header with the type's codec, if modules include that header only on demand to save compile time.
    pub header: Option<&'static str>,
    /// Whether the type is trivially copyable and pointer-free on every platform, provided that its arguments are.
    pub is_inline: bool,
}

const fn row(name: &'static str, kind: StdKind, header: Option<&'static str>, is_inline: bool) -> Standard {
    Standard { name, kind, header, is_inline }
}

const TABLE: &[Standard] = &[
    row("basic_string", StdKind::String, None, false),
    row("basic_string_view", StdKind::StringView, None, false),
    row("filesystem::path", StdKind::Text, Some("Filesystem"), false),
    row("filesystem::file_type", StdKind::Text, Some("Filesystem"), false),
    row("filesystem::perms", StdKind::Integer, Some("Filesystem"), false),
    row("filesystem::file_time_type", StdKind::Integer, Some("Filesystem"), true),
    row("byte", StdKind::Integer, None, true),
    row("optional", StdKind::Optional, None, true),
    row("vector", StdKind::Vector, None, false),
    row("array", StdKind::Array, None, true),
    row("list", StdKind::List, Some("Collections"), false),
    row("deque", StdKind::List, Some("Collections"), false),
    row("set", StdKind::List, Some("Collections"), false),
    row("unordered_set", StdKind::List, Some("Collections"), false),
    row("map", StdKind::Map, Some("Collections"), false),
    row("unordered_map", StdKind::Map, Some("Collections"), false),
    row("pair", StdKind::Tuple, Some("Collections"), false),
    row("tuple", StdKind::Tuple, Some("Collections"), false),
    row("variant", StdKind::Variant, Some("Variant"), true),
    row("monostate", StdKind::Nil, None, true),
    row("span", StdKind::Span, Some("Views"), false),
    row("function", StdKind::Function, None, false),
    row("shared_ptr", StdKind::SharedPointer, Some("Pointers"), false),
    row("unique_ptr", StdKind::UniquePointer, Some("Pointers"), false),
    row("default_delete", StdKind::DefaultPolicy, None, false),
    row("allocator", StdKind::DefaultPolicy, None, false),
    row("reference_wrapper", StdKind::ReferenceWrapper, None, false),
    row("forward_list", StdKind::OtherContainer, None, false),
    row("multiset", StdKind::OtherContainer, None, false),
    row("multimap", StdKind::OtherContainer, None, false),
    row("unordered_multiset", StdKind::OtherContainer, None, false),
    row("unordered_multimap", StdKind::OtherContainer, None, false),
    row("queue", StdKind::OtherContainer, None, false),
    row("priority_queue", StdKind::OtherContainer, None, false),
    row("stack", StdKind::OtherContainer, None, false),
    row("chrono::duration", StdKind::Quantity, None, true),
    row("chrono::time_point", StdKind::Quantity, None, true),
    row("basic_istream", StdKind::InputStream, None, false),
    row("basic_ostream", StdKind::OutputStream, None, false),
    row("basic_iostream", StdKind::OtherStream, None, false),
    row("basic_stringstream", StdKind::OtherStream, None, false),
    row("basic_istringstream", StdKind::OtherStream, None, false),
    row("basic_ostringstream", StdKind::OtherStream, None, false),
];

/// The character types whose strings LuaGlue converts.
const CHARACTERS: [&str; 3] = ["char", "wchar_t", "char32_t"];
const BYTES: [&str; 6] = ["std::uint8_t", "std::int8_t", "std::byte", "char", "unsigned char", "signed char"];
/// The unsigned types that have 64 bits on some platform.
const WIDE: [&str; 6] =
    ["std::size_t", "std::uint64_t", "std::uintmax_t", "std::uintptr_t", "unsigned long", "unsigned long long"];

pub fn is_standard(name: &str) -> bool {
    name.starts_with("std::")
}

/// Recognizes a standard integer alias such as `size_t`. Its name is kept, because its target differs between
/// platforms.
pub fn standard_integer(name: &str) -> Option<Type> {
    let name = name.trim_start_matches("::").trim_start_matches("std::");
    let stem = name.strip_suffix("_t")?;
    let width =
        stem.trim_start_matches('u').strip_prefix("int").map(|rest| rest.trim_start_matches(|c| "_fastle".contains(c)));
    let known =
        matches!(stem, "size" | "ptrdiff" | "time") || matches!(width, Some("8" | "16" | "32" | "64" | "ptr" | "max"));
    known.then(|| Type::Integer(format!("std::{name}")))
}

impl StdKind {
    pub fn of(self, arguments: Vec<Type>) -> Type {
        let name = TABLE.iter().find(|row| row.kind == self).map_or("", |row| row.name);
        Type::Named { name: format!("std::{name}"), arguments }
    }
}

impl Type {
    pub fn byte() -> Type {
        Type::Integer(BYTES[0].into())
    }

    /// A standard type's row in `TABLE`, and its template arguments.
    pub fn standard(&self) -> Option<(&'static Standard, &[Type])> {
        let find = |name: &str| name.strip_prefix("std::").and_then(|name| TABLE.iter().find(|row| row.name == name));
        match self {
            Type::Const(inner) => inner.standard(),
            Type::Alias { name, target } => find(name).map(|row| (row, &[][..])).or_else(|| target.standard()),
            Type::Named { name, arguments } => Some((find(name)?, arguments)),
            _ => None,
        }
    }

    pub fn std_kind(&self) -> Option<StdKind> {
        self.standard().map(|(row, _)| row.kind)
    }

    pub fn is(&self, kind: StdKind) -> bool {
        self.std_kind() == Some(kind)
    }

    /// The first template argument, if this is a standard type of the given kind.
    pub fn inside(&self, kind: StdKind) -> Option<&Type> {
        self.standard().filter(|(row, _)| row.kind == kind)?.1.first()
    }

    /// The element types of a standard container, optional, tuple or variant.
    pub fn elements(&self) -> Option<&[Type]> {
        let (row, arguments) = self.standard()?;
        let count = match row.kind {
            StdKind::Optional | StdKind::Vector | StdKind::Array | StdKind::List => 1,
            StdKind::Map => 2,
            StdKind::Tuple | StdKind::Variant | StdKind::OtherContainer => arguments.len(),
            _ => return None,
        };
        arguments.get(..count)
    }

    /// The pointee of a `std::shared_ptr` or a `std::unique_ptr`.
    pub fn smart_pointee(&self) -> Option<&Type> {
        self.inside(StdKind::SharedPointer).or(self.inside(StdKind::UniquePointer))
    }

    pub fn is_stream(&self) -> bool {
        matches!(self.std_kind(), Some(StdKind::InputStream | StdKind::OutputStream | StdKind::OtherStream))
    }

    pub fn is_char(&self) -> bool {
        matches!(self.plain(), Type::Integer(name) if name == CHARACTERS[0])
    }

    pub fn is_character(&self) -> bool {
        matches!(self.plain(), Type::Integer(name) if CHARACTERS.contains(&name.as_str()))
    }

    pub fn is_c_string(&self) -> bool {
        self.pointee().is_some_and(|target| target.is_const() && target.is_char())
    }

    /// Whether this is a `const char*` or a string view, which point at text that they do not own.
    pub fn is_text_view(&self) -> bool {
        self.is_c_string() || self.is(StdKind::StringView)
    }

    pub fn is_byte(&self) -> bool {
        BYTES.contains(&self.key().as_str())
    }

    pub fn is_size_t(&self) -> bool {
        matches!(self.plain(), Type::Integer(name) if name == WIDE[0])
    }

    pub fn is_wide_unsigned(&self) -> bool {
        matches!(self.plain(), Type::Integer(name) if WIDE.contains(&name.as_str()))
    }
}

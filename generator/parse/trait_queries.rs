//! Evaluates type traits with clang. libclang has no API for traits, so they are queried by C++ code that is appended
//! to the headers, and the results are read from its syntax tree.

use clang_sys::*;

use super::libclang::Cursor;
use super::types::qualified_name;
use crate::api::{Traits, TraitsByType};

/// The namespace of the appended code, and the file name under which clang reports errors in it.
pub const PLACE: &str = "luasf_questions";

/// The C++ expressions to evaluate for a type `T`. Each gives one bit of the result, in the order that `decode`
/// expects.
const TESTS: [&str; 8] = [
    "__is_abstract(T)",
    "requires(T (*make)()) { delete new T(make()); }",
    "__is_constructible(T)",
    "__is_constructible(T, const T&)",
    "__is_convertible_to(const T&, T)",
    "__is_constructible(T, T&&)",
    "__is_assignable(T&, const T&)",
    "__is_trivially_copyable(T)",
];

fn decode(answer: u64) -> Traits {
    let bit = |position: usize| answer >> position & 1 == 1;
    Traits {
        is_abstract: bit(0),
        is_ownable: bit(1),
        is_default_constructible: bit(2),
        is_copyable: bit(3),
        copies_implicitly: bit(4),
        is_movable: bit(5),
        is_assignable: bit(6),
        is_trivially_copyable: bit(7),
        alignment: answer >> TESTS.len(),
    }
}

/// The C++ code that queries `types`. Each result is a template argument of an explicit specialization, because access
/// checks do not apply there, so private types can be named.
pub fn source(types: &[String]) -> String {
    let bits: String = TESTS.iter().zip(0..).map(|(test, bit)| format!("unsigned({test}) << {bit} | ")).collect();
    let ask = |(position, ty)| format!("template <> struct LuasfAnswer<{position}, luasf_traits<{ty}>> {{}};\n");
    format!(
        "\n#line 1 \"{PLACE}\"\nnamespace {PLACE} {{\n\
         template <class T> constexpr unsigned long long luasf_traits = {bits}alignof(T) << {};\n\
         template <int, unsigned long long> struct LuasfAnswer;\n{}}}\n",
        TESTS.len(),
        types.iter().enumerate().map(ask).collect::<String>()
    )
}

/// The traits of `types`, without those whose query did not compile. `None` if the parse never reached the queries.
pub fn answers(root: Cursor, types: &[String]) -> Option<TraitsByType> {
    let namespace = root.children().into_iter().rfind(|child| child.name() == PLACE)?;
    let answered = namespace.children().into_iter().filter(|it| it.kind() == CXCursor_StructDecl && !it.is_invalid());
    let read = |answer: Cursor| {
        let [position, bits] = [0, 1].map(|argument| answer.template_argument_value(argument).1);
        Some((types.get(position as usize)?.clone(), decode(bits)))
    };
    Some(answered.filter(|it| it.template().is_valid()).filter_map(read).collect())
}

/// Collects the qualified names of all classes under `cursors`, and of all aliases of template instances.
pub fn add_class_names(cursors: Vec<Cursor>, names: &mut Vec<String>) {
    for cursor in cursors {
        match cursor.kind() {
            CXCursor_Namespace | CXCursor_LinkageSpec | CXCursor_UnexposedDecl => {
                add_class_names(cursor.children(), names);
            }
            CXCursor_StructDecl | CXCursor_ClassDecl | CXCursor_UnionDecl
                if cursor.is_definition() && !cursor.is_anonymous() && !cursor.template().is_valid() =>
            {
                names.push(qualified_name(cursor));
                add_class_names(cursor.children(), names);
            }
            CXCursor_TypeAliasDecl | CXCursor_TypedefDecl
                if cursor.aliased_type().canonical().spelling().ends_with('>') =>
            {
                names.push(qualified_name(cursor));
            }
            _ => {}
        }
    }
}

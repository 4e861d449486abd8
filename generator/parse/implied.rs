//! Facts that C++ leaves implicit: the comparisons that `operator<=>` provides, and which fields overlap in a union.

use clang_sys::*;

use super::libclang::{ClangType, Cursor};
use super::types::convert;
use crate::api::{Decl, DeclKind, Function, Parameter, Role, Type};

/// The comparison operators that `spaceship` implies if it is an `operator<=>`, declared as free functions.
pub fn comparisons<'unit>(cursor: Cursor<'unit>, spaceship: &Decl) -> Vec<Decl> {
    let Some(function) = spaceship.function().filter(|_| spaceship.name == "operator<=>") else { return Vec::new() };
    let mut parameters = function.parameters.clone();
    if function.role == Role::Method {
        let class = convert(cursor.parent().ty());
        let ty = Type::Reference(if function.is_const { class.with_const() } else { class }.into());
        parameters.insert(0, Parameter { name: "self".into(), ty, line: spaceship.line, ..Parameter::default() });
    }
    let declared =
        |sibling: Cursor<'unit>| if sibling.kind() == CXCursor_FriendDecl { sibling.children() } else { vec![sibling] };
    let has_equality = cursor.parent().children().into_iter().flat_map(declared).any(|it| it.name() == "operator==");
    let symbols = ["<", "<=", "=="].into_iter().filter(|it| *it != "==" || (function.is_defaulted && !has_equality));
    let comparison = |symbol| Decl {
        name: format!("operator{symbol}"),
        qualified_name: spaceship.qualified_name.replace("<=>", symbol),
        kind: DeclKind::Function(Function {
            role: Role::Free,
            result: Type::Bool,
            parameters: parameters.clone(),
            is_const: false,
            is_virtual: false,
            ..function.clone()
        }),
        ..spaceship.clone()
    };
    symbols.map(comparison).collect()
}

/// Whether a field is in a union with a member that not every bit pattern is valid for, such as a pointer.
pub fn overlaps_unsafely(field: Cursor) -> bool {
    let records = std::iter::successors(Some(field.parent()), |it| it.is_anonymous_record().then(|| it.parent()));
    records
        .filter(|record| record.kind() == CXCursor_UnionDecl)
        .any(|union| !holds_only_numbers(union.ty()) && !only_renames(union))
}

/// Whether a union only gives several names to one non-pointer value, as in `union { T x, r; }`.
fn only_renames(union: Cursor) -> bool {
    let members = union.children();
    members.iter().all(|it| {
        it.kind() == CXCursor_FieldDecl && it.ty().is(members[0].ty()) && it.ty().canonical().kind() != CXType_Pointer
    })
}

fn holds_only_numbers(ty: ClangType) -> bool {
    let ty = ty.canonical();
    let is_harmless = |member: &Cursor| match member.kind() {
        CXCursor_FieldDecl | CXCursor_CXXBaseSpecifier => holds_only_numbers(member.ty()),
        _ if member.is_anonymous_record() => holds_only_numbers(member.ty()),
        _ => !member.is_virtual(),
    };
    match ty.kind() {
        CXType_Char_U..=CXType_LongDouble => true,
        CXType_ConstantArray => holds_only_numbers(ty.element()),
        // libclang lists no members for a template instance, so an instance is assumed to be unsafe.
        CXType_Record => !ty.declaration().template().is_valid() && ty.declaration().children().iter().all(is_harmless),
        _ => false,
    }
}

//! Converts libclang's types to the API model's `Type`.

use clang_sys::*;

use super::arguments::{qualify_values, template_arguments};
use super::libclang::{ClangType, Cursor};
use crate::api::{Type, standard_integer};

/// A declaration's qualified name. Inline namespaces are omitted, because they differ between standard libraries.
pub fn qualified_name(cursor: Cursor) -> String {
    let mut name = if cursor.is_anonymous() { String::new() } else { cursor.name() };
    let mut scope = cursor.parent();
    let mut outermost = cursor;
    while scope.is_valid() {
        let is_hidden = matches!(scope.kind(), CXCursor_Namespace | CXCursor_EnumDecl)
            && (scope.is_inline_namespace() || scope.is_anonymous());
        if !is_hidden && !matches!(scope.kind(), CXCursor_LinkageSpec | CXCursor_UnexposedDecl) {
            name = format!("{}::{name}", scope.name());
            outermost = scope;
        }
        scope = scope.parent();
    }
    // Generated code is inside `lua_glue`, whose capitalized types and `detail` namespace could hide the user's names.
    // Those names, and all global ones, get a leading `::`.
    let could_be_hidden = |name: String| name == "detail" || name.starts_with(char::is_uppercase);
    let is_safe = outermost.kind() == CXCursor_Namespace && !could_be_hidden(outermost.name());
    if is_safe { name } else { format!("::{name}") }
}

pub fn template_parameters(cursor: Cursor) -> Vec<String> {
    cursor.children().into_iter().filter(|child| child.is_template_parameter()).map(Cursor::name).collect()
}

/// Converts a type that appears in `declaration`, qualifying the names in its non-type template arguments.
pub fn convert_in(declaration: Cursor, ty: ClangType) -> Type {
    qualify_values(convert(ty), declaration)
}

pub fn convert(ty: ClangType) -> Type {
    let inner = convert_unqualified(ty);
    // A volatile object can be neither copied nor used through ordinary methods, so it is not bound.
    if ty.is_volatile() && matches!(inner.plain(), Type::Named { .. } | Type::Array(..)) {
        return Type::Opaque(format!("volatile {inner}"));
    }
    if ty.is_const() { inner.with_const() } else { inner }
}

fn convert_unqualified(ty: ClangType) -> Type {
    // Keep `volatile` behind a pointer or reference: without it, the signature would name another function.
    let boxed = |inner: ClangType| match convert(inner) {
        lost if inner.is_volatile() && !matches!(lost, Type::Opaque(_)) => {
            Type::Opaque(format!("{lost} volatile")).into()
        }
        kept => Box::new(kept),
    };
    let spelling = || ty.unqualified().spelling();
    match ty.kind() {
        CXType_Void => Type::Void,
        CXType_Bool => Type::Bool,
        CXType_UInt128 | CXType_Int128 => Type::Opaque(spelling()),
        CXType_Char_U..=CXType_LongLong => Type::Integer(spelling()),
        CXType_Float | CXType_Double | CXType_LongDouble => Type::Float(spelling()),
        CXType_Pointer => Type::Pointer(boxed(ty.pointee())),
        CXType_LValueReference => Type::Reference(boxed(ty.pointee())),
        CXType_RValueReference => Type::RvalueReference(boxed(ty.pointee())),
        CXType_ConstantArray => Type::Array(boxed(ty.element()), ty.array_size() as u64),
        CXType_FunctionProto => Type::Function {
            result: boxed(ty.result()),
            parameters: ty.parameters().into_iter().map(convert).collect(),
        },
        CXType_MemberPointer => Type::Unspellable(format!("{} {}::*", convert(ty.pointee()), convert(ty.class()))),
        CXType_Elaborated => standard_integer(&spelling()).unwrap_or_else(|| convert(ty.named())),
        CXType_Typedef => convert_alias(ty.declaration()),
        _ => convert_named(ty),
    }
}

fn convert_alias(declaration: Cursor) -> Type {
    let name = qualified_name(declaration);
    if let Some(integer) = standard_integer(&name) {
        return integer;
    }
    let target = convert_in(declaration, declaration.aliased_type());
    // Generated code cannot name a private alias, or an alias inside a template.
    if declaration.is_hidden_member() {
        return target;
    }
    Type::Alias { name, target: Box::new(target) }
}

fn convert_named(ty: ClangType) -> Type {
    let declaration = ty.declaration();
    let canonical = ty.canonical();
    let spelling = ty.unqualified().spelling();
    match declaration.kind() {
        CXCursor_StructDecl
        | CXCursor_ClassDecl
        | CXCursor_UnionDecl
        | CXCursor_EnumDecl
        | CXCursor_ClassTemplate
        | CXCursor_ClassTemplatePartialSpecialization => {
            // Clang's spelling of an unnamed type contains the header's absolute path, which must not reach the output.
            if declaration.is_anonymous() {
                return Type::Unspellable("an unnamed type".into());
            }
            // The model has no declaration for a class that is nested in a template instance.
            if declaration.parent().template().is_valid() {
                return Type::Opaque(format!("{}::{}", convert(declaration.parent().ty()), declaration.name()));
            }
            Type::Named { name: qualified_name(declaration), arguments: template_arguments(ty) }
        }
        _ if canonical.spelling().trim_start_matches("const ").starts_with("type-parameter-") => {
            Type::Parameter(spelling)
        }
        // Resolve `auto`, `decltype`, alias templates and names from using-declarations.
        _ if canonical.kind() != CXType_Unexposed && canonical.kind() != ty.kind() => {
            standard_integer(&spelling).unwrap_or_else(|| convert(canonical))
        }
        _ => Type::Unspellable(spelling),
    }
}

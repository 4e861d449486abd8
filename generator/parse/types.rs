//! libclang's types as the model's tree.

use clang_sys::*;

use super::arguments::{qualify_values, template_arguments};
use super::libclang::{ClangType, Cursor};
use crate::api::{Type, standard_integer};

/// A declaration's name with its scopes, but without inline namespaces, which differ between standard libraries.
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
    // Generated code stands in LuaGlue's namespace, whose types have capitals and which has one namespace of its own.
    let could_be_hidden = |name: String| name == "detail" || name.starts_with(char::is_uppercase);
    let is_safe = outermost.kind() == CXCursor_Namespace && !could_be_hidden(outermost.name());
    if is_safe { name } else { format!("::{name}") }
}

pub fn template_parameters(cursor: Cursor) -> Vec<String> {
    cursor.children().into_iter().filter(|child| child.is_template_parameter()).map(Cursor::name).collect()
}

/// The type `ty`, which `declaration` writes.
pub fn convert_in(declaration: Cursor, ty: ClangType) -> Type {
    qualify_values(convert(ty), declaration)
}

pub fn convert(ty: ClangType) -> Type {
    let inner = convert_unqualified(ty);
    // Nothing can be done with such an object but what its class provides for it.
    if ty.is_volatile() && matches!(inner.plain(), Type::Named { .. } | Type::Array(..)) {
        return Type::Opaque(format!("volatile {inner}"));
    }
    if ty.is_const() { inner.constant() } else { inner }
}

fn convert_unqualified(ty: ClangType) -> Type {
    // A signature that lost the `volatile` behind a pointer would be another signature.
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
    // Generated code could not write these names.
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
            // Its spelling holds the header's whole path.
            if declaration.is_anonymous() {
                return Type::Unspellable("an unnamed type".into());
            }
            // A class inside a template instance has no name that the model could look up.
            if declaration.parent().template().is_valid() {
                return Type::Opaque(format!("{}::{}", convert(declaration.parent().ty()), declaration.name()));
            }
            Type::Named { name: qualified_name(declaration), arguments: template_arguments(ty) }
        }
        _ if canonical.spelling().trim_start_matches("const ").starts_with("type-parameter-") => {
            Type::Parameter(spelling)
        }
        // `auto`, `decltype`, alias templates and names from using-declarations.
        _ if canonical.kind() != CXType_Unexposed && canonical.kind() != ty.kind() => {
            standard_integer(&spelling).unwrap_or_else(|| convert(canonical))
        }
        _ => Type::Unspellable(spelling),
    }
}

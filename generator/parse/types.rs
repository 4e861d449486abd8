//! libclang's types as the model's tree.

use clang_sys::*;

use super::libclang::{ClangType, Cursor};
use crate::api::{Type, split_list};

/// A declaration's name with its scopes, but without inline namespaces, which differ between standard libraries.
pub fn qualified_name(cursor: Cursor) -> String {
    let mut name = if cursor.is_anonymous() { String::new() } else { cursor.name() };
    let mut scope = cursor.parent();
    let mut outermost = cursor;
    while scope.is_valid() {
        let is_hidden = scope.kind() == CXCursor_Namespace && (scope.is_inline_namespace() || scope.is_anonymous());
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
    let is_parameter = |child: &Cursor| {
        matches!(
            child.kind(),
            CXCursor_TemplateTypeParameter | CXCursor_NonTypeTemplateParameter | CXCursor_TemplateTemplateParameter
        )
    };
    cursor.children().into_iter().filter(is_parameter).map(Cursor::name).collect()
}

pub fn convert(ty: ClangType) -> Type {
    let inner = convert_unqualified(ty);
    if ty.is_const() { inner.constant() } else { inner }
}

fn convert_unqualified(ty: ClangType) -> Type {
    let boxed = |inner| Box::new(convert(inner));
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
        CXType_Elaborated => standard_integer(&spelling()).unwrap_or_else(|| convert(ty.named())),
        CXType_Typedef => convert_alias(ty.declaration()),
        _ => convert_named(ty),
    }
}

/// These stay as spelled: what they stand for depends on the target.
fn standard_integer(name: &str) -> Option<Type> {
    let name = name.trim_start_matches("::").trim_start_matches("std::");
    let stem = name.strip_suffix("_t")?;
    let width =
        stem.trim_start_matches('u').strip_prefix("int").map(|rest| rest.trim_start_matches(|c| "_fastle".contains(c)));
    let known =
        matches!(stem, "size" | "ptrdiff" | "time") || matches!(width, Some("8" | "16" | "32" | "64" | "ptr" | "max"));
    known.then(|| Type::Integer(format!("std::{name}")))
}

fn convert_alias(declaration: Cursor) -> Type {
    let name = qualified_name(declaration);
    if let Some(integer) = standard_integer(&name) {
        return integer;
    }
    let target = convert(declaration.aliased_type());
    // Generated code could not write these names.
    let parent = declaration.parent();
    let in_template = parent.kind() == CXCursor_ClassTemplate || parent.template().is_valid();
    if in_template || matches!(declaration.access(), CX_CXXPrivate | CX_CXXProtected) {
        return target;
    }
    Type::Alias { name, target: Box::new(target) }
}

fn convert_named(ty: ClangType) -> Type {
    let declaration = ty.declaration();
    let canonical = ty.canonical();
    let spelling = ty.unqualified().spelling();
    match declaration.kind() {
        CXCursor_StructDecl | CXCursor_ClassDecl | CXCursor_UnionDecl | CXCursor_EnumDecl | CXCursor_ClassTemplate => {
            // Its spelling holds the header's whole path.
            if declaration.is_anonymous() {
                return Type::Opaque("an unnamed type".into());
            }
            // A class inside a template instance has no name that the model could look up.
            if declaration.parent().template().is_valid() {
                return Type::Opaque(spelling);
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
        _ => Type::Opaque(spelling),
    }
}

fn template_arguments(ty: ClangType) -> Vec<Type> {
    let mut arguments = ty.template_arguments();
    // With the defaults, an instance has one name however it is written. Those of the standard library are not portable.
    if !qualified_name(ty.declaration()).starts_with("std::") {
        arguments.extend(ty.canonical().template_arguments().into_iter().skip(arguments.len()));
    }
    if arguments.is_empty() {
        // Inside a template, its bare name means the instance being defined.
        return spelled_arguments(ty).into_iter().map(Type::Parameter).collect();
    }
    let convert_argument = |(position, argument): (usize, ClangType)| match argument.kind() {
        CXType_Invalid => Type::Constant(
            spelled_arguments(ty).into_iter().nth(position).unwrap_or_else(|| defaulted_value(ty, position)),
        ),
        _ => convert(argument),
    };
    arguments.into_iter().enumerate().map(convert_argument).collect()
}

/// A type's spelling leaves out the arguments that equal their defaults.
fn defaulted_value(ty: ClangType, position: usize) -> String {
    let instance = ty.canonical().declaration();
    let value = instance.template_argument_value(position);
    match instance.template().children().get(position).map(|parameter| parameter.ty().canonical()) {
        Some(parameter) if parameter.kind() == CXType_Enum => format!("static_cast<{}>({value})", convert(parameter)),
        _ => value.to_string(),
    }
}

/// libclang gives some template arguments only as text.
fn spelled_arguments(ty: ClangType) -> Vec<String> {
    let spelling = ty.canonical().spelling();
    let inside = spelling.split_once('<').and_then(|(_, rest)| rest.strip_suffix('>'));
    let without_suffix = |argument: &str| {
        let digits = argument.trim().trim_end_matches(['U', 'L']);
        if digits.parse::<i128>().is_ok() { digits } else { argument.trim() }.to_owned()
    };
    inside.into_iter().flat_map(split_list).filter(|argument| !argument.is_empty()).map(without_suffix).collect()
}

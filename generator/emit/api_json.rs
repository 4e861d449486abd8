//! The JSON manifest of the headers' declarations. It uses libclang's names for kinds, and is the same on every host.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use serde::Serialize;

use super::comment;
use crate::api::{Access, Class, Decl, DeclKind, Enum, Function, Role, Type};

/// The value of the schema's `platform` and `libclang` fields, which must not depend on the host.
const ANY_HOST: &str = "any";

#[derive(Serialize)]
struct Manifest<'a> {
    schema_version: u32,
    generator: &'a str,
    platform: &'a str,
    libclang: &'a str,
    include_dir: &'a str,
    standard: &'a str,
    modules: BTreeSet<&'a str>,
    excluded_headers: [&'a str; 0],
    header_count: usize,
    diagnostics: [&'a str; 0],
    files: Vec<Header<'a>>,
}

#[derive(Serialize)]
struct Header<'a> {
    path: &'a str,
    module: &'a str,
    declarations: Vec<Node<'a>>,
}

#[derive(Default, Serialize)]
struct Node<'a> {
    kind: &'a str,
    name: &'a str,
    displayname: String,
    qualified_name: String,
    access: &'a str,
    line: u32,
    #[serde(skip_serializing_if = "String::is_empty")]
    doc: String,
    #[serde(rename = "type", skip_serializing_if = "Option::is_none")]
    ty: Option<TypeNode>,
    #[serde(skip_serializing_if = "Option::is_none")]
    return_type: Option<TypeNode>,
    #[serde(skip_serializing_if = "Option::is_none")]
    parameters: Option<Vec<ParameterNode<'a>>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    base_classes: Vec<BaseNode>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    template_parameters: &'a [String],
    #[serde(flatten)]
    flags: BTreeMap<&'a str, bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    value: Option<i64>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    children: Vec<Node<'a>>,
}

#[derive(Serialize)]
struct TypeNode {
    spelling: String,
    canonical: String,
    kind: &'static str,
}

#[derive(Serialize)]
struct ParameterNode<'a> {
    name: &'a str,
    #[serde(rename = "type")]
    ty: TypeNode,
    default: Option<&'a str>,
    line: u32,
}

#[derive(Serialize)]
struct BaseNode {
    name: String,
    access: &'static str,
    line: u32,
}

/// Renders the manifest. A declaration whose qualified name `is_opaque` accepts differs between platforms, and is
/// listed by name only.
pub fn manifest<'a>(declarations: impl Iterator<Item = &'a Decl>, is_opaque: &dyn Fn(&str) -> bool) -> Result<String> {
    let writer = Writer { is_opaque };
    let mut by_file = BTreeMap::<&str, Vec<Node>>::new();
    for decl in declarations {
        by_file.entry(&decl.file).or_default().extend(writer.node(decl));
    }
    let files: Vec<_> = by_file
        .into_iter()
        .map(|(path, declarations)| Header { path, module: path.rsplit('/').nth(1).unwrap_or(""), declarations })
        .collect();
    let manifest = Manifest {
        schema_version: 1,
        generator: env!("CARGO_PKG_NAME"),
        platform: ANY_HOST,
        libclang: ANY_HOST,
        include_dir: "include",
        standard: "c++20",
        modules: files.iter().filter(|file| file.path.matches('/').count() > 1).map(|file| file.module).collect(),
        excluded_headers: [],
        header_count: files.len(),
        diagnostics: [],
        files,
    };
    Ok(serde_json::to_string_pretty(&manifest)? + "\n")
}

struct Writer<'a> {
    is_opaque: &'a dyn Fn(&str) -> bool,
}

impl Writer<'_> {
    /// The manifest node of a declaration. Private members get none: they are not API, and often differ between
    /// platforms.
    fn node<'a>(&self, decl: &'a Decl) -> Option<Node<'a>> {
        let mut node = Node {
            kind: cursor_kind(decl),
            name: &decl.name,
            displayname: decl.name.clone(),
            qualified_name: decl.qualified_name.clone(),
            access: access_name(decl.access),
            ..Node::default()
        };
        if decl.access == Access::Private || matches!(&decl.kind, DeclKind::Class(it) if !it.pattern.is_empty()) {
            return None;
        }
        if (self.is_opaque)(&decl.qualified_name) {
            let is_alias = matches!(decl.kind, DeclKind::Alias(_));
            node.ty = is_alias.then(|| self.ty(&Type::Opaque(decl.qualified_name.clone())));
            return Some(node);
        }
        node.line = decl.line;
        node.template_parameters = &decl.template;
        node.children = decl.children().iter().filter_map(|child| self.node(child)).collect();
        // libclang repeats a namespace's comment wherever the namespace is reopened.
        if !decl.is_namespace() {
            node.doc = comment::text(&decl.doc);
        }
        match &decl.kind {
            DeclKind::Class(class) => self.add_class(&mut node, class),
            DeclKind::Enum(bound) => add_enum(&mut node, bound),
            DeclKind::Function(function) => self.add_function(&mut node, function),
            DeclKind::Variable(variable) => {
                node.ty = Some(self.ty(&variable.ty));
                node.flags.extend([("readonly", variable.ty.is_const()), ("static", !variable.is_field)]);
            }
            DeclKind::Alias(target) => node.ty = Some(self.ty(target)),
            DeclKind::Namespace(_) | DeclKind::Using => {}
        }
        Some(node)
    }

    fn add_class(&self, node: &mut Node, class: &Class) {
        node.flags.insert("abstract", class.is_abstract);
        node.base_classes.extend(class.bases.iter().map(|base| BaseNode {
            name: self.ty(&base.ty).canonical,
            access: access_name(base.access),
            line: base.line,
        }));
    }

    fn add_function<'a>(&self, node: &mut Node<'a>, function: &'a Function) {
        let types: Vec<_> = function.parameters.iter().map(|parameter| parameter.ty.to_string()).collect();
        node.displayname = format!("{}({})", node.name, types.join(", "));
        node.return_type = Some(self.ty(&function.result));
        let parameters = function.parameters.iter().map(|parameter| ParameterNode {
            name: &parameter.name,
            ty: self.ty(&parameter.ty),
            default: parameter.default.as_deref(),
            line: parameter.line,
        });
        node.parameters = Some(parameters.collect());
        node.flags.insert("deleted", function.is_deleted);
        if function.is_constructor() {
            node.flags.insert("copy_constructor", function.role == Role::CopyConstructor);
            node.flags.insert("move_constructor", function.role == Role::MoveConstructor);
        } else if function.role != Role::Free {
            node.flags.extend([("static", function.role == Role::Static), ("const", function.is_const)]);
        }
    }

    fn ty(&self, ty: &Type) -> TypeNode {
        let canonical = ty.canonical_but(self.is_opaque);
        TypeNode { spelling: ty.to_string(), canonical: canonical.to_string(), kind: type_kind(ty) }
    }
}

fn add_enum<'a>(node: &mut Node<'a>, bound: &'a Enum) {
    node.flags.insert("scoped", bound.is_scoped);
    let scope = node.qualified_name.trim_end_matches(':');
    node.children.extend(bound.enumerators.iter().map(|enumerator| Node {
        kind: "ENUM_CONSTANT_DECL",
        name: &enumerator.name,
        displayname: enumerator.name.clone(),
        qualified_name: format!("{scope}::{}", enumerator.name),
        access: node.access,
        line: enumerator.line,
        doc: comment::text(&enumerator.doc),
        value: Some(enumerator.value),
        ..Node::default()
    }));
}

fn access_name(access: Access) -> &'static str {
    match access {
        Access::Public => "public",
        Access::Protected => "protected",
        Access::Private => "private",
    }
}

fn cursor_kind(decl: &Decl) -> &'static str {
    let is_template = !decl.template.is_empty();
    match &decl.kind {
        DeclKind::Namespace(_) => "NAMESPACE",
        DeclKind::Class(_) if is_template => "CLASS_TEMPLATE",
        DeclKind::Class(class) if class.is_union => "UNION_DECL",
        DeclKind::Class(class) if class.is_struct => "STRUCT_DECL",
        DeclKind::Class(_) => "CLASS_DECL",
        DeclKind::Enum(_) => "ENUM_DECL",
        DeclKind::Function(_) if is_template => "FUNCTION_TEMPLATE",
        DeclKind::Function(function) => match function.role {
            Role::Free => "FUNCTION_DECL",
            Role::Method | Role::Static => "CXX_METHOD",
            Role::Constructor | Role::CopyConstructor | Role::MoveConstructor => "CONSTRUCTOR",
            Role::Destructor => "DESTRUCTOR",
            Role::Conversion => "CONVERSION_FUNCTION",
        },
        DeclKind::Variable(variable) if variable.is_field => "FIELD_DECL",
        DeclKind::Variable(_) => "VAR_DECL",
        DeclKind::Alias(_) => "TYPE_ALIAS_DECL",
        DeclKind::Using => "USING_DECLARATION",
    }
}

fn type_kind(ty: &Type) -> &'static str {
    match ty {
        Type::Const(inner) => type_kind(inner),
        Type::Void => "VOID",
        Type::Bool => "BOOL",
        Type::Integer(name) | Type::Float(name) => arithmetic_kind(name),
        Type::Named { .. } | Type::Alias { .. } => "ELABORATED",
        Type::Pointer(_) => "POINTER",
        Type::Reference(_) => "LVALUEREFERENCE",
        Type::RvalueReference(_) => "RVALUEREFERENCE",
        Type::Array(..) => "CONSTANTARRAY",
        Type::Function { .. } => "FUNCTIONPROTO",
        Type::Parameter(_) | Type::Constant(_) | Type::HiddenConstant(_) | Type::Opaque(_) | Type::Unspellable(_) => {
            "UNEXPOSED"
        }
    }
}

fn arithmetic_kind(name: &str) -> &'static str {
    match name {
        "char" => "CHAR_S",
        "signed char" => "SCHAR",
        "unsigned char" => "UCHAR",
        "wchar_t" => "WCHAR",
        "char16_t" => "CHAR16",
        "char32_t" => "CHAR32",
        "short" => "SHORT",
        "unsigned short" => "USHORT",
        "int" => "INT",
        "unsigned int" => "UINT",
        "long" => "LONG",
        "unsigned long" => "ULONG",
        "long long" => "LONGLONG",
        "unsigned long long" => "ULONGLONG",
        "float" => "FLOAT",
        "double" => "DOUBLE",
        "long double" => "LONGDOUBLE",
        // A standard alias, such as `std::size_t`.
        _ => "ELABORATED",
    }
}

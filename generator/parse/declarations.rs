//! Converts libclang's cursors to the API model's declarations.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use clang_sys::*;

use super::arguments::template_arguments;
use super::entities::{marks_of, needs_symbol, read_function, read_variable};
use super::headers::library_of;
use super::libclang::{Cursor, Inclusion};
use super::types::{convert, convert_in, qualified_name, template_parameters};
use super::{Request, implied, trait_queries};
use crate::api::{Access, Base, Class, Decl, DeclKind, Enum, Enumerator, Role, Symbol, Type, in_runtime};

pub struct Reader<'a> {
    request: &'a Request<'a>,
    /// The files to read even if they are system headers.
    asked: HashSet<PathBuf>,
    /// The files that belong to the library being bound.
    library: HashSet<PathBuf>,
    /// The USRs of the declarations read so far, so that redeclarations are ignored.
    seen: HashSet<String>,
    /// By USR, the last namespace-scope declaration of each function and variable. It inherits the marks of earlier
    /// ones.
    latest: HashMap<String, Cursor<'a>>,
    /// See `Api::identities`.
    pub identities: HashMap<String, String>,
}

impl<'a> Reader<'a> {
    pub fn new(request: &'a Request, inclusions: &[Inclusion]) -> Self {
        let [mut asked, library] =
            [request.headers, request.own_headers].map(|it| library_of(it, inclusions, request.include_dirs));
        asked.extend(inclusions.iter().filter(|it| it.is_direct).map(|it| it.file.clone()));
        Reader { request, asked, library, seen: HashSet::new(), latest: HashMap::new(), identities: HashMap::new() }
    }

    /// The top-level cursors to read. Those in system headers count only if the job names their header or namespace.
    pub fn wanted(&self, root: Cursor<'a>) -> Vec<Cursor<'a>> {
        let is_wanted = |cursor: &Cursor| {
            let name = cursor.name();
            (!cursor.is_in_system_header() && name != trait_queries::PLACE)
                || (cursor.kind() == CXCursor_Namespace
                    && (name == "lua_glue" || self.request.namespaces.contains(&name)))
                || self.asked.contains(Path::new(&cursor.file_and_line().0))
        };
        root.children().into_iter().filter(is_wanted).collect()
    }

    pub fn read_top_level(&mut self, wanted: Vec<Cursor<'a>>) -> Vec<Decl> {
        self.latest = outside_classes(&wanted).into_iter().map(|cursor| (cursor.usr(), cursor)).collect();
        self.read_all(wanted, false)
    }

    fn read_all<'unit>(&mut self, cursors: impl IntoIterator<Item = Cursor<'unit>>, in_class: bool) -> Vec<Decl> {
        let mut declarations = Vec::new();
        for cursor in cursors {
            let before = declarations.len();
            match cursor.kind() {
                CXCursor_LinkageSpec | CXCursor_UnexposedDecl if !in_class => {
                    declarations.extend(self.read_all(cursor.children(), false));
                }
                CXCursor_Namespace if cursor.is_inline_namespace() => {
                    declarations.extend(self.read_all(cursor.children(), false));
                }
                // A friend declaration may be an operator's only declaration.
                CXCursor_FriendDecl => {
                    let is_operator = |friend: &Cursor| {
                        friend.kind() == CXCursor_FunctionDecl && friend.name().starts_with("operator")
                    };
                    for friend in cursor.children().into_iter().filter(is_operator) {
                        // If the operator is also declared at namespace scope, read it there, where its comment is.
                        if !self.latest.contains_key(&friend.usr()) {
                            declarations.extend(self.read(friend).map(|decl| Decl { access: Access::Public, ..decl }));
                        }
                    }
                }
                // An out-of-line definition of a member, which was already read inside its class.
                _ if !in_class && is_class(cursor.parent()) => {}
                _ if in_class && cursor.is_anonymous_record() => {
                    let members = self.read_all(cursor.children(), true);
                    let scope = qualified_name(cursor.parent());
                    declarations.extend(members.into_iter().map(|member| Decl {
                        qualified_name: format!("{scope}::{}", member.name),
                        access: if member.is_public() { access_of(cursor) } else { member.access },
                        ..member
                    }));
                }
                _ if in_class && is_class(cursor) && !is_class(cursor.definition().lexical_parent()) => {
                    let nested = Some(cursor.definition()).filter(|it| it.is_valid()).and_then(|it| self.read(it));
                    declarations.extend(nested.map(|decl| Decl { access: access_of(cursor), ..decl }));
                }
                _ => declarations.extend(self.read(cursor)),
            }
            if declarations.len() == before + 1 && !matches!(cursor.kind(), CXCursor_Namespace | CXCursor_LinkageSpec) {
                declarations.extend(implied::comparisons(cursor, &declarations[before]));
            }
        }
        declarations
    }

    fn read(&mut self, cursor: Cursor) -> Option<Decl> {
        let mut name = if cursor.is_anonymous() { String::new() } else { cursor.name() };
        let mut qualified = qualified_name(cursor);
        let usr = cursor.usr();
        let latest = self.latest.get(&usr).copied().unwrap_or(cursor);
        let kind = match cursor.kind() {
            CXCursor_Namespace if !name.is_empty() => DeclKind::Namespace(self.read_all(cursor.children(), false)),
            // A partial specialization of `lua_glue::Codec`, which covers every instance of a template.
            CXCursor_ClassTemplatePartialSpecialization if qualified == "lua_glue::Codec" => {
                let template = cursor.children().into_iter().find(|child| child.kind() == CXCursor_TemplateRef)?;
                qualified = format!("{qualified}<{}>", qualified_name(template.referenced()));
                DeclKind::Class(self.read_class(cursor))
            }
            CXCursor_ClassTemplatePartialSpecialization if cursor.is_definition() => {
                DeclKind::Class(Class { pattern: template_arguments(cursor.ty()), ..self.read_class(cursor) })
            }
            // Clang also reports a class's definition where `struct Name` first mentions it, so `seen` drops the
            // repeat.
            _ if is_class(cursor)
                && cursor.is_definition()
                && self.seen.insert(format!("{usr} {:?}", cursor.file_and_line())) =>
            {
                if cursor.template().is_valid() {
                    qualified = convert(cursor.ty()).canonical().to_string();
                    qualified += if qualified.ends_with('>') { "" } else { "<>" };
                }
                DeclKind::Class(self.read_class(cursor))
            }
            CXCursor_EnumDecl if cursor.is_definition() => DeclKind::Enum(read_enum(cursor)),
            CXCursor_TypeAliasDecl | CXCursor_TypedefDecl => {
                self.identities.insert(qualified.clone(), cursor.aliased_type().canonical().unqualified().spelling());
                DeclKind::Alias(convert_in(cursor, cursor.aliased_type()))
            }
            CXCursor_UsingDeclaration if is_class(cursor.parent()) && !inherits_constructors(cursor) => DeclKind::Using,
            // An unnamed bit-field is only padding.
            CXCursor_FieldDecl if cursor.is_bit_field() && name.is_empty() => return None,
            CXCursor_FieldDecl => DeclKind::Variable(read_variable(cursor)),
            CXCursor_VarDecl if self.seen.insert(usr.clone()) => DeclKind::Variable(read_variable(cursor)),
            CXCursor_FunctionDecl
            | CXCursor_FunctionTemplate
            | CXCursor_CXXMethod
            | CXCursor_Constructor
            | CXCursor_Destructor
            | CXCursor_ConversionFunction
                if self.seen.insert(usr.clone()) =>
            {
                let function = read_function(cursor, latest);
                if function.is_constructor() {
                    name = cursor.parent().name();
                } else if function.role == Role::Conversion {
                    name = format!("operator {}", function.result);
                }
                qualified = format!("{}{name}", qualified.strip_suffix(&cursor.name()).unwrap_or_default());
                DeclKind::Function(function)
            }
            _ => return None,
        };
        let (file, line) = cursor.file_and_line();
        let is_namespace = matches!(kind, DeclKind::Namespace(_));
        let decl = Decl {
            name,
            qualified_name: qualified,
            file: self.relative(file.as_ref()),
            line,
            is_of_library: self.library.contains(Path::new(&file)),
            access: access_of(cursor),
            doc: cursor.comment(),
            deprecated: (cursor.availability() == CXAvailability_Deprecated).then(|| cursor.deprecation_message()),
            marks: if is_namespace { Vec::new() } else { marks_of(latest) },
            template: if is_namespace { Vec::new() } else { template_parameters(cursor) },
            symbol: (self.request.reads_symbols && needs_symbol(cursor, latest)).then(|| Symbol {
                name: cursor.mangled_name(),
                folder: Path::new(&file).parent().unwrap_or(Path::new("")).to_string_lossy().into(),
            }),
            kind,
        };
        if cursor.kind() != CXCursor_ClassTemplatePartialSpecialization {
            return Some(decl);
        }
        // In a partial specialization, clang calls the template parameters `type-parameter-0-N`. Restore their names.
        let named = |(position, name): (usize, &String)| {
            (format!("type-parameter-0-{position}"), Type::Parameter(name.clone()))
        };
        Some(decl.instantiate(decl.qualified_name.clone(), &decl.template.iter().enumerate().map(named).collect()))
    }

    fn read_class(&mut self, cursor: Cursor) -> Class {
        let children = cursor.children();
        let lenders: Vec<_> = children.iter().filter(|child| inherits_constructors(**child)).map(named_class).collect();
        let read_base = |base: &Cursor| Base {
            ty: convert_in(*base, base.ty()),
            access: access_of(*base),
            line: base.file_and_line().1,
            is_virtual: base.is_virtual_base(),
            inherits_constructors: lenders.contains(&base.ty().canonical().declaration().name()),
        };
        let is_template = matches!(cursor.kind(), CXCursor_ClassTemplate | CXCursor_ClassTemplatePartialSpecialization);
        let kind = if is_template { cursor.template_kind() } else { cursor.kind() };
        Class {
            is_struct: kind == CXCursor_StructDecl,
            is_union: kind == CXCursor_UnionDecl,
            is_abstract: cursor.is_abstract() || children.iter().any(|child| child.is_pure()),
            is_final: cursor.is_final(),
            pattern: Vec::new(),
            bases: children.iter().filter(|child| child.kind() == CXCursor_CXXBaseSpecifier).map(read_base).collect(),
            members: self.read_all(children, true),
        }
    }

    fn relative(&self, path: &Path) -> String {
        let inside = self.request.include_dirs.iter().find_map(|dir| path.strip_prefix(dir).ok());
        in_runtime(path)
            .or(inside)
            .or(path.file_name().map(Path::new))
            .unwrap_or(path)
            .to_string_lossy()
            .replace('\\', "/")
    }
}

/// The declarations and out-of-line definitions of functions and variables at namespace scope.
fn outside_classes<'unit>(cursors: &[Cursor<'unit>]) -> Vec<Cursor<'unit>> {
    let of = |cursor: &Cursor<'unit>| match cursor.kind() {
        CXCursor_Namespace | CXCursor_LinkageSpec | CXCursor_UnexposedDecl => outside_classes(&cursor.children()),
        CXCursor_FunctionDecl
        | CXCursor_CXXMethod
        | CXCursor_Constructor
        | CXCursor_ConversionFunction
        | CXCursor_VarDecl => vec![*cursor],
        _ => Vec::new(),
    };
    cursors.iter().flat_map(of).collect()
}

fn is_class(cursor: Cursor) -> bool {
    matches!(
        cursor.kind(),
        CXCursor_StructDecl
            | CXCursor_ClassDecl
            | CXCursor_UnionDecl
            | CXCursor_ClassTemplate
            | CXCursor_ClassTemplatePartialSpecialization
    )
}

fn inherits_constructors(cursor: Cursor) -> bool {
    cursor.kind() == CXCursor_UsingDeclaration && cursor.name() == cursor.parent().name()
}

/// The unqualified name of the base class in `using Base::Base;`.
fn named_class(using: &Cursor) -> String {
    let references = using.children();
    let template = references.iter().find(|child| child.kind() == CXCursor_TemplateRef).map(|child| child.name());
    let class = references.iter().rfind(|child| child.kind() == CXCursor_TypeRef);
    template.or(class.map(|class| class.ty().canonical().declaration().name())).unwrap_or_default()
}

fn access_of(cursor: Cursor) -> Access {
    match cursor.access() {
        CX_CXXPrivate => Access::Private,
        CX_CXXProtected => Access::Protected,
        _ => Access::Public,
    }
}

fn read_enum(cursor: Cursor) -> Enum {
    let is_unsigned = matches!(cursor.enum_integer_type().canonical().kind(), CXType_Bool..=CXType_ULongLong);
    let read_enumerator = |child: Cursor| Enumerator {
        name: child.name(),
        value: if is_unsigned { child.unsigned_enumerator_value() as i64 } else { child.enumerator_value() },
        doc: child.comment(),
        line: child.file_and_line().1,
    };
    let enumerators = cursor.children().into_iter().filter(|child| child.kind() == CXCursor_EnumConstantDecl);
    Enum { is_scoped: cursor.is_scoped(), enumerators: enumerators.map(read_enumerator).collect() }
}

//! The API model: what the headers declare, with no word of Lua and no trace of libclang.

mod header_graph;
mod standard;
mod traits;
mod types;

pub use header_graph::{HeaderGraph, Headers, names_in};
pub use standard::{Form, is_standard, standard_integer};
pub use traits::{Answers, Compiler, Traits, Trial};
pub use types::{Substitution, Type, mentions, replace_identifiers, split_list, unrooted};

/// The file name of the text that includes the headers and holds the rules' own code.
pub const SOURCE_NAME: &str = "luasf-input.cpp";

/// How the files of LuaGlue's own declarations start.
pub const RUNTIME_FOLDER: &str = "LuaGlue/";

/// The path by which a header of the runtime is included, or `None` for any other header.
pub fn in_runtime(path: &std::path::Path) -> Option<&std::path::Path> {
    let folder = path.parent()?;
    let is_nested = folder.ends_with("Values") || folder.ends_with("Registration");
    let root = if is_nested { folder.parent()? } else { folder };
    path.strip_prefix(root.parent().filter(|_| root.ends_with(RUNTIME_FOLDER))?).ok()
}

#[derive(Clone, Debug, Default)]
pub struct Api {
    pub declarations: Vec<Decl>,
    /// By the name of each alias, a text that is the same where the targets are, as with `int` and `std::int32_t`.
    pub identities: std::collections::HashMap<String, String>,
    /// If a source file of the bindings may leave out the headers that it does not need.
    pub header_graph: Option<HeaderGraph>,
}

#[derive(Clone, Debug)]
pub struct Decl {
    pub name: String,
    /// With a leading `::` where a name of the generated code could hide it.
    pub qualified_name: String,
    /// Relative to its include folder, with `/` separators.
    pub file: String,
    pub line: u32,
    /// Whether its file is a header that the module names, or one of the same library.
    pub is_of_library: bool,
    pub access: Access,
    /// The raw comment.
    pub doc: String,
    /// The deprecation message, which may be empty.
    pub deprecated: Option<String>,
    /// The texts of `annotate` attributes.
    pub marks: Vec<String>,
    /// Names of template parameters.
    pub template: Vec<String>,
    /// What a library must define for it, if the job has libraries.
    pub symbol: Option<Symbol>,
    pub kind: DeclKind,
}

#[derive(Clone, Debug)]
pub struct Symbol {
    pub name: String,
    /// Of the header that declares it.
    pub folder: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    Public,
    Protected,
    Private,
}

#[derive(Clone, Debug)]
pub enum DeclKind {
    Namespace(Vec<Decl>),
    Class(Class),
    Enum(Enum),
    Function(Function),
    Variable(Variable),
    Alias(Type),
    /// `using Base::name;`
    Using,
}

#[derive(Clone, Debug, Default)]
pub struct Class {
    pub is_struct: bool,
    pub is_union: bool,
    pub is_abstract: bool,
    pub is_final: bool,
    /// The arguments that a partial specialization is for.
    pub pattern: Vec<Type>,
    pub bases: Vec<Base>,
    pub members: Vec<Decl>,
}

#[derive(Clone, Debug)]
pub struct Base {
    pub ty: Type,
    pub access: Access,
    pub line: u32,
    pub is_virtual: bool,
    /// `using Base::Base;`
    pub lends_constructors: bool,
}

#[derive(Clone, Debug)]
pub struct Enum {
    pub is_scoped: bool,
    pub enumerators: Vec<Enumerator>,
}

#[derive(Clone, Debug)]
pub struct Enumerator {
    pub name: String,
    pub value: i64,
    pub doc: String,
    pub line: u32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Role {
    #[default]
    Free,
    Method,
    Static,
    Constructor,
    CopyConstructor,
    MoveConstructor,
    Destructor,
    Conversion,
}

#[derive(Clone, Debug, Default)]
pub struct Function {
    pub role: Role,
    pub result: Type,
    pub parameters: Vec<Parameter>,
    pub is_const: bool,
    pub is_virtual: bool,
    pub is_pure: bool,
    pub is_final: bool,
    pub is_noexcept: bool,
    pub is_explicit: bool,
    pub is_deleted: bool,
    pub is_defaulted: bool,
    pub is_variadic: bool,
    /// Has the attribute `format(printf, ...)`.
    pub is_printf: bool,
    pub is_consteval: bool,
    /// `[[nodiscard]]`.
    pub must_use: bool,
    /// Has a `requires` clause.
    pub is_constrained: bool,
    /// Has the qualifier `&`.
    pub needs_lvalue: bool,
    /// Callable only on an rvalue.
    pub consumes_receiver: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Parameter {
    /// `argN` where the header gives none.
    pub name: String,
    pub ty: Type,
    /// The default's source text.
    pub default: Option<String>,
    /// The same with its names qualified, if code outside its class can spell it.
    pub portable_default: Option<String>,
    pub marks: Vec<String>,
    pub line: u32,
}

#[derive(Clone, Debug)]
pub struct Variable {
    pub ty: Type,
    /// A non-static data member.
    pub is_field: bool,
    /// Of a bit-field.
    pub width: Option<u32>,
    pub has_initializer: bool,
    /// The value of a constant that is a string literal.
    pub text: Option<String>,
}

impl Api {
    /// Every declaration at any depth, outer ones first.
    pub fn all(&self) -> Vec<&Decl> {
        let mut all: Vec<_> = self.declarations.iter().collect();
        let mut next = 0;
        while let Some(&decl) = all.get(next) {
            all.extend(decl.children());
            next += 1;
        }
        all
    }
}

impl Decl {
    pub fn is_public(&self) -> bool {
        self.access == Access::Public
    }

    pub fn is_in_header(&self) -> bool {
        self.file != SOURCE_NAME
    }

    /// The `+` of `operator+`.
    pub fn operator_symbol(&self) -> Option<&str> {
        self.name.strip_prefix("operator").filter(|rest| rest.starts_with(|it| !types::is_identifier_letter(it)))
    }

    pub fn is_member_of_instance(&self) -> bool {
        self.qualified_name.strip_suffix(&self.name).is_some_and(|scope| scope.ends_with(">::"))
    }

    pub fn is_operator(&self) -> bool {
        self.operator_symbol().is_some()
    }

    pub fn is_namespace(&self) -> bool {
        matches!(self.kind, DeclKind::Namespace(_))
    }

    pub fn children(&self) -> &[Decl] {
        match &self.kind {
            DeclKind::Namespace(children) | DeclKind::Class(Class { members: children, .. }) => children,
            _ => &[],
        }
    }

    pub fn function(&self) -> Option<&Function> {
        if let DeclKind::Function(function) = &self.kind { Some(function) } else { None }
    }

    /// The bases of a class.
    pub fn bases(&self) -> &[Base] {
        if let DeclKind::Class(class) = &self.kind { &class.bases } else { &[] }
    }

    pub fn field(&self) -> Option<&Variable> {
        match &self.kind {
            DeclKind::Variable(variable) if variable.is_field => Some(variable),
            _ => None,
        }
    }

    /// The types that it is declared with.
    pub fn types(&self) -> Vec<&Type> {
        match &self.kind {
            DeclKind::Function(it) => it.parameters.iter().map(|it| &it.ty).chain([&it.result]).collect(),
            DeclKind::Variable(variable) => vec![&variable.ty],
            _ => Vec::new(),
        }
    }

    /// The declaration as a reader would name it: a function with its parameters.
    pub fn signature(&self) -> String {
        let Some(function) = self.function() else { return unrooted(&self.qualified_name).into_owned() };
        let parameters: Vec<_> = function.parameters.iter().map(|p| format!("{} {}", p.ty, p.name)).collect();
        let qualifier = if function.is_const { " const" } else { "" };
        unrooted(&format!("{}({}){qualifier}", self.qualified_name, parameters.join(", "))).into_owned()
    }

    /// This template, or member of one, with `arguments` filled in and the name `qualified_name`.
    pub fn instantiate(&self, qualified_name: String, arguments: &Substitution) -> Decl {
        let mut instance = self.clone();
        instance.template.retain(|parameter| !arguments.contains_key(parameter));
        match &mut instance.kind {
            DeclKind::Class(class) => {
                class.pattern.iter_mut().for_each(|ty| *ty = ty.substitute(arguments));
                class.bases.iter_mut().for_each(|base| base.ty = base.ty.substitute(arguments));
                for member in &mut class.members {
                    *member = member.instantiate(format!("{qualified_name}::{}", member.name), arguments);
                }
            }
            DeclKind::Function(function) => {
                function.result = function.result.substitute(arguments);
                for parameter in &mut function.parameters {
                    parameter.ty = parameter.ty.substitute(arguments);
                    let fill =
                        |text: &String| replace_identifiers(text, |word| arguments.get(word).map(Type::to_string));
                    parameter.portable_default = parameter.portable_default.as_ref().map(fill);
                }
            }
            DeclKind::Variable(Variable { ty, .. }) | DeclKind::Alias(ty) => *ty = ty.substitute(arguments),
            DeclKind::Namespace(_) | DeclKind::Enum(_) | DeclKind::Using => {}
        }
        instance.qualified_name = qualified_name;
        instance
    }
}

impl Function {
    pub fn is_constructor(&self) -> bool {
        matches!(self.role, Role::Constructor | Role::CopyConstructor | Role::MoveConstructor)
    }

    pub fn has_parameters_of(&self, other: &Function) -> bool {
        let ty = |parameter: &Parameter| parameter.ty.plain().canonical();
        self.parameters.iter().map(ty).eq(other.parameters.iter().map(ty))
    }

    pub fn has_receiver(&self) -> bool {
        matches!(self.role, Role::Method | Role::Conversion)
    }

    /// How many parameters have no default.
    pub fn required(&self) -> usize {
        self.parameters.iter().take_while(|parameter| parameter.default.is_none()).count()
    }
}

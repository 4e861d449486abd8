//! The API model: what the headers declare, independent of both Lua and libclang.

mod header_graph;
mod standard;
mod traits;
mod types;

pub use header_graph::{HeaderGraph, Headers, names_in};
pub use standard::{StdKind, is_standard, standard_integer};
pub use traits::{Compiler, Traits, TraitsByType, Trial};
pub use types::{Substitution, Type, mentions, replace_identifiers, split_list, without_global_scope};

/// The file name of the in-memory source that clang parses. That source includes the headers and holds the rules'
/// `code`.
pub const SOURCE_NAME: &str = "luasf-input.cpp";

/// The prefix of `Decl::file` for declarations in LuaGlue's own headers.
pub const RUNTIME_FOLDER: &str = "LuaGlue/";

/// The `#include` path of a LuaGlue header, or `None` if `path` is not one of LuaGlue's.
pub fn in_runtime(path: &std::path::Path) -> Option<&std::path::Path> {
    let folder = path.parent()?;
    let is_nested = folder.ends_with("Values") || folder.ends_with("Registration");
    let root = if is_nested { folder.parent()? } else { folder };
    path.strip_prefix(root.parent().filter(|_| root.ends_with(RUNTIME_FOLDER))?).ok()
}

#[derive(Clone, Debug, Default)]
pub struct Api {
    pub declarations: Vec<Decl>,
    /// Maps each alias to clang's canonical spelling of its target, which is equal for `int` and `std::int32_t`.
    pub identities: std::collections::HashMap<String, String>,
    /// `None` if every generated source file must include all the headers.
    pub header_graph: Option<HeaderGraph>,
}

#[derive(Clone, Debug)]
pub struct Decl {
    pub name: String,
    /// Starts with `::` if a name in the generated code could hide the outermost scope.
    pub qualified_name: String,
    /// The header's path relative to its include folder, with `/` separators.
    pub file: String,
    pub line: u32,
    /// Whether the header is one that the module names, or belongs to the same library as one.
    pub is_of_library: bool,
    pub access: Access,
    /// The documentation comment, with its comment markers.
    pub doc: String,
    /// The deprecation message, which may be empty.
    pub deprecated: Option<String>,
    /// The text of each `annotate` attribute, which is what the `LUAGLUE_` marks expand to.
    pub marks: Vec<String>,
    /// The names of the template parameters. Empty if the declaration is not a template.
    pub template: Vec<String>,
    /// The symbol that a library must export for this declaration. Read only if the job names libraries.
    pub symbol: Option<Symbol>,
    pub kind: DeclKind,
}

#[derive(Clone, Debug)]
pub struct Symbol {
    pub name: String,
    /// The folder of the header that declares the symbol.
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
    /// A using-declaration in a class: `using Base::name;`.
    Using,
}

#[derive(Clone, Debug, Default)]
pub struct Class {
    pub is_struct: bool,
    pub is_union: bool,
    pub is_abstract: bool,
    pub is_final: bool,
    /// The template arguments of a partial specialization, such as `T*` in `Box<T*>`. Empty for any other class.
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
    /// Whether the derived class has `using Base::Base;`.
    pub inherits_constructors: bool,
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
    /// Whether the function has the attribute `format(printf, ...)`.
    pub is_printf: bool,
    pub is_consteval: bool,
    /// Whether the function is `[[nodiscard]]`.
    pub must_use: bool,
    /// Whether the function has a `requires` clause.
    pub is_constrained: bool,
    /// Whether the method has the ref-qualifier `&`.
    pub needs_lvalue: bool,
    /// Whether the method has the ref-qualifier `&&`.
    pub needs_rvalue: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Parameter {
    /// An unnamed parameter is called `argN`, counting from 1.
    pub name: String,
    pub ty: Type,
    /// The source text of the default argument.
    pub default: Option<String>,
    /// The default argument with its names fully qualified. `None` if code outside the class cannot write it.
    pub portable_default: Option<String>,
    pub marks: Vec<String>,
    pub line: u32,
}

#[derive(Clone, Debug)]
pub struct Variable {
    pub ty: Type,
    /// Whether the variable is a non-static data member.
    pub is_field: bool,
    /// The width of a bit-field, in bits.
    pub width: Option<u32>,
    pub has_initializer: bool,
    /// The string literal that initializes a constant.
    pub text: Option<String>,
}

impl Api {
    /// Every declaration at any depth, breadth first.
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

    /// An operator's symbol, such as `+` for `operator+`. For a conversion operator, a space and the type.
    pub fn operator_symbol(&self) -> Option<&str> {
        self.name.strip_prefix("operator").filter(|rest| rest.starts_with(|it| !types::is_identifier_character(it)))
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

    pub fn bases(&self) -> &[Base] {
        if let DeclKind::Class(class) = &self.kind { &class.bases } else { &[] }
    }

    pub fn field(&self) -> Option<&Variable> {
        match &self.kind {
            DeclKind::Variable(variable) if variable.is_field => Some(variable),
            _ => None,
        }
    }

    /// The types of a function's parameters and result, or the type of a variable.
    pub fn types(&self) -> Vec<&Type> {
        match &self.kind {
            DeclKind::Function(it) => it.parameters.iter().map(|it| &it.ty).chain([&it.result]).collect(),
            DeclKind::Variable(variable) => vec![&variable.ty],
            _ => Vec::new(),
        }
    }

    /// The name that messages and coverage.json show: the qualified name, and for a function its parameters.
    pub fn signature(&self) -> String {
        let Some(function) = self.function() else { return without_global_scope(&self.qualified_name).into_owned() };
        let parameters: Vec<_> = function.parameters.iter().map(|p| format!("{} {}", p.ty, p.name)).collect();
        let qualifier = if function.is_const { " const" } else { "" };
        without_global_scope(&format!("{}({}){qualifier}", self.qualified_name, parameters.join(", "))).into_owned()
    }

    /// Substitutes `arguments` into a template, or into a member of a template, and renames it to `qualified_name`.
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

    /// The number of parameters without a default argument.
    pub fn required(&self) -> usize {
        self.parameters.iter().take_while(|parameter| parameter.default.is_none()).count()
    }
}

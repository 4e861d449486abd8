//! What C++ lets one do with a type, derived from its definition.
//!
//! A type that is neither defined in the headers nor a known standard one gets the cautious answer.

use super::definitions::{Definitions, class_of, parts};
use crate::api::{Access, Decl, Function, Role, Type};

/// Standard templates that are as trivial as their arguments. A pair's or a tuple's assignment never is.
const TRANSPARENT: [&str; 4] = ["std::array", "std::optional", "std::variant", "std::monostate"];
const TRIVIAL: [&str; 3] = ["std::chrono::duration", "std::chrono::time_point", "std::byte"];
/// Standard templates that copy whatever their arguments are.
const HANDLES: [&str; 5] = ["std::shared_ptr", "std::weak_ptr", "std::function", "std::span", "std::reference_wrapper"];
const NOT_COPYABLE: [&str; 12] = [
    "unique_ptr",
    "mutex",
    "lock",
    "atomic",
    "thread",
    "condition_variable",
    "future",
    "promise",
    "packaged_task",
    "stream",
    "once_flag",
    "semaphore",
];
/// How the names end of the standard classes with no default constructor that other classes commonly contain.
const NEED_ARGUMENTS: [&str; 5] = ["_error", "_argument", "_range", "_wrapper", "_guard"];
/// What Lua guarantees of a userdata's bytes on every target.
const USERDATA_ALIGNMENT: u64 = 8;

/// What a special member function does. The source of a copy is const.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Operation {
    Construct,
    Copy,
    Assign,
    Destroy,
}

/// Asks of a type and its parts whether one operation compiles.
struct Inquiry<'a> {
    definitions: &'a Definitions<'a>,
    operation: Operation,
    /// The classes that are being asked about, since one can contain itself through a container.
    open: Vec<String>,
}

impl Definitions<'_> {
    /// Trivially copyable and free of pointers, so that its bytes are all there is to it.
    pub fn is_value(&self, decl: &Decl) -> bool {
        let class = class_of(decl);
        let is_trivial = |member: &Decl| {
            member.function().is_none_or(|function| {
                let copies = matches!(function.role, Role::CopyConstructor | Role::MoveConstructor);
                let is_special = copies || function.role == Role::Destructor || member.name == "operator=";
                !(function.is_virtual || (is_special && !function.is_defaulted) || (copies && function.is_explicit))
            })
        };
        class.alignment <= USERDATA_ALIGNMENT
            && !self.objects.contains(&decl.qualified_name)
            && class.bases.iter().all(|base| !base.is_virtual)
            && class.members.iter().all(is_trivial)
            && parts(class).all(|ty| self.is_value_type(ty))
            && self.can_be_owned(decl)
            && self.is_copyable(decl)
    }

    fn is_value_type(&self, ty: &Type) -> bool {
        match ty.plain() {
            Type::Bool | Type::Integer(_) | Type::Constant(_) | Type::HiddenConstant(_) => true,
            Type::Float(name) => name != "long double",
            Type::Array(element, _) => self.is_value_type(element),
            Type::Named { name, .. } if self.is_enum(ty) || TRIVIAL.contains(&name.as_str()) => true,
            Type::Named { name, arguments } if TRANSPARENT.contains(&name.as_str()) => {
                arguments.iter().all(|ty| self.is_value_type(ty))
            }
            _ => self.class(ty).is_some_and(|decl| self.is_value(&decl)),
        }
    }

    /// Whether a plain `new` and `delete` compile.
    pub fn can_be_owned(&self, decl: &Decl) -> bool {
        self.ask(Operation::Destroy).of_class(decl, Access::Public)
            && ["operator new", "operator delete"].iter().all(|name| self.has_plain_form(decl, name))
    }

    /// A class's own allocation functions hide the global ones, also from the classes that derive from it.
    fn has_plain_form(&self, decl: &Decl, name: &str) -> bool {
        let mut own = decl.children().iter().filter(|member| member.name == name).peekable();
        if own.peek().is_none() {
            let mut bases = class_of(decl).bases.iter().filter_map(|base| self.class(&base.ty));
            return bases.all(|base| self.has_plain_form(&base, name));
        }
        let is_plain = |function: &Function| name != "operator new" || function.required() == 1;
        own.any(|member| is_usable(member) && member.function().is_some_and(is_plain))
    }

    /// Whether `T(other)` compiles.
    pub fn is_copyable(&self, decl: &Decl) -> bool {
        !class_of(decl).is_abstract && self.ask(Operation::Copy).of_class(decl, Access::Public)
    }

    pub fn is_movable(&self, decl: &Decl) -> bool {
        member_with_role(decl, Role::MoveConstructor).map_or_else(|| self.is_copyable(decl), is_usable)
    }

    pub fn is_assignable(&self, ty: &Type) -> bool {
        self.ask(Operation::Assign).of_type(ty, Access::Public)
    }

    /// Whether a variable of the type needs no initializer.
    pub fn has_default_value(&self, ty: &Type) -> bool {
        self.ask(Operation::Construct).of_type(ty, Access::Public)
    }

    pub fn is_default_constructible(&self, decl: &Decl) -> bool {
        self.ask(Operation::Construct).of_class(decl, Access::Public)
    }

    pub fn is_default_constructible_as_base(&self, decl: &Decl) -> bool {
        self.ask(Operation::Construct).of_class(decl, Access::Protected)
    }

    pub fn has_implicit_default_constructor(&self, decl: &Decl) -> bool {
        Operation::Construct.is_implied(decl) && self.is_default_constructible(decl)
    }

    pub fn has_implicit_copy_constructor(&self, decl: &Decl) -> bool {
        Operation::Copy.is_implied(decl) && self.is_copyable(decl)
    }

    fn ask(&self, operation: Operation) -> Inquiry<'_> {
        Inquiry { definitions: self, operation, open: Vec::new() }
    }
}

impl Inquiry<'_> {
    /// `reach` is the least access that will do: a derived class can also use what is protected.
    fn of_class(&mut self, decl: &Decl, reach: Access) -> bool {
        if self.open.contains(&decl.qualified_name) {
            return true;
        }
        let mut declared = decl.children().iter().filter(|member| self.operation.is_done_by(member, decl));
        let Some(member) = declared.next() else { return self.operation.is_implied(decl) && self.of_parts(decl) };
        let is_ambiguous = declared.next().is_some();
        !is_ambiguous
            && (member.is_public() || member.access == reach)
            && member.function().is_some_and(|it| !it.is_deleted && (!it.is_defaulted || self.of_parts(decl)))
    }

    fn of_parts(&mut self, decl: &Decl) -> bool {
        let (class, constructs) = (class_of(decl), self.operation == Operation::Construct);
        let mut fields = class.members.iter().filter_map(Decl::field).filter(|it| !(constructs && it.has_initializer));
        self.open.push(decl.qualified_name.clone());
        let allows = class.bases.iter().all(|base| self.of_type(&base.ty, Access::Protected))
            && fields.all(|field| !(constructs && field.needs_initializer) && self.of_type(&field.ty, Access::Public));
        self.open.pop();
        allows
    }

    fn of_type(&mut self, ty: &Type, reach: Access) -> bool {
        let Inquiry { definitions, operation, .. } = *self;
        let copies = matches!(operation, Operation::Copy | Operation::Assign);
        if matches!(operation, Operation::Construct | Operation::Assign) && (ty.is_const() || ty.referent().is_some()) {
            return false;
        }
        match ty.plain() {
            Type::Array(element, _) => self.of_type(element, reach),
            Type::Named { .. } if definitions.is_enum(ty) => true,
            Type::Named { name, arguments } if name.starts_with("std::") => self.of_standard(name, arguments),
            // A system header's type is not read, but one that has a codec is copied to and from Lua.
            Type::Named { name, .. } => match definitions.class(ty) {
                Some(decl) => self.of_class(&decl, reach),
                None => !copies || [name, &ty.key()].iter().any(|name| definitions.codecs.contains_key(*name)),
            },
            Type::Opaque(_) | Type::Unspellable(_) | Type::RvalueReference(_) => !copies,
            _ => true,
        }
    }

    fn of_standard(&mut self, name: &str, arguments: &[Type]) -> bool {
        let Inquiry { definitions, operation, .. } = *self;
        let mut all = |types: &[Type]| types.iter().all(|ty| self.of_type(ty, Access::Public));
        match (operation, name) {
            (Operation::Destroy, _) => true,
            (Operation::Construct, "std::array" | "std::pair" | "std::tuple") => all(arguments),
            (Operation::Construct, "std::variant") => all(&arguments[..arguments.len().min(1)]),
            (Operation::Construct, _) => !NEED_ARGUMENTS.iter().any(|ending| name.ends_with(ending)),
            _ if TRIVIAL.contains(&name) || HANDLES.contains(&name) => true,
            _ if NOT_COPYABLE.iter().any(|part| name.contains(part)) && !name.contains("clock") => false,
            (Operation::Copy, _) => all(arguments),
            // A container assigns to the elements that it has, and copies the others.
            (Operation::Assign, _) => all(arguments) && definitions.ask(Operation::Copy).of_standard(name, arguments),
        }
    }
}

impl Operation {
    fn is_done_by(self, member: &Decl, class: &Decl) -> bool {
        let Some(function) = member.function() else { return false };
        let only_reads = |source: &Type| !source.is_rvalue_reference() && source.referent().is_none_or(Type::is_const);
        match self {
            Self::Construct => function.role == Role::Constructor && function.required() == 0,
            Self::Copy => {
                function.role == Role::CopyConstructor
                    && function.parameters.iter().take(1).all(|it| only_reads(&it.ty))
            }
            Self::Assign => assigned_from(member, class).is_some_and(only_reads),
            Self::Destroy => function.role == Role::Destructor,
        }
    }

    /// Whether the compiler declares the function.
    fn is_implied(self, class: &Decl) -> bool {
        let has = |role| member_with_role(class, role).is_some();
        let sources = || class.children().iter().filter_map(|member| assigned_from(member, class));
        match self {
            Self::Construct => !class.children().iter().filter_map(Decl::function).any(Function::is_constructor),
            Self::Copy => {
                !has(Role::CopyConstructor) && !has(Role::MoveConstructor) && !sources().any(Type::is_rvalue_reference)
            }
            Self::Assign => !has(Role::MoveConstructor) && sources().next().is_none(),
            Self::Destroy => true,
        }
    }
}

/// Such a class is copied only where the code names it, which containers and callbacks do not.
pub fn copies_explicitly(decl: &Decl) -> bool {
    member_with_role(decl, Role::CopyConstructor).and_then(Decl::function).is_some_and(|function| function.is_explicit)
}

/// The parameter's type, if `member` is a copy or move assignment of `class`.
fn assigned_from<'a>(member: &'a Decl, class: &Decl) -> Option<&'a Type> {
    let source = &member.function().filter(|_| member.name == "operator=")?.parameters.first()?.ty;
    (source.key() == class.qualified_name).then_some(source)
}

fn member_with_role(decl: &Decl, role: Role) -> Option<&Decl> {
    decl.children().iter().find(|member| member.function().is_some_and(|function| function.role == role))
}

fn is_usable(member: &Decl) -> bool {
    member.is_public() && member.function().is_some_and(|function| !function.is_deleted)
}

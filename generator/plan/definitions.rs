//! What C++ lets one do with a type, derived from the class definitions that the parse saw.
//!
//! A type that is neither defined there nor a known standard one gets the cautious answer.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap, HashSet};

use crate::api::{Api, Class, Decl, DeclKind, Function, Role, Type};
use crate::rules::Rules;

/// Standard templates that are as trivial and as copyable as their arguments.
const TRANSPARENT: [&str; 6] =
    ["std::array", "std::optional", "std::variant", "std::pair", "std::tuple", "std::monostate"];
const TRIVIAL: [&str; 3] = ["std::chrono::duration", "std::chrono::time_point", "std::byte"];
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
/// What Lua guarantees of a userdata's bytes on every target.
const USERDATA_ALIGNMENT: u64 = 8;
/// Classes can contain themselves through containers.
const MAX_DEPTH: usize = 16;

pub struct Definitions<'a> {
    classes: HashMap<&'a str, &'a Decl>,
    enums: HashSet<&'a str>,
    /// Classes whose objects have an identity, because smart pointers hold them.
    objects: HashSet<&'a String>,
    codecs: &'a BTreeMap<String, String>,
}

impl<'a> Definitions<'a> {
    pub fn new(api: &'a Api, rules: &'a Rules) -> Self {
        let objects = rules.modules.iter().flat_map(|module| &module.objects).collect();
        let mut definitions =
            Definitions { classes: HashMap::new(), enums: HashSet::new(), objects, codecs: &rules.codecs };
        let mut pending: Vec<_> = api.declarations.iter().collect();
        while let Some(decl) = pending.pop() {
            match decl.kind {
                DeclKind::Class(_) => drop(definitions.classes.insert(&decl.qualified_name, decl)),
                DeclKind::Enum(_) => drop(definitions.enums.insert(&decl.qualified_name)),
                _ => {}
            }
            pending.extend(decl.children());
        }
        definitions
    }

    pub fn is_enum(&self, ty: &Type) -> bool {
        self.enums.contains(ty.key().as_str())
    }

    /// The definition of a class, or of a template instance with its arguments filled in.
    pub fn class(&self, ty: &Type) -> Option<Cow<'a, Decl>> {
        let Type::Named { name, arguments } = ty.plain() else { return None };
        let key = ty.key();
        if let Some(decl) = self.classes.get(key.as_str()) {
            return Some(Cow::Borrowed(decl));
        }
        let template = self.classes.get(name.as_str())?;
        let substitution = template.template.iter().cloned().zip(arguments.iter().cloned()).collect();
        let instance = template.instantiate(key, &substitution);
        instance.template.is_empty().then_some(Cow::Owned(instance))
    }

    /// Trivially copyable and free of pointers, so that its bytes are all there is to it.
    pub fn is_value(&self, decl: &Decl) -> bool {
        let class = class_of(decl);
        let is_trivial = |function: &Function| {
            let is_special = matches!(function.role, Role::CopyConstructor | Role::MoveConstructor | Role::Destructor);
            !function.is_virtual && (!is_special || function.is_defaulted)
        };
        let assigns_trivially = |member: &&Decl| member.function().is_some_and(|function| function.is_defaulted);
        class.alignment <= USERDATA_ALIGNMENT
            && !self.objects.contains(&decl.qualified_name)
            && class.bases.iter().all(|base| !base.is_virtual)
            && functions(class).all(is_trivial)
            && class.members.iter().filter(|member| member.name == "operator=").all(|member| assigns_trivially(&member))
            && self.is_destructible(decl)
            && parts(class).all(|ty| self.is_value_type(ty))
    }

    fn is_value_type(&self, ty: &Type) -> bool {
        match ty.plain() {
            Type::Bool | Type::Integer(_) | Type::Constant(_) => true,
            Type::Float(name) => name != "long double",
            Type::Array(element, _) => self.is_value_type(element),
            Type::Named { name, .. } if self.enums.contains(name.as_str()) || TRIVIAL.contains(&name.as_str()) => true,
            // A pair's or a tuple's assignment is never trivial.
            Type::Named { name, arguments } if TRANSPARENT.contains(&name.as_str()) => {
                !matches!(name.as_str(), "std::pair" | "std::tuple")
                    && arguments.iter().all(|ty| self.is_value_type(ty))
            }
            _ => self.class(ty).is_some_and(|decl| self.is_value(&decl)),
        }
    }

    pub fn is_destructible(&self, decl: &Decl) -> bool {
        let allocates = |member: &&Decl| matches!(member.name.as_str(), "operator new" | "operator delete");
        member_with_role(decl, Role::Destructor)
            .into_iter()
            .chain(decl.children().iter().filter(allocates))
            .all(is_usable)
    }

    pub fn is_copyable(&self, decl: &Decl) -> bool {
        self.copies(decl, 0)
    }

    fn copies(&self, decl: &Decl, depth: usize) -> bool {
        let class = class_of(decl);
        let parts_copy = || depth > MAX_DEPTH || parts(class).all(|ty| self.type_copies(ty, depth + 1));
        (depth > 0 || !class.is_abstract)
            && match member_with_role(decl, Role::CopyConstructor) {
                // A base may keep it protected.
                Some(copy) => copy.function().is_some_and(|function| {
                    !function.is_deleted && (copy.is_public() || depth > 0) && (!function.is_defaulted || parts_copy())
                }),
                None => !declares_move(decl) && parts_copy(),
            }
    }

    fn type_copies(&self, ty: &Type, depth: usize) -> bool {
        match ty.plain() {
            Type::Named { name, .. } if self.enums.contains(name.as_str()) || TRIVIAL.contains(&name.as_str()) => true,
            Type::Named { name, .. }
                if matches!(name.as_str(), "std::shared_ptr" | "std::weak_ptr" | "std::function") =>
            {
                true
            }
            Type::Named { name, arguments } if name.starts_with("std::") => {
                !NOT_COPYABLE.iter().any(|part| name.contains(part) && !name.contains("clock"))
                    && arguments.iter().all(|argument| self.type_copies(argument, depth))
            }
            // A system header's type is not read, but one that has a codec is copied to and from Lua.
            Type::Named { name, .. } => self.class(ty).map_or_else(
                || self.codecs.contains_key(name) || self.codecs.contains_key(&ty.key()),
                |decl| self.copies(&decl, depth),
            ),
            Type::Array(element, _) => self.type_copies(element, depth),
            Type::Opaque(_) | Type::RvalueReference(_) => false,
            _ => true,
        }
    }

    pub fn is_movable(&self, decl: &Decl) -> bool {
        member_with_role(decl, Role::MoveConstructor).map_or_else(|| self.is_copyable(decl), is_usable)
    }

    /// Whether `a = b` compiles for a const `b`.
    pub fn is_assignable(&self, ty: &Type) -> bool {
        let Some(decl) = self.class(ty) else {
            return !ty.is_const() && ty.referent().is_none() && self.type_copies(ty, 0);
        };
        let copies = |member: &&Decl| member.name == "operator=" && !takes_rvalue(member);
        !ty.is_const()
            && decl.children().iter().find(copies).map_or_else(
                || !declares_move(&decl) && parts(class_of(&decl)).all(|part| self.is_assignable(part)),
                is_usable,
            )
    }

    /// Whether the compiler gives the class a default constructor.
    pub fn has_implicit_default_constructor(&self, decl: &Decl) -> bool {
        let class = class_of(decl);
        let needs_nothing = |ty: &Type| {
            ty.referent().is_none()
                && !ty.is_const()
                && !matches!(ty.plain(), Type::Named { name, .. } if needs_arguments(name))
                && self.class(ty).is_none_or(|part| self.is_default_constructible(&part))
        };
        !functions(class).any(Function::is_constructor)
            && class.bases.iter().all(|base| needs_nothing(&base.ty))
            && class
                .members
                .iter()
                .filter_map(Decl::field)
                .all(|field| field.has_initializer || needs_nothing(&field.ty))
    }

    /// Counts constructors that only a derived class can call.
    pub fn is_default_constructible(&self, decl: &Decl) -> bool {
        let is_default = |function: &Function| {
            function.role == Role::Constructor && function.required() == 0 && !function.is_deleted
        };
        functions(class_of(decl)).any(is_default) || self.has_implicit_default_constructor(decl)
    }

    /// Whether `test` holds for any type inside a data member of the class, of its bases or of its members' classes.
    pub fn stores(&self, decl: &Decl, test: &dyn Fn(&Type) -> bool) -> bool {
        let mut seen = HashSet::new();
        let mut pending: Vec<Type> = parts(class_of(decl)).cloned().collect();
        while let Some(ty) = pending.pop() {
            if test(&ty) {
                return true;
            }
            match ty.plain() {
                Type::Array(element, _) => pending.push((**element).clone()),
                Type::Named { name, .. } if name == "std::function" => {}
                Type::Named { arguments, .. } if seen.insert(ty.key()) => match self.class(&ty) {
                    Some(inner) => pending.extend(parts(class_of(&inner)).cloned()),
                    None => pending.extend_from_slice(arguments),
                },
                _ => {}
            }
        }
        false
    }

    /// Whether a copy of the class can point at other objects.
    pub fn points_at_objects(&self, decl: &Decl) -> bool {
        self.stores(decl, &|ty| {
            ty.pointee().or(ty.referent()).is_some_and(|target| matches!(target.plain(), Type::Named { .. }))
        })
    }

    /// Whether a copy of the class can need anything kept alive, perhaps through a hidden implementation.
    pub fn may_hold_links(&self, decl: &Decl) -> bool {
        let is_indirect = |ty: &Type| {
            ["std::unique_ptr", "std::shared_ptr", "std::function"].iter().any(|name| ty.arguments_of(name).is_some())
        };
        self.stores(decl, &|ty| ty.pointee().or(ty.referent()).is_some() || is_indirect(ty))
    }
}

/// The standard classes with no default constructor that other classes commonly contain.
fn needs_arguments(name: &str) -> bool {
    name.starts_with("std::")
        && ["_error", "_argument", "_range", "_wrapper", "_guard"].iter().any(|it| name.ends_with(it))
}

pub fn class_of(decl: &Decl) -> &Class {
    match &decl.kind {
        DeclKind::Class(class) => class,
        _ => unreachable!("{} is not a class", decl.qualified_name),
    }
}

fn functions(class: &Class) -> impl Iterator<Item = &Function> {
    class.members.iter().filter_map(Decl::function)
}

/// The types of the bases and data members.
fn parts(class: &Class) -> impl Iterator<Item = &Type> {
    class.bases.iter().map(|base| &base.ty).chain(class.members.iter().filter_map(Decl::field).map(|field| &field.ty))
}

pub fn member_with_role(decl: &Decl, role: Role) -> Option<&Decl> {
    decl.children().iter().find(|member| member.function().is_some_and(|function| function.role == role))
}

fn is_usable(member: &Decl) -> bool {
    member.is_public() && member.function().is_some_and(|function| !function.is_deleted)
}

fn takes_rvalue(member: &Decl) -> bool {
    member
        .function()
        .and_then(|function| function.parameters.first())
        .is_some_and(|first| first.ty.is_rvalue_reference())
}

fn declares_move(decl: &Decl) -> bool {
    member_with_role(decl, Role::MoveConstructor).is_some()
        || decl.children().iter().any(|member| member.name == "operator=" && takes_rvalue(member))
}

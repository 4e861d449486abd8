//! The definitions that the parse saw, by name, and what their classes store.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap, HashSet};

use crate::api::{Api, Class, Decl, DeclKind, Role, Type};
use crate::rules::Rules;

pub struct Definitions<'a> {
    classes: HashMap<&'a str, &'a Decl>,
    enums: HashSet<&'a str>,
    /// Functions and variables.
    entities: HashMap<&'a str, Vec<&'a Decl>>,
    /// Classes whose objects have an identity, because smart pointers hold them.
    pub objects: HashSet<&'a String>,
    pub codecs: &'a BTreeMap<String, String>,
}

impl<'a> Definitions<'a> {
    pub fn new(api: &'a Api, rules: &'a Rules) -> Self {
        let (mut classes, mut enums, mut entities) = (HashMap::new(), HashSet::new(), HashMap::<_, Vec<_>>::new());
        for decl in api.all() {
            let name = decl.qualified_name.as_str();
            match decl.kind {
                DeclKind::Class(_) => drop(classes.insert(name, decl)),
                DeclKind::Enum(_) => drop(enums.insert(name)),
                DeclKind::Function(_) | DeclKind::Variable(_) => entities.entry(name).or_default().push(decl),
                _ => {}
            }
        }
        let objects = rules.modules.iter().flat_map(|module| &module.objects).collect();
        Definitions { classes, enums, entities, objects, codecs: &rules.codecs }
    }

    /// The functions and variables of a qualified name, bound or not.
    pub fn entities(&self, name: &str) -> &[&'a Decl] {
        self.entities.get(name).map_or(&[], Vec::as_slice)
    }

    pub fn is_enum(&self, ty: &Type) -> bool {
        matches!(ty.value().plain(), Type::Named { name, .. } if self.enums.contains(name.as_str()))
    }

    /// The definition of a class, or of a template instance with its arguments filled in.
    pub fn class(&self, ty: &Type) -> Option<Cow<'a, Decl>> {
        let Type::Named { name, arguments } = ty.plain() else { return None };
        let key = ty.key();
        if let Some(decl) = self.classes.get(key.as_str()) {
            return Some(Cow::Borrowed(decl));
        }
        // A recursive template would go on for ever with such arguments as `N - 1` and `Rest...`.
        let is_unknown = |ty: &Type| {
            matches!(ty, Type::Opaque(_) | Type::Unspellable(_))
                || matches!(ty, Type::Constant(text) | Type::HiddenConstant(text) if text.contains(' '))
        };
        let template = self.classes.get(name.as_str()).filter(|_| !arguments.iter().any(is_unknown))?;
        let substitution = template.template.iter().cloned().zip(arguments.iter().cloned()).collect();
        let mut instance = Some(template.instantiate(key, &substitution)).filter(|it| it.template.is_empty())?;
        if let DeclKind::Class(class) = &mut instance.kind {
            // libclang says of no template whether it inherits a pure function.
            class.is_abstract |= !self.pure_functions(class).is_empty();
        }
        Some(Cow::Owned(instance))
    }

    /// The names of those that the class declares, or inherits and does not override.
    fn pure_functions(&self, class: &Class) -> Vec<String> {
        let bases = class.bases.iter().filter_map(|base| self.class(&base.ty));
        let inherited =
            bases.filter(|base| class_of(base).is_abstract).flat_map(|base| self.pure_functions(class_of(&base)));
        let is_pure = |member: &&Decl| member.function().is_some_and(|it| it.is_pure && it.role != Role::Destructor);
        let own = class.members.iter().filter(is_pure).map(|member| member.name.clone());
        inherited.filter(|name| class.members.iter().all(|member| member.name != *name)).chain(own).collect()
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

pub fn class_of(decl: &Decl) -> &Class {
    match &decl.kind {
        DeclKind::Class(class) => class,
        _ => unreachable!("{} is not a class", decl.qualified_name),
    }
}

/// The types of the bases and data members.
pub fn parts(class: &Class) -> impl Iterator<Item = &Type> {
    class.bases.iter().map(|base| &base.ty).chain(class.members.iter().filter_map(Decl::field).map(|field| &field.ty))
}

//! An index of all parsed definitions, bound or not, with queries about the data that a class stores.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};

use crate::api::{Api, Decl, DeclKind, StdKind, Substitution, Type};
use crate::rules::Rules;

pub struct Definitions<'a> {
    classes: HashMap<&'a str, &'a Decl>,
    /// Keyed by the name of the primary template.
    partial_specializations: HashMap<&'a str, Vec<&'a Decl>>,
    enums: HashSet<&'a str>,
    /// Functions and variables, by qualified name.
    entities: HashMap<&'a str, Vec<&'a Decl>>,
    /// Classes that a smart pointer holds somewhere. Their objects have an identity, so they are never values.
    pub objects: HashSet<&'a String>,
    /// The keys of the function pointer types that a public function returns or a public variable has.
    pub function_pointers: HashSet<String>,
}

impl<'a> Definitions<'a> {
    pub fn new(api: &'a Api, rules: &'a Rules) -> Self {
        let (mut classes, mut enums, mut entities) = (HashMap::new(), HashSet::new(), HashMap::<_, Vec<&Decl>>::new());
        let mut partial_specializations = HashMap::<_, Vec<_>>::new();
        for decl in api.all() {
            let name = decl.qualified_name.as_str();
            match decl.kind {
                _ if !pattern_of(decl).is_empty() => partial_specializations.entry(name).or_default().push(decl),
                DeclKind::Class(_) => drop(classes.insert(name, decl)),
                DeclKind::Enum(_) => drop(enums.insert(name)),
                DeclKind::Function(_) | DeclKind::Variable(_) => entities.entry(name).or_default().push(decl),
                _ => {}
            }
        }
        let objects = rules.modules.iter().flat_map(|module| &module.objects).collect();
        let given = entities.values().flatten().filter(|decl| decl.is_public()).filter_map(|decl| decl.types().pop());
        let function_pointers = given.filter(|ty| ty.is_function_pointer()).map(Type::key).collect();
        Definitions { classes, partial_specializations, enums, entities, objects, function_pointers }
    }

    /// The functions and variables with this qualified name.
    pub fn entities(&self, name: &str) -> &[&'a Decl] {
        self.entities.get(name).map_or(&[], Vec::as_slice)
    }

    /// Whether the headers define a class, a template or an enum of this name.
    pub fn is_defined(&self, name: &str) -> bool {
        self.classes.contains_key(name) || self.partial_specializations.contains_key(name) || self.enums.contains(name)
    }

    pub fn is_enum(&self, ty: &Type) -> bool {
        matches!(ty.value().plain(), Type::Named { name, .. } if self.enums.contains(name.as_str()))
    }

    /// The definition of a class. For a template instance, the template with its arguments substituted.
    pub fn class(&self, ty: &Type) -> Option<Cow<'a, Decl>> {
        let Type::Named { name, arguments } = ty.plain() else { return None };
        let key = ty.key();
        if let Some(decl) = self.classes.get(key.as_str()) {
            return Some(Cow::Borrowed(decl));
        }
        // Arguments such as `N - 1` and `Rest...` are not evaluated, so a recursive template would never end.
        let is_unknown = |ty: &Type| {
            matches!(ty, Type::Opaque(_) | Type::Unspellable(_))
                || matches!(ty, Type::Constant(text) | Type::HiddenConstant(text) if text.contains(' '))
        };
        let (template, substitution) =
            self.template_for(name, arguments).filter(|_| !arguments.iter().any(is_unknown))?;
        Some(template.instantiate(key, &substitution)).filter(|it| it.template.is_empty()).map(Cow::Owned)
    }

    /// The primary template or partial specialization that defines an instance, with the deduced arguments. `None` if a
    /// specialization's pattern is too complex to match here.
    fn template_for(&self, name: &str, arguments: &[Type]) -> Option<(&'a Decl, Substitution)> {
        let partial = self.partial_specializations.get(name).map_or(&[][..], Vec::as_slice);
        let deduce = |decl: &Decl, arguments: &[Type]| {
            let mut found = Substitution::new();
            Type::deduce_all(pattern_of(decl), arguments, &decl.template, &mut found).then_some(found)
        };
        let is_opaque = |ty: &Type| matches!(ty, Type::Unspellable(_) | Type::Opaque(_) | Type::Function { .. });
        if partial.iter().flat_map(|decl| pattern_of(decl)).any(|ty| ty.any(&is_opaque)) {
            return None;
        }
        let fitting: Vec<_> = partial.iter().filter_map(|&decl| Some((decl, deduce(decl, arguments)?))).collect();
        if fitting.is_empty() {
            let primary = *self.classes.get(name)?;
            return Some((primary, primary.template.iter().cloned().zip(arguments.iter().cloned()).collect()));
        }
        let is_narrowest = |decl: &Decl| fitting.iter().all(|(other, _)| deduce(other, pattern_of(decl)).is_some());
        fitting.iter().find(|(decl, _)| is_narrowest(decl)).cloned()
    }

    /// The nearest namespace that encloses the class `name`.
    pub fn namespace_of<'n>(&self, name: &'n str) -> &'n str {
        let template = name.split('<').next().unwrap_or(name);
        let scope = template.rsplit_once("::").map_or("", |(scope, _)| scope);
        if self.classes.contains_key(scope) { self.namespace_of(scope) } else { scope }
    }

    /// Every type that an object of the class stores, recursively through bases, members, arrays and template
    /// arguments.
    pub fn stored(&self, decl: &Decl) -> impl Iterator<Item = Type> + use<'_, 'a> {
        let mut seen = HashSet::new();
        let mut pending: Vec<Type> = subobjects(decl).cloned().collect();
        std::iter::from_fn(move || {
            let ty = pending.pop()?;
            match ty.plain() {
                Type::Array(element, _) => pending.push((**element).clone()),
                Type::Named { arguments, .. } if !ty.is(StdKind::Function) && seen.insert(ty.key()) => {
                    match self.class(&ty) {
                        Some(inner) => pending.extend(subobjects(&inner).cloned()),
                        None => pending.extend_from_slice(arguments),
                    }
                }
                _ => {}
            }
            Some(ty)
        })
    }

    pub fn stores(&self, decl: &Decl, test: &dyn Fn(&Type) -> bool) -> bool {
        self.stored(decl).any(|ty| test(&ty))
    }

    /// Whether the class stores a pointer or a reference to another class.
    pub fn points_at_objects(&self, decl: &Decl) -> bool {
        self.stores(decl, &|ty| {
            ty.pointee().or(ty.referent()).is_some_and(|target| matches!(target.plain(), Type::Named { .. }))
        })
    }

    /// Whether an object of the class may depend on other objects staying alive: it stores a pointer, a reference, a
    /// smart pointer or a `std::function`.
    pub fn may_hold_links(&self, decl: &Decl) -> bool {
        let is_indirect = |ty: &Type| ty.smart_pointee().is_some() || ty.is(StdKind::Function);
        self.stores(decl, &|ty| ty.pointee().or(ty.referent()).is_some() || is_indirect(ty))
    }
}

fn pattern_of(decl: &Decl) -> &[Type] {
    if let DeclKind::Class(class) = &decl.kind { &class.pattern } else { &[] }
}

/// The types of a class's direct bases and data members.
pub fn subobjects(class: &Decl) -> impl Iterator<Item = &Type> {
    class.bases().iter().map(|base| &base.ty).chain(class.children().iter().filter_map(Decl::field).map(|it| &it.ty))
}

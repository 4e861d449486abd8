//! What C++ lets one do with a type. Clang answers for classes, and the table of standard types for containers.

use std::collections::{BTreeSet, HashSet};

use anyhow::Result;

use super::catalog::Catalog;
use super::definitions::{Definitions, parts};
use crate::api::{Answers, Compiler, Decl, Form, Role, Traits, Type};

/// What Lua guarantees of a userdata's bytes on every target.
const USERDATA_ALIGNMENT: u64 = 8;

/// A number, or anything else that does all that a number does.
const REGULAR: Traits = Traits {
    is_abstract: false,
    is_ownable: true,
    is_default_constructible: true,
    is_copyable: true,
    copies_implicitly: true,
    is_movable: true,
    is_assignable: true,
    is_trivially_copyable: false,
    alignment: 0,
};

pub struct Abilities<'a> {
    definitions: &'a Definitions<'a>,
    answers: Answers,
}

/// Asks about the bound classes, the elements of their containers, and the types that have codecs.
pub fn learn<'a>(catalog: &Catalog, definitions: &'a Definitions, compiler: &dyn Compiler) -> Result<Abilities<'a>> {
    let classes = || catalog.classes.iter().filter(|class| class.interface.is_none()).map(|class| &class.decl);
    let stored: Vec<_> = classes().flat_map(|class| definitions.stored(class)).collect();
    let elements = stored.iter().filter_map(Type::elements).flatten();
    let members = classes().flat_map(Decl::children).chain(catalog.loose.iter().map(|placed| placed.decl));
    let converted = members.flat_map(Decl::types).flat_map(Type::walk).filter(|ty| catalog.conversion_of(ty).is_some());
    let is_class = |ty: &&Type| matches!(ty.plain(), Type::Named { .. }) && !definitions.is_enum(ty);
    let others = elements.chain(converted).filter(|ty| is_class(ty) && ty.form().is_none() && ty.is_spellable());
    let keys: BTreeSet<_> = classes().map(|class| class.qualified_name.clone()).chain(others.map(Type::key)).collect();

    let mut answers = compiler.traits(keys.into_iter().collect())?;
    let subclasses = catalog.classes.iter().filter(|class| class.interface.is_some());
    let only_owned = Traits { is_ownable: true, ..Traits::default() };
    answers.extend(subclasses.map(|class| (class.decl.qualified_name.clone(), only_owned)));
    Ok(Abilities { definitions, answers })
}

impl Abilities<'_> {
    pub fn of(&self, ty: &Type) -> Traits {
        self.of_type(ty, &mut HashSet::new())
    }

    pub fn of_class(&self, decl: &Decl) -> Traits {
        self.corrected(decl, &mut HashSet::new())
    }

    /// Trivially copyable and free of pointers, so that its bytes are all there is to it.
    pub fn is_value(&self, decl: &Decl, traits: &Traits) -> bool {
        let is_trivial = traits.is_trivially_copyable && traits.copies_implicitly && traits.is_ownable;
        is_trivial && traits.alignment <= USERDATA_ALIGNMENT && self.holds_only_bytes(decl)
    }

    fn holds_only_bytes(&self, decl: &Decl) -> bool {
        !self.definitions.objects.contains(&decl.qualified_name) && parts(decl).all(|ty| self.is_bytes(ty))
    }

    fn is_bytes(&self, ty: &Type) -> bool {
        match (ty.plain(), ty.standard()) {
            (_, Some((row, _))) => row.is_inline && ty.elements().into_iter().flatten().all(|ty| self.is_bytes(ty)),
            (Type::Bool | Type::Integer(_), _) => true,
            // Its alignment differs between platforms.
            (Type::Float(name), _) => name != "long double",
            (Type::Array(element, _), _) => self.is_bytes(element),
            _ => {
                self.definitions.is_enum(ty) || self.definitions.class(ty).is_some_and(|it| self.holds_only_bytes(&it))
            }
        }
    }

    /// `open` has the classes that are being asked about, since one can contain itself through a container.
    fn of_type(&self, ty: &Type, open: &mut HashSet<String>) -> Traits {
        let mut traits = match (ty.plain(), ty.form(), ty.elements()) {
            (Type::Array(element, _), ..) => self.of_type(element, open),
            (_, Some(form), Some(elements)) => {
                let all: Vec<_> = elements.iter().map(|element| self.of_type(element, open)).collect();
                let constructed = match form {
                    Form::Array | Form::Tuple => all.len(),
                    Form::Variant => 1,
                    _ => 0,
                };
                Traits {
                    is_default_constructible: all.iter().take(constructed).all(|it| it.is_default_constructible),
                    is_copyable: all.iter().all(|it| it.is_copyable),
                    // A container assigns to the elements that it has, and copies the others.
                    is_assignable: all.iter().all(|it| it.is_assignable && it.is_copyable),
                    ..REGULAR
                }
            }
            (_, Some(Form::UniquePointer | Form::Stream), _) => {
                Traits { is_copyable: false, is_assignable: false, ..REGULAR }
            }
            (Type::Named { .. }, None, _) if !self.definitions.is_enum(ty) => match self.definitions.class(ty) {
                Some(decl) => self.corrected(&decl, open),
                None => self.answers.get(&ty.key()).copied().unwrap_or_default(),
            },
            (Type::Opaque(_) | Type::Unspellable(_) | Type::RvalueReference(_), ..) => Traits::default(),
            _ => REGULAR,
        };
        if ty.is_const() || ty.referent().is_some() {
            (traits.is_assignable, traits.is_default_constructible) = (false, false);
        }
        traits
    }

    /// A standard container claims to be copyable whatever its elements are, and so does a class that has one.
    fn corrected(&self, decl: &Decl, open: &mut HashSet<String>) -> Traits {
        let mut traits = self.answers.get(&decl.qualified_name).copied().unwrap_or_default();
        if open.insert(decl.qualified_name.clone()) {
            let copies = |member: &Decl| member.function().is_some_and(|it| it.role == Role::CopyConstructor);
            let assigns = |member: &Decl| member.operator_symbol() == Some("=");
            let mut all = |is_special: &dyn Fn(&Decl) -> bool, test: fn(Traits) -> bool| {
                self.reached_containers(decl, is_special).iter().all(|ty| test(self.of_type(ty, open)))
            };
            traits.is_copyable = traits.is_copyable && all(&copies, |it| it.is_copyable);
            traits.is_assignable = traits.is_assignable && all(&assigns, |it| it.is_assignable);
            traits.copies_implicitly &= traits.is_copyable;
            open.remove(&decl.qualified_name);
        }
        traits
    }

    /// The containers that a special member function reaches, if the compiler writes it.
    fn reached_containers(&self, decl: &Decl, is_special: &dyn Fn(&Decl) -> bool) -> Vec<Type> {
        let is_written = |member: &Decl| is_special(member) && member.function().is_some_and(|it| !it.is_defaulted);
        let inside = |mut ty: &Type| {
            while let Type::Array(element, _) = ty.plain() {
                ty = element;
            }
            let nested = self.definitions.class(ty).map(|inner| self.reached_containers(&inner, is_special));
            nested.unwrap_or_else(|| Vec::from_iter(ty.elements().map(|_| ty.value().clone())))
        };
        if decl.children().iter().any(is_written) { Vec::new() } else { parts(decl).flat_map(inside).collect() }
    }
}

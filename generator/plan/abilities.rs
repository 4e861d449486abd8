//! Decides whether a type can be constructed, copied, moved and assigned. Clang's traits are the starting point for a
//! class, and a standard container's follow from its elements.

use std::collections::{BTreeSet, HashMap, HashSet};

use anyhow::Result;

use super::catalog::Catalog;
use super::custom_vectors::CustomVectors;
use super::definitions::{Definitions, subobjects};
use crate::api::{Compiler, Decl, Role, StdKind, Traits, TraitsByType, Type};

/// The alignment that Lua guarantees for a userdata's memory on every target.
const USERDATA_ALIGNMENT: u64 = 8;

/// The traits of a regular type, such as a number, which supports every operation.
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
    answers: TraitsByType,
    /// The value of the rule `copyable`, by class name.
    copyable: HashMap<String, bool>,
}

/// Queries the compiler's traits for the bound classes, the elements of their containers, the types with codecs, and the
/// custom vectors.
pub fn learn<'a>(
    catalog: &Catalog,
    definitions: &'a Definitions,
    vectors: &CustomVectors,
    compiler: &dyn Compiler,
) -> Result<Abilities<'a>> {
    let classes = || catalog.classes.iter().filter(|class| class.interface.is_none()).map(|class| &class.decl);
    let stored: Vec<_> = classes().flat_map(|class| definitions.stored(class)).collect();
    let elements = stored.iter().filter_map(Type::elements).flatten();
    let converted = catalog.used_types().filter(|ty| catalog.conversion_of(ty).is_some());
    let is_class = |ty: &&Type| matches!(ty.plain(), Type::Named { .. }) && !definitions.is_enum(ty);
    let others = elements.chain(converted).filter(|ty| is_class(ty) && ty.std_kind().is_none() && ty.is_spellable());
    let keys: BTreeSet<_> = classes().map(|class| class.qualified_name.clone()).chain(others.map(Type::key)).collect();

    let mut answers = compiler.traits(keys.into_iter().chain(vectors.keys().cloned()).collect())?;
    let subclasses = catalog.classes.iter().filter(|class| class.interface.is_some());
    let only_owned = Traits { is_ownable: true, ..Traits::default() };
    answers.extend(subclasses.map(|class| (class.decl.qualified_name.clone(), only_owned)));
    let copyable = catalog.classes.iter().filter_map(|it| Some((it.decl.qualified_name.clone(), it.rule.is_copyable?)));
    Ok(Abilities { definitions, answers, copyable: copyable.collect() })
}

impl Abilities<'_> {
    pub fn of(&self, ty: &Type) -> Traits {
        self.of_type(ty, &mut HashSet::new())
    }

    pub fn of_class(&self, decl: &Decl) -> Traits {
        self.corrected(decl, &mut HashSet::new())
    }

    /// Whether C++ can copy the class, and only the fear of a double free keeps Lua from doing so.
    pub fn only_suspects_copy(&self, decl: &Decl) -> bool {
        self.answers.get(&decl.qualified_name).is_some_and(|it| it.is_copyable)
            && !self.copyable.contains_key(&decl.qualified_name)
            && may_free_twice(decl, &is_copy_constructor)
    }

    /// Whether a class is a value: trivially copyable and free of pointers, so that LuaGlue can store it as plain
    /// bytes.
    pub fn is_value(&self, decl: &Decl, traits: &Traits) -> bool {
        let is_trivial = traits.is_trivially_copyable && traits.copies_implicitly && traits.is_ownable;
        is_trivial && traits.alignment <= USERDATA_ALIGNMENT && self.is_pointer_free(decl)
    }

    fn is_pointer_free(&self, decl: &Decl) -> bool {
        !self.definitions.objects.contains(&decl.qualified_name) && subobjects(decl).all(|ty| self.is_bytes(ty))
    }

    fn is_bytes(&self, ty: &Type) -> bool {
        match (ty.plain(), ty.standard()) {
            (_, Some((row, _))) => row.is_inline && ty.elements().into_iter().flatten().all(|ty| self.is_bytes(ty)),
            (Type::Bool | Type::Integer(_), _) => true,
            // The alignment of `long double` differs between platforms.
            (Type::Float(name), _) => name != "long double",
            (Type::Array(element, _), _) => self.is_bytes(element),
            _ => self.definitions.is_enum(ty) || self.definitions.class(ty).is_some_and(|it| self.is_pointer_free(&it)),
        }
    }

    /// `open` holds the classes whose evaluation is in progress, because a class can contain itself through a
    /// container.
    fn of_type(&self, ty: &Type, open: &mut HashSet<String>) -> Traits {
        let mut traits = match (ty.plain(), ty.std_kind(), ty.elements()) {
            (Type::Array(element, _), ..) => self.of_type(element, open),
            (_, Some(kind), Some(elements)) => {
                let all: Vec<_> = elements.iter().map(|element| self.of_type(element, open)).collect();
                let constructed = match kind {
                    StdKind::Array | StdKind::Tuple => all.len(),
                    StdKind::Variant => 1,
                    _ => 0,
                };
                Traits {
                    is_default_constructible: all.iter().take(constructed).all(|it| it.is_default_constructible),
                    is_copyable: all.iter().all(|it| it.is_copyable),
                    // Assigning a container assigns to its existing elements and copy-constructs the rest.
                    is_assignable: all.iter().all(|it| it.is_assignable && it.is_copyable),
                    ..REGULAR
                }
            }
            _ if ty.is(StdKind::UniquePointer) || ty.is_stream() => {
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

    /// Clang's traits for a class, without implicit copy operations that would fail to compile or cause a double free.
    fn corrected(&self, decl: &Decl, open: &mut HashSet<String>) -> Traits {
        let mut traits = self.answers.get(&decl.qualified_name).copied().unwrap_or_default();
        if open.insert(decl.qualified_name.clone()) {
            let moves = |member: &Decl| member.function().is_some_and(|it| it.role == Role::MoveConstructor);
            let assigns = |member: &Decl| member.operator_symbol() == Some("=");
            let was_copyable = traits.is_copyable;
            traits.is_copyable &=
                self.is_special_member_safe(decl, &is_copy_constructor, &mut |ty| self.of_type(ty, open).is_copyable);
            traits.is_assignable &=
                self.is_special_member_safe(decl, &assigns, &mut |ty| self.of_type(ty, open).is_assignable);
            traits.copies_implicitly &= traits.is_copyable;
            // A class with a destructor and no move constructor moves by copying, so it cannot move if it cannot be
            // copied.
            let moves_by_copy = has_own(decl, &is_destructor) && !decl.children().iter().any(moves);
            traits.is_movable &= !(moves_by_copy && was_copyable && !traits.is_copyable);
            open.remove(&decl.qualified_name);
        }
        traits
    }

    /// Whether the special member function that `is_special` selects is safe to use. A user-provided one is trusted. An
    /// implicit one is unsafe if it copies a pointer that the destructor may free, or if `allows` rejects a container
    /// member: standard containers claim to be copyable whatever their elements are.
    fn is_special_member_safe(
        &self,
        decl: &Decl,
        is_special: &dyn Fn(&Decl) -> bool,
        allows: &mut dyn FnMut(&Type) -> bool,
    ) -> bool {
        let mut allow = |ty: &Type| match self.definitions.class(ty) {
            Some(inner) => self.is_special_member_safe(&inner, is_special, allows),
            None => ty.elements().is_none() || allows(ty.value()),
        };
        let is_wanted = self.copyable.get(&decl.qualified_name).copied().unwrap_or(!may_free_twice(decl, is_special));
        is_wanted && (has_own(decl, is_special) || subobjects(decl).map(innermost).all(&mut allow))
    }
}

/// Whether the class declares a member function that `is_it` accepts and that is not `= default`.
fn has_own(class: &Decl, is_it: &dyn Fn(&Decl) -> bool) -> bool {
    class.children().iter().any(|member| is_it(member) && member.function().is_some_and(|it| !it.is_defaulted))
}

/// Whether the class has a raw pointer and a destructor, and leaves the copying that `is_special` selects to the compiler.
fn may_free_twice(class: &Decl, is_special: &dyn Fn(&Decl) -> bool) -> bool {
    let has_pointer = class.children().iter().filter_map(Decl::field).any(|it| innermost(&it.ty).pointee().is_some());
    has_pointer && has_own(class, &is_destructor) && !class.children().iter().any(is_special)
}

fn is_copy_constructor(member: &Decl) -> bool {
    member.function().is_some_and(|function| function.role == Role::CopyConstructor)
}

fn is_destructor(member: &Decl) -> bool {
    member.function().is_some_and(|function| function.role == Role::Destructor)
}

/// The element type of a possibly multidimensional C array, or else `ty` itself.
fn innermost(ty: &Type) -> &Type {
    if let Type::Array(element, _) = ty.plain() { innermost(element) } else { ty }
}

//! The read-only context of the passes that plan functions and fields: everything that is known about the types.

use super::SkipReason;
use super::abilities::Abilities;
use super::catalog::Catalog;
use super::custom_vectors::{self, CustomVectors};
use super::definitions::Definitions;
use super::feasibility::Linkage;
use crate::api::{Decl, Traits, Type};
use crate::model::CallbackRule;
use crate::rules::{Conversion, Rules};

pub struct Types<'a> {
    pub catalog: &'a Catalog<'a>,
    pub definitions: &'a Definitions<'a>,
    pub abilities: &'a Abilities<'a>,
    pub linkage: &'a Linkage<'a>,
    pub callbacks: &'a [CallbackRule],
    /// See `Rules::plain_callbacks`.
    pub plain_callbacks: bool,
    /// Indexed like `Catalog::classes`.
    pub traits: Vec<Traits>,
    /// Whether each class is a value. See `Abilities::is_value`.
    pub is_value: Vec<bool>,
    /// The custom vectors that convert to tables.
    pub vectors: CustomVectors,
}

impl<'a> Types<'a> {
    pub fn new(
        catalog: &'a Catalog,
        definitions: &'a Definitions,
        abilities: &'a Abilities,
        linkage: &'a Linkage,
        mut vectors: CustomVectors,
        rules: &'a Rules,
    ) -> Self {
        let traits: Vec<_> = catalog.classes.iter().map(|class| abilities.of_class(&class.decl)).collect();
        let classes = catalog.classes.iter().zip(&traits);
        let is_value = classes.map(|(class, traits)| abilities.is_value(&class.decl, traits)).collect();
        let (callbacks, plain_callbacks) = (&rules.callbacks, rules.plain_callbacks);
        let types = Types {
            catalog,
            definitions,
            abilities,
            linkage,
            callbacks,
            plain_callbacks,
            traits,
            is_value,
            vectors: CustomVectors::new(),
        };
        vectors.retain(|key, element| custom_vectors::is_convertible(&types, key, element));
        Types { vectors, ..types }
    }

    pub fn decl(&self, class: usize) -> &'a Decl {
        &self.catalog.classes[class].decl
    }

    pub fn ty(&self, class: usize) -> Type {
        Type::named(&self.decl(class).qualified_name)
    }

    pub fn class_of(&self, ty: &Type) -> Option<usize> {
        self.catalog.class_of(ty)
    }

    pub fn pointed_class(&self, ty: &Type) -> Option<usize> {
        self.class_of(ty.pointee()?)
    }

    pub fn may_hold_links(&self, class: usize) -> bool {
        self.definitions.may_hold_links(self.decl(class))
    }

    /// The class that a `via` rule converts `ty` to and from.
    pub fn via_class(&self, ty: &Type) -> Result<Option<usize>, SkipReason> {
        let Some(Conversion::Via(name)) = self.catalog.conversion_of(ty) else { return Ok(None) };
        let class = [name.clone(), format!("::{name}")].into_iter().find_map(|name| self.class_of(&Type::named(name)));
        class.map(Some).ok_or_else(|| format!("{name} is not a bound class"))
    }
}

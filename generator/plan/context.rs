//! What every planning step reads.

use std::cell::RefCell;
use std::collections::BTreeSet;

use super::Unbound;
use super::catalog::{Catalog, NamedType};
use super::definitions::{Definitions, class_of};
use super::inheritance::{add_inherited_members, repeated_bases};
use crate::api::{self, Access, Api, Decl, DeclKind, Type};
use crate::model::{Doc, Enum, Enumerator};
use crate::rules::{Rules, StaleGuards};

pub struct Context<'a> {
    pub rules: &'a Rules,
    pub stale_guards: StaleGuards<'a>,
    pub definitions: Definitions<'a>,
    pub catalog: Catalog<'a>,
    pub enums: Vec<Enum>,
    /// The standard classes that have been given a shape.
    pub standard_types: RefCell<BTreeSet<String>>,
    /// By class.
    pub is_value: Vec<bool>,
    /// By class: the public bases that are bound, nearest first.
    pub bases: Vec<Vec<usize>>,
    /// By class: the positions of its members, in the order of their names.
    sorted_members: Vec<Vec<usize>>,
}

impl<'a> Context<'a> {
    pub fn new(api: &'a Api, rules: &'a Rules, stale_guards: StaleGuards<'a>) -> Self {
        let definitions = Definitions::new(api, rules);
        let mut catalog = Catalog::build(api, rules, &definitions);
        add_inherited_members(&mut catalog, rules, &definitions);
        let is_value = catalog.classes.iter().map(|class| definitions.is_value(&class.decl)).collect();
        let sort = |class: &NamedType| {
            let members = class.decl.children();
            let mut positions: Vec<_> = (0..members.len()).collect();
            positions.sort_by_key(|&position| &members[position].name);
            positions
        };
        let mut context = Context {
            sorted_members: catalog.classes.iter().map(sort).collect(),
            rules,
            stale_guards,
            definitions,
            catalog,
            is_value,
            standard_types: RefCell::default(),
            enums: Vec::new(),
            bases: Vec::new(),
        };
        context.enums = context.catalog.enums.iter().map(|named| context.bound_enum(named)).collect();
        context.bases = (0..context.catalog.classes.len()).map(|class| context.all_bases(class)).collect();
        context
    }

    pub fn decl(&self, class: usize) -> &Decl {
        &self.catalog.classes[class].decl
    }

    pub fn members_named<'s>(&'s self, class: usize, name: &'s str) -> impl Iterator<Item = &'s Decl> {
        let (members, sorted) = (self.decl(class).children(), &self.sorted_members[class]);
        let first = sorted.partition_point(|&position| members[position].name.as_str() < name);
        sorted[first..].iter().map(|&position| &members[position]).take_while(move |member| member.name == name)
    }

    pub fn is_a(&self, class: usize, base: usize) -> bool {
        class == base || self.bases[class].contains(&base)
    }

    /// The nearest bound classes among the public bases of `decl`.
    pub fn direct_bases(&self, decl: &Decl) -> Vec<usize> {
        let nearest = |ty: &Type| match self.catalog.class_of(ty) {
            Some(class) => vec![class],
            None => self.definitions.class(ty).map(|base| self.direct_bases(&base)).unwrap_or_default(),
        };
        class_of(decl)
            .bases
            .iter()
            .filter(|base| base.access == Access::Public)
            .flat_map(|base| nearest(&base.ty))
            .collect()
    }

    fn all_bases(&self, class: usize) -> Vec<usize> {
        let mut bases = vec![class];
        let mut next = 0;
        while let Some(&base) = bases.get(next) {
            for further in self.direct_bases(self.decl(base)) {
                if !bases.contains(&further) {
                    bases.push(further);
                }
            }
            next += 1;
        }
        let repeated = repeated_bases(self.decl(class), &self.definitions);
        bases.into_iter().skip(1).filter(|&base| !repeated.contains(&self.decl(base).qualified_name)).collect()
    }

    /// The expression for the bytes that an object holds besides itself.
    pub fn native_size(&self, class: usize) -> Option<&String> {
        std::iter::once(&class)
            .chain(&self.bases[class])
            .find_map(|&class| self.catalog.classes[class].rule.size.as_ref())
    }

    /// The class that a rule has `ty` travel as.
    pub fn stand_in(&self, ty: &Type) -> Result<Option<usize>, Unbound> {
        let Some(name) = self.catalog.conversion_of(ty).and_then(|rule| rule.via.as_ref()) else { return Ok(None) };
        let by_key = &self.catalog.class_by_key;
        by_key
            .get(name)
            .or(by_key.get(&format!("::{name}")))
            .map(|class| Some(*class))
            .ok_or_else(|| format!("{name} is not a bound class"))
    }

    fn bound_enum(&self, NamedType { decl, path, rule, imported }: &NamedType) -> Enum {
        let offset = rule.offset.unwrap_or_default();
        Enum {
            cpp: decl.qualified_name.clone(),
            path: path.clone(),
            doc: doc_of(decl),
            unit: (!imported).then_some(0),
            enumerators: enumerators_of(decl, offset),
            offset,
            is_flags: rule.flags == Some(true),
        }
    }
}

pub fn enumerators_of(decl: &Decl, offset: i64) -> Vec<Enumerator> {
    let convert = |api::Enumerator { name, value, doc, .. }: &api::Enumerator| Enumerator {
        name: name.clone(),
        value: value.wrapping_add(offset),
        doc: Doc { comment: doc.clone(), deprecated: None },
    };
    if let DeclKind::Enum(declared) = &decl.kind {
        declared.enumerators.iter().map(convert).collect()
    } else {
        Vec::new()
    }
}

pub fn doc_of(decl: &Decl) -> Doc {
    Doc { comment: decl.doc.clone(), deprecated: decl.deprecated.clone() }
}

//! The declarations that rules were written for, by which they are carried over to other versions of the headers.

use std::cell::Cell;
use std::collections::{BTreeMap, HashMap};

use anyhow::{Context, Result};

use super::Rule;
use super::selector::{Selector, split_function, squeeze};
use crate::api::{Parameter, mentions, split_list, unrooted};
use crate::names::local_name;

/// The header's name of each parameter that the rules call otherwise, by the rules' name.
pub type Renames = BTreeMap<String, String>;

/// One item of `expects`.
#[derive(Debug)]
pub struct Declaration {
    pub text: String,
    /// The rules file.
    pub file: String,
    /// As `squeeze` spells it.
    pub name: String,
    /// The type, as `squeeze` spells it, and the name of each. `None` for anything but a function.
    pub parameters: Option<Vec<(String, String)>>,
    pub imported: bool,
    pub is_found: Cell<bool>,
}

#[derive(Debug, Default)]
pub struct Expected {
    pub all: Vec<Declaration>,
    by_name: HashMap<String, Vec<usize>>,
}

/// A function as `expects` lists it.
pub fn signature(name: &str, parameters: &[Parameter]) -> String {
    let parameters: Vec<_> = parameters.iter().map(|it| format!("{} {}", it.ty, it.name)).collect();
    unrooted(&format!("{name}({})", parameters.join(", "))).into_owned()
}

impl Expected {
    /// Returns the declaration's name.
    pub fn add(&mut self, file: &str, text: &str, imported: bool) -> Result<String> {
        let parameter = |text: &str| {
            let (ty, name) = text.trim().rsplit_once(' ').context("each parameter needs a type, a space and a name")?;
            Ok((squeeze(ty), name.to_owned()))
        };
        let list = |inside| split_list(inside).filter(|it| !it.trim().is_empty()).map(parameter).collect::<Result<_>>();
        let (name, inside) = split_function(text.trim_end().trim_end_matches(" const"))?;
        let (name, parameters) = (squeeze(name), inside.map(list).transpose()?);
        self.by_name.entry(name.clone()).or_default().push(self.all.len());
        let (text, file, is_found) = (text.into(), file.into(), false.into());
        self.all.push(Declaration { text, file, name: name.clone(), parameters, imported, is_found });
        Ok(name)
    }

    pub fn has_name(&self, name: &str) -> bool {
        self.by_name.contains_key(name)
    }

    /// If a declaration is expected, notes that the headers have it, and tells how they have renamed its parameters.
    pub fn find(&self, name: &str, parameters: Option<&[Parameter]>) -> Option<Renames> {
        let namesakes = self.by_name.get(name)?.iter().map(|&position| &self.all[position]);
        let fitting = namesakes.filter_map(|expected| {
            let renames = expected.renames(parameters)?;
            expected.is_found.set(true);
            Some(renames)
        });
        fitting.min_by_key(Renames::len)
    }

    /// Whether a rule that was written for the expected functions that `selector` names can serve a new function too.
    /// Its C++ must use nothing but parameters that have the same names and types there.
    pub fn suits_new_function(&self, selector: &Selector, rule: &Rule, parameters: &[Parameter]) -> bool {
        let intended = self.all.iter().filter(|expected| selector.matches_name(&expected.name));
        let intended: Vec<_> = intended.filter_map(|expected| expected.parameters.as_ref()).collect();
        let uses = |name: &str| rule.code().any(|code| mentions(code, name));
        let is_there = |name: &String| {
            let given = parameters.iter().find(|parameter| parameter.name == *name);
            given.is_some_and(|it| intended.iter().any(|list| list.contains(&(type_of(it), name.clone()))))
        };
        let mut used = intended.iter().copied().flatten().map(|(_, name)| name).filter(|name| uses(name));
        let needs_more = rule.through.is_some() || rule.call.is_some() || uses("self") || uses("result");
        !needs_more && used.all(is_there)
    }
}

impl Declaration {
    pub fn has_types_of(&self, parameters: &[Parameter]) -> bool {
        let types =
            |own: &Vec<(String, String)>| own.iter().map(|(ty, _)| ty.clone()).eq(parameters.iter().map(type_of));
        self.parameters.as_ref().is_some_and(types)
    }

    fn renames(&self, parameters: Option<&[Parameter]>) -> Option<Renames> {
        let (Some(own), Some(actual)) = (&self.parameters, parameters) else {
            return (self.parameters.is_none() && parameters.is_none()).then(Renames::new);
        };
        let pairs = own.iter().zip(actual).map(|((_, old), new)| (old.clone(), new.name.clone()));
        let renames: Renames = pairs.filter(|(old, new)| old != new).collect();
        // A name that has gone to another position may have taken its meaning along.
        let is_plain = |new: &String| !renames.contains_key(new) && local_name(new) == *new;
        (self.has_types_of(actual) && renames.values().all(is_plain)).then_some(renames)
    }
}

fn type_of(parameter: &Parameter) -> String {
    squeeze(&parameter.ty.to_string())
}

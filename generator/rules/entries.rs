//! The entries of all rules files, in the order in which they apply. An entry is a selector with its rule.

use std::collections::HashMap;

use anyhow::{Context, Result};

use super::expected::{Expected, Layer, Renames};
use super::file::{File, WrittenRule};
use super::keys::Keys;
use super::selector::{Selector, normalize_name};
use crate::api::{Decl, Function, Parameter};

#[derive(Debug)]
pub(super) struct Entry {
    pub text: String,
    pub selector: Selector,
    pub rule: Keys,
    pub place: String,
    pub imported: bool,
    /// Whether the entry is the user's, as opposed to a built-in one.
    pub is_own: bool,
    /// Whether the entry matches an item under `expects` in its own file or a later one.
    pub is_for_expected: bool,
    /// The earliest layer of `expects` with a function whose name the entry matches. The entry was written for it.
    pub layer: Option<Layer>,
    /// The functions of `layer` that the entry matches, as indices into `Expected::all`.
    pub subjects: Vec<usize>,
    /// The entry's index in `Entries::all`.
    pub position: usize,
}

#[derive(Debug, Default)]
pub struct Entries {
    pub(super) all: Vec<Entry>,
    /// Indices into `all` for selectors without wildcards. The index keeps matching linear in a module with many rules.
    by_name: HashMap<String, Vec<usize>>,
    with_wildcards: Vec<usize>,
    pub(super) expected: Expected,
}

impl Entries {
    pub(super) fn add(&mut self, rules: Vec<WrittenRule>, imported: bool) -> Result<()> {
        for WrittenRule { selector: text, rule, place, is_own } in rules {
            let selector = Selector::parse(&text).with_context(|| format!("{place}: bad selector `{text}`"))?;
            rule.check().with_context(|| format!("{place}: bad rule for `{text}`"))?;
            let position = self.all.len();
            match selector.exact_names() {
                Some(names) => {
                    names.into_iter().for_each(|it| self.by_name.entry(it.into()).or_default().push(position))
                }
                None => self.with_wildcards.push(position),
            }
            let (is_for_expected, layer, subjects) = Default::default();
            self.all.push(Entry {
                text,
                selector,
                rule,
                place,
                imported,
                is_own,
                is_for_expected,
                layer,
                subjects,
                position,
            });
        }
        Ok(())
    }

    /// Adds a file's `expects`, and links them to the entries so far. A built-in file's `expects` are not linked to the
    /// user's entries.
    pub(super) fn expect(&mut self, file: &File, imported: bool) -> Result<()> {
        for index in self.expected.add(file, imported)? {
            let expected = &self.expected.all[index];
            for position in self.positions(&expected.name) {
                let entry = &mut self.all[position];
                if (entry.is_own && !file.is_own) || !entry.selector.matches_name(&expected.name) {
                    continue;
                }
                entry.is_for_expected = true;
                if expected.parameters.is_none() || entry.layer.is_some_and(|layer| layer < expected.layer) {
                    continue;
                }
                if entry.layer.replace(expected.layer) != Some(expected.layer) {
                    entry.subjects.clear();
                }
                entry
                    .subjects
                    .extend(entry.selector.matches(&expected.name, expected.parameters.as_deref()).then_some(index));
            }
        }
        Ok(())
    }

    /// The entries that match a declaration, by either its actual or its expected parameter names, and the renames
    /// between those names.
    pub(super) fn select(&self, name: &str, function: Option<&Function>) -> (Vec<&Entry>, Renames) {
        let parameters = function.map(|function| function.parameters.as_slice());
        let renames = self.expected.find(name, function).unwrap_or_default();
        let as_expected = parameters.filter(|_| !renames.is_empty()).map(|all| with_expected_names(all, &renames));
        let is_selected = |entry: &&Entry| {
            entry.selector.matches(name, parameters)
                || (as_expected.is_some() && entry.selector.matches(name, as_expected.as_deref()))
        };
        (self.candidates(name).filter(is_selected).collect(), renames)
    }

    /// The entries that may match `name`, in order: those that name it exactly, and those with wildcards.
    pub(super) fn candidates(&self, name: &str) -> impl Iterator<Item = &Entry> {
        self.positions(name).into_iter().map(|position| &self.all[position])
    }

    fn positions(&self, name: &str) -> Vec<usize> {
        let mut positions = [self.by_name.get(name).map_or(&[][..], Vec::as_slice), &self.with_wildcards].concat();
        positions.sort_unstable();
        positions
    }

    /// The name under which `expects` lists the parameter `name` of `decl`.
    pub fn expected_name(&self, decl: &Decl, name: &str) -> String {
        expected_name(
            name,
            &self.expected.find(&normalize_name(&decl.qualified_name), decl.function()).unwrap_or_default(),
        )
    }
}

impl Entry {
    pub fn depends_on_signature(&self) -> bool {
        self.selector.lists_parameters() || self.rule.code().chain(self.rule.parameters()).next().is_some()
    }
}

fn expected_name(name: &str, renames: &Renames) -> String {
    renames.iter().find(|(_, new)| *new == name).map_or(name, |(old, _)| old).to_owned()
}

fn with_expected_names(parameters: &[Parameter], renames: &Renames) -> Vec<Parameter> {
    parameters.iter().map(|it| Parameter { name: expected_name(&it.name, renames), ..it.clone() }).collect()
}

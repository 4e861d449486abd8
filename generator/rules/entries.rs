//! Selectors with their rules, and which of them have gone stale.

use std::cell::{LazyCell, RefCell};
use std::collections::{BTreeSet, HashMap};

use anyhow::{Context, Result};

use super::Rule;
use super::file::Places;
use super::selector::{Selector, squeeze};
use crate::api::{Api, Parameter};
use crate::{RulesFile, config};

#[derive(Debug)]
struct Entry {
    text: String,
    selector: Selector,
    rule: Rule,
    place: String,
    imported: bool,
    /// The parameters of what it has matched; `None` until it matches.
    matched: RefCell<Option<BTreeSet<String>>>,
}

#[derive(Debug, Default)]
pub struct Entries {
    all: Vec<Entry>,
    /// Positions in `all`, so that a rule for each class does not make a large module quadratic.
    by_name: HashMap<String, Vec<usize>>,
    with_wildcards: Vec<usize>,
}

/// The safety rules that have gone stale, as a test of which functions they were probably meant for.
#[derive(Default)]
pub struct StaleGuards<'a>(Vec<&'a Entry>);

impl Entries {
    pub(super) fn add(&mut self, source: &RulesFile, rules: Vec<(String, Rule)>, imported: bool) -> Result<()> {
        let mut places = Places::new(source);
        places.next("rules");
        for (text, rule) in rules {
            let place = places.next(&text);
            let selector = Selector::parse(&text).with_context(|| format!("{place}: bad selector `{text}`"))?;
            rule.check().with_context(|| format!("{place}: bad rule for `{text}`"))?;
            let position = self.all.len();
            match selector.exact_names() {
                Some(names) => {
                    names.into_iter().for_each(|it| self.by_name.entry(it.into()).or_default().push(position))
                }
                None => self.with_wildcards.push(position),
            }
            self.all.push(Entry { text, selector, rule, place, imported, matched: RefCell::default() });
        }
        Ok(())
    }

    /// Adds each rule that matches a declaration to `rule`.
    pub(super) fn apply(&self, name: &str, parameters: Option<&[Parameter]>, rule: &mut Rule) {
        let name = squeeze(name);
        let mut positions = [self.by_name.get(&name).map_or(&[][..], Vec::as_slice), &self.with_wildcards].concat();
        positions.sort_unstable();
        let entries = positions.into_iter().map(|position| &self.all[position]);
        for entry in entries.filter(|entry| entry.selector.matches(&name, parameters)) {
            let names = parameters.unwrap_or_default().iter().map(|parameter| parameter.name.clone());
            entry.matched.borrow_mut().get_or_insert_default().extend(names);
            rule.add(&entry.rule);
        }
    }

    pub(super) fn mention_opacity_of(&self, name: &str) -> bool {
        let name = squeeze(name);
        self.all.iter().any(|entry| entry.rule.opaque.is_some() && entry.selector.matches(&name, None))
    }

    /// A message for each rule that has matched nothing, or names a parameter that nothing it matched has.
    pub fn stale(&self, api: &Api) -> Vec<String> {
        let declared = LazyCell::new(|| api.all().iter().map(|decl| squeeze(&decl.qualified_name)).collect());
        let describe = |entry: &Entry| format!("{}: `{}` {}", entry.place, entry.text, entry.fault(&declared));
        self.all.iter().filter(|entry| entry.is_stale()).map(describe).collect()
    }

    pub fn stale_guards(&self) -> StaleGuards<'_> {
        StaleGuards(self.all.iter().filter(|entry| entry.rule.guards() && entry.is_stale()).collect())
    }
}

impl Entry {
    fn is_stale(&self) -> bool {
        let matched = self.matched.borrow();
        !self.imported && matched.as_ref().is_none_or(|names| self.unknown_parameter(names).is_some())
    }

    fn unknown_parameter(&self, names: &BTreeSet<String>) -> Option<&String> {
        self.rule.parameters().find(|name| !names.contains(*name))
    }

    fn fault(&self, declared: &BTreeSet<String>) -> String {
        let suggestion = |word, known: &BTreeSet<String>| config::did_you_mean(word, known.iter().map(String::as_str));
        if let Some(names) = &*self.matched.borrow()
            && let Some(unknown) = self.unknown_parameter(names)
        {
            return format!("has no parameter `{unknown}`{}", suggestion(unknown, names));
        }
        let misspelt = self.selector.exact_names().into_iter().flatten().find(|name| !declared.contains(*name));
        format!("matches no declaration{}", misspelt.map(|name| suggestion(name, declared)).unwrap_or_default())
    }
}

impl StaleGuards<'_> {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The place of a stale rule that speaks of a function of this name. If another rule guards the function, one that
    /// matches nothing was meant for some other overload.
    pub fn place_for(&self, name: &str, is_guarded: bool) -> Option<&str> {
        let mut relevant = self.0.iter().filter(|entry| !is_guarded || entry.matched.borrow().is_some());
        relevant.find(|entry| entry.selector.matches_name(&squeeze(name))).map(|entry| entry.place.as_str())
    }
}

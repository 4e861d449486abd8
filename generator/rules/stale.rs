//! Where the rules no longer fit the headers, and which functions may have lost a guard by that.

use std::cell::LazyCell;
use std::collections::BTreeSet;

use anyhow::{Result, ensure};

use super::entries::{Entries, Entry};
use super::expected::Declaration;
use super::selector::squeeze;
use crate::api::{Api, Decl, Function, Parameter};
use crate::config;

/// The safety rules that match nothing and the guarded functions that are missing, as a test of which functions have
/// probably taken their place.
#[derive(Default)]
pub struct StaleGuards<'a> {
    /// Each with whether a missing function accounts for its being stale.
    entries: Vec<(&'a Entry, bool)>,
    missing: Vec<&'a Declaration>,
}

impl Entries {
    /// A message for each rule that has matched nothing, or names a parameter that nothing it matched has, and for
    /// each expected declaration that is missing.
    ///
    /// A guard of the user's that matches nothing is an error, because the function that it was meant for has no
    /// guard. Only `expects` can show that the selector is right and the headers have changed.
    pub fn stale(&self, api: &Api) -> Result<Vec<String>> {
        let declared = LazyCell::new(|| api.all().iter().map(|decl| squeeze(&decl.qualified_name)).collect());
        let describe = |entry: &Entry| format!("{}: `{}` {}", entry.place, entry.text, entry.fault(&declared));
        let idle = Vec::from_iter(self.all.iter().filter(|entry| entry.is_idle_guard()).map(describe));
        ensure!(idle.is_empty(), "a guard protects nothing:\n{}", idle.join("\n"));
        let missing = self
            .missing()
            .map(|it| format!("{}: the headers no longer declare {}{}", it.file, it.text, self.new_names(it, api)));
        Ok(self.all.iter().filter(|entry| entry.is_stale()).map(describe).chain(missing).collect())
    }

    pub fn stale_guards(&self) -> StaleGuards<'_> {
        let stale = self.all.iter().filter(|entry| entry.rule.guards() && entry.is_stale());
        let entries = stale.map(|entry| (entry, self.targets(entry).any(|it| !it.is_found.get()))).collect();
        StaleGuards { entries, missing: self.missing().collect() }
    }

    /// Names the functions that a missing one may have been renamed to. `expects` lists only guarded functions, so
    /// which of the others are new can only be guessed, from their parameters and names.
    fn new_names(&self, missing: &Declaration, api: &Api) -> String {
        let Some(parameters) = &missing.parameters else { return String::new() };
        if self.functions.borrow().contains_key(&missing.name) {
            return String::new();
        }
        let (scope, old) = split_member(&missing.name);
        let is_alike = |decl: &&Decl| {
            let name = squeeze(&decl.qualified_name);
            let function = decl.function().filter(|it| decl.is_public() && !it.is_constructor());
            let has_types = |it: &Function| !parameters.is_empty() && missing.has_types_of(&it.parameters);
            split_member(&name).0 == scope
                && !self.expected.has_name(&name)
                && function.is_some_and(|it| has_types(it) || decl.name.contains(old) || old.contains(&decl.name))
        };
        let names = BTreeSet::from_iter(api.all().into_iter().filter(is_alike).map(|it| format!("`{}`", it.name)));
        if names.is_empty() {
            return String::new();
        }
        format!("; if it is now {}, its rules have not followed", Vec::from_iter(names).join(" or "))
    }

    /// Why the rules cannot be trusted with a function, which the entries `selected` match.
    pub(super) fn misfit(&self, name: &str, function: &Function, selected: &[&Entry]) -> Option<String> {
        if self.knows(name, function) {
            return None;
        }
        let parameters = &function.parameters;
        if self.guards_expected(name) {
            let is_result =
                self.expected.named(name).any(|it| it.has_types_of(parameters) && !it.has_result_of(function));
            let other = if is_result { "another result" } else { "other parameters" };
            return Some(format!("the rules for functions of this name were written for {other}"));
        }
        let mut wide = selected.iter().filter(|entry| entry.is_for_expected && entry.selector.exact_names().is_none());
        let unsuited = wide.find(|entry| !self.expected.suits_new_function(&entry.selector, &entry.rule, parameters));
        unsuited.map(|entry| format!("the rule at {} was written for other functions", entry.place))
    }

    /// Whether a function is expected, or a later rule has been written for it, with its name and a parameter list.
    pub fn knows(&self, name: &str, function: &Function) -> bool {
        let name = squeeze(name);
        let is_for_it = |Entry { selector, is_for_expected, .. }: &Entry| {
            !is_for_expected
                && selector.lists_parameters()
                && selector.matches(&name, Some(&function.parameters))
                && selector.exact_names().is_some()
        };
        self.expected.find(&name, Some(function)).is_some() || self.candidates(&name).any(is_for_it)
    }

    /// Whether functions of this name are expected, and a rule depends on their signatures.
    pub fn guards_expected(&self, name: &str) -> bool {
        let name = squeeze(name);
        let guards = |entry: &Entry| entry.depends_on_signature() && entry.selector.matches_name(&name);
        self.expected.has_name(&name) && self.candidates(&name).any(guards)
    }

    /// The expected declarations that the headers lack, in classes and namespaces that are bound.
    fn missing(&self) -> impl Iterator<Item = &Declaration> {
        self.expected.all.iter().filter(|expected| {
            !expected.imported
                && !expected.is_found.get()
                && (expected.parameters.is_none() || self.guards_expected(&expected.name))
                && self.is_bound_scope(split_member(&expected.name).0)
        })
    }

    /// A namespace that is bound whole is never looked up itself, but its members are.
    fn is_bound_scope(&self, scope: &str) -> bool {
        let (functions, others) = (self.functions.borrow(), self.others.borrow());
        others.contains(scope) || functions.keys().chain(others.iter()).any(|name| split_member(name).0 == scope)
    }
}

/// The scope in a qualified name, and the last name.
fn split_member(name: &str) -> (&str, &str) {
    let end = name.find("::operator").or_else(|| name.rfind("::"));
    end.map_or(("", name), |end| (&name[..end], &name[end + 2..]))
}

impl Entry {
    fn is_idle_guard(&self) -> bool {
        self.is_own && !self.imported && !self.is_for_expected && self.rule.guards() && self.matched.borrow().is_none()
    }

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
        self.entries.is_empty() && self.missing.is_empty()
    }

    pub(super) fn is_missing(&self, expected: &Declaration) -> bool {
        self.missing.iter().any(|missing| std::ptr::eq(*missing, expected))
    }

    /// The place of a stale rule that speaks of a function of this name. A rule that matches nothing was meant for some
    /// other overload if another rule guards the function, or if the function is known and `expects` shows which.
    pub fn place_for(&self, name: &str, is_guarded: bool, is_known: bool) -> Option<&str> {
        let mut relevant = self.entries.iter().filter_map(|(entry, is_accounted_for)| {
            let is_for_another = (is_guarded && entry.matched.borrow().is_none()) || (is_known && *is_accounted_for);
            (!is_for_another).then_some(entry)
        });
        relevant.find(|entry| entry.selector.matches_name(&squeeze(name))).map(|entry| entry.place.as_str())
    }

    /// A missing function that has the same last name and the same types, and so may have moved to this one's scope.
    pub fn moved_to(&self, name: &str, parameters: &[Parameter]) -> Option<&Declaration> {
        let has_name = |missing: &Declaration| split_member(&missing.name).1 == split_member(name).1;
        self.missing.iter().find(|it| has_name(it) && it.has_types_of(parameters)).copied()
    }
}

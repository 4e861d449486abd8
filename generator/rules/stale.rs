//! Finds the rules that no longer fit the headers, and the functions that may have lost a guard as a result.

use std::cell::LazyCell;
use std::collections::BTreeSet;

use anyhow::{Result, ensure};

use super::entries::{Entries, Entry};
use super::expected::Declaration;
use super::resolver::{Match, Matches};
use super::selector::normalize_name;
use crate::api::{Api, Decl, Function, Parameter};
use crate::config;

/// The outcome of matching all rules against all declarations.
pub struct Findings<'a> {
    pub(super) entries: &'a Entries,
    matches: Matches<'a>,
    /// The stale guards, each with whether a missing function under `expects` explains why it is stale.
    stale_guards: Vec<(&'a Entry, bool)>,
    /// The items of `expects` that the headers lack, counting only those in bound classes and namespaces.
    missing: Vec<&'a Declaration>,
}

impl<'a> Findings<'a> {
    pub(super) fn new(entries: &'a Entries, matches: Matches<'a>) -> Self {
        let is_found = |expected: &Declaration| matches.expected.contains(expected.text.as_str());
        let stale = entries.all.iter().filter(|entry| entry.rule.guards() && entry.is_stale(&matches));
        let stale_guards = stale.map(|entry| (entry, !entries.subjects(entry).all(is_found))).collect();
        // A namespace that is bound whole is never resolved itself, so look for its members too.
        let is_bound_scope = |scope: &str| {
            let mut names = matches.functions.keys().chain(&matches.others);
            matches.others.contains(scope) || names.any(|name| split_member(name).0 == scope)
        };
        let missing = entries.expected.all.iter().filter(|expected| {
            !expected.imported
                && !is_found(expected)
                && (expected.parameters.is_none() || entries.guards_expected(&expected.name))
                && is_bound_scope(split_member(&expected.name).0)
        });
        Findings { entries, stale_guards, missing: missing.collect(), matches }
    }

    /// A warning for each rule that matches nothing or names a parameter that does not exist, and for each missing item
    /// of `expects`.
    ///
    /// Fails if a user's key does not apply to the declaration that it matches. Also fails if a user's guard matches
    /// nothing, because its intended function is then unguarded, unless `expects` shows that the headers have changed.
    pub fn warnings(&self, api: &Api) -> Result<Vec<String>> {
        let declared = LazyCell::new(|| api.all().iter().map(|decl| normalize_name(&decl.qualified_name)).collect());
        let matched = |entry: &Entry| self.matches.by_entry.get(&entry.position);
        let describe = |entry: &Entry, fault: String| format!("{}: `{}` {fault}", entry.place, entry.text);
        let stale = |entry: &Entry| describe(entry, entry.fault(matched(entry), &declared));
        let misplaced = |entry: &Entry| Some(describe(entry, entry.misplaced(matched(entry)?)?));
        let entries = |is_own| self.entries.all.iter().filter(move |it| !it.imported && it.is_own == is_own);

        let is_idle = |entry: &&Entry| !entry.is_for_expected && entry.rule.guards() && matched(entry).is_none();
        let idle = Vec::from_iter(entries(true).filter(is_idle).map(stale));
        ensure!(idle.is_empty(), "a guard protects nothing:\n{}", idle.join("\n"));
        let errors = Vec::from_iter(entries(true).filter_map(misplaced));
        ensure!(errors.is_empty(), "{}", errors.join("\n"));

        let missing = self.missing.iter();
        let missing = missing
            .map(|it| format!("{}: the headers no longer declare {}{}", it.file, it.text, self.new_names(it, api)));
        let stale = self.entries.all.iter().filter(|entry| entry.is_stale(&self.matches)).map(stale);
        Ok(stale.chain(entries(false).filter_map(misplaced)).chain(missing).collect())
    }

    /// The signatures that `expects` should list for these rules and headers.
    pub fn guarded(&self) -> Vec<String> {
        let guarded = self.matches.functions.values().filter(|overloads| overloads.is_guarded);
        guarded.flat_map(|overloads| overloads.signatures.iter().cloned()).collect()
    }

    /// A message suffix that names the functions that `missing` may have been renamed to. `expects` lists only guarded
    /// functions, so the candidates are guessed from their parameters and names.
    fn new_names(&self, missing: &Declaration, api: &Api) -> String {
        let Some(parameters) = &missing.parameters else { return String::new() };
        if self.matches.functions.contains_key(&missing.name) {
            return String::new();
        }
        let (scope, old) = split_member(&missing.name);
        let is_alike = |decl: &&Decl| {
            let name = normalize_name(&decl.qualified_name);
            let function = decl.function().filter(|it| decl.is_public() && !it.is_constructor());
            let has_types = |it: &Function| !parameters.is_empty() && missing.has_types_of(&it.parameters);
            split_member(&name).0 == scope
                && !self.entries.expected.has_name(&name)
                && function.is_some_and(|it| has_types(it) || decl.name.contains(old) || old.contains(&decl.name))
        };
        let names = BTreeSet::from_iter(api.all().into_iter().filter(is_alike).map(|it| format!("`{}`", it.name)));
        if names.is_empty() {
            return String::new();
        }
        format!("; if it is now {}, its rules have not followed", Vec::from_iter(names).join(" or "))
    }

    pub(super) fn is_missing(&self, expected: &Declaration) -> bool {
        self.missing.iter().any(|missing| std::ptr::eq(*missing, expected))
    }

    /// The location of a stale guard that may have been meant for the function `name`. A guard is taken to be for
    /// another overload if it matches nothing while another rule guards this function, or if this function is expected
    /// and a missing one explains the guard.
    pub(super) fn stale_guard_for(&self, name: &str, is_guarded: bool, is_known: bool) -> Option<&str> {
        let mut relevant = self.stale_guards.iter().filter_map(|(entry, is_accounted_for)| {
            let is_for_another =
                (is_guarded && !self.matches.by_entry.contains_key(&entry.position)) || (is_known && *is_accounted_for);
            (!is_for_another).then_some(entry)
        });
        relevant.find(|entry| entry.selector.matches_name(&normalize_name(name))).map(|entry| entry.place.as_str())
    }

    /// A missing function with the same unqualified name and parameter types, which may have been moved to `name`.
    pub(super) fn moved_to(&self, name: &str, parameters: &[Parameter]) -> Option<&Declaration> {
        let has_name = |missing: &Declaration| split_member(&missing.name).1 == split_member(name).1;
        self.missing.iter().find(|it| has_name(it) && it.has_types_of(parameters)).copied()
    }
}

impl Entries {
    /// The reason to skip a function whose signature the rules were not written for. `selected` has the entries that
    /// match it.
    pub(super) fn skip_reason(&self, name: &str, function: &Function, selected: &[&Entry]) -> Option<String> {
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

    /// Whether the rules were written for this signature: `expects` lists it, or a later rule names it with a parameter
    /// list.
    pub fn knows(&self, name: &str, function: &Function) -> bool {
        let name = normalize_name(name);
        let is_for_function = |Entry { selector, is_for_expected, .. }: &Entry| {
            !is_for_expected
                && selector.lists_parameters()
                && selector.matches(&name, Some(&function.parameters))
                && selector.exact_names().is_some()
        };
        self.expected.find(&name, Some(function)).is_some() || self.candidates(&name).any(is_for_function)
    }

    /// Whether `expects` lists a function of this name, and a rule depends on its signature.
    pub fn guards_expected(&self, name: &str) -> bool {
        let name = normalize_name(name);
        let guards = |entry: &Entry| entry.depends_on_signature() && entry.selector.matches_name(&name);
        self.expected.has_name(&name) && self.candidates(&name).any(guards)
    }
}

/// Splits a qualified name into its scope and its last component.
fn split_member(name: &str) -> (&str, &str) {
    let end = name.find("::operator").or_else(|| name.rfind("::"));
    end.map_or(("", name), |end| (&name[..end], &name[end + 2..]))
}

impl Entry {
    fn is_stale(&self, matches: &Matches) -> bool {
        let matched = matches.by_entry.get(&self.position);
        !self.imported && matched.is_none_or(|it| self.unknown_parameter(&it.parameters).is_some())
    }

    /// The message for a key that does not apply to what the entry matched. With a wildcard, the key must apply to at
    /// least one match. With exact names, it must apply to each name.
    fn misplaced(&self, matched: &Match) -> Option<String> {
        let is_exact = self.selector.exact_names().is_some();
        matched.declarations.iter().take(if is_exact { usize::MAX } else { 1 }).find_map(|(name, _)| {
            let reached = matched.declarations.iter().filter(|(other, _)| !is_exact || other == name);
            let categories = Vec::from_iter(reached.map(|(_, category)| *category));
            let key = self.rule.misplaced(&categories)?;
            Some(format!("has `{key}`, which does not apply to {name}: it is {}", categories[0].noun()))
        })
    }

    fn unknown_parameter(&self, names: &BTreeSet<String>) -> Option<&String> {
        self.rule.parameters().find(|name| !names.contains(*name))
    }

    fn fault(&self, matched: Option<&Match>, declared: &BTreeSet<String>) -> String {
        let suggestion = |word, known: &BTreeSet<String>| config::did_you_mean(word, known.iter().map(String::as_str));
        if let Some(Match { parameters: names, .. }) = matched
            && let Some(unknown) = self.unknown_parameter(names)
        {
            return format!("has no parameter `{unknown}`{}", suggestion(unknown, names));
        }
        let misspelt = self.selector.exact_names().into_iter().flatten().find(|name| !declared.contains(*name));
        if misspelt.is_none() && self.selector.exact_names().is_some() && !self.text.contains('(') {
            return "matches no public declaration inside the bound namespaces".to_owned();
        }
        format!("matches no declaration{}", misspelt.map(|name| suggestion(name, declared)).unwrap_or_default())
    }
}

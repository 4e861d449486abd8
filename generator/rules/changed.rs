//! Decides which rules still apply to a function whose signature differs from the one listed under `expects`.

use std::collections::HashSet;

use super::entries::{Entries, Entry};
use super::expected::Declaration;
use super::keys::Keys;
use super::selector::normalize_name;
use super::stale::Findings;
use crate::api::Function;
use crate::names::is_identifier;

impl Entries {
    /// The functions under `expects` that `entry` matches.
    pub(super) fn subjects<'a>(&'a self, entry: &'a Entry) -> impl Iterator<Item = &'a Declaration> {
        entry.subjects.iter().map(|&position| &self.expected.all[position])
    }

    /// Tests whether an entry was written for a version of the headers that did not have this function.
    fn predates(&self, name: &str, function: &Function) -> impl Fn(&Entry) -> bool {
        let first_listed = self.expected.fitting(name, Some(function)).iter().map(|it| it.layer).min();
        move |entry| entry.layer.is_some_and(|layer| first_listed.is_none_or(|listed| listed > layer))
    }

    /// Filters `selected`, dropping each entry whose C++ uses a parameter, local or result that the changed function
    /// lacks.
    pub(super) fn usable<'a>(&self, name: &str, function: &Function, selected: &[&'a Entry]) -> Vec<&'a Entry> {
        let has_inputs = |entry: &Entry, others: &[&Entry]| {
            let Entry { rule, .. } = entry;
            let is_declared = |variable: &str| {
                function.parameters.iter().any(|parameter| parameter.name == variable)
                    || others.iter().flat_map(|other| locals(&other.rule)).any(|local| local == variable)
            };
            let parameters = self.subjects(entry).flat_map(|it| it.parameters.iter().flatten()).map(|it| &*it.name);
            let variables = parameters.chain(self.candidates(name).flat_map(|other| locals(&other.rule)));
            let replaces_call = rule.through.is_some() || rule.call.is_some();
            variables.filter(|variable| rule.mentions(variable)).all(is_declared)
                && (!replaces_call || self.subjects(entry).any(|it| it.has_types_of(&function.parameters)))
                && (!rule.depends_on_result() || self.subjects(entry).any(|it| it.has_result_of(function)))
        };
        let (mut usable, predates) = (selected.to_vec(), self.predates(name, function));
        // Dropping an entry also drops the locals that it declares, which other entries may use. So repeat until none
        // is dropped.
        while let Some(position) = usable.iter().position(|entry| predates(entry) && !has_inputs(entry, &usable)) {
            usable.remove(position);
        }
        usable
    }

    /// The parameters that scripts must pass even if they have a default: `rule` reads them, and `expects` lists them
    /// without a default. `rule` is the entry's rule with the function's own parameter names.
    pub(super) fn mandatory(&self, entry: &Entry, rule: &Keys, name: &str, function: &Function) -> Vec<String> {
        if entry.layer.is_none() {
            return Vec::new();
        }
        let fitting = self.expected.fitting(name, Some(function));
        let is_optional = |position: usize, parameter: &str| {
            let listed = fitting.iter().filter_map(|it| it.parameters.as_ref()?.get(position));
            let namesakes =
                self.subjects(entry).filter(|_| fitting.is_empty()).filter_map(|it| it.parameter(parameter));
            listed.chain(namesakes).any(|it| it.default.is_some())
        };
        let read = function.parameters.iter().enumerate().filter(|(_, parameter)| rule.reads(&parameter.name));
        read.filter(|(position, it)| !is_optional(*position, &it.name)).map(|(_, it)| it.name.clone()).collect()
    }

    /// Describes each guard that no longer applies to a changed function, unless a newer rule for the function replaces
    /// it. `replaced` names the functions that this one hides or was moved from.
    pub fn lost_guards(&self, name: &str, function: &Function, replaced: &[String], stale: &Findings) -> Vec<String> {
        let name = normalize_name(name);
        let (selected, _) = self.select(&name, Some(function));
        let (usable, predates) = (self.usable(&name, function, &selected), self.predates(&name, function));
        let has = |entries: &[&Entry], entry: &Entry| entries.iter().any(|other| std::ptr::eq(*other, entry));

        // If no expected overload of this name is missing, the function is a new overload, and may need the guards of
        // any of them.
        let names = Vec::from_iter(replaced.iter().map(|name| normalize_name(name)).chain([name.clone()]));
        let has_successor = |name: &str| self.expected.named(name).any(|it| stale.is_missing(it));
        let is_predecessor =
            |it: &&Declaration| names.contains(&it.name) && (stale.is_missing(it) || !has_successor(&it.name));
        let is_lost = |entry: &&Entry| {
            let lacks = |named: &String| function.parameters.iter().all(|parameter| parameter.name != *named);
            let misses = |old: &Declaration| {
                !has(&usable, entry) || entry.rule.parameters().any(|it| old.parameter(it).is_some() && lacks(it))
            };
            (entry.rule.guards() || entry.rule.code().next().is_some())
                && predates(entry)
                && (has(&selected, entry) != has(&usable, entry)
                    || self.subjects(entry).filter(is_predecessor).any(misses))
        };
        let is_taken_over = |lost: &Entry| {
            let is_own = |it: &&&Entry| it.selector.exact_names().is_some() && !predates(it);
            usable.iter().filter(is_own).any(|Entry { rule, .. }| {
                rule.unguarded.is_some() || rule.guards() || (!lost.rule.guards() && rule.code().next().is_some())
            })
        };
        let mut seen = HashSet::new();
        let lost = names.iter().flat_map(|name| self.candidates(name)).filter(is_lost).filter(|it| !is_taken_over(it));
        lost.map(describe).filter(|text| seen.insert(text.clone())).collect()
    }
}

fn describe(Entry { rule, place, .. }: &Entry) -> String {
    let kept = rule.retains.keys().chain(rule.lends.keys()).map(|parameter| format!("keeping `{parameter}` alive"));
    let parts = Vec::from_iter(rule.code().map(|code| format!("`{code}`")).chain(kept));
    format!("{} ({place})", parts.join(", "))
}

/// The variables that a rule's `before` statements declare, as in `const Type name(...);`.
fn locals(rule: &Keys) -> impl Iterator<Item = &str> {
    rule.before.iter().filter_map(|statement| {
        let head = statement.split(['(', '{', '=', ';']).next()?.trim();
        let (_, name) = head.rsplit_once([' ', '&', '*'])?;
        is_identifier(name).then_some(name)
    })
}

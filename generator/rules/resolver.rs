//! Finds the rule for each declaration, and records the matches so that stale and misplaced rules can be reported.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use super::callback_sites::selects;
use super::entries::Entry;
use super::expected::{Renames, signature};
use super::keys::{Category, Keys};
use super::selector::normalize_name;
use super::{Conversion, Findings, FunctionRule, Rule, Rules};
use crate::api::{Api, Decl, Function};

/// The declarations that one entry has matched, and the names of their parameters.
#[derive(Default)]
pub(super) struct Match {
    pub declarations: BTreeSet<(String, Category)>,
    pub parameters: BTreeSet<String>,
}

/// The overloads of one function name.
#[derive(Default)]
pub(super) struct Overloads {
    pub signatures: BTreeSet<String>,
    /// Whether a rule depends on the signature of any of the overloads.
    pub is_guarded: bool,
}

#[derive(Default)]
pub(super) struct Matches<'a> {
    /// Keyed by `Entry::position`.
    pub by_entry: HashMap<usize, Match>,
    pub functions: BTreeMap<String, Overloads>,
    /// The names of the resolved declarations that are not functions and are not excluded.
    pub others: HashSet<String>,
    /// The names of the excluded declarations that are not functions.
    pub excluded: HashSet<String>,
    /// The items of `expects` that were found in the headers.
    pub expected: HashSet<&'a str>,
}

pub struct Resolver<'a> {
    rules: &'a Rules,
    matches: Matches<'a>,
}

impl<'a> Resolver<'a> {
    pub fn new(rules: &'a Rules) -> Self {
        Resolver { rules, matches: Matches::default() }
    }

    /// The rule of a declaration that is not a function.
    pub fn rule(&mut self, decl: &Decl) -> Rule {
        self.rule_named(&decl.qualified_name, Category::of(decl))
    }

    /// The `codec` or `via` rule for the type `name`, which need not be declared in the parsed headers.
    pub fn conversion(&mut self, name: &str) -> Option<Conversion> {
        self.rule_named(name, Category::Class).conversion
    }

    /// The rule of a function. It includes the rules of the virtual functions that it overrides, adjusted to its own
    /// parameter names. `overridden` lists those functions by qualified name, most distant base first.
    pub fn function_rule(
        &mut self,
        decl: &Decl,
        function: &Function,
        overridden: &[(String, &Function)],
    ) -> FunctionRule {
        let mut keys = Keys::default();
        for (name, declared) in overridden {
            let pairs = declared.parameters.iter().zip(&function.parameters).filter(|(old, new)| old.name != new.name);
            let renames = pairs.map(|(old, new)| (old.name.clone(), new.name.clone())).collect();
            keys.add(&self.function_keys(name, declared).renamed(&renames));
        }
        keys.add(&self.function_keys(&decl.qualified_name, function));
        let mut rule = FunctionRule::new(&keys, function);
        for (name, lists) in keys.instances.iter().filter(|_| !decl.template.is_empty()) {
            let lists = lists.0.iter().filter_map(|text| self.rules.instance_types.get(text));
            rule.instances.extend(lists.map(|types| (name.clone(), types.clone())));
        }
        for (rule, parameter) in rule.parameters.iter_mut().zip(&function.parameters) {
            rule.codec = self.rules.callbacks.iter().find(|it| selects(self.rules, it, decl, parameter)).cloned();
        }
        rule
    }

    /// The reason, if a rule excludes the implicit constructor `decl`. Selectors with wildcards do not match one.
    pub fn excludes_implicit(&mut self, decl: &Decl) -> Option<String> {
        let name = normalize_name(&decl.qualified_name);
        let (selected, _) = self.rules.entries.select(&name, decl.function());
        let mut reason = None;
        for entry in selected.iter().filter(|it| it.rule.exclude.is_some() && it.selector.exact_names().is_some()) {
            self.matches
                .by_entry
                .entry(entry.position)
                .or_default()
                .declarations
                .insert((name.clone(), Category::Function));
            reason.clone_from(&entry.rule.exclude);
        }
        reason
    }

    pub fn finish(mut self, api: &Api) -> Findings<'a> {
        // The manifest also lists unbound declarations, so an `opaque` rule may match any declaration.
        let entries = &self.rules.entries;
        let opaque: Vec<_> = entries.all.iter().filter(|it| !it.imported && it.rule.opaque.is_some()).collect();
        for decl in if opaque.is_empty() { Vec::new() } else { api.all() } {
            let name = normalize_name(&decl.qualified_name);
            for entry in opaque.iter().filter(|entry| entry.selector.matches(&name, None)) {
                self.matches
                    .by_entry
                    .entry(entry.position)
                    .or_default()
                    .declarations
                    .insert((name.clone(), Category::of(decl)));
            }
        }
        self.match_excluded_members(api);
        Findings::new(entries, self.matches)
    }

    /// Nothing asks for the rules of an excluded class's members, but those rules are not stale.
    fn match_excluded_members(&mut self, api: &Api) {
        let mut pending = api.all();
        pending.retain(|decl| self.matches.excluded.contains(&normalize_name(&decl.qualified_name)));
        let mut pending = Vec::from_iter(pending.into_iter().flat_map(Decl::children));
        while let Some(decl) = pending.pop() {
            self.select(&normalize_name(&decl.qualified_name), Category::of(decl), decl.function());
            pending.extend(decl.children());
        }
    }

    fn rule_named(&mut self, spelled: &str, category: Category) -> Rule {
        let (name, mut keys) = (normalize_name(spelled), Keys::default());
        self.rules.marks.apply(spelled, None, &mut keys);
        self.select(&name, category, None).0.iter().for_each(|entry| keys.add(&entry.rule));
        if keys.exclude.is_none() { &mut self.matches.others } else { &mut self.matches.excluded }.insert(name);
        Rule::new(keys, category)
    }

    fn function_keys(&mut self, spelled: &str, function: &Function) -> Keys {
        let (entries, name) = (&self.rules.entries, normalize_name(spelled));
        let (mut keys, mut own) = (Keys::default(), Keys::default());
        self.rules.marks.apply(spelled, Some(&function.parameters), &mut keys);
        let (selected, renames) = self.select(&name, Category::Function, Some(function));
        for entry in entries.usable(&name, function, &selected) {
            let mut renamed = entry.rule.renamed(&renames);
            renamed.mandatory = entries.mandatory(entry, &renamed, &name, function);
            keys.add(&renamed);
            if !entry.imported {
                own.add(&renamed);
            }
        }
        keys.skip_reason = keys.skip_reason.or_else(|| entries.skip_reason(&name, function, &selected));
        let overloads = self.matches.functions.entry(name).or_default();
        overloads.is_guarded |= selected.iter().any(|entry| !entry.imported && entry.depends_on_signature());
        overloads.signatures.insert(signature(spelled, function, &own));
        keys
    }

    /// Finds the entries that match a declaration, and records the match for each.
    fn select(&mut self, name: &str, category: Category, function: Option<&Function>) -> (Vec<&'a Entry>, Renames) {
        let entries = &self.rules.entries;
        let (selected, renames) = entries.select(name, function);
        for entry in &selected {
            let matched = self.matches.by_entry.entry(entry.position).or_default();
            let parameters = function.iter().flat_map(|it| &it.parameters).map(|it| &it.name).chain(renames.keys());
            matched.parameters.extend(parameters.cloned());
            matched.declarations.insert((name.to_owned(), category));
        }
        self.matches.expected.extend(entries.expected.fitting(name, function).iter().map(|it| it.text.as_str()));
        (selected, renames)
    }
}

//! Rules files: what to bind, and what the headers cannot say.

mod callback;
mod rule;
mod selector;

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::fmt;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Deserializer, de};

use crate::api::Parameter;
use crate::{Job, RulesFile, config};
pub use callback::{CallbackRule, Datum};
use rule::one_or_many;
pub use rule::{Rule, Variant};
use selector::Selector;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct File {
    #[serde(deserialize_with = "one_or_many")]
    headers: Vec<String>,
    #[serde(deserialize_with = "one_or_many")]
    namespaces: Vec<String>,
    table: Option<String>,
    manifest: Option<String>,
    extensions: Option<String>,
    code: String,
    #[serde(deserialize_with = "one_or_many")]
    includes: Vec<String>,
    reentry: Option<Reentry>,
    callbacks: Vec<CallbackRule>,
    #[serde(deserialize_with = "in_order")]
    rules: Vec<(String, Rule)>,
}

/// Which calls can run a stored callback.
#[derive(Clone, Copy, Debug, Default, Deserialize, PartialEq, Eq)]
#[serde(rename_all = "lowercase")]
pub enum Reentry {
    /// Any call, if the module takes callbacks at all.
    #[default]
    Any,
    /// Only calls that are given the object on which it was set.
    Linked,
}

/// A namespace that is bound whole.
#[derive(Debug)]
pub struct Root {
    pub namespace: String,
    /// The global that holds it.
    pub table: String,
    /// Bound by another module: its types are used, and nothing is generated for it.
    pub imported: bool,
    /// Its functions become members of the class that they take first.
    pub extends: bool,
}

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

/// Every rules file of a job, as one.
#[derive(Debug, Default)]
pub struct Rules {
    pub table: String,
    /// The file name of the manifest of declarations, if there is to be one.
    pub manifest: Option<String>,
    pub headers: Vec<String>,
    pub roots: Vec<Root>,
    /// C++ that is parsed and compiled after the headers, with the file that it came from.
    pub code: Vec<(String, String)>,
    /// Headers that only the compiled bindings need.
    pub includes: Vec<String>,
    pub reentry: Reentry,
    pub callbacks: Vec<CallbackRule>,
    entries: Vec<Entry>,
}

impl Rules {
    pub fn load(job: &Job) -> Result<Rules> {
        let mut rules = Rules::default();
        rules.add_group(&job.imports, &[], &job.module, true)?;
        rules.reentry = Reentry::default();
        rules.add_group(&job.rules, &job.namespaces, &job.module, false)?;
        rules.headers.extend_from_slice(&job.headers);
        Ok(rules)
    }

    fn add_group(&mut self, sources: &[RulesFile], namespaces: &[String], module: &str, imported: bool) -> Result<()> {
        self.table = module.to_owned();
        let mut roots: Vec<_> = namespaces.iter().map(|namespace| (namespace.clone(), false)).collect();
        for source in sources {
            let file = config::from_yaml::<Option<File>>(&source.name, &source.text)?.unwrap_or_default();
            self.table = file.table.unwrap_or_else(|| self.table.clone());
            if let Some(name) = file.manifest.filter(|_| !imported) {
                let is_plain = name.chars().all(|letter| letter.is_ascii_alphanumeric() || "_-.".contains(letter));
                ensure!(is_plain && name.ends_with(".json"), "{}: `manifest` must be like NAME.json", source.name);
                self.manifest = Some(name);
            }
            self.reentry = file.reentry.unwrap_or(self.reentry);
            self.headers.extend(file.headers);
            self.includes.extend(file.includes);
            self.code.extend((!file.code.is_empty()).then(|| (source.name.clone(), file.code)));
            roots.extend(file.namespaces.into_iter().map(|namespace| (namespace, false)));
            roots.extend(file.extensions.map(|namespace| (namespace, true)));
            let placed = |rule| CallbackRule { place: source.name.clone(), imported, ..rule };
            self.callbacks.extend(file.callbacks.into_iter().map(placed));
            self.add_entries(source, file.rules, imported)?;
        }
        let table = &self.table;
        self.roots.extend(roots.into_iter().map(|(namespace, extends)| Root {
            namespace,
            table: table.clone(),
            imported,
            extends,
        }));
        Ok(())
    }

    fn add_entries(&mut self, source: &RulesFile, rules: Vec<(String, Rule)>, imported: bool) -> Result<()> {
        let normalized = config::normalize(&source.text);
        let mut lines = normalized.lines().zip(1..);
        for (text, rule) in rules {
            // The YAML library keeps no positions, but the rules come in the file's order.
            let starts_rule =
                |(line, _): &(&str, usize)| line.trim_start_matches([' ', '"', '\'', '?']).starts_with(&text);
            let line = lines.clone().find(starts_rule).and_then(|_| lines.find(starts_rule));
            let place = line.map_or(source.name.clone(), |(_, number)| format!("{}:{number}", source.name));
            let selector = Selector::parse(&text).with_context(|| format!("{place}: bad selector `{text}`"))?;
            self.entries.push(Entry { text, selector, rule, place, imported, matched: RefCell::default() });
        }
        Ok(())
    }

    /// All that the rules say of a declaration. `parameters` is `None` for anything but a function.
    pub fn of(&self, name: &str, parameters: Option<&[Parameter]>) -> Rule {
        let mut combined = Rule::default();
        for entry in self.entries.iter().filter(|entry| entry.selector.matches(name, parameters)) {
            let names = parameters.unwrap_or_default().iter().map(|parameter| parameter.name.clone());
            entry.matched.borrow_mut().get_or_insert_default().extend(names);
            combined.add(&entry.rule);
        }
        combined
    }

    /// Other rules are consulted only for an opaque name: matching what is not bound must not keep them from going stale.
    pub fn is_opaque(&self, name: &str) -> bool {
        self.entries.iter().any(|entry| entry.rule.opaque.is_some() && entry.selector.matches(name, None))
            && self.of(name, None).opaque == Some(true)
    }

    /// A message for each rule that has matched nothing, or names a parameter that nothing it matched has.
    pub fn stale(&self) -> Vec<String> {
        let describe = |entry: &Entry| Some(format!("{}: `{}` {}", entry.place, entry.text, entry.fault()?));
        self.entries.iter().filter(|entry| !entry.imported).filter_map(describe).collect()
    }

    /// The safety rules that have gone stale, as a test of which functions they were probably meant for.
    pub fn stale_guards(&self) -> StaleGuards<'_> {
        StaleGuards(self.entries.iter().filter(|entry| entry.rule.guards() && entry.fault().is_some()).collect())
    }

    /// The C++ text to parse.
    pub fn source(&self) -> String {
        let includes = self.headers.iter().map(|header| format!("#include <{header}>\n"));
        let code = self.code.iter().map(|(file, code)| format!("#line 1 {:?}\n{code}\n", format!("{file} (code)")));
        includes.chain(code).collect()
    }
}

impl Entry {
    fn fault(&self) -> Option<String> {
        let matched = self.matched.borrow();
        let Some(names) = &*matched else { return Some("matches no declaration".into()) };
        let unknown = self.rule.parameters().find(|name| !names.contains(*name))?;
        Some(format!("has no parameter `{unknown}`{}", config::did_you_mean(unknown, names.iter().map(String::as_str))))
    }
}

#[derive(Default)]
pub struct StaleGuards<'a>(Vec<&'a Entry>);

impl StaleGuards<'_> {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The place of a stale rule that speaks of a function of this name.
    pub fn place_for(&self, name: &str) -> Option<&str> {
        self.0.iter().find(|entry| entry.selector.matches_name(name)).map(|entry| entry.place.as_str())
    }
}

/// A mapping as a list, since order matters and a selector may come twice.
fn in_order<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<(String, Rule)>, D::Error> {
    struct Visitor;

    impl<'de> de::Visitor<'de> for Visitor {
        type Value = Vec<(String, Rule)>;

        fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
            out.write_str("a mapping from selectors to rules")
        }

        fn visit_map<A: de::MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
            std::iter::from_fn(|| map.next_entry().transpose()).collect()
        }
    }

    deserializer.deserialize_map(Visitor)
}

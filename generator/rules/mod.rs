//! Rules files: what to bind, and what the headers cannot say.

mod callback;
mod codecs;
mod imports;
mod marks;
mod picks;
mod rule;
mod selector;

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fmt;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Deserializer, de};

use crate::api::{Api, Decl, Parameter, unrooted};
use crate::names;
use crate::{Job, RulesFile, config};
pub use callback::{CallbackRule, Datum};
pub use imports::Import;
pub use marks::has_mark;
use rule::one_or_many;
pub use rule::{Rule, Variant};
use selector::Selector;
pub use selector::squeeze;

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
    plain_callbacks: Option<bool>,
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

/// A namespace whose members go in a module's table.
#[derive(Debug)]
pub struct Root {
    /// The global one has no name.
    pub namespace: String,
    /// The signatures of the members to bind; `None` is all.
    pub picks: Option<BTreeSet<String>>,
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
    /// Whether every callback with a pointer or a writable reference needs a special codec, and none is returned.
    pub plain_callbacks: bool,
    pub callbacks: Vec<CallbackRule>,
    /// The imported modules, then this one.
    pub modules: Vec<Import>,
    /// The Lua type of each type or template that has a `lua_glue::Codec` in the headers.
    pub codecs: BTreeMap<String, String>,
    /// Whether any call into an imported module may run a callback.
    pub imports_reenter: bool,
    binds_global: bool,
    marks: marks::Marks,
    entries: Vec<Entry>,
    /// Positions in `entries`, so that a rule for each class does not make a large module quadratic.
    by_name: HashMap<String, Vec<usize>>,
    with_wildcards: Vec<usize>,
}

impl Rules {
    pub fn load(job: &Job, is_imported: &dyn Fn(&Import) -> bool) -> Result<Rules> {
        let mut rules = Rules::default();
        for import in job.imports.iter().filter(|import| is_imported(import)) {
            if !rules.has_module(&import.module) {
                rules.add_module(Import { condition: None, ..import.clone() }, true)?;
            }
        }
        let Job { module, headers, namespaces, rules: files, .. } = job.clone();
        ensure!(!rules.has_module(&module), "the module {module} cannot import a module of the same name");
        rules.add_module(Import { module, headers, namespaces, rules: files, ..Import::default() }, false)?;
        Ok(rules)
    }

    /// Adds what the headers themselves say: their marks, codecs and smart pointers.
    pub fn read_headers(&mut self, api: &Api) -> Result<()> {
        self.marks = marks::Marks::read(&api.declarations)?;
        let found = codecs::find(api, &|name| self.of(name, None).codec.is_some())?;
        self.codecs = found.into_iter().map(|codec| (codec.cpp, codec.lua_type)).collect();
        let (picks, objects) = (picks::pick(api, self), picks::held_classes(api, self));
        self.add_picks(&picks, false);
        if let Some(own) = self.modules.last_mut() {
            (own.picks, own.objects) = (picks, objects);
        }
        Ok(())
    }

    /// Whether another module has picked this member of a namespace, or binds all of a namespace around it.
    pub fn is_imported(&self, decl: &Decl) -> bool {
        self.roots.iter().filter(|root| root.imported).any(|root| match &root.picks {
            Some(picks) => !decl.is_namespace() && picks.contains(&decl.signature()),
            None => unrooted(&decl.qualified_name) == root.namespace,
        })
    }

    fn add_picks(&mut self, picks: &picks::Picks, imported: bool) {
        self.roots.extend(picks.iter().map(|(namespace, picks)| Root {
            namespace: namespace.clone(),
            picks: Some(picks.clone()),
            table: self.table.clone(),
            imported,
            extends: false,
        }));
    }

    fn add_module(&mut self, module: Import, imported: bool) -> Result<()> {
        names::check_global(&module.module).context("bad module name")?;
        self.table.clone_from(&module.module);
        self.reentry = Reentry::default();
        self.plain_callbacks = false;
        let mut roots: Vec<_> = module.namespaces.iter().map(|namespace| (namespace.clone(), false)).collect();
        for source in &module.rules {
            let file = config::from_yaml::<Option<File>>(&source.name, &source.text)?.unwrap_or_default();
            self.table = file.table.unwrap_or_else(|| self.table.clone());
            names::check_global(&self.table).with_context(|| format!("{}: bad `table`", source.name))?;
            if let Some(name) = file.manifest.filter(|_| !imported) {
                let is_plain = name.chars().all(|letter| letter.is_ascii_alphanumeric() || "_-.".contains(letter));
                ensure!(is_plain && name.ends_with(".json"), "{}: `manifest` must be like NAME.json", source.name);
                self.manifest = Some(name);
            }
            self.reentry = file.reentry.unwrap_or(self.reentry);
            self.plain_callbacks = file.plain_callbacks.unwrap_or(self.plain_callbacks);
            self.headers.extend(file.headers);
            self.includes.extend(file.includes);
            self.code.extend((!file.code.is_empty()).then(|| (source.name.clone(), file.code)));
            roots.extend(file.namespaces.into_iter().map(|namespace| (namespace, false)));
            roots.extend(file.extensions.map(|namespace| (namespace, true)));
            let placed = |rule| CallbackRule { place: source.name.clone(), imported, ..rule };
            self.callbacks.extend(file.callbacks.into_iter().map(placed));
            self.add_entries(source, file.rules, imported)?;
        }
        self.headers.extend_from_slice(&module.headers);
        self.headers.iter().chain(&self.includes).try_for_each(|header| names::check_header(header))?;
        self.binds_global = roots.iter().any(|(namespace, _)| namespace == picks::GLOBAL);
        for (namespace, extends) in roots.into_iter().filter(|(namespace, _)| namespace != picks::GLOBAL) {
            let namespace = unrooted(namespace.trim()).into_owned();
            if self.roots.iter().all(|root| root.namespace != namespace || root.picks.is_some()) {
                self.roots.push(Root { namespace, picks: None, table: self.table.clone(), imported, extends });
            }
        }
        self.add_picks(&module.picks, imported);
        self.imports_reenter |= imported && self.reentry == Reentry::Any;
        self.modules.push(module);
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
            rule.check().with_context(|| format!("{place}: bad rule for `{text}`"))?;
            let position = self.entries.len();
            match selector.exact_names() {
                Some(names) => {
                    names.into_iter().for_each(|it| self.by_name.entry(it.into()).or_default().push(position))
                }
                None => self.with_wildcards.push(position),
            }
            self.entries.push(Entry { text, selector, rule, place, imported, matched: RefCell::default() });
        }
        Ok(())
    }

    /// All that the rules say of a declaration. `parameters` is `None` for anything but a function.
    pub fn of(&self, name: &str, parameters: Option<&[Parameter]>) -> Rule {
        let mut combined = Rule::default();
        self.marks.apply(name, parameters, &mut combined);
        let name = squeeze(name);
        let mut positions = [self.by_name.get(&name).map_or(&[][..], Vec::as_slice), &self.with_wildcards].concat();
        positions.sort_unstable();
        for entry in positions
            .into_iter()
            .map(|position| &self.entries[position])
            .filter(|entry| entry.selector.matches(&name, parameters))
        {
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
        let is_stale = |entry: &&Entry| !entry.imported && entry.rule.guards() && entry.fault().is_some();
        StaleGuards(self.entries.iter().filter(is_stale).collect())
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
        self.0.iter().find(|entry| entry.selector.matches_name(&unrooted(name))).map(|entry| entry.place.as_str())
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

//! Rules files: what to bind, and what the headers cannot say.

mod callback;
mod changed;
mod codecs;
mod entries;
mod expected;
mod file;
mod imports;
mod layers;
mod marks;
mod picks;
mod rule;
mod selector;
mod stale;

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result, ensure};

use crate::api::{Api, Decl, Function, unrooted};
use crate::{Job, names};
pub use callback::{CallbackRule, Datum};
pub use file::Reentry;
pub use imports::Import;
pub use marks::has_mark;
pub use rule::{Rule, Variant};
pub use selector::squeeze;
pub use stale::StaleGuards;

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
    pub entries: entries::Entries,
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
        for mut file in layers::read(&module.rules)? {
            self.entries.add(std::mem::take(&mut file.rules), imported)?;
            self.entries.expect(&file, imported)?;
            self.table = file.table.unwrap_or_else(|| self.table.clone());
            self.manifest = file.manifest.filter(|_| !imported).or(self.manifest.take());
            self.reentry = file.reentry.unwrap_or(self.reentry);
            self.plain_callbacks = file.plain_callbacks.unwrap_or(self.plain_callbacks);
            self.headers.extend(file.headers);
            self.includes.extend(file.includes);
            self.code.extend((!file.code.is_empty()).then(|| (file.name.clone(), file.code)));
            roots.extend(file.namespaces.into_iter().map(|namespace| (namespace, false)));
            roots.extend(file.extensions.map(|namespace| (namespace, true)));
            self.callbacks.extend(file.callbacks.into_iter().map(|rule| CallbackRule {
                place: file.name.clone(),
                imported,
                ..rule
            }));
        }
        self.headers.extend_from_slice(&module.headers);
        module.headers.iter().try_for_each(|header| names::check_header(header))?;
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

    /// All that the rules say of a declaration.
    pub fn of(&self, name: &str, function: Option<&Function>) -> Rule {
        let mut combined = Rule::default();
        self.marks.apply(name, function.map(|function| function.parameters.as_slice()), &mut combined);
        self.entries.apply(name, function, &mut combined);
        combined
    }

    /// The same for a virtual function, in the words of an overrider, which may name the parameters otherwise.
    pub fn of_overridden(&self, name: &str, declared: &Function, overriding: &Function) -> Rule {
        let pairs = declared
            .parameters
            .iter()
            .zip(&overriding.parameters)
            .map(|(old, new)| (old.name.clone(), new.name.clone()));
        self.of(name, Some(declared)).renamed(&pairs.filter(|(old, new)| old != new).collect())
    }

    /// Other rules are consulted only for an opaque name: matching what is not bound must not keep them from going stale.
    pub fn is_opaque(&self, name: &str) -> bool {
        self.entries.mention_opacity_of(name) && self.of(name, None).opaque == Some(true)
    }

    /// The C++ text to parse.
    pub fn source(&self) -> String {
        let includes = self.headers.iter().map(|header| names::include(header));
        let placed = |(file, code): &(String, String)| {
            format!("#line 1 {}\n{code}\n", names::literal(&format!("{file} (code)")))
        };
        includes.chain(self.code.iter().map(placed)).collect()
    }
}

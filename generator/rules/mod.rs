//! Rules files and marks, which say what to bind and what the C++ types cannot express.
//!
//! `Sources` reads the files, and becomes `Rules` once the headers are parsed. A `Resolver` then finds each
//! declaration's typed rule, and finally produces `Findings`, which report the rules that are stale or misplaced.

mod callback_sites;
mod changed;
mod codecs;
mod entries;
mod expected;
mod file;
mod guards;
mod imports;
mod keys;
mod layers;
mod marks;
mod picks;
mod resolver;
mod selector;
mod sources;
mod stale;
mod typed;
mod values;

use std::collections::{BTreeSet, HashMap};

use anyhow::Result;

use crate::api::{Api, Decl, Type, without_global_scope};
use crate::model::{CallbackRule, Code};
pub use callback_sites::select_callbacks;
pub use codecs::find as find_codecs;
pub use file::CallbackScope;
pub use imports::Import;
use keys::Keys;
pub use keys::Variant;
pub use marks::has_mark;
pub use resolver::Resolver;
pub use sources::Sources;
pub use stale::Findings;
pub use typed::{ClassRule, Conversion, FunctionRule, KindRule, ParameterRule, Retention, Rule, SlotRule};

/// A namespace whose members are bound in a module's table.
#[derive(Debug)]
pub struct Root {
    /// The qualified name. Empty for the global namespace.
    pub namespace: String,
    /// The signatures of the members to bind. `None` binds all members.
    pub picks: Option<BTreeSet<String>>,
    /// The name of the Lua global that receives the members.
    pub table: String,
    /// Whether another module binds the namespace. Its types can then be used, but no code is generated for it.
    pub imported: bool,
    /// Whether this is the `extensions` namespace, whose functions become methods of the class of their `self`
    /// parameter.
    pub extends: bool,
}

/// All rules files of a job and of its imports, merged.
#[derive(Debug, Default)]
pub struct Rules {
    pub table: String,
    /// The file name of the JSON manifest of declarations, if the rules ask for one.
    pub manifest: Option<String>,
    pub headers: Vec<String>,
    pub roots: Vec<Root>,
    /// C++ that is parsed and compiled after the headers.
    pub code: Vec<Code>,
    /// Headers that the bindings are compiled with, but that are not parsed.
    pub includes: Vec<String>,
    pub callback_scope: CallbackScope,
    /// If true, a callback with a pointer or a writable reference needs a special codec, and no callback can be
    /// returned.
    pub plain_callbacks: bool,
    pub callbacks: Vec<CallbackRule>,
    /// The imported modules, followed by this module.
    pub modules: Vec<Import>,
    /// Whether an imported module has `callback_scope: any`, so that any call may run a callback.
    pub imports_run_callbacks: bool,
    binds_global: bool,
    /// Maps each text under `instances` to its parsed types.
    instance_types: HashMap<String, Vec<Type>>,
    marks: marks::Marks,
    entries: entries::Entries,
}

impl Rules {
    /// Adds what the headers contribute to the rules: their marks, and the classes that smart pointers hold.
    fn read_headers(&mut self, api: &Api) -> Result<()> {
        self.marks = marks::Marks::read(&api.declarations)?;
        let (picks, objects) = (picks::pick(api, self), picks::held_classes(api, self));
        self.add_picks(&picks, false);
        if let Some(own) = self.modules.last_mut() {
            (own.picks, own.objects) = (picks, objects);
        }
        Ok(())
    }

    /// Whether an imported module binds this top-level declaration or namespace.
    pub fn is_imported(&self, decl: &Decl) -> bool {
        self.roots.iter().filter(|root| root.imported).any(|root| match &root.picks {
            Some(picks) => !decl.is_namespace() && picks.contains(&decl.signature()),
            None => without_global_scope(&decl.qualified_name) == root.namespace,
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

    fn add_module(&mut self, module: Import, files: Vec<file::File>, imported: bool) -> Result<()> {
        self.table.clone_from(&module.module);
        self.callback_scope = CallbackScope::default();
        self.plain_callbacks = false;
        let mut roots: Vec<_> = module.namespaces.iter().map(|namespace| (namespace.clone(), false)).collect();
        for mut file in files {
            self.entries.add(std::mem::take(&mut file.rules), imported)?;
            self.entries.expect(&file, imported)?;
            self.table = file.table.unwrap_or_else(|| self.table.clone());
            self.manifest = file.manifest.filter(|_| !imported).or(self.manifest.take());
            self.callback_scope = file.callback_scope.unwrap_or(self.callback_scope);
            self.plain_callbacks = file.plain_callbacks.unwrap_or(self.plain_callbacks);
            self.headers.extend(file.headers);
            self.includes.extend(file.includes);
            self.code.extend((!file.code.is_empty()).then_some(Code(file.code)));
            roots.extend(file.namespaces.into_iter().map(|namespace| (namespace, false)));
            roots.extend(file.extensions.map(|namespace| (namespace, true)));
            self.callbacks.extend(file.callbacks.into_iter().map(|rule| CallbackRule {
                place: file.name.clone(),
                imported,
                ..rule
            }));
        }
        self.headers.extend_from_slice(&module.headers);
        self.binds_global = roots.iter().any(|(namespace, _)| namespace == picks::GLOBAL);
        for (namespace, extends) in roots.into_iter().filter(|(namespace, _)| namespace != picks::GLOBAL) {
            let namespace = without_global_scope(namespace.trim()).into_owned();
            if self.roots.iter().all(|root| root.namespace != namespace || root.picks.is_some()) {
                self.roots.push(Root { namespace, picks: None, table: self.table.clone(), imported, extends });
            }
        }
        self.add_picks(&module.picks, imported);
        self.imports_run_callbacks |= imported && self.callback_scope == CallbackScope::Any;
        self.modules.push(module);
        Ok(())
    }

    /// Whether a declaration has the rule `opaque`: it differs between platforms, so the manifests give only its name.
    pub fn is_opaque(&self, name: &str) -> bool {
        let name = selector::normalize_name(name);
        let entries = self.entries.candidates(&name).filter(|entry| entry.rule.opaque.is_some());
        entries
            .filter(|entry| entry.selector.matches(&name, None))
            .last()
            .is_some_and(|it| it.rule.opaque == Some(true))
    }

    /// Whether the manifest lists this top-level declaration. It omits LuaGlue's declarations and those that the rules
    /// add.
    pub fn is_in_manifest(&self, decl: &Decl) -> bool {
        let mut inside = self.roots.iter().filter(|it| it.namespace.split("::").next() == Some(&decl.name)).peekable();
        let only_extends = inside.peek().is_some() && inside.all(|root| root.extends);
        decl.is_in_header() && !(decl.is_namespace() && (only_extends || decl.name == "lua_glue"))
    }
}

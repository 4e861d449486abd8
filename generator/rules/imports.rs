//! Other modules whose types a module uses.

use std::collections::BTreeSet;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::Rules;
use super::picks::Picks;
use crate::{Job, RulesFile};

/// All that decides which types a module binds, and how. A module that is built on it reads this back.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
pub struct Import {
    pub module: String,
    pub headers: Vec<String>,
    pub namespaces: Vec<String>,
    pub rules: Vec<RulesFile>,
    pub picks: Picks,
    /// Classes that would be values if no smart pointer held them.
    pub objects: BTreeSet<String>,
    /// A macro. If there is one, the module is imported only where the headers define it.
    pub condition: Option<String>,
}

impl Import {
    /// A namespace whose presence shows that the condition held.
    pub(crate) fn witness(&self) -> String {
        format!("luasf_imports_{}", self.module)
    }
}

impl Rules {
    /// The C++ text of the conditional imports, to follow that of `certain`.
    pub fn conditional_source(job: &Job, certain: &Rules) -> Result<String> {
        let mut source = String::new();
        for import in job.imports.iter().filter(|import| !certain.has_module(&import.module)) {
            let mut alone = Rules::default();
            alone.add_module(import.clone(), true)?;
            let (condition, witness) = (import.condition.as_deref().unwrap_or_default(), import.witness());
            source += &format!("#ifdef {condition}\n{}namespace {witness} {{}}\n#endif\n", alone.source());
        }
        Ok(source)
    }

    pub(super) fn has_module(&self, name: &str) -> bool {
        self.modules.iter().any(|module| module.module == name)
    }
}

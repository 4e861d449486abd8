//! Other modules whose types a module uses.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::picks::Picks;
use crate::RulesFile;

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

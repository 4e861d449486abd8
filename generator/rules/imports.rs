//! The description of a module that other modules can import.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::picks::Picks;
use crate::RulesFile;

/// Everything that decides which types a module binds, and how. An importing module reads it to use the same types.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
pub struct Import {
    pub module: String,
    pub headers: Vec<String>,
    pub namespaces: Vec<String>,
    pub rules: Vec<RulesFile>,
    pub picks: Picks,
    /// Classes that a smart pointer holds, and that therefore are not values.
    pub objects: BTreeSet<String>,
    /// The name of a macro. If set, the module is imported only if the headers define that macro, or include one
    /// of the module's headers.
    pub condition: Option<String>,
}

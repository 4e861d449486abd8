//! Deserializes one rules file.

use std::fmt;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Deserializer, de};

use super::values::one_or_many;
use super::{CallbackRule, Keys};
use crate::config::{self, Lines};
use crate::names;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "keys with values, such as headers: Game.hpp")]
pub struct File {
    #[serde(skip)]
    pub name: String,
    /// Whether the file is the user's, as opposed to a built-in one.
    #[serde(skip)]
    pub is_own: bool,
    pub built_in: Option<bool>,
    #[serde(deserialize_with = "one_or_many")]
    pub headers: Vec<String>,
    #[serde(deserialize_with = "one_or_many")]
    pub namespaces: Vec<String>,
    pub table: Option<String>,
    pub manifest: Option<String>,
    pub extensions: Option<String>,
    pub code: String,
    #[serde(deserialize_with = "one_or_many")]
    pub includes: Vec<String>,
    #[serde(alias = "reentry")]
    pub callback_scope: Option<CallbackScope>,
    pub plain_callbacks: Option<bool>,
    pub callbacks: Vec<CallbackRule>,
    #[serde(deserialize_with = "one_or_many")]
    pub expects: Vec<String>,
    #[serde(deserialize_with = "in_order")]
    pub rules: Vec<WrittenRule>,
}

/// One entry under `rules`. Equality ignores the entry's location.
pub struct WrittenRule {
    pub selector: String,
    pub rule: Keys,
    pub place: String,
    /// Whether the entry is the user's, as opposed to a built-in one.
    pub is_own: bool,
}

impl PartialEq for WrittenRule {
    fn eq(&self, other: &Self) -> bool {
        self.selector == other.selector && self.rule == other.rule
    }
}

/// Which calls can run a stored callback.
#[derive(Clone, Copy, Debug, Default, Deserialize, PartialEq, Eq)]
#[serde(rename_all = "lowercase")]
pub enum CallbackScope {
    /// Any call can, if the module takes callbacks at all.
    #[default]
    Any,
    /// Only a call can that takes the object on which the callback was set.
    Linked,
}

impl File {
    /// Parses a rules file, and rejects names and types that would break the syntax of generated code.
    pub fn read(name: &str, text: &str, is_own: bool) -> Result<File> {
        let file = config::from_yaml::<Option<File>>(name, text)?.unwrap_or_default();
        let mut file = File { name: name.to_owned(), is_own, ..file };
        let lines = Lines::new(name, text);
        let bad = |key: &str| format!("{}: bad `{key}`", lines.key(key));
        file.table.iter().try_for_each(|table| names::check_global(table)).with_context(|| bad("table"))?;
        for (key, headers) in [("headers", &file.headers), ("includes", &file.includes)] {
            headers.iter().try_for_each(|header| names::check_header(header)).with_context(|| bad(key))?;
        }
        if let Some(name) = &file.manifest {
            let is_plain = name.chars().all(|character| character.is_ascii_alphanumeric() || "_-.".contains(character));
            ensure!(is_plain && name.ends_with(".json"), "{}: it must be like NAME.json", bad("manifest"));
        }
        for CallbackRule { name, lua, .. } in &file.callbacks {
            ensure!(names::is_one_line(lua), "{}: the `lua` of `{name}` must be a type of one line", bad("callbacks"));
        }
        for (index, written) in file.rules.iter_mut().enumerate() {
            (written.place, written.is_own) = (lines.key("rules").entry(index).to_string(), is_own);
        }
        Ok(file)
    }
}

/// Deserializes the `rules` mapping as a list, because order matters and a selector may be repeated.
fn in_order<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<WrittenRule>, D::Error> {
    struct Visitor;

    impl<'de> de::Visitor<'de> for Visitor {
        type Value = Vec<WrittenRule>;

        fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
            out.write_str("a mapping from selectors to rules")
        }

        fn visit_map<A: de::MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
            let written = |(selector, rule)| WrittenRule { selector, rule, place: String::new(), is_own: false };
            std::iter::from_fn(|| map.next_entry().transpose()).map(|entry| entry.map(written)).collect()
        }
    }

    deserializer.deserialize_map(Visitor)
}

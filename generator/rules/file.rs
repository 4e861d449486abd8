//! One rules file, as it is written.

use std::fmt;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Deserializer, de};

use super::rule::one_or_many;
use super::{CallbackRule, Rule};
use crate::{RulesFile, config, names};

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "keys with values, such as headers: Game.hpp")]
pub struct File {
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
    pub reentry: Option<Reentry>,
    pub plain_callbacks: Option<bool>,
    pub callbacks: Vec<CallbackRule>,
    #[serde(deserialize_with = "one_or_many")]
    pub expects: Vec<String>,
    #[serde(deserialize_with = "in_order")]
    pub rules: Vec<(String, Rule)>,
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

impl File {
    /// Refuses text that would not stay a name or a type in generated code.
    pub fn read(source: &RulesFile) -> Result<File> {
        let mut file = config::from_yaml::<Option<File>>(&source.name, &source.text)?.unwrap_or_default();
        let bad = |key: &str| format!("{}: bad `{key}`", Places::new(source).next(key));
        file.table.iter().try_for_each(|table| names::check_global(table)).with_context(|| bad("table"))?;
        for (key, headers) in [("headers", &file.headers), ("includes", &file.includes)] {
            headers.iter().try_for_each(|header| names::check_header(header)).with_context(|| bad(key))?;
        }
        if let Some(name) = &file.manifest {
            let is_plain = name.chars().all(|letter| letter.is_ascii_alphanumeric() || "_-.".contains(letter));
            ensure!(is_plain && name.ends_with(".json"), "{}: it must be like NAME.json", bad("manifest"));
        }
        for callback in &mut file.callbacks {
            let CallbackRule { name, lua, .. } = &callback;
            ensure!(names::is_one_line(lua), "{}: the `lua` of `{name}` must be a type of one line", bad("callbacks"));
            callback.place.clone_from(&source.name);
        }
        Ok(file)
    }
}

/// Finds the lines of keys, which the YAML library does not keep.
pub struct Places<'a> {
    file: &'a str,
    lines: Vec<String>,
    passed: usize,
}

impl<'a> Places<'a> {
    pub fn new(source: &'a RulesFile) -> Self {
        let lines = config::normalize(&source.text).lines().map(str::to_owned).collect();
        Places { file: &source.name, lines, passed: 0 }
    }

    /// `file:line` of the first such key after the one that was last found, or only the file.
    pub fn next(&mut self, key: &str) -> String {
        let has_key = |line: &String| {
            let rest = line.trim_start_matches([' ', '"', '\'', '?']).strip_prefix(key);
            rest.is_some_and(|rest| {
                matches!(rest.trim_start_matches([' ', '"', '\'']).as_bytes(), [] | [b':'] | [b':', b' ' | b'\t', ..])
            })
        };
        let Some(skipped) = self.lines[self.passed..].iter().position(has_key) else { return self.file.to_owned() };
        self.passed += skipped + 1;
        format!("{}:{}", self.file, self.passed)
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

//! How each type of value that a rule key can have is read from a file, and merged with a later rule's.

use std::collections::BTreeMap;

use serde::de::{DeserializeOwned, Error};
use serde::{Deserialize, Deserializer};

use super::keys::Variant;

pub trait Value: Sized {
    /// Reads the value of a key that the file has. A key without a value never passes for an absent key.
    fn read<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error>;

    /// Merges a later rule's value into this one: collections add up, and other values are replaced.
    fn combine(&mut self, later: &Self);

    /// Whether the value is an empty text, which is also what YAML makes of a text key without a value.
    fn is_blank(&self) -> bool {
        false
    }
}

/// A type of which a key holds at most one.
pub trait Single: Clone + DeserializeOwned {
    fn is_blank(&self) -> bool {
        false
    }
}

impl Single for bool {}
impl Single for i64 {}
impl Single for Variant {}

impl Single for String {
    fn is_blank(&self) -> bool {
        self.is_empty()
    }
}

impl<T: Single> Value for Option<T> {
    fn read<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        T::deserialize(deserializer).map(Some)
    }

    fn combine(&mut self, later: &Self) {
        if later.is_some() {
            self.clone_from(later);
        }
    }

    fn is_blank(&self) -> bool {
        self.as_ref().is_some_and(Single::is_blank)
    }
}

impl Value for Vec<String> {
    fn read<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        one_or_many(deserializer)
    }

    fn combine(&mut self, later: &Self) {
        self.extend_from_slice(later);
    }
}

/// Conditions, each with the words for its error message.
impl Value for Vec<(String, String)> {
    fn read<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        #[serde(untagged, expecting = "expected a condition, a list of them, or a mapping from conditions to words")]
        enum Conditions {
            Bare(#[serde(deserialize_with = "one_or_many")] Vec<String>),
            Worded(BTreeMap<String, String>),
        }
        Ok(match Conditions::deserialize(deserializer)? {
            Conditions::Bare(conditions) => conditions.into_iter().map(|text| (text.clone(), text)).collect(),
            Conditions::Worded(conditions) => conditions.into_iter().collect(),
        })
    }

    fn combine(&mut self, later: &Self) {
        self.extend_from_slice(later);
    }
}

impl<T: Clone + DeserializeOwned> Value for BTreeMap<String, T> {
    fn read<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Option::deserialize(deserializer)?
            .ok_or_else(|| D::Error::custom("expected a mapping, but the key has no value"))
    }

    fn combine(&mut self, later: &Self) {
        self.extend(later.clone());
    }
}

pub fn one_or_many<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<String>, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged, expecting = "expected a text or a list of texts")]
    enum OneOrMany {
        One(String),
        Many(Vec<String>),
    }
    Ok(match OneOrMany::deserialize(deserializer)? {
        OneOrMany::One(text) => vec![text],
        OneOrMany::Many(texts) => texts,
    })
}

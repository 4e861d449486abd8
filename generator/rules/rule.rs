//! What a rules file can say of a declaration: the facts that its C++ type cannot. docs/rules.md is the reference.

use std::collections::{BTreeMap, HashSet};

use anyhow::{Result, ensure};
use serde::{Deserialize, Deserializer};

use super::expected::Renames;
use crate::api::{mentions, replace_identifiers};
use crate::model::Requirement;
use crate::names::{is_identifier, is_one_line};

/// Declares the keys, each with how a later rule combines with an earlier one.
macro_rules! rule {
    ($($(#[$attribute:meta])* $key:ident: $ty:ty),+ $(,)?) => {
        #[derive(Clone, Debug, Default, Deserialize, PartialEq)]
        #[serde(default, deny_unknown_fields, expecting = "keys with values, such as {exclude: it is internal}")]
        pub struct Rule {
            $($(#[$attribute])* pub $key: $ty),+
        }

        impl Rule {
            pub fn add(&mut self, later: &Rule) {
                $(self.$key.combine(&later.$key);)+
            }
        }
    };
}

rule! {
    /// Why the declaration has no meaning in Lua.
    #[serde(deserialize_with = "text")]
    exclude: Option<String>,
    /// Its Lua names.
    #[serde(rename = "as", deserialize_with = "one_or_many")]
    names: Vec<String>,

    // Functions.
    /// Wins against overloads that Lua cannot tell from it.
    prefer: Option<bool>,
    /// Preconditions, as C++ expressions. In a mapping, each has the words that the error uses for it.
    #[serde(deserialize_with = "conditions")]
    requires: Vec<Requirement>,
    /// Preconditions, as C++ calls that throw.
    #[serde(deserialize_with = "one_or_many")]
    checks: Vec<String>,
    /// Parameters that are kept after the call, each with the slot whose last content it replaces.
    retains: BTreeMap<String, String>,
    /// The same for a parameter that another thread reads.
    lends: BTreeMap<String, String>,
    /// Parameters that are not kept.
    #[serde(deserialize_with = "one_or_many")]
    borrows: Vec<String>,
    /// Slots that the call empties; `*` is all.
    #[serde(deserialize_with = "one_or_many")]
    releases: Vec<String>,
    /// Parameters that take nil.
    #[serde(deserialize_with = "one_or_many")]
    nullable: Vec<String>,
    /// Pointers to read, each with the parameter that is its size.
    buffers: BTreeMap<String, String>,
    /// Pointers to read, each with the least number of elements.
    needs: BTreeMap<String, String>,
    /// Pointers to write, each with the parameter that is its capacity.
    fills: BTreeMap<String, String>,
    /// How many elements were filled, stand behind the returned pointer, or can be indexed.
    #[serde(deserialize_with = "text")]
    count: Option<String>,
    /// Objects that the call fills in, and that Lua gets as results.
    #[serde(deserialize_with = "one_or_many")]
    out: Vec<String>,
    /// Whether the outputs mean anything. They replace the result, and are nil if not.
    #[serde(deserialize_with = "text")]
    valid: Option<String>,
    /// May leave the VM.
    waits: Option<bool>,
    /// May run callbacks that its arguments do not hold.
    reenters: Option<bool>,
    /// Safe on an object that another call is using.
    reentrant: Option<bool>,
    /// Whether it ends references into memory that its object manages.
    invalidates: Option<bool>,
    /// C++ statements around the call, and an expression in its place.
    #[serde(deserialize_with = "one_or_many")]
    before: Vec<String>,
    #[serde(deserialize_with = "one_or_many")]
    after: Vec<String>,
    #[serde(deserialize_with = "text")]
    call: Option<String>,
    /// Parameters, each with the C++ expression that is passed in its place.
    passes: BTreeMap<String, String>,
    /// Whether a Lua implementation of its class may override it.
    overridable: Option<bool>,
    /// What such an implementation calls, in place of the base's function, if the script does not override it.
    fallback: Option<String>,
    /// A Lua implementation reaches it through its class's `policy`, and the method has this Lua signature.
    by_policy: Option<String>,
    /// A function to call in its place, with the receiver and the same arguments.
    through: Option<String>,
    /// Why a changed function needs none of the guards that no longer reach it.
    #[serde(deserialize_with = "text")]
    unguarded: Option<String>,
    /// Parameters that its C++ reads, and that had no default in the expected headers. No file can say it.
    #[serde(skip)]
    mandatory: Vec<String>,
    /// Why the rules cannot be trusted with this function, which then is not bound. No file can say it.
    #[serde(skip)]
    misfit: Option<String>,

    // Types.
    /// Gets a subclass whose virtual functions call Lua.
    implement: Option<bool>,
    /// The C++ class that serves such a subclass's `by_policy` functions.
    policy: Option<String>,
    /// The bytes that an object holds besides itself.
    size: Option<String>,
    /// Refuses any use while a call is using it.
    exclusive: Option<bool>,
    /// May be given and taken as separate numbers.
    components: Option<bool>,
    /// Wraps a `std::variant`.
    variant: Option<Variant>,
    /// Has a `lua_glue::Codec`, and this Lua type.
    codec: Option<String>,
    /// Travels as this class, which has `fromHandle` and `getHandle`.
    via: Option<String>,
    /// Differs between platforms, so the manifests give only its name.
    opaque: Option<bool>,
    /// Added to an enum's values, so that Lua can tell them from other integers.
    offset: Option<i64>,
    /// An enum whose values combine.
    flags: Option<bool>,
    /// A namespace whose members go in its parent's table.
    inline: Option<bool>,
}

/// The member templates by which a class asks its variant for an alternative.
#[derive(Clone, Debug, Deserialize, PartialEq)]
#[serde(deny_unknown_fields)]
pub struct Variant {
    pub test: String,
    pub get: String,
}

impl Rule {
    /// Whether a script could reach undefined behaviour without it.
    pub fn guards(&self) -> bool {
        let keeps = !(self.retains.is_empty() && self.lends.is_empty());
        keeps || self.through.is_some() || !(self.requirements().is_empty() && self.before.is_empty())
    }

    /// Its preconditions of both kinds, each once: one wildcard can reach both a function and what it overrides.
    pub fn requirements(&self) -> Vec<Requirement> {
        let checks = self.checks.iter().cloned().map(Requirement::Checked);
        let mut seen = HashSet::new();
        self.requires.iter().cloned().chain(checks).filter(|requirement| seen.insert(requirement.clone())).collect()
    }

    /// Refuses text that would not stay a name or a type in generated code, or that cannot be what was meant.
    pub fn check(&self) -> Result<()> {
        for name in &self.names {
            ensure!(name.split('.').all(is_identifier), "{name:?} is not a name, or names joined by dots");
        }
        for (key, ty) in [("codec", &self.codec), ("by_policy", &self.by_policy)] {
            ensure!(ty.as_deref().is_none_or(is_one_line), "`{key}` must be a Lua type of one line");
        }
        let is_no_reason = |reason: &String| ["", "false", "no"].contains(&reason.to_lowercase().as_str());
        ensure!(!self.exclude.iter().any(is_no_reason), "`exclude` takes the reason; to bind it, leave the key out");
        ensure!(!self.unguarded.iter().any(is_no_reason), "`unguarded` takes the reason why no guard is needed");
        for (key, code) in [("count", &self.count), ("valid", &self.valid), ("call", &self.call)] {
            ensure!(code.as_deref() != Some(""), "`{key}` is empty; C++ that starts with `!` or `&` needs quotes");
        }
        Ok(())
    }

    /// The parameters that it speaks of.
    pub fn parameters(&self) -> impl Iterator<Item = &String> {
        let keys =
            [&self.retains, &self.lends, &self.buffers, &self.needs, &self.fills].into_iter().flat_map(|m| m.keys());
        keys.chain(self.buffers.values())
            .chain(self.passes.keys())
            .chain(&self.borrows)
            .chain(&self.nullable)
            .chain(&self.out)
    }

    /// The C++ that it puts in a function's body.
    pub fn code(&self) -> impl Iterator<Item = &String> {
        let conditions = self.requires.iter().map(|requirement| match requirement {
            Requirement::Holds { condition: code, .. } | Requirement::Checked(code) => code,
        });
        conditions
            .chain([&self.checks, &self.before, &self.after].into_iter().flatten())
            .chain([&self.needs, &self.fills, &self.passes].into_iter().flat_map(BTreeMap::values))
            .chain([&self.count, &self.valid, &self.call, &self.through].into_iter().flatten())
    }

    pub fn mentions(&self, variable: &str) -> bool {
        self.code().any(|code| mentions(code, variable))
    }

    /// Whether its C++ gets a parameter's value.
    pub fn reads(&self, parameter: &str) -> bool {
        self.through.is_some() || self.mentions(parameter)
    }

    /// Whether its C++ reads, measures or makes the function's result.
    pub fn depends_on_result(&self) -> bool {
        self.count.is_some() || self.call.is_some() || self.through.is_some() || self.mentions("result")
    }

    /// The same rule for a function whose parameters have other names.
    pub fn renamed(&self, renames: &Renames) -> Rule {
        let mut rule = self.clone();
        if renames.is_empty() {
            return rule;
        }
        let rename = |text: &mut String| *text = replace_identifiers(text, |word| renames.get(word).cloned());
        for Requirement::Holds { condition: code, .. } | Requirement::Checked(code) in &mut rule.requires {
            rename(code);
        }
        let Rule { checks, before, after, borrows, nullable, out, mandatory, count, valid, call, .. } = &mut rule;
        [checks, before, after, borrows, nullable, out, mandatory].into_iter().flatten().for_each(rename);
        [count, valid, call].into_iter().flatten().for_each(rename);
        let Rule { retains, lends, releases, buffers, needs, fills, passes, .. } = &mut rule;
        // Any other slot is a name of its own.
        let slots = retains.values_mut().chain(lends.values_mut()).chain(releases);
        slots.filter(|slot| slot.starts_with('{')).for_each(rename);
        [&mut *buffers, needs, fills, passes].into_iter().flat_map(BTreeMap::values_mut).for_each(rename);
        for by_parameter in [retains, lends, buffers, needs, fills, passes] {
            let entries = std::mem::take(by_parameter).into_iter();
            *by_parameter = entries.map(|(name, value)| (renames.get(&name).cloned().unwrap_or(name), value)).collect();
        }

        let uses = |name: &str| self.mentions(name);
        let taken = renames.iter().find(|(old, new)| uses(old) && uses(new) && !renames.contains_key(*new));
        if let Some((_, new)) = taken {
            rule.misfit = Some(format!("a rule's C++ uses `{new}`, its parameter's name, for something else"));
        }
        rule
    }
}

trait Combine {
    fn combine(&mut self, later: &Self);
}

impl<T: Clone> Combine for Option<T> {
    fn combine(&mut self, later: &Self) {
        if later.is_some() {
            self.clone_from(later);
        }
    }
}

impl<T: Clone> Combine for Vec<T> {
    fn combine(&mut self, later: &Self) {
        self.extend_from_slice(later);
    }
}

impl Combine for BTreeMap<String, String> {
    fn combine(&mut self, later: &Self) {
        self.extend(later.clone());
    }
}

/// A key with nothing after it is empty text, which `check` refuses, and not a key that is left out.
fn text<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<String>, D::Error> {
    String::deserialize(deserializer).map(Some)
}

fn conditions<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Requirement>, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged, expecting = "expected a condition, a list of them, or a mapping from conditions to words")]
    enum Conditions {
        Bare(#[serde(deserialize_with = "one_or_many")] Vec<String>),
        Worded(BTreeMap<String, String>),
    }
    let pairs: Vec<_> = match Conditions::deserialize(deserializer)? {
        Conditions::Bare(conditions) => conditions.into_iter().map(|text| (text.clone(), text)).collect(),
        Conditions::Worded(conditions) => conditions.into_iter().collect(),
    };
    Ok(pairs.into_iter().map(|(condition, wording)| Requirement::Holds { condition, wording }).collect())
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

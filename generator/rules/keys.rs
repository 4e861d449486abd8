//! The keys of a rule as the user writes them. docs/rules.md is the reference, and typed.rs converts them for the
//! planner.

use std::collections::{BTreeMap, HashSet};

use anyhow::{Result, bail, ensure};
use serde::Deserialize;

use super::expected::Renames;
use super::values::{Value, one_or_many};
use crate::api::{Decl, DeclKind, mentions, replace_identifiers};
use crate::model::{Code, Precondition};
use crate::names::{is_identifier, is_one_line};

/// A kind of declaration that a key can apply to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Category {
    Namespace,
    Class,
    Template,
    Enum,
    Alias,
    Variable,
    Function,
    Using,
}

use Category::{Alias, Class, Enum, Function, Namespace, Template, Using, Variable};

const ANY: &[Category] = &[Namespace, Class, Template, Enum, Alias, Variable, Function, Using];
const NAMED: &[Category] = &[Namespace, Class, Enum, Alias, Variable, Function];
const TYPES: &[Category] = &[Class, Template, Enum, Alias];
const CHECKED: &[Category] = &[Function, Variable];
const FUNCTION: &[Category] = &[Function];
const CLASS: &[Category] = &[Class];

/// Defines `Keys` from a list of `key: Type => kinds of declaration that the key applies to`.
macro_rules! keys {
    ($($(#[$attribute:meta])* $key:ident: $ty:ty => $categories:expr),+ $(,)?) => {
        #[derive(Clone, Debug, Default, Deserialize, PartialEq)]
        #[serde(default, deny_unknown_fields, expecting = "keys with values, such as {exclude: it is internal}")]
        pub struct Keys {
            $($(#[$attribute])* #[serde(deserialize_with = "Value::read")] pub $key: $ty),+
        }

        impl Keys {
            pub fn add(&mut self, later: &Keys) {
                $(self.$key.combine(&later.$key);)+
            }

            /// The first key whose text is empty.
            fn blank(&self) -> Option<&'static str> {
                [$((stringify!($key), self.$key.is_blank())),+].into_iter().find(|key| key.1).map(|key| key.0)
            }

            /// The first key that is set but applies to none of `categories`.
            pub fn misplaced(&self, categories: &[Category]) -> Option<&'static str> {
                let applies = |allowed: &[Category]| allowed.iter().any(|category| categories.contains(category));
                $(if self.$key != <$ty>::default() && !applies($categories) {
                    return Some(stringify!($key).trim_start_matches("r#"));
                })+
                None
            }
        }
    };
}

keys! {
    exclude: Option<String> => ANY,
    r#as: Vec<String> => NAMED,
    opaque: Option<bool> => ANY,
    requires: Vec<(String, String)> => CHECKED,
    checks: Vec<String> => CHECKED,

    prefer: Option<bool> => FUNCTION,
    instances: BTreeMap<String, Texts> => FUNCTION,
    retains: BTreeMap<String, String> => FUNCTION,
    lends: BTreeMap<String, String> => FUNCTION,
    borrows: Vec<String> => FUNCTION,
    releases: Vec<String> => FUNCTION,
    nullable: Vec<String> => FUNCTION,
    buffers: BTreeMap<String, String> => FUNCTION,
    needs: BTreeMap<String, String> => FUNCTION,
    fills: BTreeMap<String, String> => FUNCTION,
    count: Option<String> => FUNCTION,
    out: Vec<String> => FUNCTION,
    inout: Vec<String> => FUNCTION,
    valid: Option<String> => FUNCTION,
    waits: Option<bool> => FUNCTION,
    #[serde(alias = "reenters")]
    runs_callbacks: Option<bool> => FUNCTION,
    #[serde(alias = "reentrant")]
    allows_busy: Option<bool> => FUNCTION,
    allows_changes: Option<bool> => FUNCTION,
    invalidates: Option<bool> => FUNCTION,
    destroys: Vec<String> => FUNCTION,
    before: Vec<String> => FUNCTION,
    after: Vec<String> => FUNCTION,
    call: Option<String> => FUNCTION,
    passes: BTreeMap<String, String> => FUNCTION,
    through: Option<String> => FUNCTION,
    explained_by: Option<String> => FUNCTION,
    iterator: Option<String> => FUNCTION,
    rounds: Option<bool> => &[Function, Class],
    overridable: Option<bool> => FUNCTION,
    fallback: Option<String> => FUNCTION,
    by_policy: Option<String> => FUNCTION,
    unguarded: Option<String> => FUNCTION,
    /// Parameters that the rule's C++ reads, and that have no default under `expects`. Not settable in a file.
    #[serde(skip)]
    mandatory: Vec<String> => FUNCTION,
    /// Why the function must be skipped, if the rules do not fit it. Not settable in a file.
    #[serde(skip)]
    skip_reason: Option<String> => FUNCTION,

    implement: Option<bool> => CLASS,
    policy: Option<String> => CLASS,
    size: Option<String> => CLASS,
    text: Option<String> => CLASS,
    exclusive: Option<bool> => CLASS,
    downcast: BTreeMap<String, String> => CLASS,
    copyable: Option<bool> => CLASS,
    components: Option<bool> => CLASS,
    variant: Option<Variant> => CLASS,
    codec: Option<String> => TYPES,
    via: Option<String> => TYPES,
    offset: Option<i64> => &[Enum],
    flags: Option<bool> => &[Enum],
    inline: Option<bool> => &[Namespace],
}

impl Category {
    pub fn of(decl: &Decl) -> Category {
        match decl.kind {
            DeclKind::Namespace(_) => Namespace,
            DeclKind::Class(_) if decl.template.is_empty() => Class,
            DeclKind::Class(_) => Template,
            DeclKind::Enum(_) => Enum,
            DeclKind::Alias(_) => Alias,
            DeclKind::Variable(_) => Variable,
            DeclKind::Function(_) => Function,
            DeclKind::Using => Using,
        }
    }

    pub fn noun(self) -> &'static str {
        match self {
            Namespace => "a namespace",
            Class => "a class",
            Template => "a template, whose instances are `NAME<*>`",
            Enum => "an enum",
            Alias => "an alias",
            Variable => "a variable",
            Function => "a function",
            Using => "a using-declaration",
        }
    }
}

/// One string, or a list of strings.
#[derive(Clone, Debug, Deserialize, PartialEq)]
#[serde(transparent)]
pub struct Texts(#[serde(deserialize_with = "one_or_many")] pub Vec<String>);

/// The names of the member templates that test for and get an alternative of a class's `std::variant`.
#[derive(Clone, Debug, Deserialize, PartialEq)]
#[serde(deny_unknown_fields)]
pub struct Variant {
    pub test: String,
    pub get: String,
}

impl Keys {
    /// Whether the rule is a guard: without it, a script could cause undefined behaviour.
    pub fn guards(&self) -> bool {
        let keeps = !(self.retains.is_empty() && self.lends.is_empty() && self.destroys.is_empty());
        keeps
            || self.through.is_some()
            || !(self.requires.is_empty() && self.checks.is_empty() && self.before.is_empty())
    }

    pub fn preconditions(&self) -> Vec<Precondition> {
        let worded = self.requires.iter().map(|(code, wording)| (code, Some(wording.clone())));
        let all = worded.chain(self.checks.iter().map(|code| (code, None)));
        distinct(all.map(|(code, wording)| Precondition { code: Code(code.clone()), wording }))
    }

    /// Rejects names and types that would break the syntax of generated code, and values that are surely mistakes.
    pub fn check(&self) -> Result<()> {
        for name in self.r#as.iter().chain(self.instances.keys()) {
            ensure!(name.split('.').all(is_identifier), "{name:?} is not a name, or names joined by dots");
        }
        ensure!(self.iterator.as_deref().is_none_or(is_identifier), "`iterator` takes the name of a new method");
        for (key, ty) in [("codec", &self.codec), ("by_policy", &self.by_policy)] {
            ensure!(ty.as_deref().is_none_or(is_one_line), "`{key}` must be a Lua type of one line");
        }
        let is_no_reason = |reason: &String| ["", "false", "no"].contains(&reason.to_lowercase().as_str());
        ensure!(!self.exclude.iter().any(is_no_reason), "`exclude` takes the reason; to bind it, leave the key out");
        ensure!(!self.unguarded.iter().any(is_no_reason), "`unguarded` takes the reason why no guard is needed");
        if let Some(key) = self.blank() {
            bail!("`{key}` is empty; C++ that starts with `!` or `&` needs quotes");
        }
        Ok(())
    }

    /// The parameter names that the rule's keys list.
    pub fn parameters(&self) -> impl Iterator<Item = &String> {
        let keys =
            [&self.retains, &self.lends, &self.buffers, &self.needs, &self.fills].into_iter().flat_map(|m| m.keys());
        keys.chain(self.buffers.values())
            .chain(self.passes.keys())
            .chain(&self.borrows)
            .chain(self.destroys.iter().filter(|name| !["self", "*"].contains(&name.as_str())))
            .chain(&self.nullable)
            .chain(&self.out)
            .chain(&self.inout)
    }

    /// All C++ that the rule adds to a function's body.
    pub fn code(&self) -> impl Iterator<Item = &String> {
        self.requires
            .iter()
            .map(|(condition, _)| condition)
            .chain([&self.checks, &self.before, &self.after].into_iter().flatten())
            .chain([&self.needs, &self.fills, &self.passes].into_iter().flat_map(BTreeMap::values))
            .chain([&self.count, &self.valid, &self.call, &self.through].into_iter().flatten())
    }

    pub fn mentions(&self, variable: &str) -> bool {
        self.code().any(|code| mentions(code, variable))
    }

    /// Whether the rule's C++ uses the parameter, by name or because `through` forwards all parameters.
    pub fn reads(&self, parameter: &str) -> bool {
        self.through.is_some() || self.mentions(parameter)
    }

    /// Whether the rule's C++ depends on the function's result type.
    pub fn depends_on_result(&self) -> bool {
        self.count.is_some() || self.call.is_some() || self.through.is_some() || self.mentions("result")
    }

    /// A copy of the rule with its parameter names replaced according to `renames`.
    pub fn renamed(&self, renames: &Renames) -> Keys {
        let mut rule = self.clone();
        if renames.is_empty() {
            return rule;
        }
        let rename = |text: &mut String| *text = replace_identifiers(text, |word| renames.get(word).cloned());
        rule.requires.iter_mut().for_each(|(condition, _)| rename(condition));
        rule.destroys.iter_mut().for_each(rename);
        let Keys { checks, before, after, borrows, nullable, out, inout, mandatory, count, valid, call, .. } =
            &mut rule;
        [checks, before, after, borrows, nullable, out, inout, mandatory].into_iter().flatten().for_each(rename);
        [count, valid, call].into_iter().flatten().for_each(rename);
        let Keys { retains, lends, releases, buffers, needs, fills, passes, .. } = &mut rule;
        // Only a slot in braces names a parameter.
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
            rule.skip_reason = Some(format!("a rule's C++ uses `{new}`, its parameter's name, for something else"));
        }
        rule
    }
}

/// Removes duplicates, keeping the order. One wildcard can match both a function and the function that it overrides.
pub fn distinct<T: Clone + Eq + std::hash::Hash>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut seen = HashSet::new();
    items.into_iter().filter(|item| seen.insert(item.clone())).collect()
}

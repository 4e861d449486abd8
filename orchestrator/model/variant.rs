//! Upstream SFML and its forks. A new variant needs a case here, pins in versions.conf and rules in variants/.

use std::str::FromStr;

use serde::{Deserialize, Serialize};

#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, derive_more::Display,
)]
#[display("{}", self.name())]
#[serde(try_from = "String", into = "String")]
pub enum Variant {
    #[default]
    Upstream,
    Me,
    MeOh,
}

impl Variant {
    pub const ALL: [Self; 3] = [Self::Upstream, Self::Me, Self::MeOh];

    /// `upstream`, `ME` or `ME-OH`.
    pub fn name(self) -> &'static str {
        self.fork().unwrap_or("upstream")
    }

    /// The forks that lead from upstream to this variant. Each has a rules file of its name in variants/.
    pub fn forks(self) -> &'static [&'static str] {
        match self {
            Self::Upstream => &[],
            Self::Me => &["ME"],
            Self::MeOh => &["ME", "ME-OH"],
        }
    }

    /// The variant whose source archive serves this one, because both have the same API.
    pub fn of_source_archive(self) -> Self {
        if self == Self::MeOh { Self::Me } else { self }
    }

    /// The fork's name, as archive names and marker files spell it. `None` for upstream.
    pub fn fork(self) -> Option<&'static str> {
        self.forks().last().copied()
    }

    /// The command line that runs `command` on this variant, such as `luasf init ME`.
    pub fn command(self, command: &str) -> String {
        ["luasf", command].into_iter().chain(self.fork()).collect::<Vec<_>>().join(" ")
    }
}

impl FromStr for Variant {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let name = text.trim().replace('_', "-");
        let found = Self::ALL.into_iter().find(|variant| name.is_empty() || variant.name().eq_ignore_ascii_case(&name));
        let known = Self::ALL.map(Self::name).join("`, `");
        found.ok_or_else(|| format!("unknown variant `{text}`, expected one of `{known}`"))
    }
}

impl TryFrom<String> for Variant {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<Variant> for String {
    fn from(variant: Variant) -> Self {
        variant.name().to_owned()
    }
}

//! The targets of toolchains/: what each file says, and what that means on this machine.

mod sdk;
mod toolchain;

use std::collections::BTreeMap;

use anyhow::{Context, Result, anyhow, ensure};
use luasf::config;
use serde::Deserialize;

pub use self::toolchain::Toolchain;
use crate::assets;
use crate::cmake::Version;
use crate::error::Hint;
use crate::variant::Variant;
use crate::workspace::Workspace;

pub const HOST: &str = "host";

/// One file of toolchains/, laid over the files that it extends. docs/targets.md describes the keys.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Target {
    #[serde(skip)]
    pub name: String,
    pub description: String,
    extends: Option<String>,
    pub os: Option<String>,
    pub arch: Option<String>,
    pub compiler: Option<String>,
    /// The systems that can build it. Empty means all.
    pub hosts: Vec<String>,
    /// The variants that support it. Empty means all.
    pub variants: Vec<Variant>,
    generator: Option<String>,
    cmake_version: Option<Version>,
    sdk: Option<sdk::Sdk>,
    programs: BTreeMap<String, Program>,
    cmake: BTreeMap<String, String>,
    cross: Cross,
}

/// A program to look for on PATH.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct Program {
    names: Vec<String>,
    fix: Option<String>,
}

/// What a target adds when its system or architecture is not this machine's.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Cross {
    programs: BTreeMap<String, Program>,
    cmake: BTreeMap<String, String>,
}

impl Target {
    /// The files in subfolders are only there to be extended.
    pub fn names(workspace: &Workspace) -> Result<Vec<String>> {
        let files = assets::names(workspace, "toolchains")?;
        let top = files.iter().filter(|file| !file.contains('/'));
        Ok(top.filter_map(|file| file.strip_suffix(".yaml")).map(str::to_owned).collect())
    }

    /// The name that `word` is, in any letter case. `other` is a further name that the caller takes.
    pub fn find(workspace: &Workspace, word: &str, other: Option<&str>) -> Result<String> {
        let names = Self::names(workspace)?;
        let known = || other.into_iter().chain(names.iter().map(String::as_str));
        let found = known().find(|name| name.eq_ignore_ascii_case(word)).map(str::to_owned);
        found.with_context(|| format!("unknown target `{word}`{}", config::did_you_mean(word, known())))
    }

    pub fn chosen(workspace: &Workspace) -> Result<Self> {
        Self::load(workspace, workspace.choices.target.as_deref().unwrap_or(HOST))
    }

    pub fn load(workspace: &Workspace, name: &str) -> Result<Self> {
        let read = |name: &str| assets::yaml::<Self>(workspace, &format!("toolchains/{name}.yaml"));
        let mut target = read(name)?;
        let mut chain = vec![name.to_owned()];
        while let Some(base) = target.extends.take() {
            let file = format!("toolchains/{}.yaml", chain[chain.len() - 1]);
            ensure!(!chain.contains(&base), "{file} extends `{base}`, and so extends itself");
            target = target.over(read(&base).with_context(|| format!("{file} cannot extend `{base}`"))?);
            chain.push(base);
        }
        Ok(Self { name: name.to_owned(), ..target })
    }

    fn over(self, base: Self) -> Self {
        fn merged<T>(mut base: BTreeMap<String, T>, own: BTreeMap<String, T>) -> BTreeMap<String, T> {
            base.extend(own);
            base
        }
        Self {
            name: self.name,
            description: if self.description.is_empty() { base.description } else { self.description },
            extends: base.extends,
            os: self.os.or(base.os),
            arch: self.arch.or(base.arch),
            compiler: self.compiler.or(base.compiler),
            hosts: if self.hosts.is_empty() { base.hosts } else { self.hosts },
            variants: if self.variants.is_empty() { base.variants } else { self.variants },
            generator: self.generator.or(base.generator),
            cmake_version: self.cmake_version.or(base.cmake_version),
            sdk: self.sdk.or(base.sdk),
            programs: merged(base.programs, self.programs),
            cmake: merged(base.cmake, self.cmake),
            cross: Cross {
                programs: merged(base.cross.programs, self.cross.programs),
                cmake: merged(base.cross.cmake, self.cross.cmake),
            },
        }
    }

    pub fn require_variant(&self, variant: Variant) -> Result<()> {
        match self.variants.first() {
            Some(needed) if !self.variants.contains(&variant) => {
                Err(anyhow!("the target {} needs the {needed} variant of SFML, not {variant}", self.name)
                    .hint(format!("run `{} --target {}`", needed.command("all"), self.name)))
            }
            _ => Ok(()),
        }
    }
}

//! Loads the targets in toolchains/, and resolves each to the tools on this machine.

mod sdk;
mod toolchain;
mod zig;

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result, anyhow, ensure};
use luasf::config;
use serde::Deserialize;

pub use self::toolchain::{PACKAGED_TOOLCHAIN, Toolchain};
pub use self::zig::without_zigs_headers;
use crate::assets;
use crate::cmake::Version;
use crate::error::Hint;
use crate::platform::{Arch, Compiler, System};
use crate::variant::Variant;
use crate::workspace::{Choices, Workspace};

pub const HOST: &str = "host";
/// The CMake toolchain file of every zig target, and the addition for Linux targets.
const ZIG_SCRIPTS: [&str; 2] = ["toolchains/zig/toolchain.cmake", "toolchains/zig/linux-desktop.cmake"];

/// One file of toolchains/, merged with the files that it extends. docs/targets.md describes the keys.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Target {
    #[serde(skip)]
    pub name: String,
    pub description: String,
    extends: Option<String>,
    pub os: Option<System>,
    pub arch: Option<Arch>,
    pub compiler: Option<Compiler>,
    /// The systems that can build the target. Empty means any.
    pub hosts: Vec<System>,
    /// The variants that support the target. Empty means all.
    pub variants: Vec<Variant>,
    generator: Option<String>,
    cmake_version: Option<Version>,
    /// The newest glibc that the target's packages may need.
    pub glibc: Option<Version>,
    /// zig's target triple. If it is set, zig is the compiler.
    zig_target: Option<String>,
    zig_versions: Vec<Version>,
    /// The contents of `ZIG_SCRIPTS`.
    #[serde(skip)]
    zig_scripts: [String; 2],
    sdk: Option<sdk::Sdk>,
    programs: BTreeMap<String, Program>,
    cmake: BTreeMap<String, Option<String>>,
    cross: Cross,
}

/// A program to look for on PATH.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct Program {
    names: Vec<String>,
    fix: Option<Fix>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(untagged, expecting = "`fix` must be a text, or map each host's system to a text")]
enum Fix {
    Everywhere(String),
    ByHost(BTreeMap<String, String>),
}

impl Fix {
    fn for_this_host(self) -> Option<String> {
        match self {
            Self::Everywhere(text) => Some(text),
            Self::ByHost(texts) => texts.into_iter().find_map(|(os, text)| System::from(os).is_host().then_some(text)),
        }
    }
}

/// Additional settings for when the target's system or architecture is not this machine's.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Cross {
    programs: BTreeMap<String, Program>,
    cmake: BTreeMap<String, Option<String>>,
}

impl Target {
    pub fn names(workspace: &Workspace) -> Result<Vec<String>> {
        Ok(Self::names_among(&assets::names(workspace, "toolchains")?).collect())
    }

    /// The target names among the `files` of toolchains/. Files in subfolders are only bases for `extends`.
    pub fn names_among(files: &BTreeSet<String>) -> impl Iterator<Item = String> {
        stems(files).filter(|name| !name.contains('/')).map(str::to_owned)
    }

    pub fn uses_zig(&self) -> bool {
        self.zig_target.is_some()
    }

    /// For `doctor`: the result of looking for zig, and for the SDK that the target needs.
    pub fn find_zig_parts(&self) -> Vec<Result<String>> {
        if !self.uses_zig() {
            return Vec::new();
        }
        let works = zig::names(&self.zig_versions);
        let zig = zig::Zig::find(&self.zig_versions)
            .map(|zig| format!("zig: {}, at {}; {works} works", zig.version, zig.program.display()));
        let sdk = self.sdk.iter().map(|sdk| Ok(format!("SDK: {}", sdk.find()?.0.display())));
        [zig].into_iter().chain(sdk).collect()
    }

    pub fn can_use_ccache(&self) -> bool {
        !self.generator.as_deref().is_some_and(toolchain::ignores_launchers)
    }

    /// Resolves `word` to a target's name, ignoring case. `other` is an additional name to accept.
    pub fn find(workspace: &Workspace, word: &str, other: Option<&str>) -> Result<String> {
        let names = Self::names(workspace)?;
        one_of(workspace, word, other.into_iter().chain(names.iter().map(String::as_str)))
    }

    pub fn chosen(workspace: &Workspace, choices: &Choices) -> Result<Self> {
        Self::load(workspace, choices.target.as_deref().unwrap_or(HOST))
    }

    pub fn load(workspace: &Workspace, name: &str) -> Result<Self> {
        let files = assets::names(workspace, "toolchains")?;
        let (mut target, mut chain) = (Self { extends: Some(name.to_owned()), ..Self::default() }, Vec::new());
        while let Some(name) = target.extends.take() {
            let file = format!("toolchains/{name}.yaml");
            let text = assets::text(workspace, &file)?;
            // serde_yaml detects a duplicate key in a map only when it parses into a `Value`.
            config::from_yaml::<serde_yaml::Value>(&file, &text)?;
            let mut layer: Self = config::from_yaml(&file, &text)?;
            chain.push(name);
            let find_base = |word: &String| {
                // A base may also be a relative path that leaves toolchains/.
                let is_own = workspace.root().join(format!("toolchains/{word}.yaml")).is_file();
                let base = if is_own { word.clone() } else { one_of(workspace, word, stems(&files))? };
                ensure!(!chain.contains(&base), "it extends `{base}`, and so extends itself");
                Ok(base)
            };
            let base = layer.extends.as_ref().map(find_base).transpose();
            layer.extends = config::Lines::new(&file, &text).key("extends").blame(base)?;
            target = target.over(layer);
        }
        if target.uses_zig() {
            let [common, linux] = ZIG_SCRIPTS.map(|file| assets::text(workspace, file));
            target.zig_scripts = [common?, linux?];
        }
        Ok(Self { name: name.to_owned(), ..target })
    }

    /// Merges this file's settings over those of `base`.
    fn over(self, mut base: Self) -> Self {
        // A program's path takes the place of a `cmake` value, so an inherited program would hide this file's own value.
        base.programs.retain(|variable, _| !self.cmake.contains_key(variable));
        base.cross
            .programs
            .retain(|variable, _| !self.cmake.contains_key(variable) && !self.cross.cmake.contains_key(variable));
        base.programs.extend(self.programs);
        base.cmake.extend(self.cmake);
        base.cross.programs.extend(self.cross.programs);
        base.cross.cmake.extend(self.cross.cmake);
        Self {
            description: if self.description.is_empty() { base.description } else { self.description },
            os: self.os.or(base.os),
            arch: self.arch.or(base.arch),
            compiler: self.compiler.or(base.compiler),
            hosts: if self.hosts.is_empty() { base.hosts } else { self.hosts },
            variants: if self.variants.is_empty() { base.variants } else { self.variants },
            generator: self.generator.or(base.generator),
            cmake_version: self.cmake_version.or(base.cmake_version),
            glibc: self.glibc.or(base.glibc),
            zig_target: self.zig_target.or(base.zig_target),
            zig_versions: if self.zig_versions.is_empty() { base.zig_versions } else { self.zig_versions },
            sdk: self.sdk.or(base.sdk),
            ..base
        }
    }

    /// Fails unless what the toolchain produces has the system, architecture and compiler that the target states.
    pub fn require_platform(&self, os: &System, arch: &Arch, compiler: &Compiler) -> Result<()> {
        let stated = (self.os.as_ref().unwrap_or(os), self.arch.as_ref().unwrap_or(arch));
        let (name, stated_compiler) = (&self.name, self.compiler.as_ref().unwrap_or(compiler));
        if stated == (os, arch) && stated_compiler == compiler {
            return Ok(());
        }
        let (stated, real) = (format!("{} on {}", stated.0, stated.1), format!("{os} on {arch} with {compiler}"));
        Err(anyhow!("the target {name} is {stated} with {stated_compiler}, but its toolchain builds for {real}").hint(
            "`os`, `arch` and `compiler` choose no compiler: name one under the target's `programs` or `cross`, or \
             with --toolchain-file; --reset forgets a remembered file that is for another target",
        ))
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

/// The arguments that libclang needs to find a C++ standard library. Empty unless zig's is the only one on this
/// machine.
pub fn parser_arguments(workspace: &Workspace) -> Result<Vec<String>> {
    if luasf::probe_libclang(&[]).is_ok() {
        return Ok(Vec::new());
    }
    zig::Zig::find(&Target::load(workspace, "common/zig")?.zig_versions)
        .map_or(Ok(Vec::new()), |zig| zig.parser_arguments())
}

fn stems(files: &BTreeSet<String>) -> impl Iterator<Item = &str> + Clone {
    files.iter().filter_map(|file| file.strip_suffix(".yaml"))
}

/// Finds `word` among `names`, ignoring case and a file's extension.
fn one_of<'a>(workspace: &Workspace, word: &str, names: impl Iterator<Item = &'a str> + Clone) -> Result<String> {
    let word = word.trim_end_matches(".yaml").trim_end_matches(".yml");
    assets::require_no_misnamed(&workspace.root().join(format!("toolchains/{word}.yaml")))?;
    let found = names.clone().find(|name| name.eq_ignore_ascii_case(word)).map(str::to_owned);
    let found = found.with_context(|| format!("unknown target `{word}`{}", config::did_you_mean(word, names)));
    found.hint("`luasf doctor --list` names the targets")
}

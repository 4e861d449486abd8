//! The folder that `luasf` works in, and the choices that it remembers.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use luasf::config;
use serde::{Deserialize, Serialize};

use crate::cmake;
use crate::error::Hint;
use crate::files::{self, Lock};
use crate::sources;
use crate::targets::Target;

const CHOICES_FILE: &str = "choices.json";

/// What later commands use without being told again. The paths are absolute once chosen.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, clap::Args)]
#[command(about = None, long_about = None)]
pub struct Choices {
    /// Build for a target of toolchains/ [default: host]
    #[arg(long, value_name = "NAME")]
    pub target: Option<String>,

    /// Add a CMake toolchain file
    #[arg(long, value_name = "FILE")]
    pub toolchain_file: Option<PathBuf>,

    /// Use the SFML 3 installed in DIR, in place of the pinned one
    #[arg(long, value_name = "DIR", value_hint = clap::ValueHint::DirPath)]
    pub sfml_prefix: Option<PathBuf>,

    /// Use the Lua 5.5 source tree in DIR, in place of the pinned one
    #[arg(long, value_name = "DIR", value_hint = clap::ValueHint::DirPath)]
    pub lua_root: Option<PathBuf>,
}

#[derive(Clone, Debug, Default, clap::Args)]
#[command(next_help_heading = "Choices that the workspace remembers")]
pub struct ChoiceArgs {
    #[command(flatten)]
    given: Choices,

    /// Forget the earlier choices first
    #[arg(long)]
    reset: bool,
}

#[derive(Clone, Debug)]
pub struct Workspace {
    root: PathBuf,
    pub choices: Choices,
    pub offline: bool,
    pub locked: bool,
    /// Whether a dependency that only some targets use must be fetched too.
    pub complete: bool,
}

/// The user's cache, which all workspaces share.
pub fn cache_dir() -> Result<PathBuf> {
    let chosen = std::env::var_os("LUASF_CACHE_DIR").filter(|value| !value.is_empty()).map(PathBuf::from);
    let cache = chosen.or_else(|| Some(dirs::cache_dir()?.join("luasf")));
    Ok(std::path::absolute(cache.context("this user has no cache folder").hint("set LUASF_CACHE_DIR")?)?)
}

impl Workspace {
    /// Writes nothing in the folder, which the first command that locks it creates.
    pub fn open(folder: Option<&Path>, offline: bool, locked: bool) -> Result<Self> {
        let folder = folder.unwrap_or(Path::new("."));
        ensure!(!folder.is_file(), "the workspace {} is a file, not a folder", folder.display());
        let root = cmake::plain_path(dunce::canonicalize(folder).or_else(|_| std::path::absolute(folder))?)?;
        let mut workspace = Self { root, choices: Choices::default(), offline, locked, complete: false };
        workspace.choices = workspace.remembered()?;
        Ok(workspace)
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn output(&self) -> PathBuf {
        self.root.join("output")
    }

    pub fn third_party(&self) -> PathBuf {
        self.root.join("third_party")
    }

    /// A path in `.luasf/`, where stamps, logs and choices are kept.
    pub fn state(&self, name: impl AsRef<Path>) -> PathBuf {
        self.root.join(".luasf").join(name)
    }

    /// A path for a message: relative to the current folder where it lies below it.
    pub fn show(&self, path: &Path) -> String {
        let here = dunce::canonicalize(".").unwrap_or_default();
        let real = dunce::canonicalize(&self.root).ok().zip(path.strip_prefix(&self.root).ok());
        let path = &real.map_or(path.to_owned(), |(root, rest)| root.join(rest).components().collect());
        let below = path.strip_prefix(here).ok().filter(|rest| !rest.as_os_str().is_empty());
        below.unwrap_or(path).display().to_string()
    }

    /// Waits until no other `luasf` is writing here. A command calls it once, before it writes anything.
    pub fn lock(&self) -> Result<()> {
        Lock::acquire(&self.state("lock"), "this workspace").map(cmake::guard::hold)
    }

    /// Checks the choices given on the command line, lays them over the remembered ones, and remembers the result.
    pub fn choose(&mut self, args: &ChoiceArgs) -> Result<()> {
        self.try_out(args)?;
        if self.choices != self.remembered()? {
            files::write(&self.state(CHOICES_FILE), serde_json::to_string_pretty(&self.choices)?)?;
        }
        Ok(())
    }

    /// Like `choose`, for this command only.
    pub fn try_out(&mut self, args: &ChoiceArgs) -> Result<()> {
        let ChoiceArgs { given, reset } = args;
        let earlier = if *reset { Choices::default() } else { self.remembered()? };
        let target = given.target.as_deref().map(|word| Target::find(self, word, None)).transpose();
        let sfml_prefix = existing("--sfml-prefix", &given.sfml_prefix, Some("include/SFML"))?;
        sfml_prefix.as_deref().map(sources::installed_sfml).transpose()?;
        self.choices = Choices {
            target: target.hint("`luasf doctor --list` names the targets")?.or(earlier.target),
            toolchain_file: existing("--toolchain-file", &given.toolchain_file, None)?.or(earlier.toolchain_file),
            sfml_prefix: sfml_prefix.or(earlier.sfml_prefix),
            lua_root: existing("--lua-root", &given.lua_root, Some("src/lua.h"))?.or(earlier.lua_root),
        };
        Ok(())
    }

    fn remembered(&self) -> Result<Choices> {
        let path = self.state(CHOICES_FILE);
        if !path.exists() {
            return Ok(Choices::default());
        }
        serde_json::from_str(&config::read_text(&path)?)
            .with_context(|| format!("cannot read {}", path.display()))
            .hint("delete that file, and give the choices again")
    }
}

/// Makes a flag's path absolute, and checks that it holds `landmark`.
fn existing(flag: &str, path: &Option<PathBuf>, landmark: Option<&str>) -> Result<Option<PathBuf>> {
    let Some(path) = path else { return Ok(None) };
    let absolute = dunce::canonicalize(path).with_context(|| format!("cannot use {flag} {}", path.display()))?;
    ensure!(
        !absolute.to_string_lossy().contains(';'),
        "cannot use {flag} {}: CMake splits it at `;`",
        absolute.display()
    );
    if let Some(landmark) = landmark {
        ensure!(absolute.join(landmark).exists(), "cannot use {flag} {}: it has no {landmark}", path.display());
    }
    Ok(Some(absolute))
}

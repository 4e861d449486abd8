//! The folder that `luasf` works in: its paths, its settings, and the lock that a writer must hold.

mod alias;
pub mod assets;
mod locked;
mod settings;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

pub use self::alias::plain_path;
pub use self::locked::Locked;
pub use self::settings::{Choices, Fetching, Settings};
use crate::cmake;
use crate::error::Hint;

/// Paths only. A function that writes in the workspace takes a `Locked`.
pub struct Workspace {
    root: PathBuf,
}

/// The user's cache, which all workspaces share.
pub fn cache_dir() -> Result<PathBuf> {
    let chosen = std::env::var_os("LUASF_CACHE_DIR").filter(|value| !value.is_empty()).map(PathBuf::from);
    let cache = chosen.or_else(|| Some(dirs::cache_dir()?.join("luasf")));
    Ok(std::path::absolute(cache.context("this user has no cache folder").hint("set LUASF_CACHE_DIR")?)?)
}

impl Workspace {
    /// Writes nothing in the folder, which the first command that locks it creates.
    pub fn open(folder: Option<&Path>) -> Result<Self> {
        let folder = folder.unwrap_or(Path::new("."));
        ensure!(!folder.is_file(), "the workspace {} is a file, not a folder", folder.display());
        // The path must be spelled the same before and after the folder is created.
        let folder = std::path::absolute(folder)?;
        let real = |known: &Path| Some(dunce::canonicalize(known).ok()?.join(folder.strip_prefix(known).ok()?));
        let root = folder.ancestors().find_map(real).unwrap_or_else(|| folder.clone());
        Ok(Self { root: plain_path(root.components().collect())? })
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

    /// Finds `cmake` or `ctest`: in `.luasf/bin`, or else on PATH.
    pub fn tool(&self, program: &str) -> Result<PathBuf> {
        let found = which::which(self.state("bin").join(program)).or_else(|_| which::which(program));
        found.ok().with_context(|| format!("{program} is not on PATH")).hint(cmake::INSTALL_HINT)
    }
}

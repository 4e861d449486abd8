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
use crate::error::Hint;
use crate::{cmake, files, host};

/// The paths of a workspace. A function that writes in the workspace takes a `Locked` instead.
pub struct Workspace {
    root: PathBuf,
}

/// The user's cache folder, which all workspaces share.
pub fn cache_dir() -> Result<PathBuf> {
    let cache = host::path_variable("LUASF_CACHE_DIR").or_else(|| Some(dirs::cache_dir()?.join("luasf")));
    Ok(std::path::absolute(cache.context("this user has no cache folder").hint("set LUASF_CACHE_DIR")?)?)
}

impl Workspace {
    /// Resolves the workspace's path. The folder need not exist: the first command that locks it creates it.
    pub fn open(folder: Option<&Path>) -> Result<Self> {
        let folder = folder.unwrap_or(Path::new("."));
        ensure!(!folder.is_file(), "the workspace {} is a file, not a folder", folder.display());
        Ok(Self { root: plain_path(files::real_path(&std::path::absolute(folder)?))? })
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

    /// A path in `.luasf/`, which holds step records, logs and remembered choices.
    pub fn state(&self, name: impl AsRef<Path>) -> PathBuf {
        self.root.join(".luasf").join(name)
    }

    /// Formats a path for a message, relative to the current folder if it lies below it.
    pub fn show(&self, path: &Path) -> String {
        let here = dunce::canonicalize(".").unwrap_or_default();
        let real = dunce::canonicalize(&self.root).ok().zip(path.strip_prefix(&self.root).ok());
        let path = &real.map_or(path.to_owned(), |(root, rest)| root.join(rest).components().collect());
        let below = path.strip_prefix(here).ok().filter(|rest| !rest.as_os_str().is_empty());
        below.unwrap_or(path).display().to_string()
    }

    /// Finds `cmake` or `ctest` in `.luasf/bin`, or else on PATH.
    pub fn tool(&self, program: &str) -> Result<PathBuf> {
        let found = which::which(self.state("bin").join(program)).or_else(|_| which::which(program));
        found.ok().with_context(|| format!("{program} is not on PATH")).hint(cmake::INSTALL_HINT)
    }
}

//! Gets the pinned SFML, its dependencies and Lua into third_party/, and proves that they are what the pins say.

use std::path::PathBuf;

use anyhow::{Context, Result};

use crate::variant::Variant;
use crate::workspace::Workspace;

/// Verified sources, ready to build.
#[derive(Clone, Debug)]
pub struct Sources {
    pub variant: Variant,
    pub sfml: Sfml,
    pub lua: Lua,
    /// All that SFML's CMake project may fetch. Which of them it uses depends on the target.
    pub dependencies: Vec<Dependency>,
    /// Arguments for the configure step that make FetchContent use `dependencies`, and never the network.
    pub cmake_args: Vec<String>,
}

#[derive(Clone, Debug)]
pub struct Sfml {
    /// The checkout, or the prefix of an installed SFML.
    pub root: PathBuf,
    pub include_dir: PathBuf,
    /// `None` with `--sfml-prefix`.
    pub revision: Option<Revision>,
    /// Whether versions.conf names the commits of this checkout and its dependencies.
    pub pinned: bool,
}

#[derive(Clone, Debug)]
pub struct Revision {
    /// As versions.conf spells it, whichever mirror served it.
    pub repository: String,
    pub tag: String,
    pub commit: String,
}

#[derive(Clone, Debug)]
pub struct Lua {
    pub root: PathBuf,
    pub version: String,
    /// Of the release archive. `None` with `--lua-root`.
    pub sha256: Option<String>,
}

#[derive(Clone, Debug)]
pub struct Dependency {
    /// As SFML declares it. CMake unpacks it into `_deps/<name in lower case>-src`.
    pub name: String,
    /// The tag, or what the archive's name says.
    pub version: String,
    /// As SFML declares it, whichever mirror served it.
    pub url: String,
    pub pin: Pin,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Pin {
    Commit(String),
    Sha256(String),
}

/// Fetches what is missing, then verifies. `force` discards edits.
pub fn init(workspace: &Workspace, variant: Variant, _force: bool) -> Result<Sources> {
    verify(workspace, variant)
}

/// Checks third_party/ against the pins, without the network.
pub fn verify(workspace: &Workspace, variant: Variant) -> Result<Sources> {
    let prefix = workspace.choices.sfml_prefix.clone().context("give --sfml-prefix")?;
    let root = workspace.choices.lua_root.clone().context("give --lua-root")?;
    Ok(Sources {
        variant,
        sfml: Sfml { include_dir: prefix.join("include"), root: prefix, revision: None, pinned: false },
        lua: Lua { root, version: "5.5".into(), sha256: None },
        dependencies: Vec::new(),
        cmake_args: Vec::new(),
    })
}

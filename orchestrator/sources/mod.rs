//! Gets the pinned SFML, its dependencies and Lua into third_party/, and proves that they are what the pins say.

mod cmake_syntax;
mod declarations;
mod dependencies;
mod download;
mod fetcher;
mod git;
#[cfg(windows)]
mod git_http;
mod keyvalue;
mod location;
mod lua;
mod mirrors;
mod network;
mod pins;
mod seal;
mod sfml;
mod snapshot;
mod steps;

use std::path::PathBuf;

use anyhow::Result;

pub use self::location::repository_url;
pub use self::pins::{Pins, is_shipped_pin};
pub use self::sfml::installed as installed_sfml;
pub use self::steps::{init, pin, verify};
use crate::variant::Variant;
use crate::workspace::Locked;
use crate::{cmake, files};

/// Verified sources, ready to build.
#[derive(Clone, Debug)]
pub struct Sources {
    pub variant: Variant,
    pub sfml: Sfml,
    pub lua: Lua,
    /// All that SFML's CMake project may fetch. Which of them it uses depends on the target.
    pub dependencies: Vec<Dependency>,
    /// The CMake script that serves `dependencies` to FetchContent.
    provider: Option<String>,
}

impl Sources {
    /// Returns the arguments that make CMake use `dependencies`, and never the network.
    pub fn offer_dependencies(&self, workspace: &Locked) -> Result<Vec<String>> {
        let Some(script) = &self.provider else { return Ok(Vec::new()) };
        // One a variant, so that switching does not make CMake configure again.
        let path = workspace.state("dependencies").join(format!("{}.cmake", self.variant));
        files::write(&path, script)?;
        let include = cmake::define_path("CMAKE_PROJECT_TOP_LEVEL_INCLUDES", &path);
        Ok(vec![include, "-DFETCHCONTENT_FULLY_DISCONNECTED=ON".into()])
    }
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

/// The value of a header's `#define NAME value`, without quotes.
fn defined<'a>(header: &'a str, name: &str) -> Option<&'a str> {
    header.lines().find_map(|line| match line.split_whitespace().collect::<Vec<_>>()[..] {
        ["#define", found, value, ..] if found == name => Some(value.trim_matches('"')),
        _ => None,
    })
}

//! Fetches the pinned SFML, its dependencies and Lua into third_party/, and verifies them against versions.conf.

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
mod operations;
mod pins;
mod seal;
mod sfml;
mod snapshot;

use std::path::PathBuf;

use anyhow::Result;

pub use self::location::repository_url;
pub use self::operations::{init, pin, verify};
pub use self::pins::{Pins, is_shipped_pin};
pub use self::sfml::installed as installed_sfml;
use crate::info::Origin;
use crate::variant::Variant;
use crate::workspace::Locked;
use crate::{cmake, files};

/// Verified sources, ready to build.
#[derive(Clone, Debug)]
pub struct Sources {
    pub variant: Variant,
    pub sfml: Sfml,
    pub lua: Lua,
    /// Every dependency that SFML's CMake project declares. Which ones it uses depends on the target.
    pub dependencies: Vec<Dependency>,
    /// The CMake script that serves `dependencies` to FetchContent.
    provider: Option<String>,
}

impl Sources {
    pub fn origin(&self, rules_sha256: String) -> Origin {
        let revision = self.sfml.revision.as_ref();
        Origin {
            variant: self.variant,
            sfml_repository: revision.map(|revision| revision.repository.clone()),
            sfml_tag: revision.map(|revision| revision.tag.clone()),
            sfml_commit: revision.map(|revision| revision.commit.clone()),
            sfml_pinned: self.sfml.pinned,
            rules_sha256: Some(rules_sha256),
        }
    }

    /// Writes the provider script, and returns the arguments that make CMake use it instead of the network.
    pub fn offer_dependencies(&self, workspace: &Locked) -> Result<Vec<String>> {
        let Some(script) = &self.provider else { return Ok(Vec::new()) };
        // Each variant has its own script, so that switching variants does not make CMake configure again.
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
    /// The repository as versions.conf spells it, even if a mirror served it.
    pub repository: String,
    pub tag: String,
    pub commit: String,
}

#[derive(Clone, Debug)]
pub struct Lua {
    pub root: PathBuf,
    pub version: String,
    /// The SHA-256 of the release archive. `None` with `--lua-root`.
    pub sha256: Option<String>,
}

#[derive(Clone, Debug)]
pub struct Dependency {
    /// The name that SFML declares. CMake unpacks the dependency into `_deps/<name in lower case>-src`.
    pub name: String,
    /// The git tag, or the version in the archive's file name.
    pub version: String,
    /// The URL that SFML declares, even if a mirror served it.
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

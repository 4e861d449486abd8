//! Runs CMake. Nothing in this module knows which project is being built.

pub mod child;
mod diagnosis;
mod flags;
mod headers;
mod inputs;
mod ninja;
mod project;
mod trace;
mod version;
pub mod watchdog;

use std::path::Path;

use anyhow::{Context, Result};
use derive_more::Display;
use serde::{Deserialize, Serialize};

pub use self::inputs::Inputs;
pub use self::ninja::{Compilation, Ninja};
pub use self::project::{Project, environment, install, state};
pub use self::version::Version;
use crate::{files, host};

pub const INSTALL_HINT: &str = host::pick(
    "install a current CMake from cmake.org, or with `pip install cmake`",
    "install a current CMake from cmake.org, or with `brew install cmake`",
    "install a current CMake from cmake.org, or with `winget install Kitware.CMake`",
);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum, Display, Serialize, Deserialize)]
#[value(rename_all = "verbatim")]
pub enum Config {
    Debug,
    #[default]
    Release,
    RelWithDebInfo,
    MinSizeRel,
}

impl Config {
    pub fn has_debug_information(self) -> bool {
        matches!(self, Self::Debug | Self::RelWithDebInfo)
    }
}

pub fn version(cmake: &Path) -> Result<Version> {
    crate::ui::command(cmake, ["--version"]);
    let shell = xshell::Shell::new()?;
    let banner = xshell::cmd!(shell, "{cmake} --version").quiet().read()?;
    let version = banner.split_whitespace().find_map(|word| word.parse().ok());
    version.with_context(|| format!("{} does not say its version", cmake.display()))
}

/// The argument `-DVARIABLE=PATH`.
pub fn define_path(variable: &str, path: &Path) -> String {
    format!("-D{variable}={}", files::slashed(path))
}

/// Quotes `text` as one argument of a CMake command.
pub fn literal(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\"").replace('$', "\\$"))
}

//! The user's settings: those for one command, and the choices that the workspace remembers.

use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::builder::FalseyValueParser;
use luasf::config;
use serde::{Deserialize, Serialize};

use super::{Locked, Workspace};
use crate::error::Hint;
use crate::files;

const CHOICES_FILE: &str = "choices.json";

#[derive(Clone)]
pub struct Settings {
    pub choices: Choices,
    pub fetching: Fetching,
}

#[derive(Clone, Copy, clap::Args)]
#[command(about = None, long_about = None)]
pub struct Fetching {
    /// Use only what is in the cache or on this machine
    #[arg(long, global = true, env = "LUASF_OFFLINE", value_parser = FalseyValueParser::new())]
    #[arg(help_heading = "Global options")]
    pub offline: bool,

    /// Refuse a source whose pin in versions.conf is empty
    #[arg(long = "locked", global = true, help_heading = "Global options")]
    pub pins_required: bool,

    /// Whether a dependency that only some targets use must be fetched too.
    #[arg(skip)]
    pub complete: bool,
}

/// The options that a workspace remembers for later commands. Paths are stored as absolute paths.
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

impl Choices {
    pub fn remembered(workspace: &Workspace) -> Result<Self> {
        let path = workspace.state(CHOICES_FILE);
        if !path.exists() {
            return Ok(Self::default());
        }
        (config::read_text(&path).and_then(|text| Ok(serde_json::from_str(&text)?)))
            .with_context(|| format!("cannot read {}", path.display()))
            .hint("run `luasf init --reset`, with any choices that you need")
    }

    pub fn remember(&self, workspace: &Locked) -> Result<()> {
        if Self::remembered(workspace).is_ok_and(|earlier| earlier == *self) {
            return Ok(());
        }
        files::write(&workspace.state(CHOICES_FILE), serde_json::to_string_pretty(self)?)
    }
}

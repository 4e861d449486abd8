//! The command-line options that the workspace remembers.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use crate::sources;
use crate::targets::Target;
use crate::workspace::{Choices, Fetching, Locked, Settings, Workspace};

#[derive(Clone, Debug, Default, clap::Args)]
#[command(next_help_heading = "Choices that the workspace remembers")]
pub struct ChoiceArgs {
    #[command(flatten)]
    given: Choices,

    /// Forget the earlier choices first
    #[arg(long)]
    reset: bool,
}

impl ChoiceArgs {
    /// Locks the workspace, and saves the choices in it.
    pub fn apply<'a>(&self, workspace: &'a Workspace, fetching: Fetching) -> Result<(Locked<'a>, Settings)> {
        let workspace = Locked::new(workspace)?;
        let choices = self.resolve(&workspace)?;
        choices.remember(&workspace)?;
        Ok((workspace, Settings { choices, fetching }))
    }

    /// Validates the choices on the command line, and fills in the missing ones from those remembered.
    pub fn resolve(&self, workspace: &Workspace) -> Result<Choices> {
        let Self { given, reset } = self;
        let earlier = if *reset { Choices::default() } else { Choices::remembered(workspace)? };
        let target = given.target.as_deref().map(|word| Target::find(workspace, word, None)).transpose()?;
        let sfml_prefix = existing("--sfml-prefix", &given.sfml_prefix, Some("include/SFML"))?;
        sfml_prefix.as_deref().map(sources::installed_sfml).transpose()?;
        Ok(Choices {
            target: target.or(earlier.target),
            toolchain_file: existing("--toolchain-file", &given.toolchain_file, None)?.or(earlier.toolchain_file),
            sfml_prefix: sfml_prefix.or(earlier.sfml_prefix),
            lua_root: existing("--lua-root", &given.lua_root, Some("src/lua.h"))?.or(earlier.lua_root),
        })
    }
}

/// Makes the path given with `flag` absolute, and checks that the file or folder `landmark` exists in it.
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

use anyhow::Result;

use super::choices::ChoiceArgs;
use crate::sources;
use crate::variant::Variant;
use crate::workspace::{Fetching, Workspace};

/// Fetch and verify SFML, its dependencies and Lua into third_party/
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  luasf init\n  luasf init ME\n  luasf init --sfml-prefix /usr")]
pub struct Args {
    /// ME or ME-OH; omit it for upstream SFML
    #[arg(hide_possible_values = true)]
    variant: Option<Variant>,

    /// Discard edits in third_party/
    #[arg(long)]
    force: bool,

    /// Fail if a dependency that only some targets use cannot be fetched
    #[arg(long)]
    complete: bool,

    #[command(flatten)]
    choices: ChoiceArgs,
}

impl Args {
    pub fn run(self, workspace: &Workspace, fetching: Fetching) -> Result<()> {
        let (workspace, settings) = &self.choices.apply(workspace, Fetching { complete: self.complete, ..fetching })?;
        sources::init(workspace, settings, self.variant.unwrap_or_default(), self.force)?;
        Ok(())
    }
}

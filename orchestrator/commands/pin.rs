use anyhow::Result;

use crate::sources;
use crate::variant::Variant;
use crate::workspace::{Fetching, Locked, Workspace};

/// Resolve a variant's tags to commits, and write them to versions.conf
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  luasf pin\n  luasf pin ME-OH")]
pub struct Args {
    /// ME or ME-OH; omit it for upstream SFML
    #[arg(hide_possible_values = true)]
    variant: Option<Variant>,
}

impl Args {
    pub fn run(self, workspace: &Workspace, fetching: Fetching) -> Result<()> {
        let workspace = &Locked::new(workspace)?;
        sources::pin(workspace, fetching, self.variant.unwrap_or_default())
    }
}

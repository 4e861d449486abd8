use anyhow::Result;

use super::choices::ChoiceArgs;
use crate::pipeline::{self, Summary};
use crate::sources;
use crate::variant::Variant;
use crate::workspace::{Fetching, Workspace};

/// Write the CMake projects output/LuaSF and output/LuaGlue
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  luasf generate\n  luasf generate ME")]
pub struct Args {
    /// ME or ME-OH; omit it for upstream SFML
    #[arg(hide_possible_values = true)]
    variant: Option<Variant>,

    #[command(flatten)]
    choices: ChoiceArgs,
}

impl Args {
    pub fn run(self, workspace: &Workspace, fetching: Fetching) -> Result<()> {
        let (workspace, settings) = &self.choices.apply(workspace, fetching)?;
        let sources = sources::verify(workspace, settings, self.variant.unwrap_or_default())?;
        let mut summary = Summary::default();
        summary.record(|| pipeline::generate(workspace, &sources))?;
        summary.print(workspace)
    }
}

use anyhow::Result;

use super::choices::ChoiceArgs;
use crate::cmake::Config;
use crate::pipeline::{self, Build, Layout, Summary};
use crate::sources;
use crate::workspace::{Fetching, Workspace};

/// Gather a finished build into output/result/embedded
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  luasf collect\n  luasf collect Debug")]
pub struct Args {
    /// The configuration that was built
    #[arg(ignore_case = true, default_value_t)]
    config: Config,

    #[command(flatten)]
    choices: ChoiceArgs,
}

impl Args {
    pub fn run(self, workspace: &Workspace, fetching: Fetching) -> Result<()> {
        let (workspace, settings) = &self.choices.apply(workspace, fetching)?;
        let sources = sources::verify(workspace, settings, Layout::current(workspace)?.variant)?;
        // The build read the provider script. Rewriting it if it was deleted keeps the build up to date.
        sources.offer_dependencies(workspace)?;
        let build = Build::for_shipping(workspace, &settings.choices, self.config)?;
        let mut summary = Summary::default();
        summary.record(|| pipeline::collect(workspace, &sources, &build).map(Some))?;
        summary.print(workspace)
    }
}

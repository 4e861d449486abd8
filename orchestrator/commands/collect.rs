use anyhow::Result;

use crate::cmake::Config;
use crate::pipeline::{self, Build, Summary};
use crate::sources;
use crate::workspace::{ChoiceArgs, Workspace};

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
    pub fn run(self, mut workspace: Workspace) -> Result<()> {
        workspace.lock()?;
        workspace.choose(&self.choices)?;
        let build = Build::finished(&workspace, Some(self.config))?;
        let sources = sources::verify(&workspace, build.variant)?;
        let mut summary = Summary::default();
        summary.record(|| pipeline::collect(&workspace, &sources, &build).map(Some))?;
        summary.print(&workspace)
    }
}

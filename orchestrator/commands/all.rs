use anyhow::Result;

use super::build::Selection;
use crate::cmake::Config;
use crate::pipeline::{self, Options, Plan, Summary};
use crate::sources;
use crate::variant::Variant;
use crate::workspace::{ChoiceArgs, Workspace};

/// Do the whole job: init, build, collect, pack and check
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  luasf all\n  luasf all Release ME-OH --target ohos-arm64-v8a")]
pub struct Args {
    #[command(flatten)]
    selection: Selection,

    #[command(flatten)]
    options: Options,

    #[command(flatten)]
    choices: ChoiceArgs,
}

impl Args {
    pub fn run(self, mut workspace: Workspace) -> Result<()> {
        let (config, variant) = self.selection.resolve();
        let _lock = workspace.lock()?;
        workspace.choose(&self.choices)?;
        let mut summary = Summary::default();
        make_package(&workspace, variant, config, &self.options, &mut summary)?;
        summary.record(|| crate::pack::pack(&workspace, &Default::default()))?;
        summary.print(&workspace)
    }
}

/// Fetches, builds and collects for the target in `workspace.choices`.
pub fn make_package(
    workspace: &Workspace,
    variant: Variant,
    config: Config,
    options: &Options,
    summary: &mut Summary,
) -> Result<()> {
    let plan = Plan::new(workspace, variant, config, options)?;
    let sources = sources::init(workspace, variant, false)?;
    let build = plan.execute(&sources, summary)?;
    summary.record(|| pipeline::collect(workspace, &sources, &build).map(Some))
}

use anyhow::Result;

use super::choices::ChoiceArgs;
use super::words::Selection;
use crate::pipeline::{Options, Plan, Summary};
use crate::sources;
use crate::workspace::{Fetching, Workspace};

/// Verify the sources, generate the bindings and compile them
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  luasf build\n  luasf build Debug ME\n  luasf build --target android-arm64-v8a\n  \
                        luasf build -j 4 -- -DSFML_USE_SYSTEM_DEPS=OFF"
)]
pub struct Args {
    #[command(flatten)]
    selection: Selection,

    #[command(flatten)]
    options: Options,

    #[command(flatten)]
    choices: ChoiceArgs,
}

impl Args {
    pub fn run(self, workspace: &Workspace, fetching: Fetching) -> Result<()> {
        let (config, variant) = self.selection.resolve();
        let (workspace, settings) = &self.choices.apply(workspace, fetching)?;
        let plan = Plan::new(workspace, &settings.choices, variant, config, &self.options)?;
        let mut summary = Summary::default();
        plan.execute(&sources::verify(workspace, settings, variant)?, &mut summary)?;
        summary.print(workspace)
    }
}

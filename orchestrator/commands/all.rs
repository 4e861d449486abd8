use anyhow::Result;
use clap::error::ErrorKind;

use super::choices::ChoiceArgs;
use super::words::Selection;
use crate::pipeline::{self, Options, Summary};
use crate::variant::Variant;
use crate::workspace::{Fetching, Workspace};
use crate::{check, matrix, pack};

/// Do the whole job: init, build, collect, pack and check
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  luasf all\n  luasf all Release ME-OH --target ohos-arm64-v8a\n  luasf all --matrix"
)]
pub struct Args {
    #[command(flatten)]
    selection: Selection,

    /// Build every row of matrix.yaml that this machine can, and list the rest
    #[arg(long, conflicts_with = "target")]
    matrix: bool,

    /// Build only this row; `luasf matrix` lists them
    #[arg(long, value_name = "NAME", requires = "matrix")]
    row: Vec<String>,

    /// Replace an archive of the same name that holds another target, or that luasf did not write
    #[arg(long)]
    replace: bool,

    #[command(flatten)]
    options: Options,

    #[command(flatten)]
    choices: ChoiceArgs,
}

impl Args {
    pub fn run(self, workspace: &Workspace, fetching: Fetching) -> Result<()> {
        let (config, variant) = self.selection.resolve();
        if self.matrix && variant != Variant::Upstream {
            clap::Error::raw(ErrorKind::ArgumentConflict, "with --matrix, each row names its own variant\n").exit();
        }
        let (workspace, settings) = &self.choices.apply(workspace, fetching)?;
        let (options, replace) = (&self.options, self.replace);
        if self.matrix {
            return matrix::Builder { workspace, settings, config, options, replace }.build(&self.row);
        }
        let mut summary = Summary::default();
        pipeline::make_package(workspace, settings, variant, config, options, &mut summary)?;
        let archives = pack::pack(workspace, &pack::Request { replace, ..Default::default() }, &mut summary)?;
        check::check_all(workspace, &settings.choices, &archives)?;
        summary.print(workspace)
    }
}

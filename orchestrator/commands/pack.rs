use anyhow::Result;

use crate::error::Hint;
use crate::pack::{self, Format, Request, Selection};
use crate::pipeline::{self, Layout, Summary};
use crate::ui;
use crate::workspace::{Choices, Locked, Workspace};

/// Write the source and embedded archives to output/packages
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  luasf pack\n  luasf pack --source-only --format tar.gz,zip")]
pub struct Args {
    /// Pack only the generated projects; this needs no build
    #[arg(long)]
    source_only: bool,

    /// The kinds of archive to write [default: zip for Windows, else tar.gz]
    #[arg(long, value_delimiter = ',', ignore_case = true)]
    format: Vec<Format>,

    /// Replace an archive of the same name that holds another target, or that luasf did not write
    #[arg(long)]
    replace: bool,
}

impl Args {
    pub fn run(self, workspace: &Workspace) -> Result<()> {
        let workspace = &Locked::new(workspace)?;
        let choices = &Choices::remembered(workspace)?;
        if !self.source_only && Layout::current(workspace).is_ok() {
            pipeline::require_collected(workspace, choices).hint("--source-only needs no build")?;
        }
        pipeline::require_generated(workspace, choices)?;
        let selection = if self.source_only { Selection::Source } else { Selection::Usual };
        let request = Request { selection, formats: self.format, replace: self.replace };
        let archives = pack::pack(workspace, &request, &mut Summary::default())?;
        archives.iter().try_for_each(|path| ui::data(workspace.show(path)))
    }
}

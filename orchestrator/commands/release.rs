use std::path::PathBuf;

use anyhow::Result;

use crate::workspace::{Choices, Fetching, Locked, Settings, Workspace};
use crate::{pack, release};

/// Check the release's archives, and upload them to a draft on GitHub
///
/// Reads GITHUB_TOKEN, GITHUB_REPOSITORY and GITHUB_API_URL. After a failure, run it again: it finishes its own draft.
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  luasf release v3.1.0.9\n  luasf release v3.1.0.9 --from downloads --dry-run")]
pub struct Args {
    /// The tag to release
    tag: String,

    /// The folder that holds the archives [default: output/packages]
    #[arg(long, value_name = "DIR", value_hint = clap::ValueHint::DirPath)]
    from: Option<PathBuf>,

    /// Check everything, and write nothing to GitHub
    #[arg(long)]
    dry_run: bool,
}

impl Args {
    pub fn run(self, workspace: &Workspace, fetching: Fetching) -> Result<()> {
        let workspace = &Locked::for_scratch(workspace)?;
        let folder = self.from.unwrap_or_else(|| pack::folder(workspace));
        let settings = &Settings { choices: Choices::remembered(workspace)?, fetching };
        release::release(workspace, settings, &self.tag, &folder, self.dry_run)
    }
}

use std::path::PathBuf;

use anyhow::{Result, anyhow};

use crate::error::Hint;
use crate::pack::{self, Format};
use crate::workspace::Workspace;
use crate::{check, files};

/// Extract archives elsewhere, and prove that they are whole and that they work
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  luasf check\n  luasf check downloads/LuaSF-embedded-Windows-x64-MSVC.zip")]
pub struct Args {
    /// The archives to check [default: all in output/packages]
    #[arg(value_name = "ARCHIVE")]
    archives: Vec<PathBuf>,
}

impl Args {
    pub fn run(mut self, workspace: Workspace) -> Result<()> {
        workspace.lock()?;
        if self.archives.is_empty() {
            let folder = pack::folder(&workspace);
            let names = files::list(&folder)?.into_iter().filter(|name| Format::split(name).is_some());
            self.archives = names.filter(|name| !name.starts_with('.')).map(|name| folder.join(name)).collect();
        }
        if self.archives.is_empty() {
            return Err(anyhow!("there are no archives to check").hint("run `luasf pack`, or name an archive"));
        }
        check::check_all(&workspace, &self.archives).map(drop)
    }
}

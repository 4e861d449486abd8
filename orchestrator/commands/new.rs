use std::path::PathBuf;

use anyhow::Result;

use super::choices::ChoiceArgs;
use crate::pipeline::Options;
use crate::workspace::{Fetching, Workspace};
use crate::{game, ui};

/// Make a game that builds and runs: a CMake project, a host, a bound C++ class and a script
///
/// The game gets a copy of the workspace's package, which is built first if it is missing or out of date. In a folder that an earlier
/// `luasf new` made, only what is missing is written.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  luasf new asteroids")]
pub struct Args {
    /// A new or empty folder
    #[arg(value_name = "DIR", value_hint = clap::ValueHint::DirPath)]
    folder: PathBuf,

    #[command(flatten)]
    options: Options,

    #[command(flatten)]
    choices: ChoiceArgs,
}

impl Args {
    pub fn run(self, workspace: &Workspace, fetching: Fetching) -> Result<()> {
        let (workspace, settings) = &self.choices.apply(workspace, fetching)?;
        game::write_project(workspace, &self.folder)?;
        if game::add_package(workspace, settings, &self.folder, &self.options)? {
            ui::status("Created", self.folder.display());
        }
        ui::line(format_args!(
            "In that folder, run:{}",
            game::first_commands(workspace, &settings.choices, &self.folder)?
        ));
        if which::which("cmake").is_err() && workspace.tool("cmake").is_ok() {
            ui::line(format_args!("To have CMake, add {} to PATH.", workspace.state("bin").display()));
        }
        Ok(())
    }
}

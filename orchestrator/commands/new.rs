use std::path::PathBuf;

use anyhow::Result;

use super::choices::ChoiceArgs;
use crate::game::{self, Template};
use crate::pipeline::Options;
use crate::ui;
use crate::workspace::{Fetching, Workspace};

/// Make a game: a folder of Lua, or with it a CMake project, a host and a bound C++ class
///
/// A game with C++ gets a copy of the workspace's package, which is built first if it is missing or out of date. In a
/// folder that an earlier `luasf new` made, only what is missing is written.
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  luasf new asteroids --lua\n  luasf new asteroids")]
pub struct Args {
    /// A new or empty folder
    #[arg(value_name = "DIR", value_hint = clap::ValueHint::DirPath)]
    folder: PathBuf,

    /// Make a game without C++, and build nothing
    #[arg(long)]
    lua: bool,

    #[command(flatten)]
    options: Options,

    #[command(flatten)]
    choices: ChoiceArgs,
}

impl Args {
    pub fn run(self, workspace: &Workspace, fetching: Fetching) -> Result<()> {
        if self.lua {
            let is_new = Template::Lua.write(workspace, &self.folder)?;
            game::add_stubs(&self.folder);
            ui::status(if is_new { "Created" } else { "Completed" }, self.folder.display());
            ui::line("In that folder, run: luasf run");
            return Ok(());
        }
        let (workspace, settings) = &self.choices.apply(workspace, fetching)?;
        Template::Cpp.write(workspace, &self.folder)?;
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

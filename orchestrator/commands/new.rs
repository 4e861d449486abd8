use std::path::PathBuf;

use anyhow::Result;

use super::choices::ChoiceArgs;
use crate::game::{self, Package, Template};
use crate::pipeline::Options;
use crate::ui;
use crate::workspace::{Fetching, Workspace};

/// Make a game: a folder of Lua, or with it a CMake project, a host and a bound C++ class
///
/// A game with C++ gets a copy of the workspace's package, which is built first if it is missing or out of date. In an
/// existing game, only what is missing is written.
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  luasf new asteroids --lua\n  luasf new asteroids")]
pub struct Args {
    /// A new or empty folder, or a game
    #[arg(value_name = "DIR", value_hint = clap::ValueHint::DirPath)]
    folder: PathBuf,

    /// Make a game without C++, and build nothing
    #[arg(long)]
    lua: bool,

    /// Give the game a copy of this embedded package, and build none
    #[arg(long, value_name = "ARCHIVE-OR-FOLDER", value_hint = clap::ValueHint::AnyPath)]
    package: Option<PathBuf>,

    #[command(flatten)]
    options: Options,

    #[command(flatten)]
    choices: ChoiceArgs,
}

impl Args {
    pub fn run(self, workspace: &Workspace, fetching: Fetching) -> Result<()> {
        let (folder, given) = (&self.folder, self.package.as_deref().map(Package::open).transpose()?);
        if self.lua {
            let is_new = Template::Lua.write(workspace, folder)?;
            given.map(|package| game::add_package(folder, || Ok(package.root))).transpose()?;
            ui::status(if is_new { "Created" } else { "Completed" }, folder.display());
            ui::line(if game::add_stubs(folder)? {
                "In that folder, run: luasf run"
            } else {
                "It needs a package. Build one with `luasf all`, or add a release's archive to this command with \
                 --package.\nThen, in that folder, run: luasf run"
            });
            return Ok(());
        }
        let (workspace, settings) = &self.choices.apply(workspace, fetching)?;
        Template::Cpp.write(workspace, folder)?;
        let is_new = game::add_package(folder, || match given {
            Some(package) => Ok(package.root),
            None => game::package_of(workspace, settings, folder, &self.options),
        })?;
        game::add_local_settings(workspace, &settings.choices, folder)?;
        game::add_stubs(folder)?;
        if is_new {
            ui::status("Created", folder.display());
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

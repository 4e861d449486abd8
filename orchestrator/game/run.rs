//! Starts a game, or a script, on a package.

use std::ffi::OsString;
use std::path::Path;
use std::process::Command;

use anyhow::{Result, anyhow};

use super::folder::{MAIN, SETTINGS};
use super::{Game, Package, Purpose, Scope};
use crate::error::Hint;
use crate::workspace::Workspace;
use crate::{files, ui};

/// The folder in which a new game's .luarc.json looks for the stubs.
const STUBS: &str = ".luasf/stub";
/// The environment variable that tells `luasf-run` the name of the save folder.
const NAME_VARIABLE: &str = "LUASF_GAME_NAME";

impl Package {
    pub fn require_host(&self) -> Result<()> {
        let platform = &self.info.platform;
        if platform.is_host() {
            return Ok(());
        }
        Err(anyhow!("the package is for {} on {}, and cannot run on this machine", platform.os, platform.arch)
            .hint("give --package one for this machine"))
    }
}

impl Game {
    /// The command that starts the game. A game with C++ is compiled first.
    pub fn command(&self, workspace: &Workspace, package: &Package, arguments: &[OsString]) -> Result<Command> {
        let mut command = if self.has_cpp() {
            Command::new(self.build(workspace, package, Purpose::Run, None)?)
        } else {
            let mut runner = Command::new(package.runner()?);
            runner.arg(&self.folder).env(NAME_VARIABLE, &self.name);
            runner
        };
        command.args(arguments);
        ui::command(command.get_program(), command.get_args());
        Ok(command)
    }

    pub fn scope(&self) -> Scope {
        Scope { folder: self.folder.clone(), script: self.folder.join(MAIN), has_cpp: self.has_cpp() }
    }
}

/// Makes a script that is in a game's folder use that game's save folder.
pub fn name_game_of(script: &Path, runner: &mut Command) -> Result<()> {
    let settings = std::path::absolute(script)?.with_file_name(SETTINGS);
    // An invalid game.yaml is not an error here, since it may be an unrelated file of the script's own.
    match settings.parent().filter(|_| settings.exists()).map(Game::open) {
        Some(Ok(game)) => runner.env(NAME_VARIABLE, game.name),
        _ => runner.env_remove(NAME_VARIABLE),
    };
    Ok(())
}

/// Copies the package's editor stubs into the game, if its .luarc.json refers to them.
pub fn refresh_stubs(folder: &Path, package: &Package) -> Result<()> {
    if !fs_err::read_to_string(folder.join(".luarc.json")).is_ok_and(|text| text.contains(STUBS)) {
        return Ok(());
    }
    let stubs = package.root.join("stub");
    let copy = |name: &String| files::write(&folder.join(STUBS).join(name), fs_err::read(stubs.join(name))?);
    files::list(&stubs)?.iter().try_for_each(copy)
}

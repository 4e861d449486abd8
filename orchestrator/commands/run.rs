use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::cmake::Config;
use crate::error::Hint;
use crate::game::{self, Game, Package, Scope};
use crate::pipeline::{Build, run};
use crate::ui;
use crate::workspace::{Choices, Workspace};

/// Run a game's folder on a package, or a Lua script on the last build
///
/// A game runs on the package given with --package, or else on its own LuaSF/, or else on the one that was built last on
/// this machine. A game with C++ is compiled first.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  luasf run\n  luasf run -- --level 3\n  luasf run --watch asteroids\n  luasf run game.lua --level 3"
)]
pub struct Args {
    /// Start again whenever you save a script, a shader, an image or a game's C++
    #[arg(long)]
    watch: bool,

    /// Run on this embedded package
    #[arg(long, value_name = "ARCHIVE-OR-FOLDER", value_hint = clap::ValueHint::AnyPath)]
    package: Option<PathBuf>,

    /// Run a script on this configuration's build [default: the last one built]
    #[arg(long, ignore_case = true, conflicts_with = "package")]
    config: Option<Config>,

    /// The folder or the script, then its arguments, which it finds in `arg` [default: the current folder]
    #[arg(trailing_var_arg = true, value_name = "DIR-OR-SCRIPT", value_hint = clap::ValueHint::AnyPath)]
    words: Vec<OsString>,
}

impl Args {
    /// `has_explicit_workspace` is whether the user gave -C.
    pub fn run(mut self, workspace: &Workspace, has_explicit_workspace: bool) -> Result<()> {
        // clap does not report whether `--` came before the words.
        let follows_dashes = std::env::args_os().rev().nth(self.words.len()).is_some_and(|word| word == "--");
        if self.words.is_empty() || (follows_dashes && Path::new("main.lua").is_file()) {
            return self.run_game(workspace, has_explicit_workspace, Path::new("."));
        }
        let path = PathBuf::from(self.words.remove(0));
        if path.is_dir() {
            self.take_options_after_folder()?;
            self.run_game(workspace, has_explicit_workspace, &path)
        } else {
            self.run_script(workspace, &path)
        }
    }

    /// Consumes `--watch` and `--package` after a game's folder, up to `--` or the first other word. After a script,
    /// all words belong to the script.
    fn take_options_after_folder(&mut self) -> Result<()> {
        let mut words = std::mem::take(&mut self.words).into_iter().peekable();
        let is_ours = |word: &OsString| {
            word.to_str().is_some_and(|word| ["--watch", "--package"].contains(&word) || word.starts_with("--package="))
        };
        while let Some(option) = words.next_if(is_ours) {
            match option.to_string_lossy().split_once('=') {
                Some((_, path)) => self.package = Some(path.into()),
                None if option == "--watch" => self.watch = true,
                None => self.package = Some(words.next().context("--package needs an archive or a folder")?.into()),
            }
        }
        words.next_if(|word| word == "--");
        self.words = words.collect();
        Ok(())
    }

    fn run_game(&self, workspace: &Workspace, has_explicit_workspace: bool, folder: &Path) -> Result<()> {
        ensure!(self.config.is_none(), "--config is for a script; a game has the configuration of its package");
        let game = Game::open(folder)?;
        let package = Package::find(&game, self.package.as_deref(), has_explicit_workspace.then_some(workspace))?;
        package.require_host()?;
        // A game in a read-only folder still runs.
        if let Err(error) = game::refresh_stubs(&game.folder, &package) {
            ui::warning(format_args!("the editor's stubs are not up to date: {error:#}"));
        }
        // With --watch, game.yaml may have changed since the last start.
        let prepare = || Game::open(&game.folder)?.command(workspace, &package, &self.words);
        if self.watch { game::watch(&game.scope(), prepare) } else { run::exec(prepare()?) }
    }

    fn run_script(&self, workspace: &Workspace, script: &Path) -> Result<()> {
        ensure!(script.exists(), "there is no script or folder {}", script.display());
        let runner = match &self.package {
            Some(package) => {
                let package = Package::open(package)?;
                package.require_host()?;
                vec![package.runner()?]
            }
            None => match Build::for_running(workspace, &Choices::remembered(workspace)?, self.config) {
                Ok(build) => run::runner_of(&build)?,
                Err(error) if script.ends_with("main.lua") => {
                    return Err(error.hint("to run it as a game, on any package, name its folder in place of main.lua"));
                }
                Err(error) => return Err(error),
            },
        };
        let prepare = || -> Result<Command> {
            let mut command = run::command(&runner, script, &self.words);
            game::name_game_of(script, &mut command)?;
            Ok(command)
        };
        if !self.watch {
            return run::exec(prepare()?);
        }
        let script = std::path::absolute(script)?;
        let folder = script.parent().unwrap_or(&script).to_owned();
        game::watch(&Scope { folder, script, has_cpp: false }, prepare)
    }
}

//! Starts a Lua script on a finished build.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, anyhow};

use super::Build;
use crate::error::Hint;
use crate::ui;

/// The command line that starts a build's `luasf-run`, preceded by the toolchain's emulator if it has one.
pub fn runner_of(build: &Build) -> Result<Vec<PathBuf>> {
    let info = build.info()?;
    let Some(runner) = info.runner.as_ref().filter(|_| info.runs_here()) else {
        let hint = match info.emulator.first() {
            Some(emulator) if info.runner.is_some() => format!("install {emulator}"),
            _ => "build for this machine with `luasf build --target host`".to_owned(),
        };
        return Err(anyhow!("this machine cannot run programs for the target {}", build.target).hint(hint));
    };
    Ok(info.emulator.iter().map(PathBuf::from).chain([runner.clone()]).collect())
}

pub fn command(runner: &[PathBuf], script: &Path, arguments: &[OsString]) -> Command {
    let mut command = Command::new(&runner[0]);
    command.args(&runner[1..]).arg(script).args(arguments);
    ui::command(command.get_program(), command.get_args());
    command
}

/// Replaces this process with `command`, so that the program receives the signals and sets the exit status.
#[cfg(unix)]
pub fn exec(mut command: Command) -> Result<()> {
    Err(std::os::unix::process::CommandExt::exec(&mut command)).with_context(|| cannot_start(&command))
}

/// Runs `command` and exits with its status. Windows has no `exec`, so a job object ends the program if `luasf` is
/// killed.
#[cfg(windows)]
pub fn exec(mut command: Command) -> Result<()> {
    let job = crate::job::Job::around_this_process()?;
    let status = command.status().with_context(|| cannot_start(&command))?;
    drop(job);
    std::process::exit(status.code().unwrap_or(1))
}

pub fn cannot_start(command: &Command) -> String {
    format!("cannot start {}", command.get_program().display())
}

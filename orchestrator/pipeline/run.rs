//! Starts a Lua script on a finished build.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant, SystemTime};

use anyhow::{Context, Result, anyhow, ensure};

use super::Build;
use crate::error::Hint;
use crate::{files, ui};

const POLL_INTERVAL: Duration = Duration::from_millis(100);
const WATCH_DEPTH: usize = 8;

/// The command that runs `script`, through the toolchain's emulator where it has one.
pub fn command(build: &Build, script: &Path, arguments: &[OsString]) -> Result<Command> {
    let info = build.info()?;
    let Some(runner) = info.runner.as_ref().filter(|_| info.runs_here()) else {
        let hint = match info.emulator.first() {
            Some(emulator) if info.runner.is_some() => format!("install {emulator}"),
            _ => "build for this machine with `luasf build --target host`".to_owned(),
        };
        return Err(anyhow!("this machine cannot run programs for the target {}", build.target).hint(hint));
    };
    let mut words = info.emulator.iter().map(Path::new).chain([runner.as_path()]);
    let mut command = Command::new(words.next().unwrap_or(runner));
    command.args(words).arg(script).args(arguments);
    ui::command(command.get_program(), command.get_args());
    Ok(command)
}

/// Becomes the program, so that signals reach it and its exit status is ours.
#[cfg(unix)]
pub fn hand_over(mut command: Command) -> Result<()> {
    Err(std::os::unix::process::CommandExt::exec(&mut command)).with_context(|| cannot_start(&command))
}

/// Windows cannot replace a process, so a job makes a kill of `luasf` end the program.
#[cfg(windows)]
pub fn hand_over(mut command: Command) -> Result<()> {
    let job = crate::job::Job::around_this_process()?;
    let status = command.status().with_context(|| cannot_start(&command))?;
    drop(job);
    std::process::exit(status.code().unwrap_or(1))
}

fn cannot_start(command: &Command) -> String {
    format!("cannot start {}", command.get_program().display())
}

/// Runs the script, and again whenever it or a Lua file beside or below it is saved. It returns on Ctrl-C.
pub fn watch(mut command: Command, script: &Path) -> Result<()> {
    ensure!(script.is_file(), "there is no script {}", script.display());
    let script = std::path::absolute(script)?;
    let (interrupt, interrupted) = std::sync::mpsc::channel();
    ctrlc::set_handler(move || interrupt.send(()).unwrap_or_default())?;
    #[cfg(windows)]
    let _job = crate::job::Job::around_this_process()?;

    loop {
        let (seen, mut pause) = lua_files(&script);
        let mut child = command.spawn().with_context(|| cannot_start(&command))?;
        let mut ended = false;
        let stop = loop {
            if interrupted.recv_timeout(pause).is_ok() {
                break true;
            }
            if !ended && let Ok(Some(status)) = child.try_wait() {
                ended = true;
                ui::status("Watching", format_args!("for a change; the script ended with {status}"));
            }
            let now;
            (now, pause) = lua_files(&script);
            if now != seen {
                // An editor may save in several steps.
                break interrupted.recv_timeout(POLL_INTERVAL).is_ok();
            }
        };
        child.kill()?;
        child.wait()?;
        if stop {
            return Ok(());
        }
        ui::status("Restarting", script.display());
    }
}

/// The state of the watched files, and how long to pause so that a large folder does not keep a core busy.
fn lua_files(script: &Path) -> (Vec<(Option<SystemTime>, u64, PathBuf)>, Duration) {
    let started = Instant::now();
    let walk = walkdir::WalkDir::new(script.parent().unwrap_or(script)).max_depth(WATCH_DEPTH).sort_by_file_name();
    let visible =
        |entry: &walkdir::DirEntry| entry.depth() == 0 || !entry.file_name().to_string_lossy().starts_with('.');
    let is_lua = |path: &PathBuf| path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("lua"));
    let paths = walk.into_iter().filter_entry(visible).flatten().map(walkdir::DirEntry::into_path).filter(is_lua);
    let state = |path: PathBuf| (files::modified(&path), path.metadata().map_or(0, |it| it.len()), path);
    (Vec::from_iter(paths.chain([script.to_owned()]).map(state)), POLL_INTERVAL.max(started.elapsed() * 10))
}

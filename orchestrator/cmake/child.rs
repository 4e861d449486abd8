//! Runs a long command into a log, and stops it with all its children when `luasf` is interrupted.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::sync::{Mutex, MutexGuard, Once, PoisonError};

use anyhow::{Context, Result, anyhow};

use super::diagnosis;
use crate::error::Hint;
use crate::{files, ui};

/// What shells report for a program that Ctrl-C stopped.
const INTERRUPTED_STATUS: i32 = 130;

struct Running {
    pids: Vec<u32>,
    interrupted: bool,
}

static RUNNING: Mutex<Running> = Mutex::new(Running { pids: Vec::new(), interrupted: false });

fn running() -> MutexGuard<'static, Running> {
    RUNNING.lock().unwrap_or_else(PoisonError::into_inner)
}

fn on_interrupt() {
    let mut running = running();
    running.pids.iter().for_each(|pid| stop_group(*pid));
    if running.pids.is_empty() || std::mem::replace(&mut running.interrupted, true) {
        std::process::exit(INTERRUPTED_STATUS);
    }
}

/// `cmake --build` passes no signal on, so its whole process group gets one. Ninja and Make then stop their compilers.
#[cfg(unix)]
fn stop_group(leader: u32) {
    // SAFETY: sending a signal touches no memory.
    unsafe { libc::killpg(leader.cast_signed(), libc::SIGTERM) };
}

/// A console sends Ctrl-C to every process that is attached to it.
#[cfg(not(unix))]
fn stop_group(_leader: u32) {}

fn in_own_group(command: &duct::Expression) -> duct::Expression {
    command.before_spawn(|_command| {
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(_command, 0);
        Ok(())
    })
}

/// Runs `command` with its output in `log`, and shows its progress on `step`. The error holds the first real error of
/// the output. After Ctrl-C it waits for the children to go, and exits.
pub fn run_logged(command: &duct::Expression, log: &Path, step: &ui::Step) -> Result<()> {
    static HANDLER: Once = Once::new();
    HANDLER.call_once(|| drop(ctrlc::set_handler(on_interrupt)));

    files::create_parent(log)?;
    let mut file = fs_err::File::create(log)?;
    // Logs get shared, and nothing that is built has a use for the token.
    let command = in_own_group(command).env_remove("GITHUB_TOKEN").stdin_null().stderr_to_stdout().unchecked();
    let (reader, pids) = {
        let mut running = running();
        let reader = command.reader().with_context(|| format!("cannot start {command:?}"))?;
        let pids = reader.pids();
        running.pids.extend(&pids);
        (reader, pids)
    };

    // A full disk must not end the reading: the children would be left running.
    let (mut output, mut written) = (String::new(), Ok(()));
    for line in BufReader::new(&reader).split(b'\n').map_while(Result::ok) {
        let line = String::from_utf8_lossy(&line) + "\n";
        written = written.and_then(|()| file.write_all(line.as_bytes()));
        if let Some((done, total)) = diagnosis::progress(&line) {
            step.progress(done, total, line.trim_end().rsplit(['/', '\\']).next().unwrap_or_default());
        }
        output += &line;
    }

    let mut running = running();
    running.pids.retain(|pid| !pids.contains(pid));
    if running.interrupted {
        ui::error("interrupted");
        std::process::exit(INTERRUPTED_STATUS);
    }
    written?;
    match reader.try_wait()? {
        Some(ended) if ended.status.success() => Ok(()),
        _ => Err(anyhow!(diagnosis::first_error(&output)).hint(format!("the whole log is {}", log.display()))),
    }
}

//! Runs a build tool, logs its output and shows its progress.

use std::io::{BufRead, BufReader, PipeReader, Write};
use std::path::Path;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use anyhow::{Context, Result, anyhow};

use super::diagnosis;
use super::watchdog::Watchdog;
use crate::error::Hint;
use crate::files::{self, Lock};
use crate::ui;

/// How long to wait for more output after the tool has exited.
const DRAIN_TIMEOUT: Duration = Duration::from_secs(2);
const MIN_FREE_BYTES: usize = 1 << 20;

/// Runs a `watchdog::command`, writes its output to `log`, and shows its progress on `task`. If the command fails, the
/// error quotes the first error message in the output.
pub fn run_logged(command: &duct::Expression, lock: &Lock, log: &Path, task: &ui::Task) -> Result<()> {
    files::create_parent(log)?;
    let mut file = fs_err::File::create(log)?;
    let (reader, writer) = std::io::pipe()?;
    // No build needs the token, and it must not end up in a log that gets shared.
    let started = Watchdog::start(command.env_remove("GITHUB_TOKEN").unchecked(), lock.share()?, &reader, writer);
    let (_watchdog, tool) = started.with_context(|| format!("cannot start {command:?}"))?;

    // Reading continues after a failed write, such as on a full disk. Returning early would leave the tool running.
    let (mut output, mut written) = (String::new(), Ok(()));
    for line in lines_of(&tool, reader) {
        let line = String::from_utf8_lossy(&line) + "\n";
        written = written.and_then(|()| file.write_all(line.as_bytes()));
        if let Some((done, total)) = diagnosis::progress(&line) {
            task.progress(done, total, line.trim_end().rsplit(['/', '\\']).next().unwrap_or_default());
        }
        output += &line;
    }

    let status = tool.wait()?.status;
    written?;
    require_free_space(log.parent().unwrap_or(log))?;
    if status.success() {
        return Ok(());
    }
    Err(anyhow!(diagnosis::first_error(&output)).hint(format!("the whole log is {}", log.display())))
}

/// The lines of the tool's output. A daemon that the tool started may keep the pipe open, so the lines also end when
/// the tool has exited and the pipe is silent.
fn lines_of(tool: &duct::Handle, output: PipeReader) -> impl Iterator<Item = Vec<u8>> {
    let (sender, lines) = mpsc::channel();
    let mut reader = BufReader::new(output).split(b'\n').map_while(Result::ok);
    std::thread::spawn(move || reader.try_for_each(|line| sender.send(line)));
    std::iter::from_fn(move || {
        loop {
            let is_running = matches!(tool.try_wait(), Ok(None));
            match lines.recv_timeout(DRAIN_TIMEOUT) {
                Err(RecvTimeoutError::Timeout) if is_running => {}
                received => return received.ok(),
            }
        }
    })
}

/// Fails if the disk is nearly full. CMake mistakes a trial compilation that ran out of space for a missing feature,
/// and then configures a different build or blames the compiler.
fn require_free_space(folder: &Path) -> Result<()> {
    let written = tempfile::tempfile_in(folder).and_then(|mut file| file.write_all(&vec![1; MIN_FREE_BYTES]));
    written.with_context(|| format!("cannot write in {}", folder.display()))
}

//! Runs a long command into a log.

use std::io::{BufRead, BufReader, PipeReader, Write};
use std::path::Path;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use anyhow::{Context, Result, anyhow};

use super::diagnosis;
use super::guard::Guard;
use crate::error::Hint;
use crate::files::{self, Lock};
use crate::ui;

const LAST_WORDS: Duration = Duration::from_secs(2);
const LEAST_ROOM: usize = 1 << 20;

/// Runs a `guard::command` with its output in `log`, and shows its progress on `step`. The error holds the first real
/// error of the output.
pub fn run_logged(command: &duct::Expression, lock: &Lock, log: &Path, step: &ui::Task) -> Result<()> {
    files::create_parent(log)?;
    let mut file = fs_err::File::create(log)?;
    let (reader, writer) = std::io::pipe()?;
    // Logs get shared, and nothing that is built has a use for the token.
    let started = Guard::start(command.env_remove("GITHUB_TOKEN").unchecked(), lock.share()?, &reader, writer);
    let (_guard, tool) = started.with_context(|| format!("cannot start {command:?}"))?;

    // A full disk must not end the reading: the children would be left running.
    let (mut output, mut written) = (String::new(), Ok(()));
    for line in lines_of(&tool, reader) {
        let line = String::from_utf8_lossy(&line) + "\n";
        written = written.and_then(|()| file.write_all(line.as_bytes()));
        if let Some((done, total)) = diagnosis::progress(&line) {
            step.progress(done, total, line.trim_end().rsplit(['/', '\\']).next().unwrap_or_default());
        }
        output += &line;
    }

    let status = tool.wait()?.status;
    written?;
    require_room(log.parent().unwrap_or(log))?;
    if status.success() {
        return Ok(());
    }
    Err(anyhow!(diagnosis::first_error(&output)).hint(format!("the whole log is {}", log.display())))
}

/// A daemon that the tool starts may keep the pipe open, so silence after the tool's end is the end too.
fn lines_of(tool: &duct::Handle, output: PipeReader) -> impl Iterator<Item = Vec<u8>> {
    let (sender, lines) = mpsc::channel();
    let mut reader = BufReader::new(output).split(b'\n').map_while(Result::ok);
    std::thread::spawn(move || reader.try_for_each(|line| sender.send(line)));
    std::iter::from_fn(move || {
        loop {
            let is_running = matches!(tool.try_wait(), Ok(None));
            match lines.recv_timeout(LAST_WORDS) {
                Err(RecvTimeoutError::Timeout) if is_running => {}
                received => return received.ok(),
            }
        }
    })
}

/// CMake takes a trial compile that finds the disk full for a missing feature, and builds something else or blames the
/// compiler. So no result counts that was reached with next to no room.
fn require_room(folder: &Path) -> Result<()> {
    let written = tempfile::tempfile_in(folder).and_then(|mut file| file.write_all(&vec![1; LEAST_ROOM]));
    written.with_context(|| format!("cannot write in {}", folder.display()))
}

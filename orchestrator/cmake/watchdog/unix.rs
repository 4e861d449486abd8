//! On Unix, the watchdog is a shell that leads the tool's process group, because `cmake --build` forwards no signals.

use std::ffi::OsString;
use std::fs::File;
use std::io::{PipeReader, PipeWriter};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};

use anyhow::Result;

/// Waits for standard input to close, signals the process group, then drains the tool's output. Draining lets Ninja
/// live long enough to stop its compilers, and holds the lock until it has.
const SCRIPT: &str = "trap '' TERM; read -r _; kill -s TERM 0; while read -r _; do :; done <&2";

pub(super) fn wrap(program: &Path, arguments: impl IntoIterator<Item: Into<OsString>>) -> Result<duct::Expression> {
    Ok(duct::cmd(program, arguments))
}

pub struct Watchdog(Child);

impl Watchdog {
    /// Starts the watchdog and `tool`, whose standard output and error go to `writer`.
    pub fn start(
        tool: duct::Expression,
        lock: File,
        reader: &PipeReader,
        writer: PipeWriter,
    ) -> Result<(Self, duct::Handle)> {
        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", SCRIPT]).process_group(0).stdin(Stdio::piped()).stdout(lock).stderr(reader.try_clone()?);
        let watchdog = Self(shell.spawn()?);

        let group = watchdog.0.id().cast_signed();
        let tool = tool.stdin_null().stderr_to_stdout().stdout_file(writer).before_spawn(move |command| {
            command.process_group(group);
            Ok(())
        });
        Ok((watchdog, tool.start()?))
    }
}

impl Drop for Watchdog {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).ok();
    }
}

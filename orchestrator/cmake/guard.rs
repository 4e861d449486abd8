//! Ends a tool and all its children when `luasf` ends, however that happens: a kill runs no handler of ours.

use std::fs::File;
use std::io::PipeReader;
use std::sync::OnceLock;

use anyhow::Result;

use crate::files::Lock;

static WORKSPACE_LOCK: OnceLock<File> = OnceLock::new();

/// Keeps `lock` until this process and every tool that it starts have ended.
pub fn hold(lock: Lock) {
    WORKSPACE_LOCK.get_or_init(|| lock.into_file());
}

/// A small process that leads the tool's process group, because `cmake --build` passes no signal on.
#[cfg(unix)]
pub struct Guard(std::process::Child);

#[cfg(unix)]
impl Guard {
    /// `output` is the pipe that the tool will write to.
    pub fn start(output: &PipeReader) -> Result<Self> {
        use std::os::unix::process::CommandExt;
        use std::process::{Command, Stdio};

        // Its input ends when `luasf` does. It then signals the group, and reads the tool's output to the end: so Ninja
        // lives to stop its compilers, and the lock is held until it has.
        const SCRIPT: &str = "trap '' TERM; read -r _; kill -s TERM 0; while read -r _; do :; done <&2";
        let lock = WORKSPACE_LOCK.get().map(File::try_clone).transpose()?.map_or(Stdio::null(), Stdio::from);
        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", SCRIPT]).process_group(0).stdin(Stdio::piped()).stdout(lock).stderr(output.try_clone()?);
        Ok(Self(shell.spawn()?))
    }

    pub fn watching(&self, tool: duct::Expression) -> duct::Expression {
        let group = self.0.id().cast_signed();
        tool.before_spawn(move |command| {
            std::os::unix::process::CommandExt::process_group(command, group);
            Ok(())
        })
    }
}

#[cfg(unix)]
impl Drop for Guard {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).ok();
    }
}

/// A console sends Ctrl-C to every process that is attached to it.
#[cfg(not(unix))]
pub struct Guard;

#[cfg(not(unix))]
impl Guard {
    pub fn start(_output: &PipeReader) -> Result<Self> {
        Ok(Self)
    }

    pub fn watching(&self, tool: duct::Expression) -> duct::Expression {
        tool
    }
}

//! The guard is a second `luasf`, which runs the tool in a job object and on a hidden console.
//!
//! That console is set to UTF-8. cl prints the headers that it read in the console's code page, and Ninja takes those
//! lines for UTF-8, so a second build would miss any header with other than ASCII letters in its path. The user's own
//! console, if there is one, stays as it is.

use std::ffi::{OsStr, OsString};
use std::io::{self, PipeReader, PipeWriter};
use std::os::windows::io::AsRawHandle;
use std::os::windows::process::CommandExt;
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result};
use windows_sys::Win32::Foundation::{HANDLE_FLAG_INHERIT, SetHandleInformation};
use windows_sys::Win32::System::Console::{SetConsoleCP, SetConsoleOutputCP};
use windows_sys::Win32::System::Threading::CREATE_NO_WINDOW;

use crate::job::Job;
use crate::ui;

/// The first argument that makes `luasf` a guard. The tool's command line follows.
const GUARD_FLAG: &str = "--guard";
const UTF_8: u32 = 65001;

/// A tool's command line, for `Guard::start`.
pub fn command(program: &Path, arguments: impl IntoIterator<Item: Into<OsString>>) -> Result<duct::Expression> {
    let words = [GUARD_FLAG.into(), program.into()].into_iter().chain(arguments.into_iter().map(Into::into));
    Ok(duct::cmd(std::env::current_exe()?, words))
}

pub struct Guard {
    _input: PipeWriter,
}

impl Guard {
    /// Starts `tool` with all its output in the pipe.
    pub fn start(tool: duct::Expression, _reader: &PipeReader, writer: PipeWriter) -> Result<(Self, duct::Handle)> {
        withhold_standard_handles();
        let (input, input_writer) = io::pipe()?;
        let guard = super::share_lock()?.map_or_else(|| tool.stderr_null(), |lock| tool.stderr_file(lock));
        let guard = guard.stdin_file(input).stdout_file(writer).before_spawn(|command| {
            command.creation_flags(CREATE_NO_WINDOW);
            Ok(())
        });
        Ok((Self { _input: input_writer }, guard.start()?))
    }
}

/// If this process was started as a guard, does that job and exits as the tool did.
pub fn serve_if_asked() {
    if let [_, flag, program, arguments @ ..] = &Vec::from_iter(std::env::args_os())[..]
        && flag == GUARD_FLAG
    {
        std::process::exit(serve(program, arguments).unwrap_or_else(|failure| {
            // Standard error is the lock.
            ui::data(format_args!("error: {failure:#}")).ok();
            1
        }));
    }
}

fn serve(program: &OsStr, arguments: &[OsString]) -> Result<i32> {
    withhold_standard_handles();
    // SAFETY: both calls take only a number.
    if unsafe { SetConsoleOutputCP(UTF_8) == 0 || SetConsoleCP(UTF_8) == 0 } {
        return Err(io::Error::last_os_error()).context("cannot set the tools' console to UTF-8");
    }
    let job = Job::around_this_process()?;
    let started = Command::new(program).args(arguments).stdin(Stdio::null()).stderr(io::stdout()).spawn();
    let mut tool = started.with_context(|| format!("cannot start {}", program.display()))?;

    let (tool_ended, first_end) = std::sync::mpsc::channel();
    let luasf_ended = tool_ended.clone();
    std::thread::spawn(move || tool_ended.send(Some(tool.wait())));
    std::thread::spawn(move || {
        io::copy(&mut io::stdin(), &mut io::sink()).ok();
        luasf_ended.send(None)
    });
    match first_end.recv()? {
        Some(status) => Ok(status?.code().unwrap_or(1)),
        None => job.end_other_processes().map(|()| 1),
    }
}

/// A child inherits these handles even when it is given others. A daemon among the tools would then hold the lock, or
/// the pipe that a script reads `luasf` through, long after the run.
fn withhold_standard_handles() {
    for handle in [io::stdin().as_raw_handle(), io::stdout().as_raw_handle(), io::stderr().as_raw_handle()] {
        // SAFETY: the call changes only a flag, and fails harmlessly on the null handle of a missing stream.
        unsafe { SetHandleInformation(handle, HANDLE_FLAG_INHERIT, 0) };
    }
}

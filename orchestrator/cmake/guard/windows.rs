//! The guard is a second `luasf`, which runs the tool in a job object and on a hidden console.
//!
//! That console is set to UTF-8. cl prints the headers that it read in the console's code page, and Ninja takes those
//! lines for UTF-8, so a second build would miss any header with other than ASCII letters in its path. The user's own
//! console, if there is one, stays as it is.

use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::os::windows::io::AsRawHandle;
use std::os::windows::process::CommandExt;
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result};
use windows_sys::Win32::Foundation::{
    DUPLICATE_SAME_ACCESS, DuplicateHandle, HANDLE_FLAG_INHERIT, SetHandleInformation,
};
use windows_sys::Win32::System::Console::{SetConsoleCP, SetConsoleOutputCP};
use windows_sys::Win32::System::Threading::{CREATE_NO_WINDOW, GetCurrentProcess, PROCESS_DUP_HANDLE};

use crate::job::{self, Job};
use crate::ui;

/// The first argument that makes `luasf` a guard. The tool's command line follows.
const GUARD_FLAG: &str = "--guard";
const UTF_8: u32 = 65001;

pub(super) fn wrap(program: &Path, arguments: impl IntoIterator<Item: Into<OsString>>) -> Result<duct::Expression> {
    let words = [GUARD_FLAG.into(), program.into()].into_iter().chain(arguments.into_iter().map(Into::into));
    Ok(duct::cmd(std::env::current_exe()?, words))
}

pub struct Guard {
    _input: PipeWriter,
}

impl Guard {
    /// Starts `tool` with all its output in the pipe.
    pub fn start(
        tool: duct::Expression,
        lock: File,
        _reader: &PipeReader,
        writer: PipeWriter,
    ) -> Result<(Self, duct::Handle)> {
        withhold_standard_handles();
        let (input, mut input_writer) = io::pipe()?;
        let guard = tool.stdin_file(input).stderr_to_stdout().stdout_file(writer).before_spawn(|command| {
            command.creation_flags(CREATE_NO_WINDOW);
            Ok(())
        });
        let guard = guard.start()?;
        guard.pids().into_iter().try_for_each(|id| hand_over(&lock, id))?;
        input_writer.write_all(&[0])?;
        Ok((Self { _input: input_writer }, guard))
    }
}

/// Gives a process a handle to `lock`. An inherited one would pass on to daemons, which would hold the lock for good.
fn hand_over(lock: &File, process_id: u32) -> io::Result<()> {
    let process = job::open_process(PROCESS_DUP_HANDLE, process_id)?;
    let (lock, process, mut theirs) = (lock.as_raw_handle(), process.as_raw_handle(), std::ptr::null_mut());
    // SAFETY: the handles are open, and the pointer is to a local.
    job::checked(unsafe {
        DuplicateHandle(GetCurrentProcess(), lock, process, &raw mut theirs, 0, 0, DUPLICATE_SAME_ACCESS)
    })
}

/// If this process was started as a guard, does that job and exits as the tool did.
pub fn serve_if_asked() {
    if let [_, flag, program, arguments @ ..] = &Vec::from_iter(std::env::args_os())[..]
        && flag == GUARD_FLAG
    {
        std::process::exit(serve(program, arguments).unwrap_or_else(|failure| {
            ui::error(format_args!("{failure:#}"));
            1
        }));
    }
}

fn serve(program: &OsStr, arguments: &[OsString]) -> Result<i32> {
    // One byte comes once this process shares the lock.
    io::stdin().read_exact(&mut [0])?;
    // SAFETY: both calls take only a number.
    let switched = unsafe { job::checked(SetConsoleOutputCP(UTF_8)).and_then(|()| job::checked(SetConsoleCP(UTF_8))) };
    switched.context("cannot set the tools' console to UTF-8")?;
    let job = Job::around_this_process()?;
    let started = Command::new(program).args(arguments).stdin(Stdio::null()).spawn();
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

/// A child inherits these handles even when it is given others. A daemon among the tools would then hold the pipe
/// that a script reads `luasf` through, long after the run.
fn withhold_standard_handles() {
    for handle in [io::stdin().as_raw_handle(), io::stdout().as_raw_handle(), io::stderr().as_raw_handle()] {
        // SAFETY: the call changes only a flag, and fails harmlessly on the null handle of a missing stream.
        unsafe { SetHandleInformation(handle, HANDLE_FLAG_INHERIT, 0) };
    }
}

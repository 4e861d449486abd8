//! On Windows, the watchdog is a second `luasf` process that runs the tool in a job object, on a hidden console.
//!
//! The hidden console uses UTF-8. cl.exe prints included headers in the console's code page and Ninja reads them as
//! UTF-8, so with another code page Ninja would not track headers with non-ASCII paths. The user's console is not
//! changed.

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

/// The first argument that makes `luasf` act as a watchdog. The tool's command line follows it.
const WATCHDOG_FLAG: &str = "--watchdog";
const UTF_8: u32 = 65001;

pub(super) fn wrap(program: &Path, arguments: impl IntoIterator<Item: Into<OsString>>) -> Result<duct::Expression> {
    let words = [WATCHDOG_FLAG.into(), program.into()].into_iter().chain(arguments.into_iter().map(Into::into));
    Ok(duct::cmd(std::env::current_exe()?, words))
}

pub struct Watchdog {
    _input: PipeWriter,
}

impl Watchdog {
    /// Starts the watchdog and `tool`, whose standard output and error go to `writer`.
    pub fn start(
        tool: duct::Expression,
        lock: File,
        _reader: &PipeReader,
        writer: PipeWriter,
    ) -> Result<(Self, duct::Handle)> {
        stop_inheriting_standard_handles();
        let (input, mut input_writer) = io::pipe()?;
        let watchdog = tool.stdin_file(input).stderr_to_stdout().stdout_file(writer).before_spawn(|command| {
            command.creation_flags(CREATE_NO_WINDOW);
            Ok(())
        });
        let watchdog = watchdog.start()?;
        watchdog.pids().into_iter().try_for_each(|id| share_lock(&lock, id))?;
        input_writer.write_all(&[0])?;
        Ok((Self { _input: input_writer }, watchdog))
    }
}

/// Duplicates `lock` into a process. An inherited handle would also reach daemons, which would never release the lock.
fn share_lock(lock: &File, process_id: u32) -> io::Result<()> {
    let process = job::open_process(PROCESS_DUP_HANDLE, process_id)?;
    let (lock, process, mut theirs) = (lock.as_raw_handle(), process.as_raw_handle(), std::ptr::null_mut());
    // SAFETY: the handles are open, and the pointer is to a local.
    job::checked(unsafe {
        DuplicateHandle(GetCurrentProcess(), lock, process, &raw mut theirs, 0, 0, DUPLICATE_SAME_ACCESS)
    })
}

/// If this process was started as a watchdog, runs the tool and exits with the tool's status.
pub fn serve_if_asked() {
    if let [_, flag, program, arguments @ ..] = &Vec::from_iter(std::env::args_os())[..]
        && flag == WATCHDOG_FLAG
    {
        std::process::exit(serve(program, arguments).unwrap_or_else(|failure| {
            ui::error(format_args!("{failure:#}"));
            1
        }));
    }
}

fn serve(program: &OsStr, arguments: &[OsString]) -> Result<i32> {
    // The parent writes one byte after it has shared the lock with this process.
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

/// Makes the standard handles non-inheritable. A child inherits them even when its streams are redirected, so a daemon
/// that a tool starts would keep the pipe of a script that reads `luasf`'s output open.
fn stop_inheriting_standard_handles() {
    for handle in [io::stdin().as_raw_handle(), io::stdout().as_raw_handle(), io::stderr().as_raw_handle()] {
        // SAFETY: the call changes only a flag, and fails harmlessly on the null handle of a missing stream.
        unsafe { SetHandleInformation(handle, HANDLE_FLAG_INHERIT, 0) };
    }
}

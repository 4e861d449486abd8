//! A Windows job object that terminates this process's descendants if this process is killed.

use std::io;
use std::os::windows::io::{AsRawHandle, HandleOrNull, OwnedHandle};
use std::ptr::{null, null_mut};

use anyhow::{Context, Result};
use windows_sys::Win32::Foundation::ERROR_MORE_DATA;
use windows_sys::Win32::System::JobObjects::{
    AssignProcessToJobObject, CreateJobObjectW, IsProcessInJob, JOB_OBJECT_LIMIT_BREAKAWAY_OK,
    JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE, JOBOBJECT_EXTENDED_LIMIT_INFORMATION, JobObjectBasicProcessIdList,
    JobObjectExtendedLimitInformation, QueryInformationJobObject, SetInformationJobObject,
};
use windows_sys::Win32::System::Threading::{
    GetCurrentProcess, INFINITE, OpenProcess, PROCESS_QUERY_INFORMATION, PROCESS_SYNCHRONIZE, PROCESS_TERMINATE,
    TerminateProcess, WaitForSingleObject,
};

const BATCH: usize = 256;

/// JOBOBJECT_BASIC_PROCESS_ID_LIST with room for `BATCH` ids.
#[repr(C)]
struct ProcessIds {
    assigned: u32,
    listed: u32,
    ids: [usize; BATCH],
}

/// Dropping the job lets its processes keep running, as a compiler cache's server should after a successful run.
pub struct Job(OwnedHandle);

impl Job {
    /// Creates a job that contains this process, so that each child belongs to it from its first instruction.
    pub fn around_this_process() -> Result<Self> {
        let create = || -> io::Result<Self> {
            // SAFETY: both arguments are optional, and the result is null or a new handle.
            let handle = unsafe { HandleOrNull::from_raw_handle(CreateJobObjectW(null(), null())) };
            let job = Self(handle.try_into().map_err(|_| io::Error::last_os_error())?);
            job.set_limits(JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE)?;
            // SAFETY: both handles are open.
            checked(unsafe { AssignProcessToJobObject(job.0.as_raw_handle(), GetCurrentProcess()) })?;
            Ok(job)
        };
        create().context("cannot make a job object")
    }

    /// Terminates every other process in the job, and waits until they have exited and closed their files.
    pub fn end_other_processes(self) -> Result<()> {
        // The job stays open, so that a process that cannot be opened here is terminated when this process exits.
        let job = std::mem::ManuallyDrop::new(self);
        loop {
            let ids = job.process_ids()?.into_iter().filter(|id| *id != std::process::id());
            let members = Vec::from_iter(ids.filter_map(|id| job.open_member(id)));
            if members.is_empty() {
                return Ok(());
            }
            // SAFETY: the handles are open.
            unsafe {
                members.iter().for_each(|member| _ = TerminateProcess(member.as_raw_handle(), 1));
                members.iter().for_each(|member| _ = WaitForSingleObject(member.as_raw_handle(), INFINITE));
            }
        }
    }

    fn set_limits(&self, flags: u32) -> io::Result<()> {
        let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
        // Without BREAKAWAY_OK, a program that asks to leave the job fails to start.
        limits.BasicLimitInformation.LimitFlags = flags | JOB_OBJECT_LIMIT_BREAKAWAY_OK;
        let (job, size) = (self.0.as_raw_handle(), size_of_val(&limits) as u32);
        // SAFETY: the pointer and size are those of the structure that `JobObjectExtendedLimitInformation` asks for.
        checked(unsafe {
            SetInformationJobObject(job, JobObjectExtendedLimitInformation, (&raw const limits).cast(), size)
        })
    }

    /// The ids of up to `BATCH` processes in the job.
    fn process_ids(&self) -> io::Result<Vec<u32>> {
        let mut list = ProcessIds { assigned: 0, listed: 0, ids: [0; BATCH] };
        let (job, size) = (self.0.as_raw_handle(), size_of_val(&list) as u32);
        // SAFETY: `ProcessIds` has the layout that `JobObjectBasicProcessIdList` asks for, and the size is its own.
        let outcome = checked(unsafe {
            QueryInformationJobObject(job, JobObjectBasicProcessIdList, (&raw mut list).cast(), size, null_mut())
        });
        match outcome {
            Err(error) if error.raw_os_error() != Some(ERROR_MORE_DATA.cast_signed()) => Err(error),
            _ => Ok(list.ids.iter().take(list.listed as usize).map(|id| *id as u32).collect()),
        }
    }

    /// Opens a process of the job. Returns `None` if it has exited, even if another process has reused its id.
    fn open_member(&self, id: u32) -> Option<OwnedHandle> {
        let access = PROCESS_TERMINATE | PROCESS_SYNCHRONIZE | PROCESS_QUERY_INFORMATION;
        let process = open_process(access, id).ok()?;
        let mut is_member = 0;
        // SAFETY: both handles are open, and the pointer is to a local.
        checked(unsafe { IsProcessInJob(process.as_raw_handle(), self.0.as_raw_handle(), &raw mut is_member) }).ok()?;
        (is_member != 0).then_some(process)
    }
}

impl Drop for Job {
    fn drop(&mut self) {
        self.set_limits(0).ok();
    }
}

pub fn open_process(access: u32, id: u32) -> io::Result<OwnedHandle> {
    // SAFETY: the result is null or a new handle.
    let handle = unsafe { HandleOrNull::from_raw_handle(OpenProcess(access, 0, id)) };
    handle.try_into().map_err(|_| io::Error::last_os_error())
}

/// Converts the BOOL that a Windows function returns into a `Result`.
pub fn checked(succeeded: i32) -> io::Result<()> {
    if succeeded == 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}

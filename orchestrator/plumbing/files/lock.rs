//! Lock files, which give one `luasf` process exclusive use of a workspace or a cache entry.

use std::fs::File;
use std::io;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result};

use crate::ui;

const POLL_INTERVAL: Duration = Duration::from_millis(20);

/// An exclusive lock, held until it is dropped or its process dies.
#[must_use]
pub struct Lock(File);

impl Lock {
    /// Waits for the lock file at `path`. `what` names the locked resource in the "Waiting" message.
    pub fn acquire(path: &Path, what: &str) -> Result<Self> {
        super::create_parent(path)?;
        let mut announced = false;
        loop {
            if let Some(file) = try_lock(path).with_context(|| format!("cannot lock {}", path.display()))? {
                return Ok(Self(file));
            }
            if !std::mem::replace(&mut announced, true) {
                ui::status("Waiting", format_args!("for another luasf that is using {what}"));
            }
            std::thread::sleep(POLL_INTERVAL);
        }
    }

    /// A duplicate handle. A child process that is given it holds the lock too.
    pub fn share(&self) -> io::Result<File> {
        self.0.try_clone()
    }
}

#[cfg(unix)]
fn try_lock(path: &Path) -> io::Result<Option<File>> {
    let file = File::options().create(true).write(true).truncate(false).open(path)?;
    match file.try_lock() {
        Ok(()) => Ok(Some(file)),
        Err(std::fs::TryLockError::WouldBlock) => Ok(None),
        Err(std::fs::TryLockError::Error(error)) => Err(error),
    }
}

/// Locks by share mode, which lasts until the handle's last duplicate is closed. A byte-range lock would end with this
/// process.
#[cfg(windows)]
fn try_lock(path: &Path) -> io::Result<Option<File>> {
    use std::os::windows::fs::OpenOptionsExt;

    use windows_sys::Win32::Foundation::ERROR_SHARING_VIOLATION;
    use windows_sys::Win32::Storage::FileSystem::FILE_SHARE_READ;

    match File::options().create(true).write(true).truncate(false).share_mode(FILE_SHARE_READ).open(path) {
        Err(error) if error.raw_os_error() == Some(ERROR_SHARING_VIOLATION.cast_signed()) => Ok(None),
        opened => opened.map(Some),
    }
}

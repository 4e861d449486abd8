//! Renames and removes files, retrying on Windows.
//!
//! Windows refuses both while another program has the file, or anything in the folder, open. A virus scanner opens a
//! new file for a moment. MSVC's helpers, mspdbsrv and vctip, keep a build folder as their working directory for
//! minutes.

use std::path::Path;
use std::time::{Duration, Instant};
use std::{fs, io};

use anyhow::{Context, Result};

use crate::error::Hint;

const RETRY_TIMEOUT: Duration = Duration::from_secs(10);
const CLEAN_UP_TIMEOUT: Duration = Duration::from_millis(500);
const PAUSE: Duration = Duration::from_millis(50);

pub fn rename(from: &Path, to: &Path) -> Result<()> {
    with_hint(retry(RETRY_TIMEOUT, || fs::rename(from, to)))
        .with_context(|| format!("cannot rename {} to {}", from.display(), to.display()))
}

/// A best-effort rename, for tidying up.
pub(super) fn try_rename(from: &Path, to: &Path) {
    retry(CLEAN_UP_TIMEOUT, || fs::rename(from, to)).ok();
}

/// Removes a file or a folder, if it exists.
pub fn remove(path: &Path) -> Result<()> {
    with_hint(retry(RETRY_TIMEOUT, || remove_all(path))).with_context(|| format!("cannot remove {}", path.display()))
}

/// Removes as much of a file or a folder as possible, and ignores failures.
pub fn clean_up(path: &Path) {
    retry(CLEAN_UP_TIMEOUT, || remove_all(path)).ok();
}

/// Removes every file under a folder. A folder that another program has open may remain, empty.
pub fn remove_files(folder: &Path) -> Result<()> {
    clean_up(folder);
    super::list(folder)?.iter().try_for_each(|name| remove(&folder.join(name)))
}

fn is_held(error: &io::Error) -> bool {
    const ACCESS_DENIED: i32 = 5;
    const SHARING_VIOLATION: i32 = 32;
    // A deleted file stays in its folder until the last program closes it.
    const FOLDER_NOT_EMPTY: i32 = 145;
    cfg!(windows) && matches!(error.raw_os_error(), Some(ACCESS_DENIED | SHARING_VIOLATION | FOLDER_NOT_EMPTY))
}

fn retry(timeout: Duration, attempt: impl Fn() -> io::Result<()>) -> io::Result<()> {
    let mut first_failure = None;
    loop {
        match attempt() {
            Err(error) if is_held(&error) && first_failure.get_or_insert_with(Instant::now).elapsed() < timeout => {
                std::thread::sleep(PAUSE);
            }
            outcome => return outcome,
        }
    }
}

fn with_hint(outcome: io::Result<()>) -> Result<()> {
    match outcome {
        Err(error) if is_held(&error) => {
            Err(error).hint("close the program or the terminal that is using it, and run this command again")
        }
        other => Ok(other?),
    }
}

/// Like `fs::remove_dir_all`, but continues after an entry that cannot be removed, and returns the first error.
fn remove_all(path: &Path) -> io::Result<()> {
    let entries = walkdir::WalkDir::new(path).follow_root_links(false).contents_first(true).into_iter();
    let outcomes = entries.map(|entry| match entry {
        Ok(entry) => remove_entry(entry.path()),
        Err(error) => Err(error.into_io_error().unwrap_or(io::ErrorKind::Other.into())),
    });
    let is_gone = |error: &io::Error| error.kind() == io::ErrorKind::NotFound;
    outcomes.filter(|outcome| !outcome.as_ref().is_err_and(is_gone)).fold(Ok(()), Result::and)
}

#[cfg(unix)]
fn remove_entry(path: &Path) -> io::Result<()> {
    if fs::symlink_metadata(path)?.is_dir() { fs::remove_dir(path) } else { fs::remove_file(path) }
}

/// Clears the read-only attribute first. git sets it on its objects, and only NTFS can remove such a file directly.
#[cfg(windows)]
#[expect(clippy::permissions_set_readonly_false, reason = "on Windows it only clears an attribute")]
fn remove_entry(path: &Path) -> io::Result<()> {
    let metadata = fs::symlink_metadata(path)?;
    let (kind, mut permissions) = (metadata.file_type(), metadata.permissions());
    if permissions.readonly() && !kind.is_symlink() {
        permissions.set_readonly(false);
        fs::set_permissions(path, permissions)?;
    }
    let is_folder = kind.is_dir() || std::os::windows::fs::FileTypeExt::is_symlink_dir(&kind);
    if is_folder { fs::remove_dir(path) } else { fs::remove_file(path) }
}

//! File fingerprints, which detect changed contents without hashing every file on every run.

use std::collections::BTreeMap;
use std::fs::Metadata;
use std::path::Path;
use std::time::{Duration, SystemTime};

use anyhow::Result;
use fs_err as fs;
use serde::{Deserialize, Serialize};

use crate::hash;

/// The coarsest resolution of file times (FAT's). A file younger than this can change again without getting a new time.
const CLOCK_TICK: Duration = Duration::from_secs(2);

/// Fingerprints by file name.
pub type Inventory = BTreeMap<String, Fingerprint>;

/// How a file has changed since it was recorded.
#[derive(Clone, Copy, PartialEq)]
pub enum ChangeKind {
    Added,
    Changed,
    Removed,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Fingerprint {
    /// The hash of a file's contents, or of a symbolic link's target path.
    pub sha256: String,
    #[serde(default)]
    pub executable: bool,
    /// The file's size and times. While they are unchanged, the file is not hashed again.
    stat: Option<String>,
}

impl Fingerprint {
    /// Fingerprints `path`, reusing the `earlier` hash if the file's size and times have not changed.
    pub fn read(path: &Path, earlier: Option<&Self>) -> Result<Self> {
        let metadata = fs::symlink_metadata(path)?;
        let (stat, changed) = stat(path, &metadata)?;
        if let Some(earlier) = earlier.filter(|earlier| earlier.stat.as_ref() == Some(&stat)) {
            return Ok(earlier.clone());
        }
        let is_settled = !changed.elapsed().is_ok_and(|age| age < CLOCK_TICK);
        let sha256 = if metadata.is_symlink() {
            hash::sha256(super::slashed(&fs::read_link(path)?))
        } else {
            // A pipe or a device reports a size of 0, and reading it might never end.
            if metadata.len() == 0 { hash::sha256("") } else { hash::sha256_file(path)? }
        };
        Ok(Self { sha256, executable: super::is_executable(&metadata), stat: is_settled.then_some(stat) })
    }
}

/// When a file was last written, replaced or given another modification time.
pub fn status_changed(path: &Path) -> Option<SystemTime> {
    Some(stat(path, &path.symlink_metadata().ok()?).ok()?.1)
}

/// Summarizes a file's size and times as text, and returns its status change time (ctime). Unlike the modification
/// time, that time is not set back by a copy or an installer.
#[cfg(unix)]
fn stat(_: &Path, metadata: &Metadata) -> Result<(String, SystemTime)> {
    use std::os::unix::fs::MetadataExt;
    let (seconds, nanoseconds) = (metadata.ctime(), metadata.ctime_nsec());
    let changed = SystemTime::UNIX_EPOCH + Duration::new(seconds.unsigned_abs(), nanoseconds as u32);
    Ok((format!("{} {seconds}.{nanoseconds} {}", metadata.len(), metadata.ino()), changed))
}

#[cfg(windows)]
fn stat(path: &Path, metadata: &Metadata) -> Result<(String, SystemTime)> {
    use std::os::windows::fs::OpenOptionsExt;
    use std::os::windows::io::AsRawHandle;

    use windows_sys::Win32::Storage::FileSystem::{
        FILE_BASIC_INFO, FILE_FLAG_BACKUP_SEMANTICS, FILE_FLAG_OPEN_REPARSE_POINT, FILE_READ_ATTRIBUTES, FileBasicInfo,
        GetFileInformationByHandleEx,
    };

    let flags = FILE_FLAG_BACKUP_SEMANTICS | FILE_FLAG_OPEN_REPARSE_POINT;
    let file = std::fs::File::options().access_mode(FILE_READ_ATTRIBUTES).custom_flags(flags).open(path)?;
    let (mut times, size) = (FILE_BASIC_INFO::default(), size_of::<FILE_BASIC_INFO>() as u32);
    // SAFETY: the handle is open, and the pointer and size are those of the structure that `FileBasicInfo` asks for.
    crate::job::checked(unsafe {
        GetFileInformationByHandleEx(file.as_raw_handle(), FileBasicInfo, (&raw mut times).cast(), size)
    })?;
    // These times are in units of 100 ns. FAT has no change time, and reports 0.
    let since_write = Duration::from_micros((times.ChangeTime - times.LastWriteTime).max(0).unsigned_abs() / 10);
    let stat = format!("{} {} {}", metadata.len(), times.LastWriteTime, times.ChangeTime);
    Ok((stat, metadata.modified()? + since_write))
}

#[test]
fn an_edit_that_keeps_the_size_and_the_date_is_hashed() -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let path = scratch.path().join("file");
    let save = |text: &str| {
        fs::write(&path, text)?;
        std::fs::File::options().write(true).open(&path)?.set_modified(SystemTime::UNIX_EPOCH + CLOCK_TICK)
    };
    save("old")?;
    std::thread::sleep(CLOCK_TICK);
    let earlier = Fingerprint::read(&path, None)?;
    save("new")?;
    assert_eq!(Fingerprint::read(&path, Some(&earlier))?.sha256, hash::sha256("new"));
    Ok(())
}

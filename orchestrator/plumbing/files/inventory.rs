//! What files held when `luasf` last looked.

use std::collections::BTreeMap;
use std::fs::Metadata;
use std::path::Path;
use std::time::{Duration, SystemTime};

use anyhow::Result;
use fs_err as fs;
use serde::{Deserialize, Serialize};

use crate::hash;

/// A file system's clock may be this coarse, so a younger file can change again and keep its date.
const CLOCK_TICK: Duration = Duration::from_secs(2);

/// By file name.
pub type Inventory = BTreeMap<String, Seen>;

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Seen {
    /// Of a file's bytes, or of the path in a link.
    pub sha256: String,
    #[serde(default)]
    pub executable: bool,
    /// The size and dates. While they are unchanged, the file is not hashed again.
    stat: Option<String>,
}

impl Seen {
    pub fn read(path: &Path, earlier: Option<&Self>) -> Result<Self> {
        let metadata = fs::symlink_metadata(path)?;
        let (stat, changed) = stat(&metadata);
        if let Some(earlier) = earlier.filter(|earlier| earlier.stat.as_ref() == Some(&stat)) {
            return Ok(earlier.clone());
        }
        let is_settled = !changed.elapsed().is_ok_and(|age| age < CLOCK_TICK);
        let sha256 = if metadata.is_symlink() {
            hash::sha256(super::slashed(&fs::read_link(path)?))
        } else {
            // A pipe or a device has no size, and may have no end.
            if metadata.len() == 0 { hash::sha256("") } else { hash::sha256_file(path)? }
        };
        Ok(Self { sha256, executable: super::is_executable(&metadata), stat: is_settled.then_some(stat) })
    }
}

/// The time of the last status change, unlike that of the last write, cannot be set back.
#[cfg(unix)]
fn stat(metadata: &Metadata) -> (String, SystemTime) {
    use std::os::unix::fs::MetadataExt;
    let (seconds, nanoseconds) = (metadata.ctime(), metadata.ctime_nsec());
    let changed = SystemTime::UNIX_EPOCH + Duration::new(seconds.unsigned_abs(), nanoseconds as u32);
    (format!("{} {seconds}.{nanoseconds} {}", metadata.len(), metadata.ino()), changed)
}

#[cfg(windows)]
fn stat(metadata: &Metadata) -> (String, SystemTime) {
    use std::os::windows::fs::MetadataExt;
    let stat = format!("{} {} {}", metadata.len(), metadata.last_write_time(), metadata.creation_time());
    (stat, metadata.modified().unwrap_or(SystemTime::UNIX_EPOCH))
}

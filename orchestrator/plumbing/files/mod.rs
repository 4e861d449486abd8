//! Atomic writes that survive a kill or a full disk: a result is built beside its destination, then renamed into place.
//!
//! Temporary names are fixed, so that the next run clears what a killed run left. Writers must therefore hold a `Lock`.
//! Every rename and removal goes through this module, which retries while Windows has a file locked.

mod inventory;
mod lock;
pub mod manifest;
mod retry;
mod scratch;
mod stage;
pub mod swap;

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::Result;
use fs_err as fs;

pub use self::inventory::{ChangeKind, Fingerprint, Inventory, status_changed};
pub use self::lock::Lock;
pub use self::retry::{clean_up, remove, remove_files, rename};
pub use self::scratch::scratch;
pub use self::stage::{Stage, discard, recover};

/// File contents by relative path, with `/` separators.
pub type Tree = BTreeMap<String, Vec<u8>>;

/// The hidden temporary name `.NAME.luasf-ROLE` in the folder of `path`.
fn beside(path: &Path, role: &str) -> PathBuf {
    let mut name = OsString::from(".");
    name.push(path.file_name().unwrap_or_default());
    name.push(format!(".luasf-{role}"));
    path.with_file_name(name)
}

pub fn create_parent(path: &Path) -> Result<()> {
    Ok(path.parent().map_or(Ok(()), fs::create_dir_all)?)
}

/// The files and links under a folder, as sorted relative paths with `/` separators. A missing folder has none.
pub fn list(folder: &Path) -> Result<Vec<String>> {
    let mut names = Vec::new();
    if folder.exists() {
        for entry in walkdir::WalkDir::new(folder).min_depth(1) {
            let entry = entry?;
            if !entry.file_type().is_dir() {
                names.push(slashed(entry.path().strip_prefix(folder)?));
            }
        }
    }
    names.sort();
    Ok(names)
}

/// Whether a file is a stray: hidden, or named like the leftovers of editors, file managers and merge tools.
pub fn is_stray(name: &str) -> bool {
    name.starts_with(['.', '#'])
        || ["~", ".bak", ".orig", ".rej", ".swp", ".tmp"].iter().any(|end| name.ends_with(end))
        || ["Thumbs.db", "desktop.ini"].contains(&name)
}

/// Whether a path has one of `extensions`, in any letter case. The empty extension matches a name without one.
pub fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    extensions.iter().any(|known| path.extension().unwrap_or_default().eq_ignore_ascii_case(known))
}

/// Canonicalizes an absolute path as far as it exists, so that it has one spelling before and after it is created.
pub fn real_path(path: &Path) -> PathBuf {
    let real = |known: &Path| Some(dunce::canonicalize(known).ok()?.join(path.strip_prefix(known).ok()?));
    path.ancestors().find_map(real).unwrap_or_else(|| path.to_owned()).components().collect()
}

/// A path with `/` separators on every host, as CMake, git and archives expect.
pub fn slashed(path: &Path) -> String {
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

#[cfg(unix)]
pub fn is_executable(metadata: &std::fs::Metadata) -> bool {
    std::os::unix::fs::MetadataExt::mode(metadata) & 0o100 != 0
}

#[cfg(not(unix))]
pub fn is_executable(_: &std::fs::Metadata) -> bool {
    false
}

/// A temporary file that `commit` renames to its destination. Dropping it uncommitted removes it.
#[must_use]
pub struct Pending {
    path: PathBuf,
    destination: PathBuf,
}

impl Pending {
    pub fn write(destination: &Path, fill: impl FnOnce(&mut fs::File) -> Result<()>) -> Result<Self> {
        create_parent(destination)?;
        let pending = Self { path: scratch(&beside(destination, "new")), destination: destination.to_owned() };
        let mut file = fs::File::create(&pending.path)?;
        // The permissions are copied before any content is written, because a private file may hold a password.
        #[cfg(unix)]
        if let Ok(earlier) = destination.metadata()
            && earlier.permissions() != file.metadata()?.permissions()
            && earlier.is_file()
        {
            file.set_permissions(earlier.permissions())?;
        }
        fill(&mut file)?;
        Ok(pending)
    }

    /// Returns `None` if `destination` already holds `bytes`, so that its modification time is kept.
    pub fn if_changed(destination: &Path, bytes: &[u8]) -> Result<Option<Self>> {
        (!holds(destination, bytes)).then(|| Self::write(destination, |file| Ok(file.write_all(bytes)?))).transpose()
    }

    pub fn size(&self) -> Result<u64> {
        Ok(fs::metadata(&self.path)?.len())
    }

    pub fn commit(self) -> Result<()> {
        rename(&self.path, &self.destination)
    }
}

impl Drop for Pending {
    fn drop(&mut self) {
        clean_up(&self.path);
    }
}

/// Atomically replaces a file with what `fill` writes. If `fill` fails, the old file stays.
pub fn write_with(path: &Path, fill: impl FnOnce(&mut fs::File) -> Result<()>) -> Result<()> {
    Pending::write(path, fill)?.commit()
}

/// Atomically replaces a file. A file that already holds `bytes` is not touched.
pub fn write(path: &Path, bytes: impl AsRef<[u8]>) -> Result<()> {
    Pending::if_changed(path, bytes.as_ref())?.map_or(Ok(()), Pending::commit)
}

pub fn modified(path: &Path) -> Option<SystemTime> {
    path.metadata().and_then(|metadata| metadata.modified()).ok()
}

/// Whether the file at `path` has exactly these contents.
pub fn holds(path: &Path, bytes: &[u8]) -> bool {
    fs::read(path).is_ok_and(|present| present == bytes)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failed_write_leaves_the_old_file_and_nothing_else() -> Result<()> {
        let scratch = tempfile::tempdir()?;
        let path = scratch.path().join("file");
        write(&path, "old")?;
        let failed: Result<()> = write_with(&path, |file| {
            file.write_all(b"half")?;
            anyhow::bail!("the disk is full")
        });
        assert!(failed.is_err());
        assert_eq!(fs::read_to_string(&path)?, "old");
        assert_eq!(list(scratch.path())?, ["file"]);
        Ok(())
    }
}

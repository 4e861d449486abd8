//! Writing that survives a kill or a full disk: results are built beside their place and renamed in.
//!
//! Temporary names are fixed, so the next run clears what a killed one left. Hence writers must hold a `Lock`.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs::TryLockError;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use fs_err as fs;

use crate::error::Hint;
use crate::ui;

/// File contents by relative path, with `/` separators.
pub type Tree = BTreeMap<String, Vec<u8>>;

fn beside(path: &Path, role: &str) -> PathBuf {
    let mut name = OsString::from(".");
    name.push(path.file_name().unwrap_or_default());
    name.push(format!(".luasf-{role}"));
    path.with_file_name(name)
}

pub fn create_parent(path: &Path) -> Result<()> {
    Ok(path.parent().map_or(Ok(()), fs::create_dir_all)?)
}

/// Removes a file or a folder, if it is there.
pub fn remove(path: &Path) -> Result<()> {
    match fs::symlink_metadata(path) {
        Ok(metadata) if metadata.is_dir() => Ok(fs::remove_dir_all(path)?),
        Ok(_) => Ok(fs::remove_file(path)?),
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
        Err(error) => Err(error.into()),
    }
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

/// A path with `/` separators on every host, as CMake, git and archives want it.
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

/// A file that is written beside its place. It is removed unless it is committed.
#[must_use]
pub struct Pending {
    path: PathBuf,
    destination: PathBuf,
}

impl Pending {
    pub fn write(destination: &Path, fill: impl FnOnce(&mut fs::File) -> Result<()>) -> Result<Self> {
        create_parent(destination)?;
        let pending = Self { path: beside(destination, "new"), destination: destination.to_owned() };
        fill(&mut fs::File::create(&pending.path)?)?;
        Ok(pending)
    }

    /// Nothing, for a file that already has these bytes, and so keeps its time.
    pub fn if_changed(destination: &Path, bytes: &[u8]) -> Result<Option<Self>> {
        (!holds(destination, bytes)).then(|| Self::write(destination, |file| Ok(file.write_all(bytes)?))).transpose()
    }

    pub fn size(&self) -> Result<u64> {
        Ok(fs::metadata(&self.path)?.len())
    }

    pub fn commit(self) -> Result<()> {
        Ok(fs::rename(&self.path, &self.destination)?)
    }
}

impl Drop for Pending {
    fn drop(&mut self) {
        remove(&self.path).ok();
    }
}

/// Replaces a file with what `fill` writes, or leaves it as it was.
pub fn write_with(path: &Path, fill: impl FnOnce(&mut fs::File) -> Result<()>) -> Result<()> {
    Pending::write(path, fill)?.commit()
}

/// Replaces a file in one step. A file that already has these bytes is left alone, and so keeps its time.
pub fn write(path: &Path, bytes: impl AsRef<[u8]>) -> Result<()> {
    Pending::if_changed(path, bytes.as_ref())?.map_or(Ok(()), Pending::commit)
}

pub fn holds(path: &Path, bytes: &[u8]) -> bool {
    fs::read(path).is_ok_and(|present| present == bytes)
}

/// Finishes or undoes a `Stage` that was interrupted, and clears what it left.
pub fn recover(destination: &Path) -> Result<()> {
    let (new, old) = (beside(destination, "new"), beside(destination, "old"));
    remove(&new)?;
    if old.exists() {
        // It is deleted under the other name, so that a half-deleted folder never comes back.
        fs::rename(&old, if destination.exists() { &new } else { destination })?;
    }
    remove(&new)
}

/// Deletes a folder such that its name never holds a part of it.
pub fn discard(folder: &Path) -> Result<()> {
    recover(folder)?;
    if folder.exists() {
        fs::rename(folder, beside(folder, "new"))?;
    }
    recover(folder)
}

/// A folder being built beside its place. It is removed unless it is committed.
pub struct Stage {
    path: PathBuf,
    destination: PathBuf,
}

impl Stage {
    pub fn beside(destination: &Path) -> Result<Self> {
        if destination.symlink_metadata().is_ok_and(|present| !present.is_dir()) {
            return Err(anyhow!("{} is a file or a link, which luasf did not make", destination.display())
                .hint("move it away; a folder further up may be a link"));
        }
        recover(destination)?;
        let path = beside(destination, "new");
        fs::create_dir_all(&path)?;
        Ok(Self { path, destination: destination.to_owned() })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn destination(&self) -> &Path {
        &self.destination
    }

    /// Puts the folder in its place, and deletes what was there.
    pub fn commit(self) -> Result<()> {
        if !exchange(&self.path, &self.destination) {
            let old = beside(&self.destination, "old");
            if self.destination.exists() {
                fs::rename(&self.destination, &old)?;
            }
            fs::rename(&self.path, &self.destination).inspect_err(|_| drop(fs::rename(&old, &self.destination)))?;
        }
        recover(&self.destination)
    }
}

/// Swaps two names in one step, so that neither is ever missing. Not every system and file system can.
#[cfg(any(target_os = "linux", target_os = "macos"))]
fn exchange(one: &Path, other: &Path) -> bool {
    use rustix::fs::{CWD, RenameFlags, renameat_with};
    renameat_with(CWD, one, CWD, other, RenameFlags::EXCHANGE).is_ok()
}

#[cfg(not(any(target_os = "linux", target_os = "macos")))]
fn exchange(_: &Path, _: &Path) -> bool {
    false
}

impl Drop for Stage {
    fn drop(&mut self) {
        remove(&self.path).ok();
    }
}

/// Keeps other `luasf` processes out until it is dropped. The system releases it when its holder dies.
#[must_use]
pub struct Lock(std::fs::File);

impl Lock {
    /// Waits for the lock file at `path`, which guards `what`.
    pub fn acquire(path: &Path, what: &str) -> Result<Self> {
        create_parent(path)?;
        let (file, _) = fs::OpenOptions::new().create(true).write(true).truncate(false).open(path)?.into_parts();
        match file.try_lock() {
            Ok(()) => Ok(()),
            Err(TryLockError::WouldBlock) => {
                ui::status("Waiting", format_args!("for another luasf that is using {what}"));
                file.lock()
            }
            Err(TryLockError::Error(error)) => Err(error),
        }
        .with_context(|| format!("cannot lock {}", path.display()))?;
        Ok(Self(file))
    }

    /// The open file, for a child process to hold the lock through.
    pub fn into_file(self) -> std::fs::File {
        self.0
    }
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

    #[test]
    fn a_folder_comes_back_after_a_kill_between_the_renames() -> Result<()> {
        let scratch = tempfile::tempdir()?;
        let folder = scratch.path().join("out");
        write(&beside(&folder, "old").join("good"), "")?;
        write(&beside(&folder, "new").join("half"), "")?;
        drop(Stage::beside(&folder)?);
        assert_eq!(list(scratch.path())?, ["out/good"]);
        Ok(())
    }
}

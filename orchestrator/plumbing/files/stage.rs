//! Replaces a whole folder atomically, through a staging folder beside it.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use fs_err as fs;

use super::retry::try_rename;
use super::scratch::{leftovers, vacant};
use super::{beside, clean_up, rename};
use crate::error::Hint;

/// Finishes or rolls back an interrupted `Stage::commit`, and removes its leftovers.
pub fn recover(destination: &Path) -> Result<()> {
    let (new, mut replaced) = (beside(destination, "new"), leftovers(&beside(destination, "old")));
    if !destination.exists()
        && let Some((_, latest)) = replaced.pop_last()
    {
        rename(&latest, destination)?;
    }
    // An old folder is renamed to the "new" name before it is deleted, so that a half-deleted folder is never restored.
    replaced.values().for_each(|old| try_rename(old, &vacant(&new)));
    leftovers(&new).values().for_each(|leftover| clean_up(leftover));
    Ok(())
}

/// Deletes a folder atomically, by renaming it first.
pub fn discard(folder: &Path) -> Result<()> {
    recover(folder)?;
    if folder.exists() {
        let doomed = vacant(&beside(folder, "new"));
        rename(folder, &doomed)?;
        clean_up(&doomed);
    }
    Ok(())
}

/// A staging folder that `commit` renames to its destination. Dropping it uncommitted removes it.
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
        let path = vacant(&beside(destination, "new"));
        fs::create_dir_all(&path)?;
        Ok(Self { path, destination: destination.to_owned() })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn destination(&self) -> &Path {
        &self.destination
    }

    /// Moves the staging folder to its destination, and deletes the folder that it replaces.
    pub fn commit(self) -> Result<()> {
        if !exchange(&self.path, &self.destination) {
            let old = vacant(&beside(&self.destination, "old"));
            if self.destination.exists() {
                rename(&self.destination, &old)?;
            }
            rename(&self.path, &self.destination).inspect_err(|_| try_rename(&old, &self.destination))?;
        }
        recover(&self.destination)
    }
}

/// Swaps two paths atomically. Returns false if the system or the file system cannot.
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
        clean_up(&self.path);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::files::{list, write};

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

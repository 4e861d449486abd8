//! Folders that may hold the user's files beside ours. A ledger lists ours, which alone are replaced or deleted.

use std::collections::BTreeSet;
use std::path::{Component, Path};

use anyhow::Result;
use fs_err as fs;
use walkdir::WalkDir;

use crate::files::{self, Stage, Tree};

/// A file with one relative path a line.
pub struct Ledger<'a> {
    path: &'a Path,
    pub names: BTreeSet<String>,
}

impl<'a> Ledger<'a> {
    pub fn read(path: &'a Path) -> Self {
        let is_inside = |name: &&str| Path::new(name).components().all(|part| matches!(part, Component::Normal(_)));
        let text = fs::read_to_string(path).unwrap_or_default();
        Self { path, names: text.lines().filter(is_inside).map(str::to_owned).collect() }
    }

    /// Runs `change`, after which our files are `names`. If it is cut short, the old ones are still listed too.
    pub fn update(&self, names: &BTreeSet<String>, change: impl FnOnce() -> Result<()>) -> Result<()> {
        self.write(self.names.union(names))?;
        change()?;
        self.write(names.iter())
    }

    fn write<'n>(&self, names: impl Iterator<Item = &'n String>) -> Result<()> {
        files::write(self.path, Vec::from_iter(names.map(String::as_str)).join("\n"))
    }
}

/// Commits `stage`, and lists its files in `ledger`.
pub fn swap_in(stage: Stage, ledger: &Path) -> Result<()> {
    let ledger = Ledger::read(ledger);
    ledger.update(&BTreeSet::from_iter(files::list(stage.path())?), || replace(stage, &ledger.names))
}

/// Makes `folder` hold `tree`, and lists its files in `ledger`.
pub fn sync_tree(folder: &Path, tree: &Tree, ledger: &Path) -> Result<()> {
    let ledger = Ledger::read(ledger);
    ledger.update(&tree.keys().cloned().collect(), || put_tree(folder, tree, &ledger.names))
}

/// Puts `tree` in the place of the files of `folder` that are `ours`, in one step. Unchanged files keep their times.
pub fn put_tree(folder: &Path, tree: &Tree, ours: &BTreeSet<String>) -> Result<()> {
    files::recover(folder)?;
    let (unchanged, changed): (Vec<_>, Vec<_>) =
        tree.iter().partition(|(name, bytes)| files::holds(&folder.join(name), bytes));
    let is_stale = |name: &String| ours.contains(name) && !tree.contains_key(name);
    if changed.is_empty() && !files::list(folder)?.iter().any(is_stale) {
        return Ok(());
    }
    let stage = Stage::beside(folder)?;
    for (name, _) in unchanged {
        carry(&folder.join(name), &stage.path().join(name))?;
    }
    for (name, bytes) in changed {
        files::create_parent(&stage.path().join(name))?;
        fs::write(stage.path().join(name), bytes)?;
    }
    replace(stage, ours)
}

/// Commits `stage`. What the user put in the folder that it replaces moves along, empty folders too.
fn replace(stage: Stage, ours: &BTreeSet<String>) -> Result<()> {
    let folder = stage.destination();
    for entry in WalkDir::new(folder).min_depth(1).into_iter().filter(|_| folder.exists()) {
        let entry = entry?;
        let name = entry.path().strip_prefix(folder)?;
        let place = stage.path().join(name);
        if entry.file_type().is_dir() {
            if fs::read_dir(entry.path())?.next().is_none() {
                fs::create_dir_all(place)?;
            }
        } else if !ours.contains(&files::slashed(name)) && place.symlink_metadata().is_err() {
            carry(entry.path(), &place)?;
        }
    }
    stage.commit()
}

/// Gives a file a second name, so that it keeps its time. Not every file system has hard links.
fn carry(from: &Path, to: &Path) -> Result<()> {
    files::create_parent(to)?;
    Ok(fs::hard_link(from, to).or_else(|_| fs::copy(from, to).map(drop))?)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::files::list;

    fn tree(files: &[(&str, &str)]) -> Tree {
        files.iter().map(|(name, text)| (name.to_string(), text.as_bytes().to_vec())).collect()
    }

    #[test]
    fn syncing_keeps_times_and_foreign_files_and_drops_stale_ones() -> Result<()> {
        let scratch = tempfile::tempdir()?;
        let (folder, ledger) = (scratch.path().join("out"), scratch.path().join("ledger"));
        sync_tree(&folder, &tree(&[("src/same", "1"), ("edited", "1"), ("stale", "1")]), &ledger)?;
        fs::write(folder.join("notes"), "mine")?;
        fs::File::options().write(true).open(folder.join("src/same"))?.file().set_modified(std::time::UNIX_EPOCH)?;

        let next = tree(&[("src/same", "1"), ("edited", "2")]);
        sync_tree(&folder, &next, &ledger)?;
        assert_eq!(list(&folder)?, ["edited", "notes", "src/same"]);
        assert_eq!(fs::read_to_string(folder.join("edited"))?, "2");
        assert_eq!(fs::metadata(folder.join("src/same"))?.modified()?, std::time::UNIX_EPOCH);
        Ok(())
    }

    #[test]
    fn foreign_files_survive_a_kill_between_the_renames() -> Result<()> {
        let scratch = tempfile::tempdir()?;
        let (folder, ledger) = (scratch.path().join("out"), scratch.path().join("ledger"));
        sync_tree(&folder, &tree(&[("ours", "1")]), &ledger)?;
        fs::write(folder.join("notes"), "mine")?;
        fs::rename(&folder, scratch.path().join(".out.luasf-old"))?;

        sync_tree(&folder, &tree(&[("ours", "2")]), &ledger)?;
        assert_eq!(list(scratch.path())?, ["ledger", "out/notes", "out/ours"]);
        Ok(())
    }
}

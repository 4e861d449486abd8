//! Atomically replaces the files that `luasf` owns in a folder, and preserves the user's files in it.

use std::path::Path;

use anyhow::{Result, anyhow};
use fs_err as fs;
use walkdir::WalkDir;

use crate::error::Hint;
use crate::files::manifest::Names;
use crate::files::{self, Stage, Tree};

/// Makes `folder`, which holds no files of the user's, contain exactly `tree`.
pub fn mirror(folder: &Path, tree: &Tree) -> Result<()> {
    files::recover(folder)?;
    put_tree(folder, tree, &Names::from_iter(files::list(folder)?))
}

/// Replaces the files `ours` in `folder` with `tree`. Unchanged files keep their modification times.
pub fn put_tree(folder: &Path, tree: &Tree, ours: &Names) -> Result<()> {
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
    put_stage(stage, ours)
}

/// Commits `stage`, after carrying over the empty folders and every file that is not `ours` from its destination.
pub fn put_stage(stage: Stage, ours: &Names) -> Result<()> {
    let folder = stage.destination();
    for entry in WalkDir::new(folder).min_depth(1).into_iter().filter(|_| folder.exists()) {
        let entry = entry?;
        let name = entry.path().strip_prefix(folder)?;
        let place = stage.path().join(name);
        if entry.file_type().is_dir() {
            if fs::read_dir(entry.path())?.next().is_none() {
                fs::create_dir_all(place)?;
            }
        } else if ours.contains(&files::slashed(name)) {
            continue;
        } else if place.exists() {
            require_no_loss(entry.path(), &fs::read(place)?)
                .hint(format!("move it, or all of {}", folder.display()))?;
        } else {
            carry(entry.path(), &place)?;
        }
    }
    stage.commit()
}

/// Fails if `path`, a file of the user's, exists with other contents than `bytes`.
pub fn require_no_loss(path: &Path, bytes: &[u8]) -> Result<()> {
    match fs::read(path) {
        Ok(present) if present != bytes => Err(anyhow!("{} exists, and luasf did not write it", path.display())),
        _ => Ok(()),
    }
}

/// Hard-links a file, which keeps its modification time. Copies it on a file system without hard links.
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
    fn times_and_foreign_files_stay_and_stale_files_go() -> Result<()> {
        let scratch = tempfile::tempdir()?;
        let (folder, first) = (scratch.path().join("out"), tree(&[("src/same", "1"), ("edited", "1"), ("stale", "1")]));
        mirror(&folder, &first)?;
        fs::write(folder.join("notes"), "mine")?;
        fs::File::options().write(true).open(folder.join("src/same"))?.file().set_modified(std::time::UNIX_EPOCH)?;

        put_tree(&folder, &tree(&[("src/same", "1"), ("edited", "2")]), &first.into_keys().collect())?;
        assert_eq!(list(&folder)?, ["edited", "notes", "src/same"]);
        assert_eq!(fs::read_to_string(folder.join("edited"))?, "2");
        assert_eq!(fs::metadata(folder.join("src/same"))?.modified()?, std::time::UNIX_EPOCH);
        Ok(())
    }

    #[test]
    fn foreign_files_survive_a_kill_between_the_renames() -> Result<()> {
        let scratch = tempfile::tempdir()?;
        mirror(&scratch.path().join(".out.luasf-old"), &tree(&[("ours", "1"), ("notes", "mine")]))?;
        put_tree(&scratch.path().join("out"), &tree(&[("ours", "2")]), &Names::from(["ours".into()]))?;
        assert_eq!(list(scratch.path())?, ["out/notes", "out/ours"]);
        Ok(())
    }
}

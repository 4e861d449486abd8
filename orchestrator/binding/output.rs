//! Writes a module into a folder that may hold the user's own files too.

use std::path::{Component, Path, PathBuf};

use anyhow::{Result, anyhow};

use crate::error::Hint;
use crate::files::{self, Lock, Tree};
use crate::ledger::Ledger;

/// Lists the files that `luasf bind` wrote, which alone it may replace or delete.
const LEDGER: &str = ".luasf/bound";

/// The folder is not swapped whole, since it may be the current one. Unchanged files keep their times.
pub fn write(folder: &Path, tree: &Tree) -> Result<()> {
    let ledger = folder.join(LEDGER);
    let _lock = Lock::acquire(&ledger.with_extension("lock"), "the output folder")?;
    let ours = Ledger::read(&ledger);

    let is_foreign = |(name, bytes): &(&String, &Vec<u8>)| {
        !ours.names.contains(*name) && fs_err::read(folder.join(name)).is_ok_and(|present| present != **bytes)
    };
    if let Some((name, _)) = tree.iter().find(is_foreign) {
        return Err(anyhow!("{} exists, and luasf did not write it", folder.join(name).display())
            .hint("move that file, or give --out a folder of its own"));
    }

    let names = tree.keys().cloned().collect();
    ours.update(&names, || {
        tree.iter().try_for_each(|(name, bytes)| files::write(&folder.join(name), bytes))?;
        let mut stale = ours.names.difference(&names).map(|name| folder.join(name)).filter(|path| path.is_file());
        Ok(stale.try_for_each(fs_err::remove_file)?)
    })
}

/// The file is its own rule's target and is always written, so a build can use it as the stamp of a finished run.
pub fn write_depfile(depfile: &Path, inputs: &[PathBuf]) -> Result<()> {
    let escaped = |path: &Path| -> Result<String> {
        // The parser's own folders have `..` after links, which build tools would fold wrongly.
        let has_parent = path.components().any(|part| part == Component::ParentDir);
        let path = if has_parent && path.exists() { dunce::canonicalize(path)? } else { std::path::absolute(path)? };
        Ok(files::slashed(&path).replace(' ', "\\ ").replace('#', "\\#").replace('$', "$$"))
    };
    let mut rule = escaped(depfile)? + ":";
    for input in inputs {
        rule += &format!(" \\\n  {}", escaped(input)?);
    }
    files::write_with(depfile, |file| Ok(std::io::Write::write_all(file, (rule + "\n").as_bytes())?))
}

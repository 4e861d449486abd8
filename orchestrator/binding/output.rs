//! Writes a generated module into a folder that may also hold the user's own files.

use std::path::{Component, Path, PathBuf};

use anyhow::Result;

use crate::error::Hint;
use crate::files::manifest::{self, Names};
use crate::files::{self, Lock, Pending, Tree, swap};

/// The manifest of the files that `luasf bind` wrote. It replaces or deletes no others.
const OUTPUT_MANIFEST: &str = ".luasf/bound";
/// The folder of the generated sources, which must be replaced together.
const SOURCES: &str = "src/bindings/";

pub fn lock(folder: &Path) -> Result<Lock> {
    Lock::acquire(&folder.join(OUTPUT_MANIFEST).with_extension("lock"), "the output folder")
}

/// Writes `tree` into `folder`. Only the sources' folder is swapped as a whole, because `folder` may be the working
/// directory. Unchanged files keep their modification times.
pub fn write(folder: &Path, tree: &Tree) -> Result<()> {
    let (manifest_path, names) = (folder.join(OUTPUT_MANIFEST), Names::from_iter(tree.keys().cloned()));
    let ours = manifest::names(&manifest_path);
    for name in names.difference(&ours) {
        swap::require_no_loss(&folder.join(name), &tree[name]).hint("move it, or give --out a folder of its own")?;
    }

    // The manifest lists the old and the new files until the end, in case the run is interrupted.
    manifest::write_names(&manifest_path, &(&ours | &names))?;
    let others = tree.iter().filter(|(name, _)| !name.starts_with(SOURCES));
    let others = others.map(|(name, bytes)| Pending::if_changed(&folder.join(name), bytes));
    let others = others.collect::<Result<Vec<_>>>()?;
    let in_sources = |name: &String| name.strip_prefix(SOURCES).map(str::to_owned);
    let sources = tree.iter().filter_map(|(name, bytes)| Some((in_sources(name)?, bytes.clone()))).collect();
    let earlier = ours.iter().filter_map(in_sources).collect();
    swap::put_tree(&folder.join(SOURCES.trim_end_matches('/')), &sources, &earlier)?;
    others.into_iter().flatten().try_for_each(Pending::commit)?;

    let mut stale = ours.difference(&names).map(|name| folder.join(name)).filter(|path| path.is_file());
    stale.try_for_each(|path| files::remove(&path))?;
    manifest::write_names(&manifest_path, &names)
}

/// Writes a Makefile rule whose target is the depfile itself. It is always rewritten, so a build can use it as the
/// stamp of a finished run.
pub fn write_depfile(depfile: &Path, inputs: &[PathBuf]) -> Result<()> {
    let escaped = |path: &Path| -> Result<String> {
        // libclang's own include folders have `..` after symbolic links, which build tools would normalize wrongly.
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

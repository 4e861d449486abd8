//! Detects local edits in third_party/. A seal is a file in a source's folder that lists the fingerprints of the files
//! that `luasf` put there.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use fs_err as fs;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::error::{Hint, abridged};
use crate::files::{self, ChangeKind, Fingerprint, Inventory};
use crate::ui;
use crate::workspace::Locked;

const FILE: &str = ".luasf-seal.json";
const HEAD: &str = ".git/HEAD";
const EDITS_SHOWN: usize = 10;

/// The seal of one folder. `S` identifies the source that the folder holds.
#[derive(Serialize, Deserialize)]
pub struct Seal<S> {
    pub source: S,
    files: Inventory,
    #[serde(skip)]
    folder: PathBuf,
}

/// One difference between a folder and its seal.
#[derive(derive_more::Display)]
pub enum Edit {
    #[display("{} {_1}", ["added", "changed", "deleted"][*_0 as usize])]
    File(ChangeKind, String),
    #[display("HEAD is no longer the pinned commit")]
    HeadMoved,
    #[display("commits on {_0}")]
    CommitsOn(String),
}

impl<S: Serialize + DeserializeOwned> Seal<S> {
    pub fn create(folder: &Path, source: S) -> Result<()> {
        let record = |name: String| Ok((name.clone(), Fingerprint::read(&folder.join(name), None)?));
        let files = list_files(folder)?.into_iter().map(record).collect::<Result<_>>()?;
        Self { source, files, folder: folder.to_owned() }.save()
    }

    fn save(&self) -> Result<()> {
        files::write(&self.folder.join(FILE), serde_json::to_vec(self)?)
    }

    /// Saves the modification times that `edits` saw, to spare later hashing. A failure, as in a read-only folder, is
    /// ignored.
    pub fn refresh(&self, _: &Locked) {
        self.save().ok();
    }

    /// Returns `None` if the folder is missing or empty, and an error if it has files but no seal.
    pub fn read(folder: &Path) -> Result<Option<Self>> {
        if !folder.exists() || fs::read_dir(folder)?.next().is_none() {
            return Ok(None);
        }
        let parsed = || -> Result<Self> { Ok(serde_json::from_slice(&fs::read(folder.join(FILE))?)?) };
        let seal = parsed()
            .with_context(|| format!("{} was not made by luasf, which leaves it alone", folder.display()))
            .hint("move that folder away, then run `luasf init`")?;
        Ok(Some(Self { folder: folder.to_owned(), ..seal }))
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.files.keys().map(String::as_str)
    }

    /// Compares the folder with the seal. Added files that are strays or that git ignores count only if `with_ignored`.
    pub fn edits(&mut self, with_ignored: bool) -> Result<Vec<Edit>> {
        let mut present = list_files(&self.folder)?;
        let mut edits = Vec::new();
        for (name, recorded) in &mut self.files {
            match present
                .remove(name)
                .then(|| Fingerprint::read(&self.folder.join(name), Some(recorded)))
                .transpose()?
            {
                Some(seen) if seen.sha256 == recorded.sha256 => *recorded = seen,
                _ if name == HEAD => edits.push(Edit::HeadMoved),
                Some(_) => edits.push(Edit::File(ChangeKind::Changed, name.clone())),
                None => edits.push(Edit::File(ChangeKind::Removed, name.clone())),
            }
        }
        if !present.is_empty() {
            let git = git2::Repository::open(&self.folder).ok();
            let git_ignores = |name: &str| git.as_ref().is_some_and(|git| git.is_path_ignored(name).unwrap_or(false));
            present.retain(|name| with_ignored || !(name.split('/').any(files::is_stray) || git_ignores(name)));
            edits.extend(present.into_iter().map(|name| Edit::File(ChangeKind::Added, name)));
        }
        Ok(edits)
    }
}

/// Fails with a list of the `edits`, if there are any. `init` is the command that would fetch `folder` again.
pub fn refuse_edits(folder: &str, edits: &[Edit], init: &str) -> Result<()> {
    if edits.is_empty() {
        return Ok(());
    }
    Err(anyhow!("{folder} has local edits\n    {}", abridged(edits, EDITS_SHOWN, "\n    "))
        .hint(format!("undo them or move them elsewhere; `{init} --force` discards them")))
}

/// Prints the edits that are about to be discarded from `folder`.
pub fn announce_discard(folder: &str, edits: &[Edit]) {
    edits.iter().for_each(|edit| ui::status("Discarding", format_args!("from {folder}: {edit}")));
}

/// Lists the files that a seal covers. Inside .git, that is only HEAD.
fn list_files(folder: &Path) -> Result<BTreeSet<String>> {
    let mut found = BTreeSet::from_iter(folder.join(HEAD).exists().then(|| HEAD.to_owned()));
    let is_content = |entry: &walkdir::DirEntry| {
        let name = entry.file_name().to_string_lossy();
        name != ".DS_Store" && !(entry.depth() == 1 && (name == ".git" || name.contains(FILE)))
    };
    for entry in walkdir::WalkDir::new(folder).into_iter().filter_entry(is_content) {
        let entry = entry?;
        if !entry.file_type().is_dir() {
            found.insert(files::slashed(entry.path().strip_prefix(folder)?));
        }
    }
    Ok(found)
}

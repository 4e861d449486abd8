//! A record, inside a folder of third_party/, of what `luasf` put there. It shows edits without reading the files.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use fs_err as fs;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::error::Hint;
use crate::files::{self, Inventory, Seen, Verb};
use crate::ui;
use crate::workspace::Locked;

const FILE: &str = ".luasf-seal.json";
const HEAD: &str = ".git/HEAD";
const EDITS_SHOWN: usize = 10;

/// `S` says which source the folder holds.
#[derive(Serialize, Deserialize)]
pub struct Seal<S> {
    pub source: S,
    files: Inventory,
    #[serde(skip)]
    folder: PathBuf,
}

/// One way in which a folder differs from its record.
#[derive(derive_more::Display)]
pub enum Edit {
    #[display("{} {_1}", ["added", "changed", "deleted"][*_0 as usize])]
    File(Verb, String),
    #[display("HEAD is no longer the pinned commit")]
    HeadMoved,
    #[display("commits on {_0}")]
    CommitsOn(String),
}

impl<S: Serialize + DeserializeOwned> Seal<S> {
    pub fn create(folder: &Path, source: S) -> Result<()> {
        let record = |name: String| Ok((name.clone(), Seen::read(&folder.join(name), None)?));
        let files = survey(folder)?.into_iter().map(record).collect::<Result<_>>()?;
        Self { source, files, folder: folder.to_owned() }.save()
    }

    fn save(&self) -> Result<()> {
        files::write(&self.folder.join(FILE), serde_json::to_vec(self)?)
    }

    /// Keeps the dates that `edits` saw. That only saves time later, so a read-only folder is no failure.
    pub fn refresh(&self, _: &Locked) {
        self.save().ok();
    }

    /// `None` where the folder is missing or empty. A folder that someone else made is an error.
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

    /// How the folder differs from the record. Added files that are strays or that git ignores count if `with_ignored`.
    pub fn edits(&mut self, with_ignored: bool) -> Result<Vec<Edit>> {
        let mut present = survey(&self.folder)?;
        let mut edits = Vec::new();
        for (name, recorded) in &mut self.files {
            match present.remove(name).then(|| Seen::read(&self.folder.join(name), Some(recorded))).transpose()? {
                Some(seen) if seen.sha256 == recorded.sha256 => *recorded = seen,
                _ if name == HEAD => edits.push(Edit::HeadMoved),
                Some(_) => edits.push(Edit::File(Verb::Changed, name.clone())),
                None => edits.push(Edit::File(Verb::Removed, name.clone())),
            }
        }
        if !present.is_empty() {
            let git = git2::Repository::open(&self.folder).ok();
            let git_ignores = |name: &str| git.as_ref().is_some_and(|git| git.is_path_ignored(name).unwrap_or(false));
            present.retain(|name| with_ignored || !(name.split('/').any(files::is_stray) || git_ignores(name)));
            edits.extend(present.into_iter().map(|name| Edit::File(Verb::Added, name)));
        }
        Ok(edits)
    }
}

/// Fails if there are any `edits` in `folder`. `init` is the command line that would fetch it again.
pub fn refuse_edits(folder: &str, edits: &[Edit], init: &str) -> Result<()> {
    if edits.is_empty() {
        return Ok(());
    }
    let mut lines = Vec::from_iter(edits.iter().take(EDITS_SHOWN).map(Edit::to_string));
    if edits.len() > EDITS_SHOWN {
        lines.push(format!("and {} more", edits.len() - EDITS_SHOWN));
    }
    Err(anyhow!("{folder} has local edits\n    {}", lines.join("\n    "))
        .hint(format!("undo them or move them elsewhere; `{init} --force` discards them")))
}

/// Says what is about to be lost from `folder`.
pub fn announce_discard(folder: &str, edits: &[Edit]) {
    edits.iter().for_each(|edit| ui::status("Discarding", format_args!("from {folder}: {edit}")));
}

/// The names of the files. Of git's own files only HEAD counts.
fn survey(folder: &Path) -> Result<BTreeSet<String>> {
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

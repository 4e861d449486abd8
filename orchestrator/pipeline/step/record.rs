//! The record of what a step read and wrote, and its comparison with the files as they are now.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use crate::files::{self, ChangeKind, Fingerprint, Inventory};
use crate::{hash, info};

/// The tool name that stands for the running `luasf` executable, and thus for the files that it embeds.
pub const LUASF: &str = "luasf";

/// How a step uses a file. The role decides how much of a build a change invalidates.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Role {
    /// A configuration file or CMake script.
    Setting,
    /// A glob pattern. Only the names of its matches count, not their contents.
    Lookup,
    Source,
    /// A program, or a header or library that belongs to the toolchain.
    Tool,
    Output,
}

/// One reason to run a step.
pub enum Change {
    NoRecord,
    Unfinished,
    Value(String),
    /// The step has an input that cannot be tracked. The text describes it.
    Untracked(String),
    EarlierStep(String),
    File {
        role: Role,
        name: String,
        verb: ChangeKind,
    },
}

/// The files and folders of a step, by role. A relative path names a program on PATH.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Paths(pub(super) BTreeMap<Role, BTreeSet<String>>);

impl Paths {
    pub fn add(&mut self, role: Role, paths: impl IntoIterator<Item: AsRef<Path>>) {
        let names = paths.into_iter().map(|path| PathBuf::from_iter(path.as_ref().components()).display().to_string());
        self.0.entry(role).or_default().extend(names);
    }

    pub(super) fn with(mut self, more: &Self) -> Self {
        more.0.iter().for_each(|(role, names)| self.0.entry(*role).or_default().extend(names.iter().cloned()));
        self
    }
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Record {
    pub title: String,
    pub unfinished: bool,
    /// The hash of each declared value, by the value's name.
    pub values: BTreeMap<String, String>,
    /// The hash of each environment variable that the step's tools read.
    pub variables: BTreeMap<String, String>,
    /// The `digest` of each step that this one depends on, by the path of its record.
    pub after: BTreeMap<PathBuf, String>,
    pub paths: Paths,
    pub files: BTreeMap<Role, Inventory>,
    pub warnings: Vec<String>,
    /// See `Report::untracked`.
    pub untracked: Option<String>,
    /// A hash of the values, variables, dependencies and file contents. Modification times do not affect it.
    pub digest: String,
}

impl Record {
    pub fn changes_to(&self, now: &Self) -> Vec<Change> {
        let mut changes = Vec::from_iter(self.unfinished.then_some(Change::Unfinished));
        for (before, after) in [(&self.values, &now.values), (&self.variables, &now.variables)] {
            changes.extend(differences(before, after, String::eq).map(|(name, _)| Change::Value(name.clone())));
        }
        for (&role, files) in &now.files {
            let is_same = |a: &Fingerprint, b: &Fingerprint| (&a.sha256, a.executable) == (&b.sha256, b.executable);
            let found = differences(self.files.get(&role).unwrap_or(NO_FILES), files, is_same);
            changes.extend(found.map(|(name, verb)| Change::File { role, name: name.clone(), verb }));
        }
        let title = |record_path| info::read_json(record_path).map_or("earlier step".to_owned(), |it: Self| it.title);
        changes.extend(differences(&self.after, &now.after, String::eq).map(|(it, _)| Change::EarlierStep(title(it))));
        changes
    }

    /// The fingerprints to record after a run: outputs as they are now, and inputs as they were when the step
    /// `started`.
    ///
    /// An input that was modified during the run may have been read in either state, so the next run must see a change.
    pub fn as_read_since(&self, started: SystemTime) -> BTreeMap<Role, Inventory> {
        let mut files = observe(&self.paths, self);
        for (role, inputs) in files.iter_mut().filter(|(role, _)| **role != Role::Output) {
            for (name, seen) in inputs {
                match self.files.get(role).and_then(|before| before.get(name)) {
                    Some(before) => *seen = before.clone(),
                    None if files::modified(Path::new(name)) > Some(started) => *seen = Fingerprint::default(),
                    None => {}
                }
            }
        }
        files
    }

    pub fn digest(&self) -> Result<String> {
        let files = self.files.values().flatten().map(|(name, seen)| (name, &seen.sha256, seen.executable));
        Ok(hash::sha256(serde_json::to_vec(&(&self.values, &self.variables, &self.after, Vec::from_iter(files)))?))
    }
}

static NO_FILES: &Inventory = &Inventory::new();

fn differences<'a, K: Ord, V>(
    before: &'a BTreeMap<K, V>,
    after: &'a BTreeMap<K, V>,
    is_same: impl Fn(&V, &V) -> bool,
) -> impl Iterator<Item = (&'a K, ChangeKind)> {
    let previous = before.iter().filter_map(move |(key, old)| match after.get(key) {
        Some(new) => (!is_same(old, new)).then_some((key, ChangeKind::Changed)),
        None => Some((key, ChangeKind::Removed)),
    });
    previous.chain(after.keys().filter(|key| !before.contains_key(key)).map(|key| (key, ChangeKind::Added)))
}

/// Hashes the current values of environment variables. An unset variable gets an empty string.
pub fn observe_variables<'a>(names: impl IntoIterator<Item = &'a String>) -> BTreeMap<String, String> {
    let digest = |name| std::env::var_os(name).map(|value| hash::sha256(value.as_encoded_bytes()));
    names.into_iter().map(|name| (name.clone(), digest(name).unwrap_or_default())).collect()
}

/// Fingerprints the files under `paths`, reusing the hashes in `previous` for unmodified files. Stray files are
/// ignored, and an unreadable file counts as missing.
pub fn observe(paths: &Paths, previous: &Record) -> BTreeMap<Role, Inventory> {
    let inventory = |role: &Role, names: &BTreeSet<String>| {
        if *role == Role::Lookup {
            let matches = names.iter().flat_map(|pattern| glob::glob(pattern)).flatten().flatten();
            let wanted =
                matches.filter(|path| !files::is_stray(&path.file_name().unwrap_or_default().to_string_lossy()));
            return wanted.map(|path| (path.display().to_string(), Fingerprint::default())).collect();
        }
        let (previous, mut found) = (previous.files.get(role).unwrap_or(NO_FILES), Inventory::new());
        for (name, path) in names.iter().flat_map(|name| files_of(name)) {
            if !found.contains_key(&name) {
                found.extend(Fingerprint::read(&path, previous.get(&name)).map(|seen| (name, seen)));
            }
        }
        found
    };
    paths.0.iter().map(|(role, names)| (*role, inventory(role, names))).collect()
}

/// Expands one of a step's paths into files, each with its name in the record.
fn files_of(name: &str) -> Vec<(String, PathBuf)> {
    let named = |path: PathBuf| (path.display().to_string(), path);
    if name == LUASF {
        return Vec::from_iter(
            std::env::current_exe().and_then(dunce::canonicalize).map(|path| (name.to_owned(), path)),
        );
    }
    if Path::new(name).is_relative() {
        // ccache and sccache may be installed under the compiler's name. They then start the next match on PATH.
        let found = which::which_all(name).into_iter().flatten().filter_map(|path| dunce::canonicalize(path).ok());
        let is_cache = |path: &PathBuf| path.file_stem().is_some_and(|stem| stem == "ccache" || stem == "sccache");
        return found.filter(|path| !is_cache(path)).take(1).map(named).collect();
    }
    let is_wanted =
        |entry: &walkdir::DirEntry| entry.depth() == 0 || !files::is_stray(&entry.file_name().to_string_lossy());
    let mut found = Vec::new();
    for entry in walkdir::WalkDir::new(name).into_iter().filter_entry(is_wanted).flatten() {
        if entry.path_is_symlink() {
            found.extend(dunce::canonicalize(entry.path()).ok().filter(|target| target.is_file()).map(named));
        }
        if !entry.file_type().is_dir() {
            found.push(named(entry.into_path()));
        }
    }
    found
}

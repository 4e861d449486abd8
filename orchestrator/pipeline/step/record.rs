//! What a step read and wrote, and how that differs from the files as they are now.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use crate::files::{self, Inventory, Seen, Verb};
use crate::{hash, info};

/// As a tool, this name stands for the running program, with the files that it embeds.
pub const LUASF: &str = "luasf";

/// What a file is to a step.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Role {
    Setting,
    /// A glob pattern, of whose matches only the names count.
    Lookup,
    Source,
    Tool,
    Output,
}

/// One reason to run a step.
pub enum Change {
    NoRecord,
    Unfinished,
    Value(String),
    /// An input that no record can hold, with the reason.
    Unknowable(String),
    EarlierStep(String),
    File {
        role: Role,
        name: String,
        verb: Verb,
    },
}

/// The files and folders of a step. A bare name is a program on PATH.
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
    /// Digests, by the name that a message gives the value.
    pub values: BTreeMap<String, String>,
    /// The same for the environment variables that the step's tools turned out to read.
    pub variables: BTreeMap<String, String>,
    /// The digests of earlier steps, by the path of the record.
    pub after: BTreeMap<PathBuf, String>,
    pub paths: Paths,
    pub files: BTreeMap<Role, Inventory>,
    pub warnings: Vec<String>,
    /// Why the step must run each time that it is asked for.
    pub unknowable: Option<String>,
    /// Stands for all of the above but the files' dates.
    pub digest: String,
}

impl Record {
    pub fn changes_to(&self, now: &Self) -> Vec<Change> {
        let mut changes = Vec::from_iter(self.unfinished.then_some(Change::Unfinished));
        for (before, after) in [(&self.values, &now.values), (&self.variables, &now.variables)] {
            changes.extend(differences(before, after, String::eq).map(|(name, _)| Change::Value(name.clone())));
        }
        for (&role, files) in &now.files {
            let is_same = |a: &Seen, b: &Seen| (&a.sha256, a.executable) == (&b.sha256, b.executable);
            let found = differences(self.files.get(&role).unwrap_or(NO_FILES), files, is_same);
            changes.extend(found.map(|(name, verb)| Change::File { role, name: name.clone(), verb }));
        }
        let title = |place| info::read_json(place).map_or("earlier step".to_owned(), |it: Self| it.title);
        changes.extend(differences(&self.after, &now.after, String::eq).map(|(it, _)| Change::EarlierStep(title(it))));
        changes
    }

    /// The outputs as they are, and the inputs as they were when the step `started`: an input that was saved since
    /// then may have been read in either state.
    pub fn as_read_since(&self, started: SystemTime) -> BTreeMap<Role, Inventory> {
        let mut files = observe(&self.paths, self);
        for (role, inputs) in files.iter_mut().filter(|(role, _)| **role != Role::Output) {
            for (name, seen) in inputs {
                match self.files.get(role).and_then(|before| before.get(name)) {
                    Some(before) => *seen = before.clone(),
                    None if files::modified(Path::new(name)) > Some(started) => *seen = Seen::default(),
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
) -> impl Iterator<Item = (&'a K, Verb)> {
    let earlier = before.iter().filter_map(move |(key, old)| match after.get(key) {
        Some(new) => (!is_same(old, new)).then_some((key, Verb::Changed)),
        None => Some((key, Verb::Removed)),
    });
    earlier.chain(after.keys().filter(|key| !before.contains_key(key)).map(|key| (key, Verb::Added)))
}

/// Digests of what the environment variables hold now. An unset one has an empty digest.
pub fn observe_variables<'a>(names: impl IntoIterator<Item = &'a String>) -> BTreeMap<String, String> {
    let digest = |name| std::env::var_os(name).map(|value| hash::sha256(value.as_encoded_bytes()));
    names.into_iter().map(|name| (name.clone(), digest(name).unwrap_or_default())).collect()
}

/// What `paths` hold now, without stray files. A file that cannot be read counts as missing.
pub fn observe(paths: &Paths, earlier: &Record) -> BTreeMap<Role, Inventory> {
    let inventory = |role: &Role, names: &BTreeSet<String>| {
        if *role == Role::Lookup {
            let matches = names.iter().flat_map(|pattern| glob::glob(pattern)).flatten().flatten();
            let wanted =
                matches.filter(|path| !files::is_stray(&path.file_name().unwrap_or_default().to_string_lossy()));
            return wanted.map(|path| (path.display().to_string(), Seen::default())).collect();
        }
        let (earlier, mut found) = (earlier.files.get(role).unwrap_or(NO_FILES), Inventory::new());
        for (name, path) in names.iter().flat_map(|name| files_of(name)) {
            if !found.contains_key(&name) {
                found.extend(Seen::read(&path, earlier.get(&name)).map(|seen| (name, seen)));
            }
        }
        found
    };
    paths.0.iter().map(|(role, names)| (*role, inventory(role, names))).collect()
}

/// The files that one of a step's paths stands for, with their names in the record.
fn files_of(name: &str) -> Vec<(String, PathBuf)> {
    let named = |path: PathBuf| (path.display().to_string(), path);
    if name == LUASF {
        return Vec::from_iter(
            std::env::current_exe().and_then(dunce::canonicalize).map(|path| (name.to_owned(), path)),
        );
    }
    if Path::new(name).is_relative() {
        // A compiler cache may pose as the compiler, and then starts the next one on PATH.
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

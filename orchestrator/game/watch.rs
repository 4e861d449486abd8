//! Starts a program again whenever the user saves one of its files.
//!
//! The system's events only say when to look. What changed comes from comparing two listings, so that a moved folder, a
//! lost event and an editor that saves by renaming need no cases of their own.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant, SystemTime};

use anyhow::{Context, Result};
use notify::{ErrorKind, Event, RecommendedWatcher, RecursiveMode, Watcher};
use walkdir::{DirEntry, WalkDir};

use super::contents::{SOURCES, has_extension, is_by_product};
use super::folder::SETTINGS;
use crate::pipeline::run::cannot_start;
use crate::{error, files, ui};

/// An editor may save in several steps.
const SETTLING_TIME: Duration = Duration::from_millis(100);
const MAX_DEPTH: usize = 8;
const SHADERS: [&str; 9] = ["glsl", "vert", "frag", "geom", "vs", "fs", "gs", "vsh", "fsh"];
const IMAGES: [&str; 11] = ["png", "jpg", "jpeg", "bmp", "tga", "gif", "psd", "hdr", "pic", "pnm", "qoi"];

/// The files that are watched.
#[derive(Clone)]
pub struct Scope {
    pub folder: PathBuf,
    /// A script counts under any name.
    pub script: PathBuf,
    pub has_cpp: bool,
}

type Listing = BTreeMap<PathBuf, (Option<SystemTime>, u64)>;

enum Signal {
    Look,
    Interrupt,
}

impl Scope {
    fn has_kind_of(&self, path: &Path) -> bool {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        // A build writes the stubs.
        let is_script = has_extension(path, &["lua"]) && !name.ends_with(".d.lua");
        let is_source = self.has_cpp && (has_extension(path, &SOURCES) || name == "CMakeLists.txt");
        is_script || is_source || has_extension(path, &SHADERS) || has_extension(path, &IMAGES) || name == SETTINGS
    }

    fn entries(&self) -> impl Iterator<Item = DirEntry> {
        let walk = WalkDir::new(&self.folder).max_depth(MAX_DEPTH).follow_links(true).into_iter();
        walk.filter_entry(|entry| entry.depth() == 0 || !is_by_product(entry.path())).flatten()
    }

    /// Watches the folders that exist now, and then lists the files, so that no change falls between the two.
    fn observe(&self, signals: &Sender<Signal>) -> Result<(RecommendedWatcher, Listing)> {
        let (scope, signals) = (self.clone(), signals.clone());
        let mut watcher = notify::recommended_watcher(move |event: notify::Result<Event>| {
            let may_matter = |path: &PathBuf| {
                scope.has_kind_of(path) || path.file_name() == scope.script.file_name() || !path.is_file()
            };
            let is_idle =
                |event: Event| event.kind.is_access() || !(event.need_rescan() || event.paths.iter().any(may_matter));
            if !event.is_ok_and(is_idle) {
                signals.send(Signal::Look).ok();
            }
        })?;
        // One by one, since a recursive watch on Linux would also take in every build folder.
        let mut paths = watcher.paths_mut();
        for folder in BTreeSet::from_iter(self.entries().filter_map(|entry| folder_to_watch(&entry))) {
            match paths.add(&folder, RecursiveMode::NonRecursive) {
                Err(error) if matches!(error.kind, ErrorKind::MaxFilesWatch) => return Err(error.into()),
                // The folder has gone, or is not the user's to read.
                _ => {}
            }
        }
        paths.commit()?;

        let files = self.entries().map(DirEntry::into_path).filter(|path| self.has_kind_of(path));
        let state = |path: PathBuf| {
            let state = (files::modified(&path), path.metadata().map_or(0, |metadata| metadata.len()));
            (real_path(&path), state)
        };
        Ok((watcher, files.chain([self.script.clone()]).map(state).collect()))
    }
}

/// A folder, or the one that holds a linked file.
fn folder_to_watch(entry: &DirEntry) -> Option<PathBuf> {
    if entry.file_type().is_dir() {
        dunce::canonicalize(entry.path()).ok()
    } else {
        Some(real_path(entry.path_is_symlink().then_some(entry.path())?).parent()?.to_owned())
    }
}

/// One spelling for a file, also for one that has been deleted.
fn real_path(path: &Path) -> PathBuf {
    let real = |known: &Path| Some(dunce::canonicalize(known).ok()?.join(path.strip_prefix(known).ok()?));
    path.ancestors().find_map(real).unwrap_or_else(|| path.to_owned()).components().collect()
}

/// The files that were added, changed or removed: first the game's, then the user's.
///
/// `journal` has those that the game wrote; see runtime/runner/WriteJournal.hpp.
fn changed_files(before: &Listing, after: &Listing, journal: &Path) -> Result<(Vec<PathBuf>, Vec<PathBuf>)> {
    let journal = String::from_utf8_lossy(&fs_err::read(journal)?).into_owned();
    let written = BTreeSet::from_iter(journal.split_terminator('\0').map(|path| real_path(path.as_ref())));
    let changed = after.keys().chain(before.keys()).filter(|path| before.get(*path) != after.get(*path));
    Ok(changed.cloned().partition(|path| written.contains(path)))
}

/// Kills the program when it is dropped.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).ok();
    }
}

/// Waits for `time`, and returns whether the user pressed Ctrl-C. It passes over the other signals.
fn is_interrupted_within(signals: &Receiver<Signal>, time: Duration) -> bool {
    let end = Instant::now() + time;
    let next = || signals.recv_timeout(end.checked_duration_since(Instant::now())?).ok();
    std::iter::from_fn(next).any(|signal| matches!(signal, Signal::Interrupt))
}

/// Runs the command that `prepare` gives, and does both again after each edit. It returns on Ctrl-C.
pub fn watch(scope: &Scope, mut prepare: impl FnMut() -> Result<Command>) -> Result<()> {
    let (sender, signals) = mpsc::channel();
    let interrupt = sender.clone();
    ctrlc::set_handler(move || interrupt.send(Signal::Interrupt).unwrap_or_default())?;
    #[cfg(windows)]
    let _job = crate::job::Job::around_this_process()?;
    let journal = tempfile::NamedTempFile::with_prefix("luasf-writes-")?.into_temp_path();
    let observe = || scope.observe(&sender).with_context(|| format!("cannot watch {}", scope.folder.display()));

    let name_of = |file: &Path| file.strip_prefix(real_path(&scope.folder)).unwrap_or(file).display().to_string();

    let mut announced = BTreeSet::new();
    let (mut _watcher, mut listing) = observe()?;
    loop {
        let mut running = match prepare() {
            Ok(mut command) => {
                let child = command.env("LUASF_WRITE_JOURNAL", &*journal).spawn();
                Some(Running(child.with_context(|| cannot_start(&command))?))
            }
            Err(failure) => {
                error::report(&failure);
                ui::status("Watching", "for a change");
                None
            }
        };
        let edited = loop {
            if let Some(Running(child)) = &mut running
                && let Some(status) = child.try_wait()?
            {
                ui::status("Watching", format_args!("for a change; the script ended with {status}"));
                running = None;
            }
            let Ok(signal) = signals.recv_timeout(SETTLING_TIME) else { continue };
            if matches!(signal, Signal::Interrupt) || is_interrupted_within(&signals, SETTLING_TIME) {
                return Ok(());
            }
            let before = std::mem::take(&mut listing);
            (_watcher, listing) = observe()?;
            let (written, edited) = changed_files(&before, &listing, &journal)?;
            for file in written.into_iter().filter(|file| announced.insert(file.clone())) {
                ui::status("Ignoring", format_args!("{}, which the game has opened for writing", name_of(&file)));
            }
            if let Some(file) = edited.into_iter().next() {
                break file;
            }
        };
        drop(running);
        ui::status("Restarting", format_args!("because {} changed", name_of(&edited)));
    }
}

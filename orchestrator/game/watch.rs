//! `luasf run --watch`: restarts a program whenever the user saves one of its files.
//!
//! File system events only trigger a scan. Changes are found by comparing two listings, so a moved folder, a lost event
//! and an editor that saves by renaming need no special handling.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant, SystemTime};

use anyhow::{Context, Result};
use notify::{ErrorKind, Event, RecommendedWatcher, RecursiveMode, Watcher};
use walkdir::{DirEntry, WalkDir};

use super::contents::{SOURCES, is_by_product};
use super::folder::SETTINGS;
use crate::files::{self, has_extension, real_path};
use crate::pipeline::run::cannot_start;
use crate::{error, ui};

/// How long to wait after an event, because an editor may save in several steps.
const SETTLING_TIME: Duration = Duration::from_millis(100);
const MAX_DEPTH: usize = 8;
const SHADERS: [&str; 9] = ["glsl", "vert", "frag", "geom", "vs", "fs", "gs", "vsh", "fsh"];
const IMAGES: [&str; 11] = ["png", "jpg", "jpeg", "bmp", "tga", "gif", "psd", "hdr", "pic", "pnm", "qoi"];

/// The set of files to watch.
#[derive(Clone)]
pub struct Scope {
    pub folder: PathBuf,
    /// The main script, which is watched whatever its extension.
    pub script: PathBuf,
    pub has_cpp: bool,
}

type Listing = BTreeMap<PathBuf, (Option<SystemTime>, u64)>;

enum Signal {
    Rescan,
    Interrupt,
}

impl Scope {
    fn is_watched_type(&self, path: &Path) -> bool {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        // Stubs are not watched, because a build writes them.
        let is_script = has_extension(path, &["lua"]) && !name.ends_with(".d.lua");
        let is_source = self.has_cpp && (has_extension(path, &SOURCES) || name == "CMakeLists.txt");
        is_script || is_source || has_extension(path, &SHADERS) || has_extension(path, &IMAGES) || name == SETTINGS
    }

    fn entries(&self) -> impl Iterator<Item = DirEntry> {
        let walk = WalkDir::new(&self.folder).max_depth(MAX_DEPTH).follow_links(true).into_iter();
        walk.filter_entry(|entry| entry.depth() == 0 || !is_by_product(entry.path())).flatten()
    }

    /// Starts watching the current folders, and only then lists the files, so that no change is missed in between.
    fn observe(&self, signals: &Sender<Signal>) -> Result<(RecommendedWatcher, Listing)> {
        let (scope, signals) = (self.clone(), signals.clone());
        let mut watcher = notify::recommended_watcher(move |event: notify::Result<Event>| {
            let may_matter = |path: &PathBuf| {
                scope.is_watched_type(path) || path.file_name() == scope.script.file_name() || !path.is_file()
            };
            let is_idle =
                |event: Event| event.kind.is_access() || !(event.need_rescan() || event.paths.iter().any(may_matter));
            if !event.is_ok_and(is_idle) {
                signals.send(Signal::Rescan).ok();
            }
        })?;
        // Each folder is watched separately, because a recursive watch on Linux would include every build folder.
        let mut paths = watcher.paths_mut();
        for folder in BTreeSet::from_iter(self.entries().filter_map(|entry| folder_to_watch(&entry))) {
            match paths.add(&folder, RecursiveMode::NonRecursive) {
                Err(error) if matches!(error.kind, ErrorKind::MaxFilesWatch) => return Err(error.into()),
                // The folder has been deleted, or is not readable.
                _ => {}
            }
        }
        paths.commit()?;

        let files = self.entries().map(DirEntry::into_path).filter(|path| self.is_watched_type(path));
        let state = |path: PathBuf| {
            let state = (files::modified(&path), path.metadata().map_or(0, |metadata| metadata.len()));
            (real_path(&path), state)
        };
        Ok((watcher, files.chain([self.script.clone()]).map(state).collect()))
    }
}

/// The folder to watch for `entry`: the entry itself, or for a linked file the folder of its target.
fn folder_to_watch(entry: &DirEntry) -> Option<PathBuf> {
    if entry.file_type().is_dir() {
        dunce::canonicalize(entry.path()).ok()
    } else {
        Some(real_path(entry.path_is_symlink().then_some(entry.path())?).parent()?.to_owned())
    }
}

/// The files that were added, changed or removed: those that the game wrote, and those that the user edited.
///
/// `journal` lists the files that the game wrote; see runtime/runner/WriteJournal.hpp.
fn changed_files(before: &Listing, after: &Listing, journal: &Path) -> Result<(Vec<PathBuf>, Vec<PathBuf>)> {
    let journal = String::from_utf8_lossy(&fs_err::read(journal)?).into_owned();
    let written = BTreeSet::from_iter(journal.split_terminator('\0').map(|path| real_path(path.as_ref())));
    let changed = after.keys().chain(before.keys()).filter(|path| before.get(*path) != after.get(*path));
    Ok(changed.cloned().partition(|path| written.contains(path)))
}

/// A child process that is killed when this value is dropped.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).ok();
    }
}

/// Waits for `time`, discarding file events, and returns whether the user pressed Ctrl-C.
fn is_interrupted_within(signals: &Receiver<Signal>, time: Duration) -> bool {
    let end = Instant::now() + time;
    let next = || signals.recv_timeout(end.checked_duration_since(Instant::now())?).ok();
    std::iter::from_fn(next).any(|signal| matches!(signal, Signal::Interrupt))
}

/// Runs the command that `prepare` returns, and prepares and runs it again after each edit. Returns on Ctrl-C.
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

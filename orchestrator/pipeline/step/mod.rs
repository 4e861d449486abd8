//! Incremental steps. A step declares its inputs, reports its outputs, and saves a record with the hashes of both.
//!
//! The step is skipped while the record matches the files. A later command can check the record without running the
//! step.

mod record;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Result, bail};
use serde::Serialize;

pub use self::record::{Change, LUASF, Role};
use self::record::{Paths, Record, observe, observe_variables};
use crate::workspace::{Locked, Workspace};
use crate::{files, hash, info, ui};

/// What a step reports while it runs: its outputs, and the inputs that its tools discovered.
#[derive(Default)]
pub struct Report {
    pub paths: Paths,
    /// The names of the environment variables that the step's tools read.
    pub variables: BTreeSet<String>,
    /// Warnings to print now, and again whenever the step is skipped.
    pub warnings: Vec<String>,
    /// Describes an input that cannot be tracked. The step then runs every time, though later steps accept its results.
    pub untracked: Option<String>,
}

pub struct Step<'a> {
    workspace: &'a Workspace,
    record_path: PathBuf,
    declared: Record,
    previous: Option<Record>,
}

impl<'a> Step<'a> {
    /// Declares a step whose record is stored at `record_path`. Messages call the step's result `title`.
    pub fn new(workspace: &'a Workspace, record_path: PathBuf, title: impl Into<String>) -> Self {
        let (declared, previous) =
            (Record { title: title.into(), ..Record::default() }, info::read_json(&record_path).ok());
        Self { workspace, record_path, declared, previous }.value("the workspace's path", workspace.root())
    }

    /// Declares an input that is not a file. Messages call it `name`.
    pub fn value(mut self, name: &str, value: impl Serialize) -> Self {
        self.declared.values.insert(name.to_owned(), hash::sha256(serde_json::to_vec(&value).unwrap_or_default()));
        self
    }

    /// Declares files, folders or programs on PATH as inputs.
    pub fn reads(mut self, role: Role, paths: impl IntoIterator<Item: AsRef<Path>>) -> Self {
        self.declared.paths.add(role, paths);
        self
    }

    /// Declares a dependency on the step whose record is at `record_path`. That step must have just run or passed
    /// `require`.
    pub fn after(mut self, record_path: PathBuf) -> Result<Self> {
        let record: Record = info::read_json(&record_path)?;
        self.declared.after.insert(record_path, record.digest);
        Ok(self)
    }

    /// Whether the step's last run finished, and had the values that are declared now.
    pub fn has_run(&self) -> bool {
        self.previous.as_ref().is_some_and(|previous| !previous.unfinished && previous.values == self.declared.values)
    }

    /// The reasons why the step would run now.
    pub fn changes(&self) -> Vec<Change> {
        self.compare().1
    }

    /// A record of the step's files as they are now, and how it differs from the last run's record.
    fn compare(&self) -> (Record, Vec<Change>) {
        let nothing = Record::default();
        let previous = self.previous.as_ref().unwrap_or(&nothing);
        let mut now = Record { paths: self.declared.paths.clone().with(&previous.paths), ..self.declared.clone() };
        now.files = observe(&now.paths, previous);
        now.variables = observe_variables(previous.variables.keys());

        let mut changes = if self.previous.is_some() { previous.changes_to(&now) } else { vec![Change::NoRecord] };
        changes.extend(previous.untracked.clone().map(Change::Untracked));
        (now, changes)
    }

    /// Runs `action` unless the step is up to date.
    pub fn run(self, workspace: &Locked, action: impl FnOnce(&mut Report) -> Result<()>) -> Result<()> {
        self.run_prepared(workspace, |_| Ok(()), |(), report| action(report))
    }

    /// Like `run`, for a step that reuses part of its previous output.
    ///
    /// `prepare` deletes what the changes made stale. The record is updated only afterwards, so an interrupted run sees
    /// the same changes again.
    pub fn run_prepared<T>(
        self,
        _: &Locked,
        prepare: impl FnOnce(&[Change]) -> Result<T>,
        action: impl FnOnce(T, &mut Report) -> Result<()>,
    ) -> Result<()> {
        let (started, nothing) = (SystemTime::now(), Record::default());
        let (previous, title) = (self.previous.as_ref().unwrap_or(&nothing), &self.declared.title);
        let save = |record: &Record| files::write(&self.record_path, serde_json::to_vec(record)?);
        let (mut now, changes) = self.compare();
        if changes.is_empty() {
            ui::detail("Fresh", title);
            previous.warnings.iter().for_each(ui::warning);
            // Saving the new modification times lets the next run skip hashing those files.
            return if now.files == previous.files {
                Ok(())
            } else {
                save(&Record { files: now.files, ..previous.clone() })
            };
        }
        ui::detail("Making", format_args!("{title}: {}", self.explain(&changes)));
        let prepared = prepare(&changes)?;
        let outputs = now.files.remove(&Role::Output).unwrap_or_default();
        now.paths.0.remove(&Role::Output);
        now.unfinished = true;
        save(&now)?;

        let mut report = Report::default();
        let outcome = action(prepared, &mut report);
        report.warnings.iter().for_each(ui::warning);
        let known = if outcome.is_ok() { &self.declared.paths } else { &now.paths };
        now.paths = report.paths.with(known);
        now.variables.retain(|_, _| outcome.is_err());
        now.variables.extend(observe_variables(&report.variables));
        now.files.insert(Role::Output, outputs);
        now.files = now.as_read_since(started);
        (now.unfinished, now.warnings, now.untracked) = (outcome.is_err(), report.warnings, report.untracked);
        now.digest = now.digest()?;
        let saved = save(&now);
        outcome.and(saved)
    }

    /// Fails unless this step and all the steps that it depends on are up to date. Files in the `ignored` role do not
    /// count.
    ///
    /// Only the values declared on `self` are compared. The others were options of the command that ran the step.
    pub fn require(&self, ignored: Option<Role>) -> Result<()> {
        let title = &self.declared.title;
        let Some(record) = &self.previous else { bail!("there is no {title}") };
        let changes = self.changes_since(record, ignored);
        if !changes.is_empty() {
            bail!("the {title} is out of date: {}", self.explain(&changes));
        }
        Ok(())
    }

    fn changes_since(&self, record: &Record, ignored: Option<Role>) -> Vec<Change> {
        let (mut record, mut now) = (record.clone(), Record { after: record.after.clone(), ..Record::default() });
        for (record_path, digest) in &mut now.after {
            let before: Record = info::read_json(record_path).unwrap_or_default();
            let changes = self.changes_since(&before, ignored);
            if !changes.is_empty() {
                return changes;
            }
            *digest = before.digest;
        }
        record.values.retain(|name, _| self.declared.values.contains_key(name));
        now.values.extend(record.values.keys().map(|name| (name.clone(), self.declared.values[name].clone())));
        record.variables.clear();
        record.paths.0.retain(|role, _| Some(*role) != ignored);
        now.files = observe(&record.paths, &record);
        record.changes_to(&now)
    }

    fn explain(&self, changes: &[Change]) -> String {
        let first = match &changes[0] {
            Change::NoRecord => "there is no record of an earlier run".to_owned(),
            Change::Unfinished => "the last run did not finish".to_owned(),
            Change::Value(name) => format!("{name} changed"),
            Change::Untracked(reason) => reason.clone(),
            Change::EarlierStep(title) => format!("the {title} changed"),
            Change::File { name, verb, .. } => {
                let verb = ["is new", "changed", "is gone"][*verb as usize];
                let inside = Path::new(name).strip_prefix(self.workspace.root());
                format!("{} {verb}", inside.map_or(name.clone(), files::slashed))
            }
        };
        if changes.len() > 1 { format!("{first} (and {} more)", changes.len() - 1) } else { first }
    }
}

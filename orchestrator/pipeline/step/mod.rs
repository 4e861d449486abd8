//! The one kind of step. A step declares what it reads, reports what it wrote, and keeps a record of the contents of
//! both. It is skipped while that record is true, and a later command checks the record without running the step.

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

/// What a step tells while it runs: its outputs, and the inputs that only its tools know.
#[derive(Default)]
pub struct Report {
    pub paths: Paths,
    /// Names of environment variables.
    pub variables: BTreeSet<String>,
    /// They are shown again whenever the step is skipped.
    pub warnings: Vec<String>,
    /// Why the step must run again even if nothing is seen to change. Later steps take its results as they are.
    pub unknowable: Option<String>,
}

pub struct Step<'a> {
    workspace: &'a Workspace,
    place: PathBuf,
    declared: Record,
    earlier: Option<Record>,
}

impl<'a> Step<'a> {
    /// `place` is where the record is kept, and `title` names the step's result.
    pub fn new(workspace: &'a Workspace, place: PathBuf, title: impl Into<String>) -> Self {
        let (declared, earlier) = (Record { title: title.into(), ..Record::default() }, info::read_json(&place).ok());
        Self { workspace, place, declared, earlier }.value("the workspace's path", workspace.root())
    }

    pub fn value(mut self, name: &str, value: impl Serialize) -> Self {
        self.declared.values.insert(name.to_owned(), hash::sha256(serde_json::to_vec(&value).unwrap_or_default()));
        self
    }

    pub fn reads(mut self, role: Role, paths: impl IntoIterator<Item: AsRef<Path>>) -> Self {
        self.declared.paths.add(role, paths);
        self
    }

    /// Builds on the step whose record is at `place`. That step has just run, or has passed `require`.
    pub fn after(mut self, place: PathBuf) -> Result<Self> {
        let record: Record = info::read_json(&place)?;
        self.declared.after.insert(place, record.digest);
        Ok(self)
    }

    /// Whether the step last ran to its end, and with these values.
    pub fn has_run(&self) -> bool {
        self.earlier.as_ref().is_some_and(|earlier| !earlier.unfinished && earlier.values == self.declared.values)
    }

    /// Runs `action`, unless nothing has changed.
    pub fn run(self, workspace: &Locked, action: impl FnOnce(&mut Report) -> Result<()>) -> Result<()> {
        self.run_prepared(workspace, |_| Ok(()), |(), report| action(report))
    }

    /// For a step that reuses part of its earlier work. `prepare` removes what the changes have made wrong, and the
    /// record forgets those changes only after that.
    pub fn run_prepared<T>(
        self,
        _: &Locked,
        prepare: impl FnOnce(&[Change]) -> Result<T>,
        action: impl FnOnce(T, &mut Report) -> Result<()>,
    ) -> Result<()> {
        let (started, nothing) = (SystemTime::now(), Record::default());
        let (earlier, title) = (self.earlier.as_ref().unwrap_or(&nothing), &self.declared.title);
        let save = |record: &Record| files::write(&self.place, serde_json::to_vec(record)?);
        let mut now = Record { paths: self.declared.paths.clone().with(&earlier.paths), ..self.declared.clone() };
        now.files = observe(&now.paths, earlier);
        now.variables = observe_variables(earlier.variables.keys());

        let mut changes = if self.earlier.is_some() { earlier.changes_to(&now) } else { vec![Change::NoRecord] };
        changes.extend(earlier.unknowable.clone().map(Change::Unknowable));
        if changes.is_empty() {
            ui::detail("Fresh", title);
            earlier.warnings.iter().for_each(ui::warning);
            // New dates spare the next run some hashing.
            return if now.files == earlier.files {
                Ok(())
            } else {
                save(&Record { files: now.files, ..earlier.clone() })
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
        (now.unfinished, now.warnings, now.unknowable) = (outcome.is_err(), report.warnings, report.unknowable);
        now.digest = now.digest()?;
        let saved = save(&now);
        outcome.and(saved)
    }

    /// Fails unless the records of this step and of all before it are true, apart from any `ignored` files. Of their
    /// values, only those that are declared here count: the rest belong to the command that ran the step.
    pub fn require(&self, ignored: Option<Role>) -> Result<()> {
        let title = &self.declared.title;
        let Some(record) = &self.earlier else { bail!("there is no {title}") };
        let changes = self.changes_since(record, ignored);
        if !changes.is_empty() {
            bail!("the {title} is out of date: {}", self.explain(&changes));
        }
        Ok(())
    }

    fn changes_since(&self, record: &Record, ignored: Option<Role>) -> Vec<Change> {
        let (mut record, mut now) = (record.clone(), Record { after: record.after.clone(), ..Record::default() });
        for (place, digest) in &mut now.after {
            let before: Record = info::read_json(place).unwrap_or_default();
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
            Change::Unknowable(reason) => reason.clone(),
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

//! The table that ends a run: each file or folder that it made, with its size and the time taken.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::Result;

use crate::ui;
use crate::workspace::Workspace;

pub struct Summary {
    started: Instant,
    /// Each output path. A step's duration is stored with its first path.
    rows: Vec<(PathBuf, Option<Duration>)>,
}

impl Default for Summary {
    fn default() -> Self {
        Self { started: Instant::now(), rows: Vec::new() }
    }
}

impl Summary {
    /// Runs and times `step`, and adds the paths that it returns to the table.
    pub fn record<Paths>(&mut self, step: impl FnOnce() -> Result<Paths>) -> Result<()>
    where
        Paths: IntoIterator<Item = PathBuf>,
    {
        let started = Instant::now();
        let paths = step()?;
        let mut elapsed = Some(started.elapsed());
        self.rows.extend(paths.into_iter().map(|path| (path, elapsed.take())));
        Ok(())
    }

    pub fn print(&self, workspace: &Workspace) -> Result<()> {
        ui::status("Finished", format_args!("in {}", ui::duration(self.started.elapsed())));
        self.rows.iter().try_for_each(|(path, elapsed)| {
            let (size, time) = (ui::size(size_of(path)).to_string(), elapsed.map(ui::duration).unwrap_or_default());
            ui::data(format_args!("{size:>11} {time:>8}  {}", workspace.show(path)))
        })
    }
}

fn size_of(path: &Path) -> u64 {
    let entries = walkdir::WalkDir::new(path).into_iter().flatten().filter(|entry| entry.file_type().is_file());
    entries.filter_map(|entry| entry.metadata().ok()).map(|metadata| metadata.len()).sum()
}

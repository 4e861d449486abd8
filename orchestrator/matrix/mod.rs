//! The build matrix: the variants and targets that local builds, the workflows and the release all follow.

mod build;
mod file;

use anyhow::Result;
use serde::Serialize;

pub use self::build::Builder;
use crate::assets;
use crate::pack::Format;
use crate::platform::System;
use crate::variant::Variant;
use crate::workspace::Workspace;

/// One variant for one target, which is one job in a workflow.
#[derive(Debug, Serialize)]
pub struct Row {
    #[serde(rename = "row")]
    pub name: String,
    pub variant: Variant,
    pub target: String,
    pub runner: Option<String>,
    pub packages: Vec<String>,
    pub release: bool,
    pub archives: Vec<String>,
    #[serde(skip)]
    pub formats: Vec<Format>,
    /// The package's system and architecture. `None` for a source row.
    #[serde(skip)]
    pub platform: Option<(String, String)>,
    #[serde(skip)]
    pub uses_ccache: bool,
    /// The systems that can build the row. Empty means any.
    #[serde(skip)]
    pub hosts: Vec<System>,
}

impl Row {
    pub fn is_source(&self) -> bool {
        self.target == file::SOURCE
    }
}

pub fn load(workspace: &Workspace) -> Result<Vec<Row>> {
    file::parse(workspace, &assets::text(workspace, file::FILE)?)
}

/// The rows that GitHub's runners build.
pub fn jobs(rows: &[Row]) -> Vec<&Row> {
    rows.iter().filter(|row| row.runner.is_some()).collect()
}

//! Renders the GitHub workflows from the matrix. They only set a runner up and call `luasf`.

use std::collections::BTreeSet;

use anyhow::{Result, anyhow, ensure};
use luasf::config;

use crate::error::Hint;
use crate::matrix::{self, Row};
use crate::workspace::Workspace;

const BANNER: &str = "# Written by `luasf ci` from matrix.yaml. Edit that file, and run the command again.\n";

pub struct Workflow {
    pub name: &'static str,
    pub text: String,
}

pub fn render(rows: &[Row]) -> Result<[Workflow; 3]> {
    if let Some(row) = rows.iter().find(|row| row.release && row.runner.is_none()) {
        return Err(
            anyhow!("{} is part of the release, but has no runner", row.name).hint("give it one in matrix.yaml")
        );
    }
    let jobs = matrix::jobs(rows);
    ensure!(!jobs.is_empty(), "no row of matrix.yaml has a runner");
    let variants: BTreeSet<_> = jobs.iter().map(|row| row.variant).collect();

    let build = include_str!("templates/build.yml");
    let build = fill(build, "@INIT@", variants.iter().map(|variant| variant.command("init")));
    let build = fill(&build, "@ROWS@", jobs.into_iter().flat_map(include_entry));
    let workflow = |name, text: &str| Workflow { name, text: format!("{BANNER}{}", config::normalize(text)) };
    Ok([
        workflow(".github/actions/luasf/action.yml", include_str!("templates/action.yml")),
        workflow(".github/workflows/build.yml", &build),
        workflow(".github/workflows/release.yml", include_str!("templates/release.yml")),
    ])
}

/// JSON is YAML too, and keeps a name such as `1.10` or `null` a string.
fn include_entry(row: &Row) -> [String; 5] {
    use serde_json::json;
    [
        format!("- row: {}", json!(row.name)),
        format!("  variant: {}", json!(row.variant)),
        format!("  runner: {}", json!(row.runner)),
        format!("  packages: {}", json!(row.packages)),
        format!("  release: {}", row.release),
    ]
}

/// Puts `lines` in the place of `marker`, each as far in as it was.
fn fill(template: &str, marker: &str, lines: impl Iterator<Item = String>) -> String {
    let (before, after) = template.split_once(marker).expect("the templates are constants");
    let indent = &before[before.trim_end_matches(' ').len()..];
    format!("{before}{}{after}", Vec::from_iter(lines).join(&format!("\n{indent}")))
}

impl Workflow {
    /// The text in the workspace, which is empty where there is no file.
    pub fn present(&self, workspace: &Workspace) -> Result<String> {
        let path = workspace.root().join(self.name);
        if path.exists() { config::read_text(&path) } else { Ok(String::new()) }
    }
}

pub fn is_generated(text: &str) -> bool {
    text.starts_with(BANNER)
}

use anyhow::Result;

use crate::matrix::{self, Row};
use crate::ui;
use crate::workspace::Workspace;

/// Print the variants, targets and archives that matrix.yaml plans
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  luasf matrix\n  luasf matrix --json")]
pub struct Args {
    /// Print the rows that have a runner, as a GitHub Actions matrix
    #[arg(long)]
    json: bool,
}

impl Args {
    pub fn run(self, workspace: &Workspace) -> Result<()> {
        let rows = matrix::load(workspace)?;
        if self.json {
            return ui::data(serde_json::json!({ "include": matrix::jobs(&rows) }));
        }
        let heading = ["ROW", "VARIANT", "RUNNER", "RELEASE", "ARCHIVE"];
        let lines: Vec<[&str; 5]> = std::iter::once(heading).chain(rows.iter().flat_map(cells)).collect();
        let width = |column: usize| lines.iter().map(|line| line[column].len()).max().unwrap_or(0);
        let [a, b, c, d] = [0, 1, 2, 3].map(width);
        lines.iter().try_for_each(|[row, variant, runner, release, archive]| {
            ui::data(format_args!("{row:a$}  {variant:b$}  {runner:c$}  {release:d$}  {archive}"))
        })
    }
}

fn cells(row: &Row) -> impl Iterator<Item = [&str; 5]> {
    let (runner, release) = (row.runner.as_deref().unwrap_or("-"), if row.release { "yes" } else { "no" });
    row.archives.iter().map(move |archive| [&row.name, row.variant.name(), runner, release, archive])
}

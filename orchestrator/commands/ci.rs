use anyhow::{Result, anyhow};
use similar::TextDiff;

use crate::error::Hint;
use crate::workflows::{self, Checkout, Workflow};
use crate::workspace::{Locked, Workspace};
use crate::{files, matrix, ui};

/// Write the GitHub workflows from matrix.yaml
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  luasf ci\n  luasf ci --check")]
pub struct Args {
    /// Write nothing; fail with a diff if the workflows are out of date
    #[arg(long)]
    check: bool,
}

impl Args {
    pub fn run(self, workspace: &Workspace) -> Result<()> {
        let (checkout, mut stale) = (Checkout::of(workspace), Vec::new());
        let rows = matrix::load(workspace)?;
        if !rows.iter().any(|row| row.release) {
            ui::warning("no row of matrix.yaml has `release: true`, so a tag will make no draft");
        }
        for workflow in workflows::render(&rows, &checkout)? {
            let present = workflow.present(workspace)?;
            if present != workflow.text {
                stale.push((workflow, present));
            }
        }
        if stale.is_empty() {
            ui::status("Checked", "the workflows: they match matrix.yaml");
            return Ok(());
        }
        if self.check {
            return report(&stale);
        }
        write(workspace, &stale)?;
        if !checkout.has_luasf_source {
            ui::hint("luasf's source is not in this workspace: set the repository variable LUASF_GIT to its git URL");
        }
        Ok(())
    }
}

fn report(stale: &[(Workflow, String)]) -> Result<()> {
    for (Workflow { name, text }, present) in stale {
        ui::data(
            TextDiff::from_lines(present, text).unified_diff().header(&format!("a/{name}"), &format!("b/{name}")),
        )?;
    }
    Err(anyhow!("the workflows do not match matrix.yaml").hint("run `luasf ci`, and commit the result"))
}

fn write(workspace: &Workspace, stale: &[(Workflow, String)]) -> Result<()> {
    if let Some((theirs, _)) =
        stale.iter().find(|(_, present)| !present.is_empty() && !workflows::is_generated(present))
    {
        return Err(anyhow!("{} was not written by luasf", theirs.name).hint("rename or delete it first"));
    }
    let workspace = &Locked::new(workspace)?;
    for (Workflow { name, text }, _) in stale {
        files::write(&workspace.root().join(name), text)?;
        ui::status("Wrote", name);
    }
    Ok(())
}

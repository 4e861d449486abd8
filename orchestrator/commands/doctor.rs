use anyhow::Result;

use super::choices::ChoiceArgs;
use crate::pipeline::doctor;
use crate::targets::Target;
use crate::ui;
use crate::workspace::{Locked, Workspace};

/// Check that this machine can build, and say how to fix each problem
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  luasf doctor\n  luasf doctor --target android-arm64-v8a\n  luasf doctor --list\n\n\
                        The choices given to this command are not remembered."
)]
pub struct Args {
    /// List the targets, and check nothing
    #[arg(long)]
    list: bool,

    #[command(flatten)]
    choices: ChoiceArgs,
}

impl Args {
    pub fn run(self, workspace: &Workspace) -> Result<()> {
        if self.list {
            return Target::names(workspace)?.iter().try_for_each(|name| {
                ui::data(format_args!("{name:<22} {}", Target::load(workspace, name)?.description))
            });
        }
        let workspace = &Locked::for_scratch(workspace)?;
        let choices = &self.choices.resolve(workspace)?;
        let sfml_root = choices.sfml_prefix.clone().unwrap_or_else(|| workspace.third_party().join("SFML"));
        let findings = doctor::examine(workspace, choices, &Target::chosen(workspace, choices)?, &sfml_root, &[])?;
        findings.0.iter().flatten().try_for_each(|answer| ui::data(format_args!("ok  {answer}")))?;
        findings.require_no_problems()
    }
}

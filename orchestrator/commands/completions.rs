use anyhow::Result;
use clap::CommandFactory;
use clap_complete::Shell;

use crate::cli::Cli;
use crate::ui;

/// Print a completion script for a shell
#[derive(clap::Args)]
#[command(after_help = "Example:\n  luasf completions bash > ~/.local/share/bash-completion/completions/luasf")]
pub struct Args {
    #[arg(ignore_case = true)]
    shell: Shell,
}

impl Args {
    pub fn run(self) -> Result<()> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "luasf", &mut script);
        ui::data(String::from_utf8(script)?.trim_end())
    }
}

use anyhow::Result;
use clap::{Arg, CommandFactory};
use clap_complete::Shell;

use super::Cli;
use crate::targets::Target;
use crate::{assets, host, ui};

/// Print a completion script for a shell
#[derive(clap::Args)]
#[command(after_help = host::pick(
    "Example:\n  luasf completions bash > ~/.local/share/bash-completion/completions/luasf",
    "Example:\n  luasf completions zsh > ~/.luasf.zsh && echo 'source ~/.luasf.zsh' >> ~/.zshrc",
    "Example:\n  luasf completions powershell | Out-String | Invoke-Expression",
))]
pub struct Args {
    #[arg(ignore_case = true)]
    shell: Shell,
}

impl Args {
    pub fn run(self) -> Result<()> {
        // The script is not tied to a workspace, so it offers only the built-in targets.
        let targets = assets::built_in_names("toolchains");
        let targets = Vec::from_iter(Target::names_among(&targets));
        let offer_targets = |arg: Arg| if arg.get_id() == "target" { arg.value_parser(targets.clone()) } else { arg };
        let mut command = Cli::command().mut_subcommands(|command| command.mut_args(offer_targets));
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut command, "luasf", &mut script);
        ui::data(String::from_utf8(script)?.trim_end())
    }
}

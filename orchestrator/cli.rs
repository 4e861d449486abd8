//! The command line. Each command's arguments and help are in its file under `commands/`.

use std::path::PathBuf;

use anyhow::Result;
use clap::builder::FalseyValueParser;
use clap::{Parser, Subcommand};

use crate::commands;
use crate::workspace::Workspace;

/// Generates, builds and packages Lua 5.5 bindings for SFML
#[derive(Parser)]
#[command(name = "luasf", version, after_help = "Example:\n  luasf all\n  luasf run game.lua")]
pub struct Cli {
    #[command(subcommand)]
    command: Command,

    /// Use DIR as the workspace, in place of the current folder
    #[arg(short = 'C', value_name = "DIR", value_hint = clap::ValueHint::DirPath, global = true, help_heading = "Global options")]
    directory: Option<PathBuf>,

    /// Use only what is in the cache or on this machine
    #[arg(long, global = true, env = "LUASF_OFFLINE", value_parser = FalseyValueParser::new())]
    #[arg(help_heading = "Global options")]
    offline: bool,

    /// Refuse a source whose pin in versions.conf is empty
    #[arg(long, global = true, help_heading = "Global options")]
    locked: bool,
}

#[derive(Subcommand)]
enum Command {
    Init(commands::init::Args),
    Generate(commands::generate::Args),
    Build(commands::build::Args),
    Collect(commands::collect::Args),
    Pack(commands::pack::Args),
    Check(commands::check::Args),
    All(commands::all::Args),
    Run(commands::run::Args),
    Bind(commands::bind::Args),
    New(commands::new::Args),
    Doctor(commands::doctor::Args),
    Pin(commands::pin::Args),
    Matrix(commands::matrix::Args),
    Ci(commands::ci::Args),
    Release(commands::release::Args),
    Completions(commands::completions::Args),
}

impl Cli {
    pub fn run(self) -> Result<()> {
        let workspace = Workspace::open(self.directory.as_deref(), self.offline, self.locked)?;
        match self.command {
            Command::Init(args) => args.run(workspace),
            Command::Generate(args) => args.run(workspace),
            Command::Build(args) => args.run(workspace),
            Command::Collect(args) => args.run(workspace),
            Command::Pack(args) => args.run(workspace),
            Command::Check(args) => args.run(workspace),
            Command::All(args) => args.run(workspace),
            Command::Run(args) => args.run(workspace),
            Command::Bind(args) => args.run(workspace),
            Command::New(args) => args.run(workspace),
            Command::Doctor(args) => args.run(workspace),
            Command::Pin(args) => args.run(workspace),
            Command::Matrix(args) => args.run(workspace),
            Command::Ci(args) => args.run(workspace),
            Command::Release(args) => args.run(workspace),
            Command::Completions(args) => args.run(),
        }
    }
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    #[test]
    fn every_command_has_an_example() {
        let cli = super::Cli::command();
        cli.clone().debug_assert();
        for command in cli.get_subcommands() {
            let help = command.get_after_help().map(ToString::to_string).unwrap_or_default();
            assert!(help.contains(&format!("luasf {}", command.get_name())), "{} has none", command.get_name());
        }
    }
}

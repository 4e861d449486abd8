//! The command line. Each command's file has its arguments, its help and the steps that it runs.

mod all;
mod bind;
mod build;
mod check;
mod choices;
mod ci;
mod collect;
mod completions;
mod doctor;
mod generate;
mod init;
mod link_game;
mod matrix;
mod new;
mod pack;
mod pin;
mod release;
mod run;
mod ship;
mod words;

use std::path::PathBuf;

use anyhow::Result;
use clap::{Parser, Subcommand};

use crate::ui;
use crate::workspace::{Fetching, Workspace};

/// Generates, builds and packages Lua 5.5 bindings for SFML
#[derive(Parser)]
#[command(name = "luasf", version, after_help = "Example:\n  luasf all\n  luasf run game.lua")]
pub struct Cli {
    #[command(subcommand)]
    command: Command,

    /// Use DIR as the workspace, in place of the current folder
    #[arg(short = 'C', value_name = "DIR", value_hint = clap::ValueHint::DirPath, global = true, help_heading = "Global options")]
    directory: Option<PathBuf>,

    /// Say why each step runs, and show the commands that it starts
    #[arg(short, long, global = true, help_heading = "Global options")]
    verbose: bool,

    #[command(flatten)]
    fetching: Fetching,
}

#[derive(Subcommand)]
enum Command {
    Init(init::Args),
    Generate(generate::Args),
    Build(build::Args),
    Collect(collect::Args),
    Pack(pack::Args),
    Check(check::Args),
    All(all::Args),
    Run(run::Args),
    Ship(ship::Args),
    Bind(bind::Args),
    New(new::Args),
    LinkGame(link_game::Args),
    Doctor(doctor::Args),
    Pin(pin::Args),
    Matrix(matrix::Args),
    Ci(ci::Args),
    Release(release::Args),
    Completions(completions::Args),
}

impl Cli {
    pub fn run(self) -> Result<()> {
        ui::set_verbose(self.verbose);
        let (workspace, fetching) = (&Workspace::open(self.directory.as_deref())?, self.fetching);
        match self.command {
            Command::Init(args) => args.run(workspace, fetching),
            Command::Generate(args) => args.run(workspace, fetching),
            Command::Build(args) => args.run(workspace, fetching),
            Command::Collect(args) => args.run(workspace, fetching),
            Command::Pack(args) => args.run(workspace),
            Command::Check(args) => args.run(workspace),
            Command::All(args) => args.run(workspace, fetching),
            Command::Run(args) => args.run(workspace, self.directory.is_some()),
            Command::Ship(args) => args.run(workspace, fetching, self.directory.is_some()),
            Command::Bind(args) => args.run(workspace),
            Command::New(args) => args.run(workspace, fetching),
            Command::LinkGame(args) => args.run(),
            Command::Doctor(args) => args.run(workspace),
            Command::Pin(args) => args.run(workspace, fetching),
            Command::Matrix(args) => args.run(workspace),
            Command::Ci(args) => args.run(workspace),
            Command::Release(args) => args.run(workspace, fetching),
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

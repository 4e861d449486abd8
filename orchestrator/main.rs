//! `luasf`: fetches SFML and Lua, generates the bindings, and builds, packs and releases them.

mod assets;
mod cli;
mod cmake;
mod commands;
mod error;
mod files;
mod hash;
mod info;
mod pack;
mod pipeline;
mod provenance;
mod sources;
mod targets;
mod ui;
mod variant;
mod workspace;

use std::process::ExitCode;

use clap::Parser;

fn main() -> ExitCode {
    match cli::Cli::parse().run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) => {
            error::report(&failure);
            ExitCode::FAILURE
        }
    }
}

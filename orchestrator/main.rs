//! `luasf`: fetches SFML and Lua, generates the bindings, and builds, packs and releases them.

// All output goes through `ui`, which keeps it clear of progress bars.
#![warn(clippy::print_stdout, clippy::print_stderr)]

mod binding;
mod check;
mod cmake;
mod commands;
mod game;
mod matrix;
mod model;
mod pack;
mod pipeline;
mod plumbing;
mod provenance;
mod release;
mod ship;
mod sources;
mod targets;
mod workflows;
mod workspace;

use std::process::ExitCode;

use clap::Parser;

// Nearly every file uses these modules, so they get short paths such as `crate::files`.
use self::model::*;
use self::plumbing::*;
use self::workspace::assets;

fn main() -> ExitCode {
    #[cfg(windows)]
    cmake::watchdog::serve_if_asked();
    match commands::Cli::parse().run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) => {
            error::report(&failure);
            ExitCode::FAILURE
        }
    }
}

/// The settings that make a property test quick and deterministic.
#[cfg(test)]
fn seeded_cases() -> proptest::test_runner::Config {
    use proptest::test_runner::{Config, RngSeed};
    Config { cases: 256, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

//! `luasf`: fetches SFML and Lua, generates the bindings, and builds, packs and releases them.

mod assets;
mod binding;
mod check;
mod cli;
mod cmake;
mod commands;
mod error;
mod extract;
mod files;
mod game;
mod hash;
mod host;
mod http;
mod info;
#[cfg(windows)]
mod job;
mod matrix;
mod pack;
mod pipeline;
mod provenance;
mod release;
mod retry;
mod sources;
mod swap;
mod targets;
mod ui;
mod variant;
mod workflows;
mod workspace;

use std::process::ExitCode;

use clap::Parser;

fn main() -> ExitCode {
    #[cfg(windows)]
    cmake::guard::serve_if_asked();
    match cli::Cli::parse().run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) => {
            error::report(&failure);
            ExitCode::FAILURE
        }
    }
}

/// Makes a property test quick, and the same on every run.
#[cfg(test)]
fn seeded_cases() -> proptest::test_runner::Config {
    use proptest::test_runner::{Config, RngSeed};
    Config { cases: 256, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

//! Workspaces share their compiled objects through sccache.

use std::path::PathBuf;
use std::process::Command;

use crate::support::tiny::Tiny;
use crate::support::{Outcome, remove};

/// A server with a cache and a socket of its own. The first compiler call starts it.
struct Sccache(PathBuf);

impl Sccache {
    fn run(&self, command: &mut Command) -> Outcome {
        for (name, _) in std::env::vars_os().filter(|(name, _)| name.to_string_lossy().starts_with("SCCACHE_")) {
            command.env_remove(name);
        }
        for (name, file) in [("SCCACHE_DIR", "cache"), ("SCCACHE_SERVER_UDS", "socket"), ("SCCACHE_CONF", "none")] {
            command.env(name, self.0.join(file));
        }
        command.env("CMAKE_C_COMPILER_LAUNCHER", "sccache").env("CMAKE_CXX_COMPILER_LAUNCHER", "sccache");
        command.output().expect("sccache must be on PATH").into()
    }

    /// The number of cache misses since the last call.
    fn take_misses(&self) -> u64 {
        let report = self.run(Command::new("sccache").args(["--show-stats", "--stats-format=json"])).succeeds();
        self.run(Command::new("sccache").arg("--zero-stats")).succeeds();
        let report: serde_json::Value = serde_json::from_str(&report.stdout).unwrap();
        report["stats"]["cache_misses"]["counts"].as_object().unwrap().values().flat_map(|count| count.as_u64()).sum()
    }
}

impl Drop for Sccache {
    fn drop(&mut self) {
        self.run(Command::new("sccache").arg("--stop-server"));
    }
}

#[test]
#[ignore = "the stage sccache of ci/test.sh installs sccache and runs this"]
fn a_second_workspace_finds_every_object_in_the_cache() {
    let (first, second) = (Tiny::new(), Tiny::named("another, wörk space"));
    let sccache = Sccache(first.outside(""));
    let build = |tiny: &Tiny| {
        tiny.run(&["init"]).succeeds();
        sccache.run(&mut tiny.command(&["build"])).succeeds();
        (sccache.take_misses(), tiny.contents("output/build/upstream/host-Release/bin"))
    };
    let (all, compiled) = build(&first);
    // CMake's trial compilations have a new folder each time, so they miss even in the same workspace.
    remove(&first.path("output"));
    let (trials, _) = build(&first);
    assert!(all > trials + 10, "the first build did not fill the cache");

    let (misses, cached) = build(&second);
    assert_eq!(misses, trials);
    assert!(cached == compiled);
}

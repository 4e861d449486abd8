//! Runs one command through each fault, and checks the guarantees that every command gives.

use std::path::{Path, PathBuf};
use std::process::Command;

use proptest::prelude::RngExt;
use proptest::test_runner::{RngAlgorithm, TestRng};

use super::inject::{CleanRun, FAULTS, run};
use crate::support::github::StandIn;
use crate::support::relay::Relay;
use crate::support::{Contents, Context, contents, remove, sha256, wait_until};

/// How often a fault that came too late is retried, each time earlier in the run.
const ATTEMPTS: usize = 20;

pub struct Step<'a> {
    pub context: &'a Context,
    pub command: &'a dyn Fn() -> Command,
    /// The files and folders that must always be in their old or their new state. `a|b` means `b` while `a` is missing.
    pub results: &'a [&'a str],
    /// The folders that the command can rebuild, which the `Damage` fault corrupts.
    pub caches: &'a [&'a str],
    /// A later command, which must succeed only if this one finished.
    pub next: Option<&'a [&'a str]>,
    pub relay: Option<&'a Relay>,
    pub github: Option<&'a StandIn>,
}

impl<'a> Step<'a> {
    pub fn new(context: &'a Context, command: &'a dyn Fn() -> Command, results: &'a [&'a str]) -> Self {
        Self { context, command, results, caches: &[], next: None, relay: None, github: None }
    }

    /// Starts each trial from the folders' current state, and leaves them as a clean run would.
    ///
    /// LUASF_TEST_ROUNDS sets the number of trials for each fault. LUASF_TEST_FAULT selects faults by the start of
    /// their names.
    pub fn survives_every_fault(&self) {
        let name = (self.command)().get_args().next().unwrap().to_str().unwrap().to_owned();
        let mut random = TestRng::from_seed(RngAlgorithm::ChaCha, &hex::decode(sha256(&name)).unwrap());
        let rounds = std::env::var("LUASF_TEST_ROUNDS").map_or(1, |count| count.parse().unwrap());
        let wanted = std::env::var("LUASF_TEST_FAULT").unwrap_or_default();

        let saved = tempfile::tempdir().unwrap();
        copy(&self.context.outside(""), saved.path());
        let before = self.results();
        let clean = CleanRun::of(self);
        let (after, finished) = (self.results(), self.workspace());
        assert!(self.results.is_empty() || before != after, "{name} has nothing to do");

        let mut faults = Vec::from_iter(FAULTS.into_iter().filter(|fault| format!("{fault:?}").starts_with(&wanted)));
        assert!(!faults.is_empty(), "LUASF_TEST_FAULT is the start of none of {FAULTS:?}");
        faults.retain(|fault| fault.applies(self, &clean));
        for fault in faults.repeat(rounds) {
            let mut share = 1.0;
            let struck = (0..ATTEMPTS).any(|_| {
                self.rewind(saved.path());
                share *= random.random::<f64>();
                println!("{name}: {fault:?} at {share:.3}");
                let struck = fault.strike(self, &clean, share, &mut random);
                if !struck {
                    assert_same(&self.workspace(), &finished, "the workspace");
                }
                struck
            });
            assert!(struck, "the fault never struck");

            for (index, result) in self.results().iter().enumerate() {
                if *result != after[index] {
                    assert_same(result, &before[index], self.results[index]);
                }
            }
            self.github.inspect(|github| github.assert_finished_or_marked(self.context, 10));
            if self.next.is_some_and(|next| self.context.run(next).code == Some(0)) {
                assert_same(&self.workspace(), &finished, "the workspace");
            }
            run(&mut (self.command)()).succeeds();
            assert_same(&self.workspace(), &finished, "the workspace");
            self.github.map(|github| github.assert_finished(self.context, 10));
        }
    }

    fn rewind(&self, saved: &Path) {
        if cfg!(target_os = "linux") {
            wait_until(|| self.context.processes().is_empty());
        }
        remove(&self.context.outside(""));
        copy(saved, &self.context.outside(""));
        self.github.inspect(|github| github.forget_all());
    }

    fn results(&self) -> Vec<Contents> {
        let place = |places: &str| places.split('|').map(|place| self.context.path(place)).find(|it| it.exists());
        self.results.iter().map(|places| place(places).map(|path| contents(&path)).unwrap_or_default()).collect()
    }

    /// The workspace's files, for comparison. Build folders contribute only their products, and `luasf`'s state only
    /// its temporary files.
    fn workspace(&self) -> Contents {
        let has = |path: &Path, part: &str| path.iter().any(|it| it == part);
        let is_note =
            |path: &Path| path.starts_with(".luasf") || (path.starts_with("output/build") && !has(path, "bin"));
        let mut files = contents(&self.context.workspace);
        files.retain(|path, _| !is_note(path) || path.to_string_lossy().contains(".luasf-"));
        files
    }
}

#[track_caller]
fn assert_same(found: &Contents, expected: &Contents, what: &str) {
    let names = found.keys().chain(expected.keys());
    let different: Vec<&PathBuf> = names.filter(|name| found.get(*name) != expected.get(*name)).collect();
    assert!(different.is_empty(), "{what} is not as a whole run leaves it: {different:#?}");
}

/// Copies a folder, preserving times and hard links.
fn copy(from: &Path, to: &Path) {
    fs_err::create_dir_all(to).unwrap();
    run(Command::new("cp").arg("-a").arg(from.join(".")).arg(to)).succeeds();
}

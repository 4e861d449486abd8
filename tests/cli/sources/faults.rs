//! Interrupted and concurrent runs. LUASF_TEST_KILLS sets how many kills are tried.

use std::process::{Command, Stdio};
use std::time::Instant;

use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;

use super::fixture::{Pinned, contents};
use crate::support::{Outcome, write};

/// Takes a workspace with upstream and a dependency through every step that writes: fetch, pin, park and replace.
struct Switch {
    pinned: Pinned,
    pins: String,
}

impl Switch {
    const COMMAND: [&str; 3] = ["init", "ME", "--force"];

    fn new() -> Self {
        let pinned = Pinned::new();
        let declaration = "FetchContent_Declare(own GIT_REPOSITORY ../served/SFML GIT_TAG me-oh)";
        let noise: String = (0..200_u32).map(|line| crate::support::sha256(line.to_le_bytes())).collect();
        pinned.sfml.release("me", &[("CMakeLists.txt", declaration), ("large", &noise.repeat(2))]);
        pinned.set("SFML_ME_COMMIT", "");
        Self { pins: pinned.read("versions.conf"), pinned }
    }

    fn rewind(&self) {
        for folder in [self.pinned.path("third_party"), self.pinned.path(".luasf")] {
            fs_err::remove_dir_all(folder).ok();
        }
        self.pinned.write("versions.conf", &self.pins);
        self.pinned.run(&["init"]).succeeds();
        self.pinned.write("third_party/Lua/src/lapi.c", "edited");
        self.pinned.delete("cache");
    }

    /// Calls `disturb` with each of `faults`. Afterwards each folder is the old or the new, and a rerun finishes.
    fn survives<F>(&self, faults: impl FnOnce(std::time::Duration) -> Vec<F>, disturb: impl Fn(F, Command)) {
        let folders = || ["third_party/SFML", "third_party/Lua"].map(|name| contents(&self.pinned.path(name)));
        self.rewind();
        let (old, started) = (folders(), Instant::now());
        self.pinned.run(&Self::COMMAND).succeeds();
        let faults = faults(started.elapsed());
        let (new, clean) = (folders(), contents(&self.pinned.workspace));
        for fault in faults {
            self.rewind();
            disturb(fault, self.pinned.command(&Self::COMMAND));
            for (index, folder) in folders().iter().enumerate() {
                assert!(folder.is_empty() || *folder == old[index] || *folder == new[index]);
            }
            assert!(!self.pinned.run(&Self::COMMAND).succeeds().stderr.contains("damaged"));
            let after = contents(&self.pinned.workspace);
            assert_eq!(Vec::from_iter(after.keys()), Vec::from_iter(clean.keys()));
            assert!(after == clean);
        }
    }
}

#[test]
fn a_kill_or_ctrl_c_at_any_moment_loses_nothing() {
    let count = std::env::var("LUASF_TEST_KILLS").map_or(6, |count| count.parse().unwrap());
    let faults = prop::collection::vec((prop::sample::select(vec!["-KILL", "-INT"]), 0.0..1.0), count);
    let faults = faults.new_tree(&mut TestRunner::deterministic()).unwrap().current();
    Switch::new().survives(
        |whole| faults.into_iter().map(|(signal, share)| (signal, whole.mul_f64(share))).collect(),
        |(signal, delay), mut command| {
            let mut child = command.stderr(Stdio::null()).spawn().unwrap();
            std::thread::sleep(delay);
            Command::new("sh").args(["-c", &format!("kill {signal} {}", child.id())]).status().unwrap();
            child.wait().unwrap();
        },
    );
}

#[test]
fn a_write_that_finds_no_room_fails_cleanly() {
    // A limit on file size makes writes fail as a full disk does. Each of these stops another step.
    Switch::new().survives(
        |_| vec![0, 1, 4, 20, 30],
        |blocks, command| {
            let mut limited = Command::new("sh");
            limited.args(["-c", &format!("trap '' XFSZ; ulimit -f {blocks}; exec \"$@\""), "sh"]);
            limited.arg(command.get_program()).args(command.get_args()).current_dir(command.get_current_dir().unwrap());
            limited.env_clear().envs(command.get_envs().filter_map(|(name, value)| Some((name, value?))));
            Outcome::from(limited.output().unwrap()).fails().says("File too large");
        },
    );
}

#[test]
fn runs_at_the_same_time_share_a_workspace_and_a_cache() {
    let Switch { pinned, pins } = Switch::new();
    write(&pinned.outside("second/versions.conf"), pins);
    let start = |folder| pinned.command(&["-C", folder, "init", "ME"]).stderr(Stdio::piped()).spawn().unwrap();
    let children = [".", "../second", ".", "../second"].map(start);
    let logs = children.map(|child| Outcome::from(child.wait_with_output().unwrap()).succeeds().stderr).concat();
    assert_eq!((logs.matches("Fetched SFML-ME").count(), logs.matches("Downloaded Lua").count()), (1, 1));
    assert!(contents(&pinned.workspace) == contents(&pinned.outside("second")));
}

//! Interrupts, kills, a full disk and a second `luasf`, during generate, build and collect.

use std::collections::HashMap;
use std::os::unix::fs::PermissionsExt;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use fs_err as fs;
use proptest::prelude::RngExt;
use proptest::test_runner::{RngAlgorithm, TestRng};

use crate::support::tiny::Tiny;
use crate::support::{Outcome, signal, wait_until, write};

const PACKAGE: &str = "output/result/embedded";

#[test]
fn an_interrupt_stops_the_compilers() {
    let tiny = Tiny::new();
    let (launcher, pids) = (tiny.outside("slow-launcher"), tiny.outside("pids"));
    let script = format!(
        "#!/bin/sh\ncase \"$*\" in *lapi.c*) echo $$ >'{}'; exec sleep 600;; esac\nexec \"$@\"",
        pids.display()
    );
    write(&launcher, script);
    fs::set_permissions(&launcher, std::fs::Permissions::from_mode(0o755)).unwrap();

    let mut command = tiny.command(&["all"]);
    let mut luasf = command.env("CMAKE_C_COMPILER_LAUNCHER", launcher).stderr(Stdio::null()).spawn().unwrap();
    let compiler = || fs::read_to_string(&pids).ok()?.trim().parse::<u32>().ok();
    wait_until(|| compiler().is_some());
    let status_file = format!("/proc/{}/status", compiler().unwrap());
    signal("INT", luasf.id());

    assert_eq!(luasf.wait().unwrap().code(), Some(130));
    wait_until(|| !fs::read_to_string(&status_file).is_ok_and(|status| status.contains("(sleeping)")));
    tiny.run(&["all"]).succeeds();
}

/// Set LUASF_TEST_KILLS for a longer run.
#[test]
fn a_killed_run_is_finished_by_the_next_with_the_same_bytes() {
    let tiny = Tiny::new();
    tiny.run(&["all"]).succeeds();
    let clean = (tiny.contents("output/LuaSF"), tiny.contents(PACKAGE));

    // Each step, and what to delete so that it has work to do. Configuring takes long, so it is picked seldom.
    let generate = ("generate", "output/build/upstream/generated/LuaSF/src/bindings");
    let compile = ("build", "output/build/upstream/host-Release/LuaGlue/CMakeFiles/LuaGlue.dir");
    let collect = ("collect", ".luasf/collected");
    let steps = [("build", "output/build"), generate, compile, collect, generate, compile, collect];
    let mut whole_runs = HashMap::new();

    let mut random = TestRng::deterministic_rng(RngAlgorithm::ChaCha);
    let kills = std::env::var("LUASF_TEST_KILLS").map_or(4, |count| count.parse().unwrap());
    for (step, lost) in steps.into_iter().cycle().take(kills) {
        let start = || {
            fs::remove_dir_all(tiny.path(lost)).or_else(|_| fs::remove_file(tiny.path(lost))).unwrap();
            tiny.command(&[step]).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap()
        };
        let whole_run: Duration = *whole_runs.entry(lost).or_insert_with(|| {
            let started = Instant::now();
            assert!(start().wait().unwrap().success());
            started.elapsed()
        });
        let mut luasf = start();
        std::thread::sleep(whole_run.mul_f64(random.random()));
        luasf.kill().unwrap();
        luasf.wait().unwrap();

        assert!(tiny.contents("output/LuaSF") == clean.0, "a killed {step} must leave the last bindings whole");
        assert!(tiny.contents(PACKAGE) == clean.1, "a killed {step} must leave the last package whole");
        tiny.run(&["build"]).succeeds();
        tiny.run(&["collect"]).succeeds();
        assert!((tiny.contents("output/LuaSF"), tiny.contents(PACKAGE)) == clean, "after a killed {step}");
    }
}

#[test]
fn a_full_disk_or_a_second_run_damages_nothing() {
    let tiny = Tiny::new();
    let start = || tiny.command(&["all"]).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let both = [start(), start()].map(|luasf| Outcome::from(luasf.wait_with_output().unwrap()).succeeds());
    assert!(both.iter().any(|outcome| outcome.stderr.contains("for another luasf")));
    let clean = (tiny.contents("output/LuaSF"), tiny.contents(PACKAGE));

    let build = "output/build/upstream";
    for (step, lost) in [
        ("collect", ".luasf/collected".to_owned()),
        ("build", format!("{build}/host-Release/bin/Release/embedded/LuaSF.so")),
        ("generate", format!("{build}/generated/LuaSF/CMakeLists.txt")),
    ] {
        fs::remove_file(tiny.path(&lost)).unwrap();
        // A limit on file size makes writes fail as on a full disk.
        let luasf = tiny.command(&[step]);
        let mut limited = Command::new("sh");
        limited
            .args(["-c", "trap '' XFSZ; ulimit -f 2; exec \"$@\"", "sh"])
            .arg(luasf.get_program())
            .args(luasf.get_args());
        limited.current_dir(&tiny.workspace).envs(luasf.get_envs().filter_map(|(name, value)| Some((name, value?))));
        Outcome::from(limited.output().unwrap()).fails();

        assert!((tiny.contents("output/LuaSF"), tiny.contents(PACKAGE)) == clean, "after {step}");
        tiny.run(&["all"]).succeeds();
        assert!((tiny.contents("output/LuaSF"), tiny.contents(PACKAGE)) == clean, "after {step} ran again");
    }
}

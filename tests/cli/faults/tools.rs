//! What becomes of the compilers when `luasf` ends before they do.

use std::os::unix::fs::PermissionsExt;
use std::process::{Child, Stdio};

use fs_err as fs;

use crate::support::tiny::Tiny;
use crate::support::{Outcome, signal, wait_until, write};

/// Starts a build, and waits until the compiler of one file is running `script`.
fn build_until_stuck(tiny: &Tiny, generator: &str, script: &str) -> Child {
    let (launcher, started) = (tiny.outside("launcher"), tiny.outside("started"));
    let root = tiny.outside("");
    write(
        &launcher,
        format!("#!/bin/sh\ncase \"$*\" in *lapi.c*) cd '{}'; {script};; esac\nexec \"$@\"", root.display()),
    );
    fs::set_permissions(&launcher, PermissionsExt::from_mode(0o755)).unwrap();

    let mut command = tiny.command(&["build"]);
    command.env("CMAKE_C_COMPILER_LAUNCHER", launcher).env("CMAKE_GENERATOR", generator);
    let luasf = command.stderr(Stdio::null()).spawn().unwrap();
    wait_until(|| fs::remove_file(&started).is_ok());
    luasf
}

#[test]
fn the_compilers_stop_however_luasf_ends() {
    let tiny = Tiny::new();
    tiny.run(&["init"]).succeeds();
    for (generator, name) in [("Ninja", "INT"), ("Ninja", "KILL"), ("Unix Makefiles", "INT")] {
        let mut luasf = build_until_stuck(&tiny, generator, "touch started; exec sleep 600");
        signal(name, &[luasf.id()]);
        assert_eq!(luasf.wait().unwrap().code(), None);
        wait_until(|| tiny.processes().is_empty());
    }
}

#[test]
fn the_next_run_waits_for_a_tool_that_is_slow_to_stop() {
    let tiny = Tiny::new();
    tiny.run(&["init"]).succeeds();
    let script = "trap '' TERM; touch started; until [ -e may-stop ]; do sleep 0.05; done; exit 1";
    let mut luasf = build_until_stuck(&tiny, "Unix Makefiles", script);
    luasf.kill().and_then(|()| luasf.wait()).unwrap();

    let log = fs::File::create(tiny.outside("log")).unwrap().into_file();
    let mut next = tiny.command(&["init"]).stderr(log).spawn().unwrap();
    let is_waiting = || fs::read_to_string(tiny.outside("log")).unwrap().contains("Waiting");
    wait_until(|| is_waiting() || next.try_wait().unwrap().is_some());
    write(&tiny.outside("may-stop"), "");
    Outcome::from(next.wait_with_output().unwrap()).succeeds();
    assert!(is_waiting());
}

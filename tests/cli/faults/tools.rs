//! What happens to the compilers and their partial output when `luasf` exits before they do.

use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};

use fs_err as fs;

use super::inject::{interruptible, run};
use crate::support::tiny::Tiny;
use crate::support::{Outcome, files_under, signal, wait_until, write};

/// A build that runs `script` before compiling Lua. In the script, `$root` is the folder that holds the workspace.
fn build_with(tiny: &Tiny, generator: &str, script: &str) -> Command {
    let (launcher, root) = (tiny.outside("launcher"), tiny.outside("").display().to_string());
    write(&launcher, format!("#!/bin/sh\nroot='{root}'\ncase \"$*\" in *Lua.c*) {script};; esac\nexec ccache \"$@\""));
    fs::set_permissions(&launcher, PermissionsExt::from_mode(0o755)).unwrap();
    let mut command = interruptible(&tiny.command(&["build"]));
    command.env("CMAKE_C_COMPILER_LAUNCHER", launcher).env("CMAKE_GENERATOR", generator);
    command
}

/// Starts `build_with`, and waits until the script has created `$root/started`.
fn build_until_stuck(tiny: &Tiny, generator: &str, script: &str) -> Child {
    let luasf = build_with(tiny, generator, script).stderr(Stdio::null()).spawn().unwrap();
    wait_until(|| fs::remove_file(tiny.outside("started")).is_ok());
    luasf
}

#[test]
fn the_compilers_stop_however_luasf_ends() {
    let tiny = Tiny::new();
    tiny.run(&["init"]).succeeds();
    for (generator, name) in [("Ninja", "INT"), ("Ninja", "KILL"), ("Unix Makefiles", "INT")] {
        let mut luasf = build_until_stuck(&tiny, generator, "touch $root/started; exec sleep 600");
        signal(name, &[luasf.id()]);
        assert_eq!(luasf.wait().unwrap().code(), None);
        wait_until(|| tiny.processes().is_empty());
    }
}

#[test]
fn the_next_run_waits_for_a_tool_that_is_slow_to_stop() {
    let tiny = Tiny::new();
    tiny.run(&["init"]).succeeds();
    let script = "trap '' TERM; touch $root/started; until [ -e $root/may-stop ]; do sleep 0.05; done; exit 1";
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

#[test]
fn neither_half_an_object_file_nor_a_daemon_nor_a_damaged_cmake_file_holds_up_a_build() {
    let tiny = Tiny::new();
    tiny.run(&["init"]).succeeds();
    let half_written = r#"while [ "$1" != -o ]; do shift; done; echo half >"$2"; touch $root/started; exec sleep 600"#;
    let mut luasf = build_until_stuck(&tiny, "Unix Makefiles", half_written);
    // Make is stopped first, or it would delete the half-written file.
    signal("STOP", &tiny.processes());
    signal("KILL", &tiny.processes());
    luasf.wait().unwrap();

    let mut build = build_with(&tiny, "Unix Makefiles", "setsid sleep 600 & :");
    run(&mut build).succeeds();
    assert!(!tiny.processes().is_empty(), "the build waited for the daemon");
    signal("KILL", &tiny.processes());

    for file in ["build-info-Release.json", "CMakeFiles/VerifyGlobs.cmake"] {
        tiny.write(&format!("output/build/upstream/host-Release/{file}"), "half(");
        run(&mut build).succeeds();
    }
    tiny.lua("assert(sf.scale(4) == 8)").succeeds();
}

#[test]
fn an_object_file_that_is_replaced_after_a_kill_is_compiled_again_and_the_others_are_kept() {
    let tiny = Tiny::new();
    tiny.run(&["init"]).succeeds();
    run(&mut build_with(&tiny, "Ninja", ":")).succeeds();
    let folder = tiny.path("output/build/upstream/host-Release");
    let object = |name: &str| folder.join(files_under(&folder).into_iter().find(|it| it.ends_with(name)).unwrap());
    let modified = |path: &Path| fs::metadata(path).unwrap().modified().unwrap();
    let (damaged, kept) = (object("luac.c.o"), object("LuaSF.cpp.o"));
    let (bytes, damaged_time, kept_time) = (fs::read(&damaged).unwrap(), modified(&damaged), modified(&kept));

    fs::remove_file(object("Lua.c.o")).unwrap();
    let mut luasf = build_until_stuck(&tiny, "Ninja", "sleep 1; touch $root/started; exec sleep 600");
    luasf.kill().and_then(|()| luasf.wait()).unwrap();
    wait_until(|| tiny.processes().is_empty());
    // With its old date restored, Ninja considers the file up to date.
    write(&damaged, "");
    std::fs::File::options().write(true).open(&damaged).unwrap().set_modified(damaged_time).unwrap();

    run(&mut build_with(&tiny, "Ninja", ":")).succeeds();
    assert!(fs::read(&damaged).unwrap() == bytes);
    assert_eq!(modified(&kept), kept_time);
}

//! A command leaves what a clean run would make from the present inputs, or fails and names the step to run.

mod borrowing;
mod model;
mod outside;

use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::Command;
use std::time::{Duration, UNIX_EPOCH};

use fs_err as fs;

use crate::support::package::{Fixture, LINUX};
use crate::support::tiny::{Tiny, fixture};
use crate::support::{Context, Outcome, files_under, in_place_of, write};

const BUILD: &str = "output/build/upstream/host-Release";
const BIN: &str = "output/build/upstream/host-Release/bin/Release/embedded";

/// Writes a file as dpkg and tar do, with a date in the past.
fn write_old(path: &Path, bytes: impl AsRef<[u8]>) {
    write(path, bytes);
    std::fs::File::open(path).unwrap().set_modified(UNIX_EPOCH + Duration::from_secs(1_000_000_000)).unwrap();
}

/// Writes a C compiler wrapper that sets Lua's `package.cpath` to `mark`. Every such wrapper has the same size and
/// date.
fn write_compiler(path: &Path, mark: u8) {
    write_old(path, format!("#!/bin/sh\nexec /usr/bin/cc '-DLUA_CPATH_DEFAULT=\"{mark}\"' \"$@\"\n"));
    fs::set_permissions(path, PermissionsExt::from_mode(0o755)).unwrap();
}

/// The rules of tiny-sfml, with or without `sf.scale`.
fn rules(without_scale: bool) -> String {
    let more = if without_scale { "rules:\n  sf::scale: { exclude: a test }\n" } else { "" };
    fs::read_to_string(fixture("tiny-rules.yaml")).unwrap() + more
}

/// A CMake command that gives every shared library the build id `mark`.
fn linker_flags(mark: u8) -> String {
    format!("set(CMAKE_SHARED_LINKER_FLAGS_INIT -Wl,--build-id=0x0{mark})\n")
}

fn built() -> Tiny {
    let tiny = Tiny::new();
    tiny.run(&["init"]).succeeds();
    tiny.run(&["build"]).succeeds();
    tiny
}

#[test]
fn an_edited_rule_stops_every_later_step_until_the_earlier_ones_have_run() {
    let tiny = built();
    tiny.run(&["collect"]).succeeds();
    tiny.write("variants/SFML.yaml", rules(true));
    tiny.run(&["collect"]).fails().says("variants/SFML.yaml changed").says("run `luasf build Release`");
    tiny.run(&["pack", "--source-only"]).fails().says("run `luasf generate`");
    tiny.lua("").fails().says("variants/SFML.yaml changed");

    tiny.run(&["build", "-v"]).succeeds().says("upstream SFML: variants/SFML.yaml changed").says("cmake --build");
    tiny.run(&["pack"]).fails().says("the collected package is out of date").says("`luasf collect Release`");
    tiny.run(&["collect"]).succeeds();
    tiny.run(&["pack"]).succeeds();
    assert!(!tiny.read("output/result/embedded/stub/LuaSF.d.lua").contains("scale"));
    let again = tiny.run(&["build", "-v"]).succeeds().stderr;
    assert!(again.lines().all(|line| line.starts_with("Fresh") || line.starts_with("Finished")), "{again}");

    tiny.run(&["build", "--", "-DCMAKE_BUILD_TYPE=Debug"]).fails().says("`luasf build Debug`");
    tiny.run(&["build", "--", "-D", "CMAKE_BUILD_TYPE:STRING=Debug"]).fails().says("this is a Release build");
    tiny.run(&["collect"]).succeeds();
    tiny.write("debug.cmake", "set(CMAKE_BUILD_TYPE Debug CACHE STRING \"\" FORCE)");
    tiny.run(&["build", "--", "-Cdebug.cmake"]).fails().says("`luasf build Debug`");
    tiny.run(&["collect"]).fails().says("did not finish");
}

#[test]
fn damage_in_the_build_folder_is_found_and_mended() {
    let tiny = built();
    let (whole, objects) = (tiny.contents(BIN), tiny.times(&format!("{BUILD}/CMakeFiles/LuaSF_bindings.dir")));
    let object = files_under(&tiny.path(BUILD)).into_iter().find(|file| file.ends_with("Counter.cpp.o")).unwrap();
    for file in [tiny.path(BIN).join("LuaSF.so"), tiny.path(BUILD).join(object)] {
        let (size, time) = file.metadata().map(|it| (it.len(), it.modified().unwrap())).unwrap();
        write(&file, vec![0; size as usize]);
        std::fs::File::open(&file).unwrap().set_modified(time).unwrap();
        tiny.lua("").fails().says("changed").says("run `luasf build Release`");
        tiny.run(&["build"]).succeeds();
        assert!(tiny.contents(BIN) == whole);
    }
    assert_eq!(tiny.times(&format!("{BUILD}/CMakeFiles/LuaSF_bindings.dir")), objects, "too much was compiled");
}

#[test]
fn an_installed_header_or_library_with_an_old_date_is_used() {
    let tiny = Tiny::new();
    let (source, prefix) = (&tiny.repository.path, tiny.outside("prefix"));
    let (header, library) = (prefix.join("include/SFML/Extras.hpp"), prefix.join("libsystem.a"));
    for file in files_under(&source.join("include")) {
        write(&prefix.join("include").join(&file), fs::read(source.join("include").join(&file)).unwrap());
    }
    let install_library = |operator: &str| {
        write(&source.join("src/Arithmetic.cpp"), format!("int sum(int a, int b) {{ return a {operator} b; }}"));
        let script = "c++ -fPIC -Iinclude -c src/Counter.cpp src/Arithmetic.cpp && ar rcD new.a Counter.o Arithmetic.o";
        Outcome::from(Command::new("sh").args(["-c", script]).current_dir(source).output().unwrap()).succeeds();
        write_old(&library, fs::read(source.join("new.a")).unwrap());
    };
    install_library("+");
    write(&prefix.join("SFMLConfigVersion.cmake"), "set(PACKAGE_VERSION 3.1.0)\nset(PACKAGE_VERSION_COMPATIBLE ON)");
    let import = "foreach(module Graphics Window Audio Network System)\n\
                  add_library(SFML::${module} STATIC IMPORTED)\n\
                  set_target_properties(SFML::${module} PROPERTIES IMPORTED_LOCATION ${CMAKE_CURRENT_LIST_DIR}/libsystem.a\n\
                  INTERFACE_INCLUDE_DIRECTORIES ${CMAKE_CURRENT_LIST_DIR}/include)\n\
                  endforeach()";
    write(&prefix.join("SFMLConfig.cmake"), import);
    let answers = || {
        tiny.run(&["build"]).succeeds();
        tiny.lua("print(sf.scale(4, 3), sf.Counter.new(5):add(2))").succeeds().stdout
    };
    tiny.run(&["init", "--sfml-prefix", prefix.to_str().unwrap()]).succeeds();
    assert_eq!(answers(), "12\t7\n");

    write_old(&header, fs::read_to_string(&header).unwrap().replace("factor * value", "factor + value"));
    tiny.run(&["collect"]).fails().says("Extras.hpp changed");
    assert_eq!(answers(), "7\t7\n");
    install_library("*");
    tiny.run(&["collect"]).fails().says("libsystem.a changed");
    assert_eq!(answers(), "7\t10\n");
}

#[test]
fn another_compiler_or_an_edit_below_the_toolchain_file_is_built_with() {
    let tiny = Tiny::new();
    let (first, second) = (tiny.outside("first"), tiny.outside("second"));
    let path = format!("{}:{}:{}", first.display(), second.display(), std::env::var("PATH").unwrap());
    let run = |args: &[&str]| Outcome::from(tiny.command(args).env("PATH", &path).output().unwrap());
    tiny.write("toolchain.cmake", "include(${CMAKE_CURRENT_LIST_DIR}/flags.cmake)");
    tiny.write("flags.cmake", linker_flags(0));
    run(&["init", "--toolchain-file", "toolchain.cmake"]).succeeds();
    for (folder, mark) in [(&second, 0), (&second, 1), (&first, 0)] {
        write_compiler(&folder.join("cc"), mark);
        run(&["collect"]).fails().says("hint: run `luasf");
        run(&["build"]).succeeds();
        tiny.lua(&format!("assert(package.cpath:sub(-1) == '{mark}', package.cpath)")).succeeds();
    }

    let before = tiny.contents(BIN);
    write_old(&tiny.path("flags.cmake"), linker_flags(1));
    run(&["build", "-v"]).succeeds().says("flags.cmake changed");
    assert!(tiny.contents(BIN) != before);
}

#[test]
fn a_warning_shows_again_while_its_step_is_skipped() {
    let tiny = Tiny::new();
    tiny.run(&["init"]).succeeds();
    tiny.write("variants/SFML.yaml", rules(true).replace("sf::scale", "sf::nowhere"));
    tiny.run(&["generate"]).succeeds().says("Generating").says("sf::nowhere");
    assert!(!tiny.run(&["generate"]).succeeds().says("sf::nowhere").stderr.contains("Generating"));
    tiny.write("variants/SFML.yaml", rules(false));
    assert!(!tiny.run(&["generate"]).succeeds().stderr.contains("warning"));
    tiny.write("variants/my.yaml", "");
    tiny.run(&["generate"]).succeeds().says("variants/my.yaml is not read");
    tiny.run(&["generate", "-v"]).succeeds().says("Fresh set of bindings").says("variants/my.yaml is not read");
}

#[test]
fn collect_after_a_switch_of_variant_names_commands_that_exist() {
    let tiny = built();
    tiny.run(&["init", "ME"]).succeeds();
    tiny.run(&["collect"]).fails().says("`luasf build ME`");
}

#[test]
fn new_says_that_it_keeps_a_games_package() {
    let context = Context::new();
    context.write("game/local.cmake", "# Written by `luasf new` for this machine.");
    context.write("game/LuaSF/half", "");
    let outcome = context.run(&["--offline", "new", "game"]).succeeds();
    assert!(
        !outcome.says("Kept the files in game").says("to refresh game/LuaSF, delete it").stderr.contains("Created")
    );
}

#[test]
fn stray_files_are_neither_compiled_nor_shipped() {
    let tiny = built();
    let generated = "output/build/upstream/generated";
    for folder in ["runtime", generated] {
        for name in ["LuaSF/src/.#stray.cpp", "LuaGlue/src/._stray.cpp", "LuaGlue/include/stray.hpp~"] {
            tiny.write(&format!("{folder}/{name}"), b"\xff");
        }
    }
    for name in ["SFML/include/SFML/.DS_Store", "SFML/include/SFML/.#stray.hpp", "SFML/Thumbs.db", "Lua/src/._stray.c"]
    {
        tiny.write(&format!("third_party/{name}"), b"\xff");
    }
    tiny.run(&["init"]).succeeds();
    tiny.run(&["build", "--", "-DLUASF_GENERATE_LUA_STUB=OFF"]).succeeds().says("Configuring");
    tiny.run(&["collect"]).succeeds();
    let shipped = ["output/result", "output/LuaSF", "output/LuaGlue"].map(|it| files_under(&tiny.path(it)));
    let shipped = format!("{shipped:?}");
    assert!(!shipped.contains("stray") && !shipped.contains("DS_Store"), "{shipped}");
}

#[test]
fn a_moved_workspace_does_not_go_by_the_files_at_its_old_place() {
    let tiny = Tiny::new();
    tiny.run(&["init"]).succeeds();
    tiny.run(&["generate"]).succeeds();
    fs::rename(&tiny.workspace, tiny.outside("moved")).and_then(|()| fs::create_dir(&tiny.workspace)).unwrap();
    tiny.run(&["-C", "../moved", "pack", "--source-only"]).fails().says("the workspace's path changed");
}

#[test]
fn reset_gets_past_damaged_choices() {
    let tiny = Tiny::new();
    tiny.write(".luasf/choices.json", "{ half");
    tiny.run(&["init"]).fails().says("choices.json").says("--reset");
    tiny.run(&["init", "--reset"]).succeeds();
    tiny.run(&["init"]).succeeds();
}

#[test]
fn new_leaves_a_foreign_project_alone() {
    let context = Context::new();
    context.write("theirs/CMakeLists.txt", "include(\"${CMAKE_CURRENT_SOURCE_DIR}/local.cmake\" OPTIONAL)");
    context.run(&["--offline", "new", "theirs"]).fails().says("theirs is not empty");
    assert_eq!(files_under(&context.path("theirs")).len(), 1);
}

#[test]
fn doctor_and_check_work_in_a_read_only_folder() {
    let context = Fixture::new(&LINUX, "upstream").context;
    let archives = context.run(&["pack"]).succeeds().stdout;
    let run = |args: &[&str]| {
        let (luasf, script) = (context.command(args), r#"mount -o bind,ro "$PWD" "$PWD" && cd "$PWD" && exec "$@""#);
        let mut command = in_place_of(&luasf, "unshare");
        command.args(["--mount", "--map-root-user", "sh", "-c", script, "sh"]).arg(luasf.get_program()).args(args);
        Outcome::from(command.output().unwrap())
    };
    run(&["pack"]).fails().says("Read-only file system");
    run(&["check", archives.lines().last().unwrap()]).succeeds();
    write(&context.outside("prefix/include/SFML/Config.hpp"), "");
    run(&["doctor", "--sfml-prefix", context.outside("prefix").to_str().unwrap()]).succeeds();
}

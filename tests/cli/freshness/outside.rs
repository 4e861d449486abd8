//! Build inputs that neither CMake's file API nor the build tool reports.

use super::*;
use crate::support::binaries::{run, tar};

/// Whether the built library holds `text`.
fn has(tiny: &Tiny, text: &str) -> bool {
    memchr::memmem::find(&fs::read(tiny.path(BIN).join("LuaSF.so")).unwrap(), text.as_bytes()).is_some()
}

/// Makes libNAME.a, whose symbol NAME holds the text `NAME-markN`.
fn install_library(folder: &Path, name: &str, mark: u8) {
    write(&folder.join("mark.c"), format!("const char {name}[] = \"{name}-mark{mark}\";"));
    let script = format!("cc -fPIC -c mark.c && ar rcD lib{name}.a mark.o");
    Outcome::from(Command::new("sh").args(["-c", &script]).current_dir(folder).output().unwrap()).succeeds();
}

#[test]
fn what_a_script_reads_from_a_file_or_the_environment_is_built_with() {
    let tiny = Tiny::new();
    let toolchain = "file(READ ${CMAKE_CURRENT_LIST_DIR}/mark.txt mark)\n\
                     set(CMAKE_SHARED_LINKER_FLAGS_INIT -Wl,-rpath,/${mark}-$ENV{MARK}-${PRELOADED})";
    tiny.write("toolchain.cmake", toolchain);
    tiny.write("mark.txt", "file1");
    tiny.write("cache.cmake", "");
    tiny.run(&["init", "--toolchain-file", "toolchain.cmake"]).succeeds();
    let build = |mark: &str, says: &str, expected: &str| {
        let mut command = tiny.command(&["build", "-v", "--", "-C", "cache.cmake"]);
        Outcome::from(command.env("MARK", mark).output().unwrap()).succeeds().says(says);
        assert!(has(&tiny, expected), "{expected}");
    };
    build("env1", "Configuring", "/file1-env1-");
    build("env1", "Fresh Release build", "/file1-env1-");
    tiny.lua("").succeeds();
    build("env2", "MARK changed", "/file1-env2-");
    write_old(&tiny.path("mark.txt"), "file2");
    build("env2", "mark.txt changed", "/file2-env2-");
    tiny.write("cache.cmake", "include(${CMAKE_CURRENT_LIST_DIR}/more.cmake)");
    for (mark, says) in [("cache1", "cache.cmake changed"), ("cache2", "more.cmake changed")] {
        tiny.write("more.cmake", format!("set(PRELOADED {mark} CACHE STRING \"\")"));
        build("env2", says, &format!("/file2-env2-{mark}"));
    }
}

#[test]
fn a_library_or_response_file_that_flags_name_is_built_with() {
    let tiny = Tiny::new();
    let folder = tiny.outside("my libraries");
    let install = |name: &str, mark: u8| install_library(&folder, name, mark);
    let place = folder.display();
    let search = format!("-L\"{place}\" -lsearched \"-Wl,-Map={place}/written.map\"");
    let respond = |mark: u8| write(&folder.join("f.rsp"), format!("{search} -Wl,-rpath,/rsp{mark}"));
    let flags = format!("-DCMAKE_SHARED_LINKER_FLAGS=-usearched -unamed \"@{place}/f.rsp\" \"{place}/libnamed.a\"");
    let build = |says: &str, expected: &str| {
        tiny.run(&["build", "-v", "--", &flags]).succeeds().says(says);
        assert!(has(&tiny, expected), "{expected}");
    };
    install("searched", 1);
    install("named", 1);
    respond(1);
    tiny.run(&["init"]).succeeds();
    build("Configuring", "searched-mark1");
    build("Fresh Release build", "named-mark1");
    for name in ["searched", "named"] {
        install(name, 2);
        tiny.run(&["collect"]).fails().says(&format!("lib{name}.a changed"));
        build("Building", &format!("{name}-mark2"));
    }
    respond(2);
    build("f.rsp changed", "/rsp2");
}

#[test]
fn what_a_script_finds_or_learns_from_a_program_is_built_with() {
    let tiny = Tiny::new();
    let toolchain = "file(GLOB_RECURSE found RELATIVE ${CMAKE_CURRENT_LIST_DIR}/marks ${CMAKE_CURRENT_LIST_DIR}/marks/*.mark)\n\
                     if(EXISTS ${CMAKE_CURRENT_LIST_DIR}/told.txt)\n\
                     execute_process(COMMAND cat ${CMAKE_CURRENT_LIST_DIR}/told.txt OUTPUT_VARIABLE told)\n\
                     endif()\n\
                     set(CMAKE_SHARED_LINKER_FLAGS_INIT -Wl,-rpath,/found-${found}-${told}-)";
    tiny.write("toolchain.cmake", toolchain);
    tiny.run(&["init", "--toolchain-file", "toolchain.cmake"]).succeeds();
    let build = |says: &str, expected: &str| {
        tiny.run(&["build", "-v"]).succeeds().says(says);
        assert!(has(&tiny, expected), "{expected}");
    };
    build("Configuring", "/found---");
    build("Fresh Release build", "/found---");
    for (file, expected) in [("marks/deep/one.mark", "/found-deep/one.mark--"), ("told.txt", "one.mark-first-")] {
        tiny.write(file, "first");
        tiny.run(&["collect"]).fails().says(&format!("{file} is new"));
        build("Configuring", expected);
    }
    tiny.write("told.txt", "second");
    build("cannot tell all that", "one.mark-second-");
    tiny.run(&["collect"]).succeeds();
}

#[test]
fn a_library_that_the_linker_finds_by_itself_or_through_a_script_is_built_with() {
    let tiny = Tiny::new();
    let folder = tiny.outside("libraries");
    let install = |name: &str, mark: u8| install_library(&folder, name, mark);
    install("implicit", 1);
    install("scripted", 1);
    write(&folder.join("libindirect.so"), format!("INPUT({}/libscripted.a)", folder.display()));
    let build = |says: &str, expected: &str| {
        let flags = "-DCMAKE_SHARED_LINKER_FLAGS=-uimplicit -uscripted -limplicit -lindirect";
        let mut command = tiny.command(&["build", "-v", "--", flags]);
        Outcome::from(command.env("LIBRARY_PATH", &folder).output().unwrap()).succeeds().says(says);
        assert!(has(&tiny, expected), "{expected}");
    };
    tiny.run(&["init"]).succeeds();
    build("Configuring", "implicit-mark1");
    build("Fresh Release build", "scripted-mark1");
    for name in ["implicit", "scripted"] {
        install(name, 2);
        build(&format!("lib{name}.a changed"), &format!("{name}-mark2"));
    }
}

/// Only MSVC reads INCLUDE, and its build tools do not report the headers there.
#[test]
fn a_change_in_the_folders_of_msvcs_system_headers_empties_the_build_folder() {
    let tiny = Tiny::new();
    let header = tiny.outside("kits/ucrt/stdio.h");
    let build = |says: &str| {
        let mut command = tiny.command(&["build", "-v"]);
        Outcome::from(command.env("INCLUDE", tiny.outside("kits")).output().unwrap()).succeeds().says(says);
    };
    write(&header, "// 1");
    tiny.run(&["init"]).succeeds();
    build("Configuring");
    build("Fresh Release build");
    write_old(&header, "// 2");
    tiny.run(&["collect"]).fails().says("stdio.h changed");
    build("Emptying");
}

/// An archive's files are older than anything that a project has built from an earlier copy.
#[test]
fn a_project_is_rebuilt_when_its_copy_of_luasf_is_replaced_from_an_archive() {
    let tiny = Tiny::new();
    let cmake = |folder: &Path, args: &[&str]| run(Command::new("cmake").args(args).current_dir(folder));
    let sources = format!("-DLUASF_SFML_ROOT={}", tiny.path("third_party/SFML").display());
    let lua = format!("-DLUASF_LUA_ROOT={}", tiny.path("third_party/Lua").display());
    let project = "cmake_minimum_required(VERSION 3.21)\nproject(Game C CXX)\nadd_subdirectory(LuaSF)\n\
                   add_executable(game main.cpp)\ntarget_link_libraries(game PRIVATE LuaSF::LuaSF)\n\
                   luasf_copy_runtime_files(game)\n";
    for (style, mark) in [("source", 1), ("embedded", 2), ("source", 3), ("embedded", 4)] {
        tiny.write("runtime/LuaSF/include/Mark.hpp", format!("#define MARK {mark}\n"));
        tiny.run(&["init"]).succeeds();
        let folder = tiny.outside(style);
        let is_new = !folder.exists();
        if is_new {
            write(&folder.join("CMakeLists.txt"), project);
            write(&folder.join("main.cpp"), "#include <Mark.hpp>\nint main() { return MARK; }\n");
        } else {
            fs::remove_dir_all(folder.join("LuaSF")).unwrap();
        }
        let steps: &[&[&str]] = if style == "source" {
            &[&["generate"], &["pack", "--source-only"]]
        } else {
            &[&["build"], &["collect"], &["pack"]]
        };
        let packed = steps.iter().map(|step| tiny.run(step).succeeds().stdout).fold(String::new(), |_, last| last);
        let archive = tiny.path(packed.lines().last().unwrap());
        run(tar(&folder)
            .arg("-xzf")
            .arg(archive)
            .args((style == "embedded").then_some("--transform=s,^[^/]*,LuaSF,S")));
        if is_new {
            cmake(&folder, &["-S.", "-Bbuild", "-GNinja", &sources, &lua]);
        }
        // One object file shows it, and spares compiling the library.
        cmake(&folder, &["--build", "build", "--target", "CMakeFiles/game.dir/main.cpp.o"]);
        run(Command::new("c++").args(["build/CMakeFiles/game.dir/main.cpp.o", "-o", "mark"]).current_dir(&folder));
        assert_eq!(Command::new(folder.join("mark")).status().unwrap().code(), Some(mark), "{style}");
    }
}

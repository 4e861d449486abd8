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
    tiny.run(&["init"]).succeeds();
    let stems = [("source", "LuaSF-source"), ("embedded", "LuaSF-embedded")];
    for mark in 1..=2 {
        tiny.write("runtime/LuaSF/include/Mark.hpp", format!("#define MARK {mark}\n"));
        tiny.write("variants/SFML.yaml", rules(mark == 2));
        if mark == 2 {
            for name in ["LuaSF/include/Later.hpp", "LuaSF/include/Edited.hpp", "LuaGlue/include/LaterGlue.hpp"] {
                tiny.write(&format!("runtime/{name}"), "");
            }
        }
        let packed = ["build", "collect", "pack"].map(|step| tiny.run(&[step]).succeeds().stdout);
        for (style, stem) in stems {
            let archive = packed[2].lines().find(|line| line.contains(stem)).unwrap();
            fs::copy(tiny.path(archive), tiny.outside(&format!("{style}-{mark}.tar.gz"))).unwrap();
        }
    }

    let sources = format!("-DLUASF_SFML_ROOT={}", tiny.path("third_party/SFML").display());
    let lua = format!("-DLUASF_LUA_ROOT={}", tiny.path("third_party/Lua").display());
    let project = "cmake_minimum_required(VERSION 3.21)\nproject(Game C CXX)\nadd_subdirectory(LuaSF)\n\
                   add_executable(game main.cpp)\ntarget_link_libraries(game PRIVATE LuaSF::LuaSF)\n\
                   luasf_copy_runtime_files(game)\n";
    let main = "#include <Mark.hpp>\n\
                #if __has_include(<Later.hpp>) || __has_include(<LaterGlue.hpp>)\n\
                int main() { return MARK + 10; }\n#else\nint main() { return MARK; }\n#endif\n";
    for (style, _) in stems {
        let folder = tiny.outside(style);
        write(&folder.join("CMakeLists.txt"), project);
        write(&folder.join("main.cpp"), main);
        let cmake = |args: &[&str]| run(Command::new("cmake").args(args).current_dir(&folder));
        let status_after_extracting = |mark: u8| {
            let rename = (style == "embedded").then_some("--transform=s,^[^/]*,LuaSF,S");
            run(tar(&folder).arg("-xzf").arg(tiny.outside(&format!("{style}-{mark}.tar.gz"))).args(rename));
            if !folder.join("build").exists() {
                cmake(&["-S.", "-Bbuild", "-GNinja", &sources, &lua]);
            }
            // One object file shows it, and spares compiling the library.
            cmake(&["--build", "build", "--target", "CMakeFiles/game.dir/main.cpp.o"]);
            run(Command::new("c++").args(["build/CMakeFiles/game.dir/main.cpp.o", "-o", "mark"]).current_dir(&folder));
            Command::new(folder.join("mark")).status().unwrap().code().unwrap()
        };
        assert_eq!([1, 2].map(status_after_extracting), [1, 12], "{style}");
        let edited = folder.join("LuaSF/include/Edited.hpp");
        write(&edited, "// mine");
        assert_eq!(status_after_extracting(1), 1, "{style}");
        assert_eq!(fs::read_to_string(edited).unwrap(), "// mine");
        assert!(!cmake(&["--build", "build", "--target", "CMakeFiles/game.dir/main.cpp.o"]).contains("Configuring"));

        fs::remove_dir_all(folder.join("LuaSF")).unwrap();
        assert_eq!(status_after_extracting(2), 12, "{style}");
    }

    // The same for a copy that is the top-level project, with Make.
    let folder = tiny.outside("top");
    fs::create_dir(&folder).unwrap();
    let cmake = |args: &[&str]| run(Command::new("cmake").args(args).current_dir(&folder));
    let stubs = [1, 2, 1].map(|mark| {
        run(tar(&folder).arg("-xzf").arg(tiny.outside(&format!("source-{mark}.tar.gz"))));
        if !folder.join("build").exists() {
            cmake(&["-SLuaSF", "-Bbuild", "-GUnix Makefiles", &sources, &lua]);
        }
        cmake(&["--build", "build", "--target", "LuaSF_lua_stub"]);
        fs::read(folder.join("build/LuaSF.d.lua")).unwrap()
    });
    assert!(stubs[0] != stubs[1] && stubs[0] == stubs[2]);
}

//! generate, build, collect and run on the host.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX, EXE_SUFFIX};
use std::ffi::OsString;
use std::path::Path;
use std::process::Command;

use fs_err as fs;

use crate::support::tiny::{Tiny, fixture};
use crate::support::{Context, Outcome, files_under, in_checkout, native, remove, write};

/// Removes the files but keeps the folders, since MSVC's helpers may still use one as their working directory.
pub fn remove_files(folder: &Path) {
    files_under(folder).iter().for_each(|file| remove(&folder.join(file)));
}

pub fn assert_versioned_names_are_links(package: &Path) {
    let (link, library) = match std::env::consts::OS {
        // A DLL has one name.
        "windows" => return assert!(package.join("bin/sfml-audio.dll").is_file()),
        "macos" => ("libsfml-audio.3.1.dylib", "libsfml-audio.3.1.0.dylib"),
        _ => ("libsfml-audio.so.3.1", "libsfml-audio.so.3.1.0"),
    };
    assert_eq!(fs::read_link(package.join("bin").join(link)).unwrap(), Path::new(library));
}

/// Moves the collected package out of the workspace, and builds and runs the example host on it.
pub fn run_example_on_package(tiny: &Tiny) {
    let project = tiny.outside("embed [1]/packaged");
    for file in ["main.cpp", "packaged/CMakeLists.txt"] {
        write(&tiny.outside("embed [1]").join(file), fs::read(in_checkout("examples/embed").join(file)).unwrap());
    }
    fs::rename(tiny.path("output/result/embedded"), project.join("LuaSF")).unwrap();
    remove_files(&tiny.path("output"));

    let run = |program: &Path, args: &[&str]| {
        Outcome::from(Command::new(program).args(args).current_dir(&project).output().unwrap()).succeeds()
    };
    let checks = format!("-DCMAKE_PROJECT_Game_INCLUDE={}", fixture("package-items.cmake"));
    let beside_the_cache = format!("-DCMAKE_RUNTIME_OUTPUT_DIRECTORY_RELEASE={}", project.join("build").display());
    run(Path::new("cmake"), &["-S.", "-Bbuild", &checks, "-DCMAKE_BUILD_TYPE=Release", &beside_the_cache]);
    run(Path::new("cmake"), &["--build", "build", "--config", "Release"]);
    run(&project.join("LuaSF/tools/luac"), &["-o", "tiny.luac", &fixture("tiny.lua")]);
    // The program must need only what was copied beside it.
    fs::rename(project.join("LuaSF"), project.join("gone")).unwrap();
    assert_eq!(run(&project.join("build/game"), &["tiny.luac"]).stdout, "counted to 42\n");
}

#[test]
fn the_package_works_away_from_the_workspace() {
    let tiny = Tiny::new();
    let summary = tiny.run(&["all"]).succeeds().stdout;
    for made in ["output/LuaSF", &format!("embedded/LuaSF{DLL_SUFFIX}"), "output/result/embedded"] {
        assert!(summary.lines().any(|line| line.ends_with(&native(made)) && line.contains("iB ")), "{summary}");
    }

    let package = tiny.path("output/result/embedded");
    for name in "CMakeLists.txt README.md callback_codecs.json sfml_api.json cmake/LuaSFTargets.cmake stub/LuaSF.d.lua \
                 include/LuaSF.hpp include/LuaGlue/Lifecycle.hpp include/SFML/Tiny.hpp include/lua.h"
        .split(' ')
    {
        assert!(package.join(name).is_file(), "{name} is missing");
    }
    for stem in ["LuaSF", &format!("{DLL_PREFIX}lua"), &format!("{DLL_PREFIX}LuaGlue")] {
        assert!(package.join(format!("bin/{stem}{DLL_SUFFIX}")).is_file(), "{stem} is missing");
    }
    assert_versioned_names_are_links(&package);

    let before = tiny.times("output/result");
    tiny.run(&["collect"]).succeeds();
    assert_eq!(tiny.times("output/result"), before);
    run_example_on_package(&tiny);
}

#[test]
fn only_what_changed_is_done_again() {
    let tiny = Tiny::new();
    tiny.run(&["init"]).succeeds();
    tiny.run(&["build"]).succeeds().says("Generating").says("Configuring");
    let before = tiny.times("output");
    let again = tiny.run(&["build", "release"]).succeeds();
    assert!(!again.stderr.contains("Generating") && !again.stderr.contains("Configuring"), "{}", again.stderr);
    assert_eq!(tiny.times("output"), before);

    tiny.run(&["collect"]).succeeds();
    for folder in ["output/LuaSF", "output/result/embedded"] {
        tiny.write(&format!("{folder}/notes.txt"), "mine");
        fs::remove_file(tiny.path(folder).join("CMakeLists.txt")).unwrap();
    }
    tiny.run(&["build", "--", "-DLUASF_GENERATE_LUA_STUB=OFF"]).succeeds().says("Configuring");
    tiny.run(&["collect"]).succeeds();
    for folder in ["output/LuaSF", "output/result/embedded"] {
        assert_eq!(tiny.read(&format!("{folder}/notes.txt")), "mine");
        assert!(tiny.path(folder).join("CMakeLists.txt").exists());
    }

    tiny.run(&["build"]).succeeds();
    let cache = tiny.read("output/build/upstream/host-Release/CMakeCache.txt");
    assert!(cache.contains("LUASF_GENERATE_LUA_STUB:BOOL=ON"), "an argument that is left out is forgotten");
}

#[test]
fn a_debug_package_has_its_own_build_folder_and_no_build_path() {
    let tiny = Tiny::new();
    tiny.run(&["init"]).succeeds();
    // With a base folder, ccache would hide the paths that `luasf` itself must keep out.
    let build = tiny.command(&["build", "debug"]).env_remove("CCACHE_BASEDIR").output().unwrap();
    Outcome::from(build).succeeds();
    assert_eq!(tiny.lua("print(sf.scale(4))").succeeds().stdout, "8\n");
    tiny.run(&["collect"]).fails().says("there is no Release build").says("run `luasf build Release`");
    tiny.run(&["collect", "Debug"]).succeeds();

    let path = tiny.workspace.to_str().unwrap();
    for (name, bytes) in tiny.contents("output/result/embedded") {
        // A PDB needs the paths of its sources.
        let is_pdb = name.extension().is_some_and(|extension| extension == "pdb");
        assert!(
            is_pdb || !native(&String::from_utf8_lossy(&bytes)).contains(path),
            "{} names the workspace",
            name.display()
        );
    }
}

#[test]
fn a_failed_compile_or_a_missing_artifact_is_named_and_keeps_the_last_package() {
    let tiny = Tiny::new();
    tiny.run(&["all"]).succeeds();
    let package = tiny.contents("output/result");

    tiny.write(
        "runtime/LuaSF/src/Broken.cpp",
        "[[deprecated(\"only a warning\")]] int old(); int used = old();\nint first = nowhere;\nint second = neither;\n",
    );
    let outcome = tiny
        .run(&["all"])
        .fails()
        .says(if cfg!(windows) { "Broken.cpp(2" } else { "Broken.cpp:2:" })
        .says("host-Release/luasf/build.log");
    assert!(!outcome.stderr.contains("only a warning") && !outcome.stderr.contains("neither"), "{}", outcome.stderr);
    assert!(tiny.read("output/build/upstream/host-Release/luasf/build.log").contains("neither"));
    tiny.run(&["collect"]).fails().says("out of date");
    assert!(tiny.contents("output/result") == package);

    remove(&tiny.path("runtime/LuaSF/src/Broken.cpp"));
    tiny.write("scanner.cmake", "add_custom_target(scan ALL ${CMAKE_COMMAND} -E rm $<TARGET_FILE:LuaSF_runner>)");
    let include = format!("-DCMAKE_PROJECT_LuaSF_INCLUDE={}", tiny.path("scanner.cmake").display());
    tiny.run(&["all", "--", &include]).fails().says(&format!("luasf-run{EXE_SUFFIX} is missing"));
    assert!(tiny.contents("output/result") == package);
}

#[test]
fn a_header_that_does_not_parse_keeps_the_last_bindings() {
    let tiny = Tiny::new();
    let prefix = tiny.repository.path.to_str().unwrap();
    tiny.run(&["init", "--sfml-prefix", prefix]).succeeds();
    tiny.run(&["generate"]).succeeds();
    let bindings = tiny.contents("output/LuaSF");

    write(&tiny.repository.path.join("include/SFML/Extras.hpp"), "\n#include <SFML/Missing.hpp>\n");
    tiny.run(&["generate"]).fails().says("Extras.hpp:2");
    assert!(tiny.contents("output/LuaSF") == bindings);
}

#[test]
fn what_the_user_made_among_the_results_is_never_deleted() {
    let tiny = Tiny::new();
    tiny.run(&["init"]).succeeds();
    tiny.write("output/LuaGlue", "mine");
    tiny.run(&["generate"]).fails().says("LuaGlue is a file or a link, which luasf did not make");
    assert_eq!(tiny.read("output/LuaGlue"), "mine");

    fs::remove_file(tiny.path("output/LuaGlue")).unwrap();
    tiny.write("output/LuaSF/CMakeLists.txt", "mine");
    tiny.run(&["generate"]).fails().says("CMakeLists.txt exists, and luasf did not write it");
    assert_eq!(tiny.read("output/LuaSF/CMakeLists.txt"), "mine");

    fs::remove_file(tiny.path("output/LuaSF/CMakeLists.txt")).unwrap();
    let empty = tiny.path("output/LuaSF/.git/refs");
    fs::create_dir_all(&empty).unwrap();
    // Only Linux takes a name that is not Unicode.
    #[cfg(target_os = "linux")]
    let odd = {
        let name: &std::ffi::OsStr = std::os::unix::ffi::OsStrExt::from_bytes(b"\xff");
        let odd = tiny.path("output/LuaSF").join(name);
        std::os::unix::fs::symlink("nowhere", &odd).map(|()| odd).unwrap()
    };
    tiny.run(&["generate"]).succeeds();
    assert!(empty.is_dir());
    #[cfg(target_os = "linux")]
    assert!(odd.is_symlink());
}

#[test]
fn a_file_that_is_no_longer_generated_goes_even_if_all_notes_are_lost() {
    let tiny = Tiny::new();
    tiny.run(&["init"]).succeeds();
    tiny.write("runtime/LuaGlue/src/Old.cpp", "");
    tiny.run(&["generate"]).succeeds();
    assert!(tiny.path("output/LuaGlue/src/Old.cpp").exists());
    for folder in ["runtime/LuaGlue", ".luasf", "output/build/upstream/luasf"] {
        fs::remove_dir_all(tiny.path(folder)).unwrap();
    }
    tiny.run(&["generate"]).succeeds();
    assert!(!files_under(&tiny.path("output")).iter().any(|file| file.ends_with("Old.cpp")));
}

#[cfg(unix)]
#[test]
fn a_copy_in_the_place_of_the_caches_link_to_a_workspace_is_not_worked_in() {
    let context = Context::named("a; b");
    context.run(&["matrix"]).succeeds();
    let links = fs::read_dir(context.outside("cache/links-1")).unwrap();
    let link = links.flatten().map(|entry| entry.path()).find(|path| path.is_symlink()).unwrap();
    fs::remove_file(&link).and_then(|()| fs::create_dir(&link)).unwrap();
    context.run(&["ci"]).succeeds();
    assert!(context.path(".github").exists());

    let inside = context.command(&["matrix"]).env("LUASF_CACHE_DIR", context.path("cache")).output().unwrap();
    Outcome::from(inside).fails().says("set LUASF_CACHE_DIR");
}

#[test]
fn switching_back_to_a_variant_compiles_nothing() {
    let tiny = Tiny::new();
    tiny.run(&["all"]).succeeds();
    tiny.lua("assert(sf.scale(4) == 8 and sf.onlyUpstream() and not sf.onlyForks)").succeeds();
    let upstream = tiny.times("output/build/upstream/host-Release");

    tiny.run(&["build", "ME"]).fails().says("luasf init ME");
    tiny.run(&["all", "Release", "me"]).succeeds();
    tiny.lua("assert(sf.scale(4, 3) == 12 and sf.onlyForks() and not sf.onlyUpstream)").succeeds();
    assert!(tiny.read("output/result/embedded/stub/LuaSF.d.lua").contains("onlyForks"));

    remove(&tiny.repository.path);
    tiny.run(&["all", "--offline"]).succeeds();
    assert_eq!(tiny.times("output/build/upstream/host-Release"), upstream);
    tiny.lua("assert(sf.onlyUpstream())").succeeds();
    assert!(!tiny.read("output/result/embedded/stub/LuaSF.d.lua").contains("onlyForks"));
}

/// Runs `luasf all` in a workspace with this name, then checks that a second build has nothing to do.
fn works_in(name: &str, variables: &[(OsString, OsString)]) {
    let tiny = Tiny::named(name);
    let run =
        |args: &[&str]| Outcome::from(tiny.command(args).envs(variables.iter().cloned()).output().unwrap()).succeeds();
    run(&["all"]);
    assert_eq!(run(&["run", &fixture("tiny.lua")]).stdout, "counted to 42\n");
    let before = tiny.times("output/build");
    run(&["build"]);
    assert_eq!(tiny.times("output/build"), before);
}

#[cfg(unix)]
#[test]
fn odd_workspace_paths_work_in_the_c_locale() {
    for name in ["it's [my] (jeu), é中 & co", "a \"quoted\" $name; #1 ]"] {
        works_in(name, &[("LC_ALL".into(), "C".into())]);
    }
}

#[cfg(windows)]
const ODD_NAME: &str = "José 李, my game (dev)";

#[cfg(windows)]
#[test]
fn an_odd_workspace_path_works_with_the_default_generator() {
    works_in(ODD_NAME, &[]);
}

#[cfg(windows)]
#[test]
fn an_odd_workspace_path_works_with_ninja_in_a_developer_prompt() {
    let cl = find_msvc_tools::find_tool(std::env::consts::ARCH, "cl.exe").expect("Visual Studio must be installed");
    let choices =
        [("CMAKE_GENERATOR", "Ninja"), ("CC", "cl"), ("CXX", "cl")].map(|(name, it)| (name.into(), it.into()));
    works_in(ODD_NAME, &Vec::from_iter(cl.env().into_iter().cloned().chain(choices)));
}

#[test]
fn commands_that_need_a_build_say_so_and_write_nothing() {
    let context = Context::new();
    fs::write(context.outside("game.lua"), "").unwrap();
    context.run(&["run", "../game.lua"]).fails().says("nothing is built").says("luasf all");
    assert!(files_under(&context.workspace).is_empty());
    context.run(&["collect"]).fails().says("nothing is built");
    for args in [["build", "Fast", "ME"], ["build", "Debug", "Release"], ["build", "-j", "0"]] {
        assert_eq!(context.run(&args).code, Some(2), "{args:?}");
    }
}

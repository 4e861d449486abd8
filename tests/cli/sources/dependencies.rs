//! A fork whose CMake project fetches a tag, a commit and an archive, configured by the real CMake.

use fs_err as fs;

use super::fixture::{Pinned, tar_gz};
use super::servers::{refusing, serve};
use crate::support::git::Repository;
use crate::support::http::Server;
use crate::support::{Outcome, sha256, write};

const PROJECT: &str = r#"
cmake_minimum_required(VERSION 3.24)
project(SFML NONE)
include(FetchContent)
set(host @URL@)
FetchContent_Declare(Shaper GIT_REPOSITORY ${host}/shaper GIT_TAG v1
    PATCH_COMMAND ${CMAKE_COMMAND} -DWORD=patched -P ${PROJECT_SOURCE_DIR}/patch.cmake
          COMMAND ${CMAKE_COMMAND} -DWORD=twice -P ${PROJECT_SOURCE_DIR}/patch.cmake
    GIT_SHALLOW ON OVERRIDE_FIND_PACKAGE)
FetchContent_Declare(older GIT_REPOSITORY ${host}/shaper GIT_TAG @COMMIT@)
FetchContent_Declare(tls URL ${host}/tls-3.6.tar.gz URL_HASH SHA256=@SHA256@)
FetchContent_MakeAvailable(Shaper older tls)
find_package(Shaper REQUIRED)
if(BUNDLED)
    FetchContent_Declare(codec URL ${host}/codec-1.0.tar.gz)
    FetchContent_MakeAvailable(codec)
endif()
"#;

struct Fork {
    pinned: Pinned,
    shaper: Repository,
    server: Server,
}

fn announces(text: &str) -> String {
    format!("message(NOTICE \"{text}\")\n")
}

fn fork(workspace: &str) -> Fork {
    let pinned = Pinned::named(workspace);
    let server = serve(pinned.outside("served"));
    let shaper = Repository::init(&pinned.outside("served/shaper"));
    let older = shaper.commit(&[("CMakeLists.txt", &announces("older shaper"))]);
    shaper.release("v1", &[("CMakeLists.txt", &announces("shaper v1"))]);
    let tls = tar_gz(&[("tls-3.6/CMakeLists.txt", &announces("tls 3.6"))]);
    write(&pinned.outside("served/tls-3.6.tar.gz"), &tls);
    write(&pinned.outside("served/codec-1.0.tar.gz"), tar_gz(&[("CMakeLists.txt", &announces("codec 1.0"))]));

    let project = PROJECT.replace("@URL@", &server.url).replace("@COMMIT@", &older).replace("@SHA256@", &sha256(&tls));
    let files = [
        ("CMakeLists.txt", project.as_str()),
        ("patch.cmake", "file(APPEND CMakeLists.txt \"message(NOTICE ${WORD})\\n\")"),
        ("test/CMakeLists.txt", &format!("FetchContent_Declare(Catch2 GIT_REPOSITORY {}/absent)", server.url)),
    ];
    pinned.set("SFML_ME_COMMIT", &pinned.sfml.release("me", &files));
    Fork { pinned, shaper, server }
}

/// Configures the checkout with the arguments that `luasf build` adds.
fn configure(pinned: &Pinned, extra: &[&str]) -> Outcome {
    let provider = pinned.path(".luasf/dependencies/ME.cmake");
    let mut command = std::process::Command::new("cmake");
    command.args(["-G", "Ninja", "-S", "third_party/SFML", "-B", "build", "-DFETCHCONTENT_FULLY_DISCONNECTED=ON"]);
    command.arg(format!("-DCMAKE_PROJECT_TOP_LEVEL_INCLUDES={}", provider.display())).args(extra);
    command.current_dir(&pinned.workspace).env("LC_ALL", "C").output().expect("CMake must be installed").into()
}

#[test]
fn cmake_gets_patched_dependencies_without_the_network() {
    let Fork { pinned, server, .. } = fork("a [wörk] space");
    pinned.run(&["init", "ME"]).succeeds();
    pinned.delete("cache");
    let requests = server.requests();
    pinned.run(&["init", "ME", "--locked"]).succeeds();
    for _ in 0..2 {
        let outcome = configure(&pinned, &["-DBUNDLED=ON"]).succeeds();
        assert_eq!(outcome.stderr, "shaper v1\npatched\ntwice\nolder shaper\ntls 3.6\ncodec 1.0\n");
    }
    assert_eq!(server.requests(), requests);
}

#[test]
fn what_a_fork_leaves_unpinned_is_pinned_and_then_held_to() {
    let Fork { pinned, shaper, server: _server } = fork("workspace");
    pinned.run(&["init", "ME", "--locked"]).fails().says("SFML_ME_DEPENDENCY_SHAPER is not pinned");
    let before = pinned.read("versions.conf");
    pinned.run(&["init", "ME"]).succeeds();
    let commit = shaper.git(&["rev-parse", "HEAD"]);
    let codec = sha256(fs::read(pinned.outside("served/codec-1.0.tar.gz")).unwrap());
    let added = format!("SFML_ME_DEPENDENCY_SHAPER=v1 {commit}\nSFML_ME_DEPENDENCY_CODEC=1.0 {codec}\n");
    assert_eq!(pinned.read("versions.conf"), before + &added);
    configure(&pinned, &[]).succeeds();

    let moved = shaper.release("v1", &[("CMakeLists.txt", &announces("moved shaper"))]);
    pinned.delete("cache");
    pinned.delete("workspace/.luasf");
    pinned.run(&["init", "ME"]).fails().says("cannot fetch Shaper v1").says(&moved).says("luasf pin ME");
    pinned.run(&["pin", "ME"]).succeeds();
    pinned.run(&["init", "ME"]).succeeds();
    configure(&pinned, &[]).succeeds().says("moved shaper\npatched\ntwice\nolder");
}

#[test]
fn a_dependency_out_of_reach_fails_only_the_builds_that_need_it() {
    let Fork { pinned, server: _server, .. } = fork("workspace");
    let (nowhere, _port) = refusing();
    pinned.write("mirrors.conf", format!("tls={nowhere}"));
    pinned.run(&["init", "ME"]).fails().says("cannot fetch tls 3.6");
    assert!(!pinned.path("third_party").exists());

    pinned.write("mirrors.conf", format!("codec={nowhere}"));
    pinned.run(&["init", "ME", "--complete"]).fails().says("cannot fetch codec");
    pinned.run(&["init", "ME"]).succeeds().says("codec is left out");
    configure(&pinned, &[]).succeeds();
    configure(&pinned, &["-DBUNDLED=ON"]).fails().says("SFML needs codec");
}

#[test]
fn harfbuzz_is_unpacked_without_its_tests_whose_paths_would_pass_max_path() {
    let Fork { pinned, shaper, server } = fork("workspace");
    let files = [("test/data/font.ttf", ""), ("src/test/kept.cc", "")];
    shaper.release("v2", &files);
    let declare = |name| format!("FetchContent_Declare({name} GIT_REPOSITORY {}/shaper GIT_TAG v2)\n", server.url);
    let project = format!(
        "cmake_minimum_required(VERSION 3.24)\nproject(SFML NONE)\ninclude(FetchContent)\n{}{}\
         FetchContent_MakeAvailable(HarfBuzz other)",
        declare("HarfBuzz"),
        declare("other")
    );
    pinned.set("SFML_ME_COMMIT", &pinned.sfml.release("me", &[("CMakeLists.txt", &project)]));
    pinned.run(&["init", "ME"]).succeeds();
    configure(&pinned, &[]).succeeds();
    let unpacked = |name| files.map(|(file, _)| pinned.path(&format!("build/_deps/{name}-src/{file}")).exists());
    assert_eq!([unpacked("harfbuzz"), unpacked("other")], [[false, true], [true, true]]);
}

#[test]
fn a_damaged_archive_is_never_unpacked_and_init_mends_it() {
    let Fork { pinned, server: _server, .. } = fork("workspace");
    pinned.run(&["init", "ME"]).succeeds();
    let tls = sha256(fs::read(pinned.outside("served/tls-3.6.tar.gz")).unwrap());
    let archive = format!(".luasf/dependencies/tls-{tls}.archive");
    pinned.write(&archive, tar_gz(&[("CMakeLists.txt", &announces("other"))]));
    configure(&pinned, &[]).fails().says("The archive of tls is damaged");
    pinned.run(&["init", "ME", "--offline"]).succeeds();
    configure(&pinned, &[]).succeeds().says("tls 3.6");
}

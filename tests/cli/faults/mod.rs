//! Runs every command that writes through every fault. Each trial starts with an earlier result and the user's files in
//! place.

mod inject;
mod step;
#[cfg(target_os = "linux")]
mod tools;

use self::step::Step;
use crate::release::ten_assets;
use crate::ship::Studio;
use crate::sources::fixture::Pinned;
use crate::sources::servers::serve;
use crate::support::github::StandIn;
use crate::support::http::Server;
use crate::support::package::{Fixture, LINUX, MACOS};
use crate::support::relay::Relay;
use crate::support::tiny::Tiny;
use crate::support::{Context, noise};

const PACKAGE: &str = "output/result/embedded";
const CHECKOUT: &str = "third_party/SFML|third_party/.parked/upstream";

/// A workspace on upstream SFML, in which a fork, the fork's dependency and Lua are unpinned and served through the
/// relay.
fn unpinned_fork() -> (Pinned, Relay, Server) {
    let pinned = Pinned::initialized();
    let server = serve(pinned.outside("served"));
    let relay = Relay::to(&server.url);
    let declaration = format!("FetchContent_Declare(own GIT_REPOSITORY {}/SFML GIT_TAG me-oh)", relay.url);
    pinned.sfml.release("me", &[("CMakeLists.txt", &declaration), ("large", &noise(400))]);
    pinned.set("SFML_ME_REPOSITORY", &format!("{}/SFML", relay.url));
    pinned.set("LUA_URL", &format!("{}/lua.tar.gz", relay.url));
    pinned.set("SFML_ME_COMMIT", "");
    pinned.set("LUA_SHA256", "");
    pinned.write("third_party/SFML/build/notes.txt", "mine");
    (pinned, relay, server)
}

#[test]
fn init() {
    let (pinned, relay, _server) = unpinned_fork();
    pinned.write("third_party/Lua/src/lapi.c", "edited");
    let command = || pinned.command(&["init", "ME", "--force"]);
    let step = Step::new(&pinned, &command, &["versions.conf", CHECKOUT, "third_party/Lua"]);
    Step { relay: Some(&relay), ..step }.survives_every_fault();
    assert_eq!(pinned.read("third_party/.parked/upstream/build/notes.txt"), "mine");

    pinned.delete("workspace/third_party/SFML");
    pinned.delete("workspace/third_party/Lua");
    let step = Step::new(&pinned, &command, &["third_party/SFML", "third_party/Lua"]);
    Step { caches: &["../cache", ".luasf"], ..step }.survives_every_fault();
}

#[test]
fn pin() {
    let (pinned, relay, _server) = unpinned_fork();
    let command = || pinned.command(&["pin", "ME"]);
    let step = Step::new(&pinned, &command, &["versions.conf"]);
    Step { relay: Some(&relay), caches: &["../cache"], ..step }.survives_every_fault();
}

/// A workspace in which `luasf all` has run for upstream SFML.
fn built_for_upstream() -> Tiny {
    let tiny = Tiny::new();
    tiny.run(&["all"]).succeeds();
    for folder in ["output", "output/LuaSF", "output/LuaGlue/src", PACKAGE, "output/packages", "third_party"] {
        tiny.write(&format!("{folder}/notes.txt"), "mine");
    }
    tiny
}

/// Linux only: between trials, these tests wait for the last compiler to exit, which they see in /proc.
#[cfg(target_os = "linux")]
#[test]
fn generate_build_collect_check_and_new() {
    let tiny = built_for_upstream();
    tiny.run(&["init", "ME"]).succeeds();
    let (generate, build) = (|| tiny.command(&["generate", "ME"]), || tiny.command(&["build", "ME"]));
    let step = Step::new(&tiny, &generate, &["output/LuaSF", "output/LuaGlue"]);
    Step { caches: &[".luasf"], ..step }.survives_every_fault();

    tiny.write("empty.lua", "");
    let step = Step::new(&tiny, &build, &[]);
    Step { caches: &["output/build/ME"], next: Some(&["run", "empty.lua"]), ..step }.survives_every_fault();

    // With a new source file, the build tool runs CMake again by itself.
    tiny.write("runtime/LuaSF/src/Added.cpp", "int added = 1;");
    inject::run(&mut generate()).succeeds();
    let step = Step::new(&tiny, &build, &[]);
    let caches = &["output/build/ME/luasf", "output/build/ME/host-Release/luasf"];
    Step { caches, next: Some(&["run", "empty.lua"]), ..step }.survives_every_fault();

    let collect = || tiny.command(&["collect"]);
    Step { caches: &[".luasf"], ..Step::new(&tiny, &collect, &[PACKAGE]) }.survives_every_fault();
    assert_eq!(tiny.read(&format!("{PACKAGE}/notes.txt")), "mine");

    Step::new(&tiny, &|| tiny.command(&["check"]), &[]).survives_every_fault();

    tiny.write("game/.git/HEAD", "mine");
    let results = ["game/CMakeLists.txt", "game/main.lua", "game/local.cmake", "game/LuaSF"];
    Step::new(&tiny, &|| tiny.command(&["new", "game"]), &results).survives_every_fault();
}

#[cfg(target_os = "linux")]
#[test]
fn all() {
    let tiny = built_for_upstream();
    let command = || tiny.command(&["all", "ME"]);
    let results = [CHECKOUT, "output/LuaSF", PACKAGE, "output/packages/LuaSF-source-ME.tar.gz"];
    Step { caches: &["../cache", ".luasf"], ..Step::new(&tiny, &command, &results) }.survives_every_fault();
}

#[test]
fn pack() {
    let fixture = Fixture::new(&LINUX, "upstream");
    let command = || fixture.context.command(&["pack", "--format", "tar.gz,zip"]);
    let archives = inject::run(&mut command()).succeeds().stdout;
    fixture.context.write("output/packages/notes.txt", "mine");
    fixture.put("lib/bulk", noise(12_000));
    fixture.put_source("LuaSF/LuaSF.cpp", "// Changed");
    fixture.seal();
    Step::new(&fixture.context, &command, &Vec::from_iter(archives.lines())).survives_every_fault();
}

#[test]
fn ship() {
    let (studio, archive) = (Studio::new(&MACOS), "game/dist/Bricks-1.2.3-macOS-ARM64.zip");
    let package = studio.pack();
    let command = || studio.command(&["ship", "game", "--package", &package]);
    inject::run(&mut command()).succeeds();
    studio.write("game/dist/notes.txt", "mine");
    studio.write("game/bulk", noise(12_000));
    Step { caches: &["../cache"], ..Step::new(&studio, &command, &[archive]) }.survives_every_fault();
}

#[test]
fn bind() {
    let context = Context::new();
    let classes = |count| String::from_iter((0..count).map(|n| format!("struct Class{n} {{ int field; }};\n")));
    let bind = |parts| {
        let words = "bind game.hpp --namespace :: --module game --out out --depfile game.d --parts";
        context.command(&Vec::from_iter(words.split(' ').chain([parts])))
    };
    context.write("game.hpp", classes(3));
    inject::run(&mut bind("3")).succeeds();
    context.write("out/src/bindings/notes.txt", "mine");
    context.write("game.hpp", classes(30));
    Step::new(&context, &|| bind("2"), &["out/src/bindings", "out/game.d.lua", "out/module.json"])
        .survives_every_fault();
    assert_eq!(context.read("out/src/bindings/notes.txt"), "mine");
}

#[test]
fn ci() {
    let context = Context::new();
    context.run(&["ci"]).succeeds();
    context.write("matrix.yaml", "rows: [{ target: source, variants: [ME], formats: [zip], runner: macos-15 }]");
    Step::new(&context, &|| context.command(&["ci"]), &[".github/workflows/build.yml"]).survives_every_fault();
}

#[test]
fn release() {
    let (context, github) = (ten_assets(), StandIn::start());
    let relay = Relay::to(&github.url);
    github.state().links_url = relay.url.clone();
    let command = || {
        let mut command = github.command(&context, &[]);
        command.env("GITHUB_API_URL", &relay.url);
        command
    };
    Step { relay: Some(&relay), github: Some(&github), ..Step::new(&context, &command, &[]) }.survives_every_fault();
}

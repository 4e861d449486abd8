//! Games whose package `ship` builds itself, on the tiny library. The shipped programs are run.

use std::process::Command;

use fs_err as fs;

use super::write_game;
use crate::support::binaries::{run, tar};
use crate::support::remove;
use crate::support::tiny::{QUICK, Tiny};

const CPP_PROJECT: &str = r#"cmake_minimum_required(VERSION 3.21)
project(Game LANGUAGES C CXX)
add_subdirectory("${LUASF_PACKAGE}" LuaSF)
add_library(physics SHARED physics.cpp)
add_executable(game main.cpp)
target_link_libraries(game PRIVATE physics)
luasf_add_game(game)
"#;

const CPP_HOST: &str = r#"#include <LuaSF/Host.hpp>
#include <cstdio>
const char* greeting();
int main(int argc, char** argv) { std::puts(greeting()); return lua_sf::runHost(argc, argv); }
"#;

/// Unpacks the archive elsewhere, and returns the command that starts its game from the root folder.
fn install(tiny: &Tiny, archive: &str, folder: &str) -> Command {
    let folder = tiny.outside(folder);
    fs::create_dir(&folder).unwrap();
    run(tar(&folder).arg("-xzf").arg(tiny.path(archive.trim_end())));
    let mut game = Command::new(folder.join("Bricks/Bricks"));
    game.current_dir("/").env_clear().env("HOME", tiny.outside("home"));
    game
}

#[test]
fn a_target_is_built_once_and_games_with_and_without_cpp_run_without_the_workspace() {
    let tiny = Tiny::new();
    for game in ["lua", "cpp"] {
        write_game(&tiny, game);
        tiny.write(&format!("{game}/main.lua"), "print(sf.Counter.new(40):add(2), io.open('icon.png') ~= nil)");
    }
    tiny.write("cpp/CMakeLists.txt", CPP_PROJECT);
    tiny.write("cpp/main.cpp", CPP_HOST);
    tiny.write("cpp/physics.cpp", "const char* greeting() { return __FILE__; }");

    let first =
        tiny.run(&[&["ship", "lua", "--target", "host", "--"], &QUICK[..]].concat()).succeeds().says("Built LuaSF");
    assert!(!tiny.path(".luasf/choices.json").exists());
    let second = tiny.run(&["ship", "cpp", "--target", "host"]).succeeds();
    assert!(!second.stderr.contains("Built LuaSF"), "{}", second.stderr);

    tiny.write("cpp/physics.cpp", format!("const char* greeting() {{ return {:?}; }}", tiny.path("cpp/save")));
    tiny.run(&["ship", "cpp", "--target", "host"]).fails().says("libphysics.so").says("a place on this machine");

    tiny.write("cpp/main.cpp", "#include <LuaSF/Newer.hpp>");
    let ship = || tiny.run(&["ship", "cpp", "--package", "output/result/embedded"]).fails().says("Newer.hpp").stderr;
    assert!(!ship().contains("another version of luasf"));
    tiny.write("runtime/LuaSF/include/LuaSF/Newer.hpp", "");
    assert!(ship().contains("another version of luasf"));

    tiny.write("toolchains/host.yaml", "glibc: \"2.4\"");
    tiny.run(&["ship", "lua"]).fails().says("but the target host states 2.4");

    let (mut lua, mut cpp) = (install(&tiny, &first.stdout, "Mes jeux 李"), install(&tiny, &second.stdout, "other"));
    [&tiny.workspace, &tiny.outside("cache")].into_iter().for_each(|folder| remove(folder));
    assert_eq!(run(&mut lua), "42\ttrue\n");
    assert!(run(&mut cpp).ends_with("physics.cpp\n42\ttrue\n"));
    assert!(!tiny.outside("other/Bricks/game-data/main.cpp").exists());
}

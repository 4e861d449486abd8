//! Compares the syntax check of `ship` with the Lua that packages are built from.

use std::process::Command;

use fs_err as fs;
use proptest::prelude::RngExt;
use proptest::test_runner::{RngAlgorithm, TestRng};

use super::Studio;
use crate::support::binaries::run;
use crate::support::package::WINDOWS;
use crate::support::{files_under, in_checkout, real};

/// Code that only Lua 5.5 accepts or rejects, and files with the byte order marks and first lines that editors write.
const SCRIPTS: [&[u8]; 14] = [
    b"global x <const> = 1 function f(...rest) return rest end",
    b"global x\nx, y = 1, 2",
    b"local global = 1",
    b"for i = 1, 2 do i = 0 end",
    b"local x <const> = 1\nx = 2",
    b"goto nowhere",
    b"break",
    b"x += 1",
    b"os.exit(3)",
    b"\xef\xbb\xbflocal a = 1\r\nlocal b = = 2\r\n",
    b"\xef\xbb\xbf#!/usr/bin/env luasf\nreturn 1",
    b"#!lua\n\nreturn return",
    b"return 'caf\xe9'",
    b"\xff\xfer\0e\0t\0",
];

/// The most problems that `ship` lists in one run.
const BATCH: usize = 20;

#[test]
fn the_syntax_check_says_what_lua_says() {
    let studio = Studio::new(&WINDOWS);
    let source = real::lua().join("src");
    let units = files_under(&source).into_iter().filter(|file| file.extension().is_some_and(|it| it == "c"));
    let units = units.filter(|file| !["luac.c", "onelua.c", "ltests.c"].iter().any(|other| file.ends_with(other)));
    run(Command::new("cc").current_dir(&source).args(units).args(["-lm", "-o"]).arg(studio.path("lua")));

    // Each of the example game's scripts is also tried with a few bytes cut out.
    let (mut scripts, mut random) = (SCRIPTS.map(Vec::from).to_vec(), TestRng::deterministic_rng(RngAlgorithm::ChaCha));
    let example = in_checkout("examples/game");
    for file in files_under(&example).iter().filter(|file| file.extension().is_some_and(|it| it == "lua")) {
        let text = fs::read(example.join(file)).unwrap();
        let cuts = (0..10).map(|_| random.random_range(0..text.len() - 8));
        scripts.extend(cuts.map(|start| [&text[..start], &text[start + 8..]].concat()));
    }

    let mut refused = 0;
    for batch in scripts.chunks(BATCH) {
        let names = Vec::from_iter((0..BATCH).map(|index| format!("{index:02}.lua")));
        for (index, name) in names.iter().enumerate() {
            studio.write(&format!("game/{name}"), batch.get(index).unwrap_or(&Vec::new()));
        }
        studio.write("judge.lua", "for _, name in ipairs(arg) do print(select(2, loadfile(name))) end");
        let mut lua = Command::new(studio.path("lua"));
        let by_lua = run(lua.current_dir(studio.path("game")).arg("../judge.lua").args(&names));
        let messages = |text: &str| {
            Vec::from_iter(text.lines().filter_map(|line| Some(line[line.find(".lua:")? - 2..].to_owned())))
        };
        assert_eq!(messages(&studio.ship(&[]).stderr), messages(&by_lua));
        refused += messages(&by_lua).len();
    }
    assert!((20..scripts.len() - 20).contains(&refused), "{refused} of {}", scripts.len());
}

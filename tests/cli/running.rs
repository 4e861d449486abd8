//! `luasf run`.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use crate::support::tiny::Tiny;

#[test]
fn a_script_gets_its_arguments_decides_the_exit_status_and_can_be_watched() {
    let tiny = Tiny::new();
    tiny.run(&["init"]).succeeds();
    tiny.run(&["build"]).succeeds();

    tiny.write("echo.lua", "print(table.concat(arg, '|', 0))");
    let echoed = tiny.run(&["run", "echo.lua", "--watch", "two words", "--", "-C", "--help"]).succeeds();
    assert_eq!(echoed.stdout, "echo.lua|--watch|two words|--|-C|--help\n");
    assert_eq!(tiny.lua("os.exit(7)").code, Some(7));
    tiny.lua("error('boom')").fails().says("script.lua:1: boom");
    tiny.run(&["run", "--config", "debug", "echo.lua"]).fails().says("there is no Debug build");

    tiny.write("game/main.lua", "print(dofile('game/lib/word.lua')) io.stdout:flush() io.read()");
    tiny.write("game/lib/word.lua", "return 'first'");
    let mut command = tiny.command(&["run", "--watch", "game/main.lua"]);
    let mut watcher = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let mut lines = BufReader::new(watcher.stdout.take().unwrap()).lines().map(Result::unwrap);
    assert_eq!(lines.next().unwrap(), "first");
    tiny.write("game/lib/word.lua", "return 'second'");
    assert_eq!(lines.next().unwrap(), "second");

    #[cfg(unix)]
    crate::support::signal("TERM", &[watcher.id()]);
    #[cfg(windows)]
    watcher.kill().unwrap();
    assert_eq!(lines.next(), None, "the script must end with the watcher");
    watcher.wait().unwrap();

    let mut luasf =
        tiny.command(&["run", "game/main.lua"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(luasf.stdout.take().unwrap()).lines().map(Result::unwrap);
    assert_eq!(lines.next().unwrap(), "second");
    luasf.kill().unwrap();
    assert_eq!(lines.next(), None, "the script must end with luasf");
    luasf.wait().unwrap();
}

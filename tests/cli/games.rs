//! Game folders: `luasf new --lua`, `luasf run FOLDER`, and the host library as a shipped game and a game with C++ use it.

use std::env::consts::EXE_SUFFIX;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use fs_err as fs;

use crate::support::tiny::Tiny;
use crate::support::{Context, Outcome, files_under, in_place_of, native, write};

const PACKAGE: &str = "output/result/embedded";

/// A game script that prints its environment and saves a file.
const REPORT: &str = r#"
local game = require("LuaSF.game")
assert(io.open(game.folder() .. "/main.lua")):close()
assert(game.system == "Windows" or game.system == "macOS" or game.system == "Linux")
assert(game.makeFolder(game.saveFolder() .. "/slöts/1") and game.makeFolder(game.saveFolder() .. "/slöts/1"))
assert(io.open(game.saveFolder() .. "/slöts/1/save", "w")):write("saved"):close()
assert(select(2, game.list("absent")):find("^absent: ") and not game.makeFolder("main.lua/below"))
assert(not pcall(game.makeFolder, "a\0b") and require("LuaSF.runner").loadEffect)
print(require("lib"), io.open("art/ä.txt"):read("a"), table.concat(game.list("art"), ","), table.concat(arg, "|", 0))
"#;
const REPORTED: &str = "module\tasset\tB,a,ä.txt\tmain.lua";

fn write_game(folder: &Path) {
    let files = [("main.lua", REPORT), ("game.yaml", "name: Mön Jeu"), ("lib/init.lua", "return 'module'")];
    for (name, text) in files.into_iter().chain([("art/ä.txt", "asset"), ("art/a", ""), ("art/B/c", "")]) {
        write(&folder.join(name), text);
    }
}

/// The save folder of the game that `write_game` creates.
fn saves(context: &Context) -> PathBuf {
    let below_home = match std::env::consts::OS {
        "windows" => "",
        "macos" => "Library/Application Support",
        _ => ".local/share",
    };
    context.outside("home").join(below_home).join("Mön Jeu")
}

/// `luasf ARGS`, run in a folder that is not a workspace.
fn luasf(tiny: &Tiny, args: &[&str]) -> Command {
    let mut command = tiny.command(args);
    command.current_dir(tiny.outside("")).env("APPDATA", tiny.outside("home")).env("LUASF_NO_DIALOG", "1");
    command
}

fn outcome(command: &mut Command) -> Outcome {
    command.output().unwrap().into()
}

/// Checks that the command runs the game of `write_game`, which must get `arguments`.
#[track_caller]
fn plays(tiny: &Tiny, command: &mut Command, arguments: &str) -> Outcome {
    fs::remove_file(saves(tiny).join("slöts/1/save")).ok();
    let played = outcome(command).succeeds();
    assert_eq!(played.stdout, format!("{REPORTED}{arguments}\n"));
    assert_eq!(fs::read_to_string(saves(tiny).join("slöts/1/save")).unwrap(), "saved");
    played
}

/// A running `luasf run --watch`, with the lines of its stdout and stderr.
struct Watched(Child, Receiver<String>);

impl Watched {
    fn start(mut command: Command) -> Self {
        let (reader, writer) = std::io::pipe().unwrap();
        let child = command.stdin(Stdio::piped()).stdout(writer.try_clone().unwrap()).stderr(writer).spawn().unwrap();
        let (sender, lines) = channel();
        std::thread::spawn(move || BufReader::new(reader).lines().try_for_each(|line| sender.send(line.unwrap()).ok()));
        Self(child, lines)
    }

    #[track_caller]
    fn next_with(&self, part: &str) -> String {
        let mut lines = std::iter::from_fn(|| self.1.recv_timeout(Duration::from_secs(200)).ok());
        lines.find(|line| line.contains(part)).unwrap_or_else(|| panic!("no line has {part:?}"))
    }

    #[track_caller]
    fn restarts_after(&self, game: &Path, name: &str, text: &str) {
        write(&game.join(name), text);
        assert_eq!(native(&self.next_with("Restarting")), native(&format!("Restarting because {name} changed")));
    }
}

impl Drop for Watched {
    fn drop(&mut self) {
        #[cfg(unix)]
        crate::support::signal("TERM", &[self.0.id()]);
        #[cfg(windows)]
        self.0.kill().unwrap();
        self.0.wait().unwrap();
    }
}

#[test]
fn a_lua_game_is_made_without_building_and_says_how_to_get_a_package() {
    let context = Context::new();
    context.run(&["new", "true #1", "--lua"]).succeeds().says("luasf run");
    let names = [".gitignore", ".luarc.json", "assets/icon.png", "game.yaml", "main.lua"];
    assert_eq!(files_under(&context.workspace), names.map(|name| Path::new("true #1").join(name)));
    assert!(context.read("true #1/game.yaml").contains("\nname: 'true #1'\n"));

    context.write("true #1/main.lua", "edited");
    context.run(&["new", "true #1", "--lua"]).succeeds();
    assert_eq!(context.read("true #1/main.lua"), "edited");

    context.run(&["run", "true #1"]).fails().says("found no LuaSF package").says("luasf -C DIR all").says("--package");
    context.run(&["run", "--package", "true #1", "true #1"]).fails().says("it has no build-info.json");
    context.run(&["run"]).fails().says("it has no main.lua").says("--lua");
    context.run(&["run", "ture"]).fails().says("error: there is no script or folder ture");

    context.write("by hand/main.lua", "mine");
    context.write("by hand/game.yaml", "name: Mine");
    context.run(&["new", "by hand", "--lua"]).succeeds().says("It needs a package");
    let names = [".gitignore", ".luarc.json", "game.yaml", "main.lua"];
    assert_eq!(files_under(&context.path("by hand")), names.map(PathBuf::from));
    context.run(&["new", " odd", "--lua"]).succeeds().says("It is `Game` until you change game.yaml");
    context.run(&["new", "other", "--package", "by hand"]).fails().says("it has no build-info.json");
    assert!(!context.path("other").exists());
}

/// The parts share one test because each needs a compiled package.
#[test]
fn a_game_runs_on_a_package() {
    let tiny = Tiny::new();
    tiny.run(&["all"]).succeeds();
    from_each_package_and_any_folder(&tiny);
    as_it_is_shipped(&tiny);
    under_watch(&tiny);
    with_cpp(&tiny);
}

fn from_each_package_and_any_folder(tiny: &Tiny) {
    let game = tiny.outside("a; gäme");
    outcome(&mut luasf(tiny, &["new", "a; gäme", "--lua"])).succeeds();
    assert!(fs::read_to_string(game.join(".luasf/stub/LuaSF.game.d.lua")).unwrap().contains("game.saveFolder()"));
    let settings: serde_json::Value = serde_json::from_slice(&fs::read(game.join(".luarc.json")).unwrap()).unwrap();
    assert!(game.join(settings["runtime.plugin"].as_str().unwrap()).is_file());
    write_game(&game);

    // The cached copy of the last package works without its workspace's output.
    fs::rename(tiny.path("output"), tiny.path("hidden")).unwrap();
    plays(tiny, &mut luasf(tiny, &["run", "a; gäme", "-x", "--watch"]), "|-x|--watch").says("was built last");
    plays(tiny, luasf(tiny, &["run"]).current_dir(&game), "");
    plays(tiny, luasf(tiny, &["run", "--", "art", "-x"]).current_dir(&game), "|art|-x");
    fs::rename(tiny.path("hidden"), tiny.path("output")).unwrap();
    plays(tiny, &mut luasf(tiny, &["-C", "workspace", "run", "a; gäme"]), "").says("the workspace's package");

    let is_embedded = |file: &PathBuf| file.to_str().unwrap().starts_with("LuaSF-embedded");
    let archive = files_under(&tiny.path("output/packages")).into_iter().find(is_embedded).unwrap();
    let archive = format!("workspace/output/packages/{}", archive.display());
    plays(tiny, &mut luasf(tiny, &["run", "a; gäme", "--package", &archive, "--", "--watch"]), "|--watch")
        .says(&archive);
    outcome(&mut luasf(tiny, &["new", "a; gäme", "--lua", "--package", &archive])).succeeds();
    plays(tiny, &mut luasf(tiny, &["run", "a; gäme"]), "").says("the game's own package");
    plays(tiny, &mut luasf(tiny, &["run", "--package", &archive, "a; gäme"]), "").says(&archive);

    // A script keeps the current folder, and shares the save folder of the game that it lies in.
    write(&game.join("tool.lua"), "print(io.open('main.lua'), require('LuaSF.game').saveFolder():match('[^/]*$'))");
    let tool = outcome(&mut luasf(tiny, &["-C", "workspace", "run", "a; gäme/tool.lua"]));
    assert_eq!(tool.succeeds().stdout, "nil\tMön Jeu\n");
}

fn as_it_is_shipped(tiny: &Tiny) {
    let layouts = [("flat ж", "flat ж"), ("Jeu.app/Contents/MacOS", "Jeu.app/Contents/Resources")];
    for (programs, resources) in layouts.map(|(one, other)| (tiny.outside(one), tiny.outside(other))) {
        let bin = tiny.path(PACKAGE).join("bin");
        fs::create_dir_all(&programs).unwrap();
        for file in files_under(&bin) {
            fs::copy(bin.join(&file), programs.join(file.to_str().unwrap().replace("luasf-run", "Jeu"))).unwrap();
        }
        let start = || in_place_of(&luasf(tiny, &[]), programs.join(format!("Jeu{EXE_SUFFIX}")));
        assert_eq!(outcome(&mut start()).says("Jeu cannot find its game").code, Some(2));

        write(&resources.join("luasf-game.txt"), "name=Mön Jeu\nversion=1.2\nfolder=game-data\nshipped=yes\n");
        write_game(&resources.join("game-data"));
        fs::remove_file(saves(tiny).join("error.log")).ok();
        plays(tiny, start().arg("é"), "|é");
        assert!(!saves(tiny).join("error.log").exists());

        for broken in ["error('first')", "error({ code = 3 })", "require('outside')"] {
            write(&resources.join("game-data/main.lua"), broken);
            write(&tiny.outside("outside.lua"), "");
            outcome(start().env("LUA_PATH", tiny.outside("?.lua"))).fails().says("main.lua:1:");
        }
        let log = fs::read_to_string(saves(tiny).join("error.log")).unwrap();
        assert!(
            ["Mön Jeu 1.2 on", "main.lua:1: first", "{ code = 3 }", "'outside' not found", "traceback"]
                .iter()
                .all(|part| log.contains(part)),
            "{log}"
        );
    }
}

fn under_watch(tiny: &Tiny) {
    let game = tiny.outside("watched");
    let saving = "assert(io.open('save.lua', 'w')):write(os.clock()):close()
        assert(io.open('lib/../shot.tmp', 'w')):close() os.remove('shot.png') assert(os.rename('shot.tmp', 'shot.png'))
        io.output('lib/state.lua'):write(os.clock()):close()
        assert(io.open('lib/word.lua')):close()
        print('started ' .. require('lib.word')) io.stdout:flush() io.read()";
    write(&game.join("main.lua"), saving);
    write(&game.join("lib/word.lua"), "return 'first'");
    let watched = Watched::start(luasf(tiny, &["run", "watched", "--watch"]));
    watched.next_with("Ignoring save.lua");

    let edits = [("shaders/new/blur.frag", ""), ("hero.PNG", ""), ("lib/word.lua", "return 'second'")];
    for (name, text) in edits {
        // The pause lets a wrong restart happen first, so that the check below would see it.
        ["notes.txt", ".hidden/a.lua", "lib/word.lua~"].iter().for_each(|other| write(&game.join(other), name));
        std::thread::sleep(Duration::from_millis(400));
        watched.restarts_after(&game, name, text);
        assert_eq!(watched.next_with("started"), if text.is_empty() { "started first" } else { "started second" });
    }
    watched.restarts_after(&game, "game.yaml", "nmae: a");
    watched.next_with("did you mean `name`?");
    watched.restarts_after(&game, "game.yaml", "name: a");
    watched.next_with("started second");
}

/// Builds the template's own CMakeLists.txt and main.cpp, with a class that needs only the tiny library.
fn with_cpp(tiny: &Tiny) {
    let (made, moved) = (tiny.outside("made"), tiny.outside("moved é"));
    tiny.run(&["new", "../made", "--lua"]).succeeds();
    tiny.run(&["new", "../made", "--package", PACKAGE]).succeeds();
    let project = fs::read_to_string(made.join("CMakeLists.txt")).unwrap();
    write(&made.join("CMakeLists.txt"), project.replace(" SFML::Graphics", "").replace("STUB_DIR", "PARTS 1 STUB_DIR"));
    let player = "#include <LuaGlue/Annotations.hpp>\nstruct LUAGLUE_BIND Player { int lives() const; };";
    write(&made.join("src/Player.hpp"), player);
    let lives = |count: &str| format!("#include \"Player.hpp\"\nint Player::lives() const {{ return {count}; }}");
    write(&made.join("src/Player.cpp"), lives("3"));
    write(&made.join("main.lua"), "print('lives ' .. game.Player.new():lives()) io.stdout:flush() io.read()");

    let watched = Watched::start(luasf(tiny, &["run", "--watch", "made"]));
    watched.next_with("lives 3");
    watched.restarts_after(&made, "src/Player.cpp", &lives("misspelt"));
    watched.next_with("misspelt");
    watched.restarts_after(&made, "src/Player.cpp", &lives("4"));
    watched.next_with("lives 4");
    drop(watched);

    write_game(&made);
    plays(tiny, &mut luasf(tiny, &["run", "made", "x"]), "|x");
    fs::rename(&made, &moved).unwrap();
    let program = files_under(&moved).into_iter().find(|file| file.ends_with(format!("game{EXE_SUFFIX}"))).unwrap();
    plays(tiny, &mut in_place_of(&luasf(tiny, &[]), moved.join(program)), "");
    plays(tiny, &mut luasf(tiny, &["run", "moved é"]), "");
}

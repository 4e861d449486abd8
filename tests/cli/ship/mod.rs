//! `luasf ship`, on packages of tiny real libraries for each desktop. ci/stages/quickstart.sh plays a shipped game.

#[cfg(target_os = "linux")]
mod built;
mod macos;
#[cfg(target_os = "linux")]
mod scripts;
mod windows;

use std::collections::BTreeMap;
use std::io::Read;
use std::ops::Deref;
use std::path::Path;

use fs_err as fs;
use image::{Rgba, RgbaImage};

use crate::support::binaries::Library;
use crate::support::package::{Fixture, LINUX, MACOS, Platform, WINDOWS};
use crate::support::{Context, Outcome, remove};

const SETTINGS: &str = "name: Bricks\nversion: 1.2.3\nicon: icon.png\nexclude: ['*.xcf']\n";
const PREFIX_HINT: &str = "hint: a package that was built with --sfml-prefix or against a sysroot";
const ORANGE: Rgba<u8> = Rgba([255, 128, 0, 255]);

/// The mode and the bytes of each file in an archive.
type Unpacked = BTreeMap<String, (u32, Vec<u8>)>;

/// A workspace with a package that has a runner, and a game in game/.
pub struct Studio {
    pub package: Fixture,
    platform: &'static Platform,
}

impl Deref for Studio {
    type Target = Context;
    fn deref(&self) -> &Context {
        &self.package.context
    }
}

impl Studio {
    /// In the package, the runner loads LuaSF, which loads Lua. Nothing loads LuaGlue.
    pub fn new(platform: &'static Platform) -> Self {
        let studio = Self { package: Fixture::new(platform, "upstream"), platform };
        studio.link_runner(platform.triple, None, &[]);
        write_game(&studio, "game");
        studio
    }

    fn runner(&self) -> &'static str {
        if self.platform.triple.contains("windows") { "bin/luasf-run.exe" } else { "bin/luasf-run" }
    }

    fn link_runner(&self, triple: &str, needs: Option<&str>, flags: &[&str]) {
        let prefix = if triple.contains("apple") { "@rpath/" } else { "" };
        let luasf = format!("{prefix}{}", self.platform.library().name);
        let name = self.runner().trim_start_matches("bin/");
        self.package.put(self.runner(), Library { triple, name, needs: needs.or(Some(&luasf)), flags }.build());
    }

    /// Returns the path of the embedded archive.
    pub fn pack(&self) -> String {
        self.package.seal();
        self.run(&["pack"]).succeeds().stdout.lines().last().unwrap().to_owned()
    }

    /// Ships the game on the archive, with no program on PATH.
    fn ship(&self, more: &[&str]) -> Outcome {
        let mut command = self.command(&[&["ship", "game", "--package", &self.pack()], more].concat());
        command.env("PATH", "").output().unwrap().into()
    }

    #[track_caller]
    fn shipped(&self) -> Unpacked {
        unpack(&self.path(self.ship(&[]).succeeds().stdout.trim_end()))
    }
}

/// Writes a game whose icon is a wide orange bar below a transparent green line.
fn write_game(context: &Context, folder: &str) {
    context.write(&format!("{folder}/game.yaml"), SETTINGS);
    context.write(&format!("{folder}/main.lua"), "print('playing')");
    let icon = RgbaImage::from_fn(60, 30, |_, y| if y == 0 { Rgba([0, 255, 0, 0]) } else { ORANGE });
    icon.save(context.path(&format!("{folder}/icon.png"))).unwrap();
}

/// Asserts that a PNG is the icon of `write_game`, and returns its side.
#[track_caller]
fn side_of_icon(png: &[u8]) -> u32 {
    let icon = image::load_from_memory(png).unwrap().into_rgba8();
    let side = icon.width();
    assert_eq!((icon.height(), icon[(0, side / 2)], icon[(side / 2, 0)][3]), (side, ORANGE, 0));
    assert!(icon.pixels().all(|pixel| pixel[3] < 16 || pixel[0] > 250), "the transparent line has tinted the edge");
    side
}

fn unpack(archive: &Path) -> Unpacked {
    let (file, mut files) = (fs::File::open(archive).unwrap(), Unpacked::new());
    let mut add = |name: String, mode: u32, entry: &mut dyn Read| {
        let mut bytes = Vec::new();
        entry.read_to_end(&mut bytes).unwrap();
        files.extend((!name.ends_with('/')).then_some((name, (mode & 0o777, bytes))));
    };
    if archive.extension().unwrap() == "zip" {
        let mut zip = zip::ZipArchive::new(file).unwrap();
        for index in 0..zip.len() {
            let mut entry = zip.by_index(index).unwrap();
            add(entry.name().unwrap().into(), entry.unix_mode().unwrap(), &mut entry);
        }
    } else {
        for entry in tar::Archive::new(flate2::read::GzDecoder::new(file)).entries().unwrap() {
            let mut entry = entry.unwrap();
            add(String::from_utf8(entry.path_bytes().into()).unwrap(), entry.header().mode().unwrap(), &mut entry);
        }
    }
    files
}

/// The names below `top`, each with a `*` if it is executable.
fn listing(files: &Unpacked, top: &str) -> String {
    let mark = |mode| if mode == 0o755 { "*" } else { "" };
    Vec::from_iter(files.iter().map(|(name, (mode, _))| name.strip_prefix(top).unwrap().to_owned() + mark(*mode)))
        .join(" ")
}

#[test]
fn a_linux_game_is_one_folder_with_the_program_and_only_what_it_needs() {
    let studio = Studio::new(&LINUX);
    for name in ["art/é b.png", "art/a.xcf", ".git/HEAD", ".env", "build/a.o", "main.lua~", "LICENSE"] {
        studio.write(&format!("game/{name}"), name);
    }
    let outcome =
        studio.ship(&["-v"]).succeeds().says("4 to ship and 6 to leave out").says("art/a.xcf: it matches `*.xcf`");
    assert_eq!(Path::new(outcome.stdout.trim_end()), Path::new("game/dist/Bricks-1.2.3-Linux-x86.tar.gz"));
    assert_eq!(outcome.stderr.matches("warning").count(), 1, "{}", outcome.stderr);
    let outcome = outcome.says("the icon is 60 by 30 pixels");
    let files = unpack(&studio.path(outcome.stdout.trim_end()));
    assert_eq!(
        listing(&files, "Bricks/"),
        "Bricks* LuaSF.so* game-data/LICENSE game-data/art/é b.png game-data/icon.png game-data/main.lua liblua.so* \
         licenses/LuaSF/LICENSE licenses/SFML/license.md luasf-game.txt"
    );
    assert!(files["Bricks/Bricks"].1 == fs::read(studio.package.path("bin/luasf-run")).unwrap());
}

/// The package's archive is built in memory, because Windows may not let a test create a link.
#[test]
fn a_library_that_is_loaded_by_a_link_ships_as_a_file_of_that_name() {
    let studio = Studio::new(&LINUX);
    let library = Library { name: "libsfml.so.3.1", needs: Some("libFLAC.so.12"), ..LINUX.library() }.build();
    studio.package.put("bin/libsfml.so.3.1.0", &library);
    studio.link_runner(LINUX.triple, Some("libsfml.so.3.1"), &[]);
    studio.package.seal();
    let manifest = fs::read_to_string(studio.package.path("manifest.txt")).unwrap();
    studio.package.put("manifest.txt", manifest + "#\tbin/libsfml.so.3.1\t-> libsfml.so.3.1.0\n");

    let file = fs::File::create(studio.path("linked.tar.gz")).unwrap();
    let mut tar = tar::Builder::new(flate2::write::GzEncoder::new(file, flate2::Compression::none()));
    tar.append_dir_all("top", studio.package.path("")).unwrap();
    let mut header = tar::Header::new_gnu();
    header.set_entry_type(tar::EntryType::Symlink);
    header.set_size(0);
    tar.append_link(&mut header, "top/bin/libsfml.so.3.1", "libsfml.so.3.1.0").unwrap();
    tar.into_inner().unwrap().finish().unwrap();

    let outcome = studio.run(&["ship", "game", "--package", "linked.tar.gz"]).succeeds();
    let files = unpack(&studio.path(outcome.says("players must install libFLAC.so.12").stdout.trim_end()));
    assert!(files["Bricks/libsfml.so.3.1"].1 == library && !files.contains_key("Bricks/libsfml.so.3.1.0"));
}

#[test]
fn the_same_game_gives_the_same_bytes_anywhere_and_again() {
    for platform in [&LINUX, &WINDOWS, &MACOS] {
        let (studio, elsewhere) = (Studio::new(platform), Context::named("José's 李 (copy)"));
        let first = fs::read(studio.path(studio.ship(&[]).succeeds().stdout.trim_end())).unwrap();

        // The package is now a folder, and the second run finds the first one's archive among the game's files.
        write_game(&elsewhere, ".");
        let package = studio.package.path("");
        for out in [".", ".", "other"] {
            let outcome = elsewhere.run(&["ship", "--package", package.to_str().unwrap(), "--out", out]).succeeds();
            assert!(fs::read(elsewhere.path(outcome.stdout.trim_end())).unwrap() == first, "{}", platform.name);
        }
        assert!(!elsewhere.path(".luasf").exists());
    }
}

#[test]
fn what_the_author_may_not_mean_gets_a_warning_until_game_yaml_confirms_it() {
    let mut studio = Studio::new(&LINUX);
    studio.package.info["platform"]["linkage"] = "static".into();
    studio.write("game/.gitignore", "*.pem");
    ["keys/a.pem", "build/menu.lua", "fast.so"].iter().for_each(|name| studio.write(&format!("game/{name}"), ""));
    let outcome = studio.ship(&[]).succeeds().says("players get what .gitignore lists: keys/a.pem");
    outcome.says("build/ has scripts").says("a native module such as fast.so");

    studio.write("game/game.yaml", "exclude: ['!keys/a.pem', build/, fast.so]");
    assert!(!studio.ship(&[]).succeeds().stderr.contains("warning"));
}

#[test]
fn a_bad_game_is_named_and_the_earlier_archive_stays() {
    let studio = Studio::new(&LINUX);
    let archive = studio.path(studio.ship(&[]).succeeds().stdout.trim_end());
    let good = fs::read(&archive).unwrap();
    let long = "a folder whose name is longer than Lua would show in a message/level.lua";
    for (name, text, expected) in [
        (long, "return {\n1 2 }", &*format!("{long}:2: '}}' expected")),
        ("icon.png", "not a picture", "must name a PNG file"),
        ("game.yaml", "icon: missing.png", "missing.png"),
        ("game.yaml", "name: licenses", "is taken by what lies beside the program"),
        ("game.yaml", "name: liblua.so", "two files would both be liblua.so/liblua.so"),
    ] {
        studio.write(&format!("game/{name}"), text);
        studio.ship(&[]).fails().says(expected);
        remove(&studio.path(&format!("game/{name}")));
        write_game(&studio, "game");
    }
    RgbaImage::new(4097, 1).save(studio.path("game/icon.png")).unwrap();
    studio.ship(&[]).fails().says("up to 4096 pixels");
    assert!(fs::read(&archive).unwrap() == good);
    assert_eq!(fs::read_dir(studio.path("game/dist")).unwrap().count(), 1);
}

#[cfg(target_os = "linux")]
#[test]
fn links_that_lead_out_and_names_that_a_system_cannot_hold_are_named() {
    let studio = Studio::new(&LINUX);
    ["Hero.png", "hero.png"].iter().for_each(|name| studio.write(&format!("game/{name}"), ""));
    std::os::unix::fs::symlink("../output", studio.path("game/away")).unwrap();
    studio.ship(&[]).fails().says("Hero.png and hero.png differ only in case").says("away is a link that leads out");

    for (platform, names, expected) in [
        (&LINUX, ["aux/a.png", "what?.png"], None),
        (&WINDOWS, ["aux/a.png", "what?.png"], Some(["\"aux/a.png\": it is a device", "it has '?'"])),
        (&MACOS, ["a.png", "a\u{1}.png"], Some(["cannot have its name on macOS", "control character"])),
        (&MACOS, ["\u{e9}.png", "e\u{301}.png"], Some(["two files would both be", "game-data/e\u{301}.png"])),
    ] {
        let studio = Studio::new(platform);
        names.iter().for_each(|name| studio.write(&format!("game/{name}"), ""));
        match expected {
            Some([one, other]) => studio.ship(&[]).fails().says(one).says(other),
            None => studio.ship(&[]).succeeds(),
        };
    }
}

#[test]
fn a_package_that_would_not_serve_players_is_refused() {
    let mut studio = Studio::new(&LINUX);
    let folder = studio.package.path("").display().to_string();
    let ship = |studio: &Studio| studio.run(&["ship", "game", "--package", &folder]).fails();
    for (needs, flag, expected) in [
        (Some("libodd.so"), "-w", "Bricks needs libodd.so, which is neither in the package nor part of the system"),
        (None, "-Wl,-rpath,/home/me/lib", "Bricks has the rpath /home/me/lib"),
        (None, "-Wl,-rpath,$ORIGIN/output/build/", "holds a path of its build tree"),
    ] {
        studio.link_runner(LINUX.triple, needs, &[flag]);
        studio.package.seal();
        let is_hinted = ship(&studio).says(expected).stderr.contains(PREFIX_HINT);
        assert_eq!(is_hinted, expected.contains("rpath"), "{expected}");
    }
    studio.link_runner(LINUX.triple, Some("libodd.so"), &[]);
    studio.package.info["origin"]["sfml_pinned"] = false.into();
    studio.package.seal();
    ship(&studio).says("needs libodd.so").says(PREFIX_HINT);
    studio.link_runner("aarch64-linux-gnu", None, &[]);
    studio.package.seal();
    ship(&studio).says("Bricks is for ARM64, not x86");

    studio.package.put("bin/liblua.so", "edited");
    ship(&studio).says("bin/liblua.so does not match manifest.txt");
    remove(&studio.package.path("licenses/SFML"));
    ship(&studio).says("is damaged").says("license.md");
    remove(&studio.package.path("bin/luasf-run"));
    ship(&studio).says("has no bin/luasf-run");

    studio.package.info["config"] = "Debug".into();
    studio.package.seal();
    ship(&studio).says("is a Debug build");
    studio.package.info["platform"]["os"] = "Android".into();
    studio.package.seal();
    ship(&studio).says("not to Android");
    assert!(!studio.path("game/dist").exists());
}

#[test]
fn nothing_is_replaced_but_an_earlier_run_s_archive() {
    let studio = Studio::new(&LINUX);
    studio.ship(&["--package", &studio.pack()]).fails().says("both would become Bricks-1.2.3-Linux-x86.tar.gz");
    assert!(!studio.path("game/dist").exists());
    studio.write("game/dist/Bricks-1.2.3-Linux-x86.tar.gz", "mine");
    studio.ship(&[]).fails().says("is not an archive that luasf wrote");
    assert_eq!(studio.read("game/dist/Bricks-1.2.3-Linux-x86.tar.gz"), "mine");
    studio.ship(&["--out", "game/main.lua"]).fails().says("is a file");
}

#[test]
fn a_wrong_target_shows_before_any_work() {
    let studio = Studio::new(&LINUX);
    studio.ship(&["--target", "hots"]).fails().says("did you mean `host`?");
    studio.ship(&["--target", "android-arm64-v8a"]).fails().says("not to Android");
    studio.ship(&["--target", "windows-x64-mingw"]).fails().says("not on PATH");
    studio.ship(&["--", "-DA=B"]).fails().says("--target");
    studio.run(&["ship", "game"]).fails().says("found no LuaSF package").says("--target");
    assert!(!studio.path("game/dist").exists());
}

/// Unix only: the sample is for a POSIX shell.
#[cfg(unix)]
#[test]
fn the_manual_ships_on_release_assets() {
    let tiny = crate::support::tiny::Tiny::new();
    write_game(&tiny, "comet");
    for studio in [&WINDOWS, &MACOS].map(Studio::new) {
        let archive = studio.path(&studio.pack());
        fs::copy(&archive, tiny.workspace.join(archive.file_name().unwrap())).unwrap();
    }
    crate::manual::run(&tiny, crate::manual::SHIP_ON_ASSETS);
    for name in ["Bricks-1.2.3-Windows-x64.zip", "Bricks-1.2.3-macOS-ARM64.zip"] {
        assert!(unpack(&tiny.path("comet/dist").join(name)).keys().any(|name| name.ends_with("game-data/main.lua")));
    }
}

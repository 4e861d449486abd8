use std::process::Stdio;

use super::fixture::{HEADER, Pinned, lua_archive};
use super::servers::{serve, serve_private_and_renamed};
use crate::support::{Outcome, contents, remove, sha256, write};

#[test]
fn init_makes_a_shallow_clone_and_unpacks_lua() {
    for over_http in [false, true] {
        let pinned = Pinned::new();
        let server = serve(pinned.outside("served"));
        if over_http {
            pinned.set("SFML_REPOSITORY", &format!("{}/SFML", server.url));
            pinned.set("LUA_URL", &format!("{}/lua.tar.gz", server.url));
        }
        let outcome = pinned.run(&["init"]).succeeds().says("Fetching SFML 3.1.0").says("Verified Lua 5.5.0");
        assert!(outcome.stdout.is_empty() && !outcome.stderr.contains('\u{1b}'));
        assert_eq!(pinned.read(HEADER), "// 3.1.0\n");
        assert_eq!(pinned.read("third_party/SFML/.luasf-sfml-tag"), "3.1.0");
        assert_eq!(pinned.read("third_party/SFML/.luasf-sfml-variant"), "");
        assert!(pinned.read("third_party/Lua/src/lapi.c").starts_with("int api;"));

        pinned.delete("cache");
        assert_eq!(pinned.checkout().git(&["log", "--format=%H"]), pinned.commit);
        assert_eq!(pinned.checkout().git(&["status", "--porcelain"]), "");
        let objects = pinned.checkout().git(&["cat-file", "--batch-all-objects", "--batch-check=%(objecttype)"]);
        assert_eq!(objects.matches("commit").count(), 1);
    }
}

#[test]
fn a_private_repository_takes_the_password_in_its_url_and_may_have_been_renamed() {
    let pinned = Pinned::new();
    let server = serve_private_and_renamed(pinned.outside("served"));
    pinned.set("SFML_REPOSITORY", &format!("{}/SFML", server.url));
    pinned.run(&["init"]).fails().says("there is no such repository, or it is private");

    let private = server.url.replace("//", "//me:secret@");
    pinned.set("SFML_REPOSITORY", &format!("{private}/SFML"));
    pinned.run(&["init"]).succeeds();
    pinned.set("SFML_ME_REPOSITORY", &format!("{private}/old"));
    pinned.run(&["init", "ME"]).succeeds();
}

#[test]
fn a_moved_tag_shows_both_commits_and_changes_nothing() {
    for (annotated, over_http) in [(true, false), (false, false), (true, true), (false, true)] {
        let pinned = Pinned::new();
        let server = serve(pinned.outside("served"));
        if over_http {
            pinned.set("SFML_REPOSITORY", &format!("{}/SFML", server.url));
        }
        pinned.run(&["init", "ME"]).succeeds();
        let before = pinned.third_party();
        let moved = pinned.sfml.release("3.1.0", &[("other", "")]);
        if !annotated {
            pinned.sfml.git(&["tag", "--force", "3.1.0", &moved]);
        }
        let outcome = pinned.run(&["init"]).fails().says("run `luasf pin`");
        outcome.says(&format!("expected {}", pinned.commit)).says(&format!("actual   {moved}"));
        assert_eq!(pinned.third_party(), before);
    }
}

#[test]
fn a_new_tag_or_version_beside_an_old_pin_is_not_served_from_the_cache() {
    let pinned = Pinned::initialized();
    pinned.set("SFML_TAG", "me");
    pinned.run(&["generate"]).fails().says("is not what versions.conf pins");
    pinned.run(&["init"]).fails().says("the tag me is not at the pinned commit");
    pinned.set("SFML_TAG", "3.1.O");
    pinned.run(&["init"]).fails().says("it has no tag `3.1.O`; did you mean `3.1.0`?");

    pinned.set("SFML_TAG", "3.1.0");
    pinned.set("LUA_VERSION", "5.5.1");
    pinned.run(&["init"]).fails().says("the archive holds Lua 5.5.0, but LUA_VERSION is 5.5.1");
}

#[test]
fn a_wrong_hash_shows_both_hashes_and_changes_nothing() {
    let pinned = Pinned::initialized();
    let before = pinned.third_party();
    pinned.set("LUA_SHA256", &"0".repeat(64));
    let outcome = pinned.run(&["init", "ME"]).fails().says(&format!("expected {}", "0".repeat(64)));
    outcome.says(&format!("actual   {}", sha256(lua_archive())));
    assert_eq!(pinned.third_party(), before);
}

#[test]
fn a_second_workspace_is_served_by_the_cache_and_a_damaged_entry_is_fetched_again() {
    let pinned = Pinned::initialized();
    let clean = pinned.third_party();
    let cached = contents(&pinned.outside("cache"));
    let is_entry = |name: &str| name.contains("pack-") || name.starts_with("archives");
    for (name, bytes) in cached.iter().filter(|(name, _)| is_entry(&name.to_string_lossy())) {
        let mut flipped = bytes.clone();
        flipped.iter_mut().skip(bytes.len() / 2).for_each(|byte| *byte ^= 0x10);
        for damaged in [&bytes[..bytes.len() / 2], &flipped].into_iter().filter(|damaged| !damaged.is_empty()) {
            let path = pinned.outside("cache").join(name);
            remove(&path);
            write(&path, damaged);
            pinned.delete("workspace/third_party");
            pinned.run(&["init"]).succeeds().says("is damaged; fetching it again");
            assert_eq!(pinned.third_party(), clean);
        }
    }

    pinned.delete("served");
    pinned.delete("workspace/third_party");
    pinned.run(&["init", "--offline"]).succeeds();
    assert_eq!(pinned.third_party(), clean);
}

#[test]
fn runs_in_two_workspaces_fetch_once_into_their_cache() {
    let pinned = Pinned::new();
    write(&pinned.outside("second/versions.conf"), pinned.read("versions.conf"));
    let start = |folder| pinned.command(&["-C", folder, "init", "ME"]).stderr(Stdio::piped()).spawn().unwrap();
    let children = [".", "../second", ".", "../second"].map(start);
    let logs = children.map(|child| Outcome::from(child.wait_with_output().unwrap()).succeeds().stderr).concat();
    assert_eq!((logs.matches("Fetched SFML-ME").count(), logs.matches("Downloaded Lua").count()), (1, 1));
    assert!(contents(&pinned.workspace) == contents(&pinned.outside("second")));
}

#[test]
fn autocrlf_and_an_odd_path_under_the_c_locale_change_nothing() {
    let pinned = Pinned::named("it's [a] wörk spâce (中)");
    write(&pinned.outside("home/.gitconfig"), "[core]\n\tautocrlf = true\n\teol = crlf\n");
    for variant in ["upstream", "ME", "upstream"] {
        Outcome::from(pinned.command(&["init", variant]).env("LC_ALL", "C").output().unwrap()).succeeds();
    }
    assert_eq!(pinned.read(HEADER), "// 3.1.0\n");
    assert_eq!(pinned.checkout().git(&["status", "--porcelain"]), "");
}

#[cfg(target_os = "linux")]
#[test]
fn a_terminal_gets_bars_and_colour_unless_no_color_is_set() {
    let on_terminal = |no_color: &str| {
        let pinned = Pinned::new();
        let mut script = std::process::Command::new("script");
        script
            .args(["--quiet", "--return", "--command", "\"$LUASF\" init", "/dev/null"])
            .current_dir(&pinned.workspace);
        script.env_clear().env("LUASF", env!("CARGO_BIN_EXE_luasf")).env("LUASF_CACHE_DIR", pinned.outside("cache"));
        Outcome::from(script.env("TERM", "xterm").env("NO_COLOR", no_color).output().unwrap()).succeeds().stdout
    };
    let (erase_line, green) = ("\u{1b}[2K", "\u{1b}[32m");
    let (coloured, plain) = (on_terminal(""), on_terminal("1"));
    assert!(coloured.contains(erase_line) && coloured.contains(green), "{coloured:?}");
    assert!(plain.contains("Verified SFML") && !plain.contains(green), "{plain:?}");
}

use super::fixture::{HEADER, Pinned};

#[test]
fn switching_back_needs_no_source_and_keeps_file_times() {
    let pinned = Pinned::initialized();
    let written = || fs_err::metadata(pinned.path(HEADER)).unwrap().modified().unwrap();
    let first = written();
    for (argument, marker) in [("me", "ME"), ("Me-oh", "ME-OH")] {
        pinned.run(&["init", argument]).succeeds();
        assert_eq!(pinned.read("third_party/SFML/.luasf-sfml-variant"), marker);
        assert_eq!(pinned.read(HEADER), format!("// {}\n", marker.to_lowercase()));
    }

    pinned.delete("served");
    pinned.delete("cache");
    pinned.run(&["init"]).succeeds().says("Switched");
    assert_eq!((pinned.read(HEADER), written()), ("// 3.1.0\n".into(), first));
}

#[test]
fn a_missing_or_other_checkout_is_refused_with_the_command_that_fixes_it() {
    let pinned = Pinned::new();
    pinned.run(&["generate", "ME-OH"]).fails().says("is missing").says("run `luasf init ME-OH`");
    pinned.run(&["init"]).succeeds();
    pinned.run(&["generate", "ME"]).fails().says("holds the upstream variant, not ME").says("run `luasf init ME`");
}

#[test]
fn init_fills_an_empty_pin_unless_locked() {
    for (key, variant) in [("SFML_ME_COMMIT", "ME"), ("LUA_SHA256", "upstream")] {
        let pinned = Pinned::new();
        let full = pinned.read("versions.conf");
        pinned.set(key, "");
        pinned.run(&["init", variant, "--locked"]).fails().says(&format!("{key} is not pinned"));
        assert!(!pinned.path("third_party").exists());

        pinned.run(&["init", variant]).succeeds().says(&format!("Pinned {key}="));
        assert_eq!(pinned.read("versions.conf"), full);
        pinned.run(&["init", variant, "--locked"]).succeeds();

        pinned.set(key, "");
        pinned.run(&["generate", variant, "--locked"]).fails().says("is not pinned");
    }
}

#[test]
fn pin_follows_a_moved_tag_and_keeps_all_else_in_the_file() {
    let pinned = Pinned::initialized();
    pinned.set("SFML_COMMIT", &format!(" \"{}\"  # reviewed", pinned.commit));
    let before = format!("\u{feff}{}", pinned.read("versions.conf").replace('\n', "\r\n"));
    pinned.write("versions.conf", &before);
    pinned.run(&["pin"]).succeeds().says("no tag has moved");

    let moved = pinned.sfml.release("3.1.0", &[("include/SFML/Config.hpp", "// moved\n")]);
    pinned.run(&["pin"]).succeeds().says(&format!("(it was {})", pinned.commit));
    assert_eq!(pinned.read("versions.conf"), before.replace(&pinned.commit, &moved));
    pinned.run(&["init"]).succeeds();
    assert_eq!(pinned.read(HEADER), "// moved\n");
}

#[test]
fn an_sfml_older_than_3_1_is_refused_and_replaces_nothing() {
    let pinned = Pinned::initialized();
    let (before, pins) = (pinned.third_party(), pinned.read("versions.conf"));
    let config = |major, minor| format!("#define SFML_VERSION_MAJOR {major}\n#define SFML_VERSION_MINOR {minor}\n");
    for (major, minor) in [(3, 0), (2, 6)] {
        let message = format!("holds SFML {major}.{minor}, but LuaSF needs SFML 3.1 or");
        let tag = format!("{major}.{minor}.2");
        let commit = pinned.sfml.release(&tag, &[("include/SFML/Config.hpp", &config(major, minor))]);
        pinned.run(&["init", "--sfml-prefix", "../served/SFML"]).fails().says(&message);
        pinned.set("SFML_TAG", &tag);
        for commit in ["", &commit] {
            pinned.set("SFML_COMMIT", commit);
            let edited = pinned.read("versions.conf");
            for command in ["init", "pin"] {
                pinned.run(&[command]).fails().says(&message).says("set SFML_TAG in versions.conf");
                assert_eq!(pinned.read("versions.conf"), edited);
            }
        }
        assert!(pinned.third_party() == before);
    }
    pinned.write("versions.conf", pins);
    pinned.run(&["init"]).succeeds().says("Verified SFML 3.1.0");

    pinned.sfml.release("3.10.0", &[("include/SFML/Config.hpp", &config(3, 10))]);
    pinned.run(&["init", "--sfml-prefix", "../served/SFML"]).succeeds();
}

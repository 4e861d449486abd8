use fs_err as fs;

use super::fixture::{HEADER, Pinned};

#[test]
fn every_command_refuses_edits_and_only_force_discards_them() {
    type Edit = fn(&Pinned);
    let edits: [(&str, Edit); 5] = [
        ("changed include/SFML/Config.hpp", |pinned| pinned.write(HEADER, "// mine\n")),
        ("deleted include/SFML/Config.hpp", |pinned| fs::remove_file(pinned.path(HEADER)).unwrap()),
        ("added include/SFML/New.hpp", |pinned| pinned.write("third_party/SFML/include/SFML/New.hpp", "")),
        ("HEAD is no longer the pinned commit", |pinned| drop(pinned.checkout().commit(&[]))),
        ("changed src/lapi.c", |pinned| pinned.write("third_party/Lua/src/lapi.c", "")),
    ];
    let pinned = Pinned::initialized();
    let clean = pinned.third_party();
    for (report, edit) in edits {
        edit(&pinned);
        let edited = pinned.third_party();
        for command in [&["init"][..], &["init", "ME"], &["generate"]] {
            pinned.run(command).fails().says(report).says("--force` discards them");
            assert_eq!(pinned.third_party(), edited);
        }
        pinned.run(&["init", "--force"]).succeeds().says("Discarding from third_party/").says(report);
        assert_eq!(pinned.third_party(), clean);
    }
}

#[test]
fn force_discards_nothing_when_a_fetch_fails() {
    let pinned = Pinned::initialized();
    pinned.write(HEADER, "// mine\n");
    pinned.write("third_party/Lua/src/lapi.c", "mine");
    let edited = pinned.third_party();
    pinned.delete("served");
    pinned.delete("cache");
    for variant in ["upstream", "ME"] {
        let outcome = pinned.run(&["init", variant, "--force"]).fails().says("cannot fetch");
        assert!(!outcome.stderr.contains("Discarding") && pinned.third_party() == edited);
    }
}

#[cfg(unix)]
#[test]
fn pin_keeps_the_mode_of_versions_conf() {
    use std::os::unix::fs::PermissionsExt;
    let pinned = Pinned::new();
    pinned.set("SFML_COMMIT", "");
    fs::set_permissions(pinned.path("versions.conf"), PermissionsExt::from_mode(0o600)).unwrap();
    pinned.run(&["pin"]).succeeds().says("Pinned");
    assert_eq!(fs::metadata(pinned.path("versions.conf")).unwrap().permissions().mode() & 0o777, 0o600);
}

#[cfg(unix)]
#[test]
fn an_edit_that_keeps_size_and_time_is_found() {
    let pinned = Pinned::initialized();
    let time = fs::metadata(pinned.path(HEADER)).unwrap().modified().unwrap();
    pinned.write(HEADER, "// 9.9.9\n");
    std::fs::File::open(pinned.path(HEADER)).unwrap().set_modified(time).unwrap();
    pinned.run(&["init"]).fails().says("changed include/SFML/Config.hpp");
}

#[test]
fn stashed_and_ignored_work_is_no_edit_but_is_never_deleted_unasked() {
    let pinned = Pinned::initialized();
    pinned.write(HEADER, "// mine\n");
    pinned.checkout().git(&["stash"]);
    pinned.write("third_party/SFML/build/notes", "mine");
    for variant in ["upstream", "ME", "upstream"] {
        pinned.run(&["init", variant]).succeeds();
    }

    pinned.set("SFML_TAG", "me");
    pinned.set("SFML_COMMIT", "");
    pinned.run(&["init"]).fails().says("added build/notes").says("commits on refs/stash");
    assert_eq!(pinned.read("third_party/SFML/build/notes"), "mine");
}

#[test]
fn force_discards_the_edits_and_nothing_else() {
    let pinned = Pinned::initialized();
    let checkout = pinned.checkout();
    checkout.git(&["switch", "--create", "mine"]);
    let work = checkout.commit(&[("include/SFML/Mine.hpp", "")]);
    pinned.write("third_party/SFML/build/notes", "mine");
    for variant in ["upstream", "ME"] {
        pinned.write("third_party/SFML/.gitignore", "build/\nhidden\n");
        pinned.write("third_party/SFML/hidden", "");
        pinned.write("third_party/SFML/.luasf-sfml-tag", "edited");
        pinned.run(&["init", variant, "--force"]).succeeds();
    }
    pinned.run(&["init"]).succeeds();
    assert_eq!(
        (checkout.git(&["rev-parse", "mine"]), pinned.read("third_party/SFML/build/notes")),
        (work, "mine".into())
    );
    assert_eq!(checkout.git(&["status", "--porcelain"]), "");

    pinned.delete("workspace/third_party/SFML/.git");
    pinned.run(&["init", "--force"]).succeeds();
    assert_eq!(checkout.git(&["rev-parse", "HEAD"]), pinned.commit);
}

#[test]
fn a_folder_that_luasf_did_not_make_survives_force() {
    for name in ["third_party/SFML/mine.txt", "third_party/Lua/mine.txt"] {
        let pinned = Pinned::new();
        pinned.write(name, "mine");
        pinned.run(&["init", "--force"]).fails().says("was not made by luasf");
        assert_eq!(pinned.read(name), "mine");
    }
}

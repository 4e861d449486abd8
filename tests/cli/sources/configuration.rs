use super::fixture::Pinned;
use crate::support::write;

#[test]
fn versions_conf_as_people_save_it_gives_the_same_sources() {
    let pinned = Pinned::initialized();
    let (clean, text) = (pinned.third_party(), pinned.read("versions.conf"));
    let restyle = |line: &str| match line.split_once('=') {
        Some((key, value)) => format!("  {} = \"{value}\"\t# note\r\n", key.to_lowercase()),
        None => format!("{line}\r\n"),
    };
    let styled = text.replace(&pinned.commit, &pinned.commit.to_uppercase()).lines().map(restyle).collect::<String>();
    pinned.write("versions.conf", format!("\u{feff}{styled}"));
    pinned.delete("workspace/third_party");
    pinned.run(&["init", "--locked"]).succeeds();
    assert_eq!(pinned.third_party(), clean);
}

#[test]
fn a_bad_versions_conf_is_explained() {
    let pinned = Pinned::new();
    pinned.set("SFML_TAG", "");
    pinned.run(&["init"]).fails().says("versions.conf:3: SFML_TAG needs a value");
    pinned.write("versions.conf", b"# Pins\n# M\xfcller\n");
    pinned.run(&["init"]).fails().says("versions.conf:2: the file must be saved as UTF-8");
    pinned.write("versions.conf", vec![b'#'; 5 << 20]);
    pinned.run(&["init"]).fails().says("larger than the limit of 4 MiB");
}

#[test]
fn chosen_folders_are_remembered_until_reset() {
    let pinned = Pinned::new();
    let lua = |minor| {
        format!(
            "#define LUA_VERSION_MAJOR \"5\"\n#define LUA_VERSION_MINOR \"{minor}\"\n#define LUA_VERSION_RELEASE \"7\""
        )
    };
    write(&pinned.outside("lua/src/lua.h"), lua(4));
    pinned.write("a;b.cmake", "");
    pinned.run(&["init", "--toolchain-file", "a;b.cmake"]).fails().says("CMake splits it at `;`");
    pinned.run(&["init", "--sfml-prefix", ".."]).fails().says("it has no include/SFML");
    pinned.run(&["init", "--sfml-prefix", "../served/SFML", "--lua-root", "../lua"]).fails().says("holds Lua 5.4.7");

    write(&pinned.outside("lua/src/lua.h"), lua(5));
    pinned.run(&["init"]).succeeds().says("as the upstream variant, unpinned").says("Using Lua 5.5.7");
    assert!(!pinned.path("third_party").exists());

    pinned.run(&["init", "--reset"]).succeeds();
    pinned.run(&["init"]).succeeds().says("Verified SFML 3.1.0");
}

#[test]
fn the_workspace_can_be_another_folder() {
    let pinned = Pinned::new();
    write(&pinned.outside("second/versions.conf"), pinned.read("versions.conf"));
    pinned.run(&["-C", "../second", "init"]).succeeds();
    assert!(pinned.outside("second/third_party/Lua").exists() && !pinned.path("third_party").exists());
}

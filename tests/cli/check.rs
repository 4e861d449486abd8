//! `luasf check`: sound archives pass, and each kind of damage fails.

use fs_err as fs;
use serde_json::json;

use crate::support::Context;
use crate::support::binaries::{self, Library, run, tar};
use crate::support::package::{Fixture, LINUX, MACOS, WINDOWS};

#[test]
fn sound_packages_pass_for_each_kind_of_binary() {
    for platform in [&WINDOWS, &MACOS, &LINUX] {
        let fixture = Fixture::new(platform, "ME");
        fixture.check().succeeds().says("Checked LuaSF-source-ME").says("without a consumer");
        fixture.check_as_is(&fixture.stem()).succeeds();
    }
}

#[test]
fn missing_parts_fail() {
    let fixture = Fixture::new(&MACOS, "upstream");
    for name in ["stub/LuaSF.d.lua", "bin/libLuaGlue.dylib", "licenses/SFML/license.md", "../../LuaGlue/CMakeLists.txt"]
    {
        fs::remove_file(fixture.path(name)).unwrap();
    }
    (fixture.check().fails())
        .says("stub/LuaSF.d.lua is missing")
        .says("bin/libLuaGlue.dylib is missing")
        .says("SFML is redistributed, but licenses/SFML holds no licence")
        .says("LuaGlue/CMakeLists.txt is missing")
        .says("2 of 2 archives failed");
}

#[test]
fn files_that_differ_from_the_manifest_fail() {
    let fixture = Fixture::new(&LINUX, "upstream");
    fixture.put("README.md", "edited");
    fixture.put("include/.DS_Store", "stray");
    fs::remove_file(fixture.path("licenses/LuaSF/LICENSE")).unwrap();
    (fixture.check_as_is(&fixture.stem()).fails())
        .says("README.md does not match manifest.txt")
        .says("include/.DS_Store is not in manifest.txt")
        .says("licenses/LuaSF/LICENSE is in manifest.txt, but cannot be read");

    fixture.put("manifest.txt", "# variant: ME\nnonsense\n");
    fixture.check_as_is(&fixture.stem()).fails().says("manifest.txt is damaged").says("line 2");
}

#[test]
fn a_wrong_name_or_top_folder_fails() {
    let mut fixture = Fixture::new(&LINUX, "upstream");
    fixture.check_as_is("embedded").fails().says("outside the one top folder, LuaSF-embedded-Linux-x86-clang/");
    fixture.info["origin"]["variant"] = json!("ME");
    fixture.check_as_is(&fixture.stem()).fails().says("its name should be LuaSF-embedded-Linux-x86-clang");

    Context::new().run(&["check", "game.zip"]).fails().says("not the name of a LuaSF archive");
    Context::new().run(&["check"]).fails().says("no archives to check");
}

#[test]
fn entries_that_leave_the_folder_fail_and_write_nothing() {
    let fixture = Fixture::new(&LINUX, "upstream");
    let outside = fixture.context.outside("escaped");
    for top in ["../../../../../escaped", outside.to_str().unwrap()] {
        fixture.check_as_is(top).fails().says("leads out of the archive");
        assert!(!outside.exists());
    }
}

/// Unix only: Windows has no execute bit, and needs a privilege to create links.
#[cfg(unix)]
#[test]
fn a_lost_execute_bit_and_links_that_lead_nowhere_or_outside_fail() {
    use std::os::unix::fs::symlink;

    let fixture = Fixture::new(&MACOS, "upstream");
    fixture.set_mode("tools/luac", 0o644);
    symlink("gone.dylib", fixture.path("bin/libsfml-audio.dylib")).unwrap();
    fixture.check().fails().says("tools/luac is not executable").says("bin/libsfml-audio.dylib is a link to nothing");

    symlink("../../../home", fixture.path("bin/home")).unwrap();
    fixture.check_as_is(&fixture.stem()).fails().says("leads out of the archive");
}

#[test]
fn a_cut_archive_fails() {
    let context = Fixture::new(&LINUX, "upstream").context;
    for archive in context.run(&["pack", "--format", "zip,tar.gz"]).succeeds().stdout.lines() {
        let bytes = fs::read(context.path(archive)).unwrap();
        context.write(archive, &bytes[..bytes.len() - 30]);
    }
    context.run(&["check"]).fails().says("cannot unpack").says("4 of 4 archives failed");
}

#[test]
fn a_source_archive_holds_only_the_two_projects() {
    let fixture = Fixture::new(&LINUX, "upstream");
    fixture.put_source("LuaSF/include/SFML/Config.hpp", "");
    fixture.put_source("LuaGlue/include/lua.h", "");
    fixture.put_source("LuaSF/sfml_api.json", r#"{ "include_dir": "/home/me/game/third_party/SFML/include" }"#);
    fixture.put_source("notes.txt", "");
    fixture.seal();
    let arguments = ["-czf", "../LuaSF-source.tar.gz", "LuaSF", "LuaGlue", "notes.txt"];
    run(tar(&fixture.context.path("output")).args(arguments));
    (fixture.context.run(&["check", "LuaSF-source.tar.gz"]).fails())
        .says("LuaSF/include/SFML/Config.hpp is part of SFML or Lua")
        .says("LuaGlue/include/lua.h is part of SFML or Lua")
        .says("notes.txt is outside LuaSF/ and LuaGlue/")
        .says("holds a path of its build tree: /home/me/game/third_party/SFML/include");
}

#[test]
fn code_for_another_processor_or_system_fails() {
    for (platform, triple, name, complaint) in [
        (&WINDOWS, "aarch64-pc-windows-msvc", "a.dll", "bin/LuaSF.dll is for ARM64, not x64"),
        (&MACOS, "x86_64-apple-macos13", "a", "bin/LuaSF.dylib is for x64, not ARM64"),
        (&LINUX, "aarch64-linux-gnu", "a", "bin/LuaSF.so is for ARM64, not x86"),
        (&MACOS, "aarch64-linux-gnu", "a", "bin/LuaSF.dylib is ELF, but macOS needs Mach-O"),
    ] {
        let fixture = Fixture::new(platform, "ME-OH");
        fixture.put_library(Library { triple, name, ..Library::default() }.build());
        fixture.check().fails().says(complaint);
    }
}

#[test]
fn a_library_that_is_no_binary_or_is_cut_short_fails() {
    let fixture = Fixture::new(&WINDOWS, "ME-OH");
    fixture.put_library("version https://git-lfs.invalid/spec/v1");
    fixture.put("bin/lua.dll", &fs::read(fixture.path("bin/lua.dll")).unwrap()[..200]);
    fixture.check().fails().says("bin/LuaSF.dll is not an ELF, PE or Mach-O file").says("bin/lua.dll is damaged");
}

#[test]
fn the_members_of_static_libraries_are_read() {
    let mut fixture = Fixture::new(&MACOS, "ME-OH");
    fixture.info["platform"]["linkage"] = json!("static");
    fs::remove_dir_all(fixture.path("bin")).unwrap();
    let library = binaries::static_library(MACOS.triple);
    ["LuaSF", "LuaGlue", "lua"].iter().for_each(|name| fixture.put(&format!("lib/lib{name}.a"), &library));
    fixture.check().succeeds();

    fixture.put("lib/liblua.a", binaries::static_library("x86_64-apple-macos13"));
    fixture.check().fails().says("lib/liblua.a is for x64, not ARM64");
}

#[test]
fn a_library_that_is_neither_bundled_nor_the_systems_fails_with_both_names() {
    for (platform, own, needs) in [
        (&WINDOWS, "bin/LuaSF.dll", "MSVCP140_1.dll"),
        (&MACOS, "bin/LuaSF.dylib", "/opt/homebrew/lib/libfreetype.6.dylib"),
        (&MACOS, "bin/LuaSF.dylib", "@rpath/libsfml-audio.3.1.dylib"),
        (&LINUX, "bin/LuaSF.so", "libsfml-audio.so.3.1"),
    ] {
        let fixture = Fixture::new(platform, "ME-OH");
        fixture.put_library(Library { needs: Some(needs), ..platform.library() }.build());
        fixture.check().fails().says(&format!("{own} needs {needs}, which is neither in the package nor"));
    }
}

#[test]
fn places_on_the_builders_machine_fail() {
    let rpath = ["-Wl,-rpath,/home/me/libs"];
    for (platform, library, complaint) in [
        (&LINUX, Library { flags: &rpath, ..LINUX.library() }, "has the rpath /home/me/libs"),
        (&MACOS, Library { flags: &rpath, ..MACOS.library() }, "has the rpath /home/me/libs"),
        (&MACOS, Library { name: "/Users/me/LuaSF.dylib", ..MACOS.library() }, "has the install name /Users/me/LuaSF"),
        (
            &WINDOWS,
            Library { flags: &[r"-Wl,/debug,/pdbaltpath:D:\game\output\build\LuaSF.pdb"], ..WINDOWS.library() },
            r"holds a path of its build tree: D:\game\output\build\LuaSF.pdb",
        ),
    ] {
        let fixture = Fixture::new(platform, "ME-OH");
        fixture.put_library(library.build());
        fixture.check().fails().says(complaint);
    }
}

/// Unix only: an rpath cannot contain the colon of a drive letter.
#[cfg(unix)]
#[test]
fn a_sysroot_is_the_system_and_only_an_unpinned_package_may_point_into_it() {
    let mut fixture = Fixture::new(&LINUX, "ME-OH");
    let sysroot = fixture.context.outside("sysroot");
    crate::support::write(&sysroot.join("usr/lib/i386-linux-gnu/libextra.so.1"), "");
    let rpath = format!("-Wl,-rpath,{}/usr/lib", sysroot.display());
    fixture.put_library(Library { needs: Some("libextra.so.1"), flags: &[&rpath], ..LINUX.library() }.build());
    fixture
        .check()
        .fails()
        .says("needs libextra.so.1")
        .says("has the rpath")
        .says("hint: a package that was built with --sfml-prefix");

    let build = json!({
        "platform": fixture.info["platform"], "sysroot": sysroot, "cross": true, "cmake_version": "", "sfml_version": "",
        "emulator": [], "artifacts": [], "compiler_runtime": [], "dependency_dirs": [], "sfml_root": "",
    });
    fixture.context.write("output/build/ME-OH/host-Release/build-info-Release.json", build.to_string());
    assert!(!fixture.check().fails().says("has the rpath").stderr.contains("needs libextra"));

    fixture.info["origin"]["sfml_pinned"] = json!(false);
    fixture.check().succeeds();
}

#[test]
#[cfg(target_os = "linux")]
fn a_linux_package_states_the_glibc_that_readelf_finds() {
    let tiny = crate::support::tiny::Tiny::new();
    tiny.run(&["all"]).succeeds();
    let package = tiny.path("output/result/embedded");
    let libraries = fs_err::read_dir(package.join("bin")).unwrap().map(|entry| entry.unwrap().path());
    let listing = std::process::Command::new("readelf").arg("--version-info").args(libraries).output().unwrap().stdout;
    let listing = String::from_utf8(listing).unwrap();
    let minors =
        listing.split("Name: GLIBC_2.").skip(1).map(|rest| rest.split([' ', '.']).next().unwrap().parse::<u32>());
    let glibc = format!("2.{}", minors.map(Result::unwrap).max().unwrap());

    let info: serde_json::Value = serde_json::from_str(&tiny.read("output/result/embedded/build-info.json")).unwrap();
    assert_eq!(info["needs"]["GLIBC"], glibc);
    assert!(tiny.read("output/result/embedded/manifest.txt").contains(&format!("# needs-glibc: {glibc}\n")));

    tiny.write("toolchains/host.yaml", format!("glibc: \"{glibc}\""));
    tiny.run(&["check"]).succeeds();
    tiny.write("toolchains/host.yaml", "glibc: \"2.4\"");
    tiny.run(&["check"]).fails().says(&format!("bin/ needs glibc {glibc}, but the target host states 2.4"));
}

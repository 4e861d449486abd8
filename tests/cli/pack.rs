//! `luasf pack`: names, layouts, the same bytes everywhere, and faults.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;

use fs_err as fs;

use crate::support::binaries::{run, tar};
use crate::support::package::{Fixture, LINUX, MACOS, WINDOWS};
use crate::support::{Context, Outcome, contents, native, noise, remove, sha256};

const BOTH: [&str; 3] = ["pack", "--format", "tar.gz,zip"];

/// The SHA-256 of each file in output/packages, hidden ones too.
fn packages(context: &Context) -> BTreeMap<String, String> {
    let files = fs::read_dir(context.path("output/packages")).unwrap().flatten();
    files.map(|file| (file.file_name().into_string().unwrap(), sha256(fs::read(file.path()).unwrap()))).collect()
}

fn names(context: &Context) -> Vec<String> {
    packages(context).into_keys().collect()
}

/// Extracts with independent tools: tar, or CMake's libarchive for a zip.
fn extract(context: &Context, name: &str) -> PathBuf {
    let (archive, folder) = (context.path("output/packages").join(name), context.outside(name));
    fs::create_dir_all(&folder).unwrap();
    let tool: &[&str] = if name.ends_with(".zip") { &["cmake", "-E", "tar", "xf"] } else { &["tar", "-xzf"] };
    run(Command::new(tool[0])
        .args(&tool[1..])
        .arg(archive)
        .current_dir(&folder)
        .env("TZ", "UTC")
        .env("LC_ALL", if cfg!(target_os = "macos") { "en_US.UTF-8" } else { "C.UTF-8" }));
    folder
}

fn children(folder: &Path) -> Vec<String> {
    let mut names =
        Vec::from_iter(fs::read_dir(folder).unwrap().flatten().map(|it| it.file_name().into_string().unwrap()));
    names.sort();
    names
}

/// Runs `luasf pack` for both formats, with this SOURCE_DATE_EPOCH.
fn pack_at(context: &Context, epoch: Option<&str>) -> Outcome {
    let mut command = context.command(&BOTH);
    command.env_remove("SOURCE_DATE_EPOCH").envs(epoch.map(|epoch| ("SOURCE_DATE_EPOCH", epoch)));
    command.output().unwrap().into()
}

/// Runs `luasf pack` for both formats, after some shell commands.
fn pack_after(context: &Context, prelude: &str) -> Outcome {
    let mut shell = Command::new("sh");
    shell.args(["-c", &format!("{prelude} \"$0\" \"$@\""), env!("CARGO_BIN_EXE_luasf")]).args(BOTH);
    shell.env_remove("SOURCE_DATE_EPOCH").current_dir(&context.workspace).output().unwrap().into()
}

#[test]
fn archives_are_named_by_variant_and_platform() {
    for (platform, variant, expected) in [
        (&MACOS, "upstream", &["LuaSF-embedded-macOS-ARM64-clang.tar.gz", "LuaSF-source.tar.gz"][..]),
        (&WINDOWS, "ME", &["LuaSF-embedded-ME-Windows-x64-MSVC.zip", "LuaSF-source-ME.zip"]),
        (&MACOS, "ME-OH", &["LuaSF-embedded-ME-OH-macOS-ARM64-clang.tar.gz"]),
    ] {
        let context = Fixture::new(platform, variant).context;
        context.run(&["pack"]).succeeds();
        assert_eq!(names(&context), expected);
    }
}

#[test]
fn each_configuration_has_an_archive_of_its_own() {
    let mut fixture = Fixture::new(&LINUX, "ME-OH");
    for config in ["Release", "Debug", "MinSizeRel"] {
        fixture.info["config"] = config.into();
        fixture.seal();
        let archive = fixture.context.run(&["pack"]).succeeds().stdout;
        fixture.context.run(&["check", archive.trim()]).succeeds();
    }
    let expected = ["-Debug", "-MinSizeRel", ""].map(|end| format!("LuaSF-embedded-ME-OH-Linux-x86-clang{end}.tar.gz"));
    assert_eq!(names(&fixture.context), expected);
}

#[test]
fn another_targets_archive_is_replaced_only_on_request() {
    for format in ["tar.gz", "zip"] {
        let mut fixture = Fixture::new(&LINUX, "upstream");
        fixture.context.run(&["pack", "--format", format]).succeeds();
        let earlier = packages(&fixture.context);
        fixture.info["target"] = "other".into();
        fixture.put_source("LuaSF/LuaSF.cpp", "// Changed");
        fixture.seal();
        let context = &fixture.context;
        context.run(&["pack", "--format", format]).fails().says("holds the target host").says("--replace");
        assert_eq!(packages(context), earlier);
        context.run(&["pack", "--format", format, "--replace"]).succeeds();
        assert!(packages(context).iter().all(|(name, sha256)| earlier[name] != *sha256));
        context.run(&["pack", "--format", format]).succeeds();
    }
}

#[test]
fn a_file_that_is_not_ours_stops_the_run_and_a_damaged_archive_does_not() {
    let context = Fixture::new(&LINUX, "upstream").context;
    context.run(&BOTH).succeeds();
    let whole = packages(&context);
    for name in whole.keys() {
        let (path, forget) = (format!("output/packages/{name}"), || remove(&context.path(".luasf/packed.txt")));
        context.write(&path, "damaged");
        context.run(&BOTH).succeeds();
        assert_eq!(packages(&context), whole);

        forget();
        context.write(&path, "mine");
        context.run(&BOTH).fails().says(&format!("{name} is not an archive that luasf wrote")).says("--replace");
        assert_eq!(context.read(&path), "mine");
        context.run(&["pack", "--format", "tar.gz,zip", "--replace"]).succeeds();
        forget();
        context.run(&BOTH).succeeds();
    }
}

#[test]
fn the_users_own_archive_under_a_name_that_was_packed_before_is_kept() {
    let context = Fixture::new(&LINUX, "upstream").context;
    context.run(&BOTH).succeeds();
    context.write("notes.txt", "mine");
    for (name, flags) in
        [("LuaSF-source.tar.gz", ["czf", "--format=gnutar"]), ("LuaSF-source.zip", ["cf", "--format=zip"])]
    {
        let path = format!("output/packages/{name}");
        let archive = ["-E", "tar", flags[0], &path, flags[1], "notes.txt"];
        run(Command::new("cmake").args(archive).current_dir(context.path("")));
        let mine = packages(&context);
        context.run(&BOTH).fails().says(&format!("{name} is not an archive that luasf wrote"));
        assert_eq!(packages(&context), mine);
        remove(&context.path(&path));
    }
}

#[test]
fn names_that_only_cmake_knows_pass_through() {
    let mut fixture = Fixture::new(&LINUX, "ME-OH");
    for (key, name) in [("os", "FreeBSD"), ("arch", "riscv64"), ("compiler", "IntelLLVM")] {
        fixture.info["platform"][key] = name.into();
    }
    fixture.seal();
    fixture.context.run(&["pack"]).succeeds();
    assert_eq!(names(&fixture.context), ["LuaSF-embedded-ME-OH-FreeBSD-riscv64-IntelLLVM.tar.gz"]);
}

#[test]
fn source_only_needs_no_build_and_leaves_other_archives() {
    let fixture = Fixture::new(&LINUX, "ME-OH");
    let context = &fixture.context;
    fs::remove_dir_all(fixture.path("")).unwrap();
    context.write("output/packages/LuaSF-source.tar.gz", "earlier");
    context.run(&["pack"]).fails().says("no collected package").says("--source-only");

    let outcome = context.run(&["pack", "--source-only"]).succeeds();
    let name = if cfg!(windows) { "LuaSF-source-ME.zip" } else { "LuaSF-source-ME.tar.gz" };
    assert_eq!(outcome.stdout, native(&format!("output/packages/{name}\n")));
    assert_eq!(context.read("output/packages/LuaSF-source.tar.gz"), "earlier");
    assert_eq!(children(&extract(context, name)), ["LuaGlue", "LuaSF"]);
}

#[test]
fn odd_names_survive() {
    let fixture = Fixture::new(&LINUX, "upstream");
    let long_name = format!("include/{}/é 中.hpp", "long".repeat(25));
    fixture.put(&long_name, noise(12_000));
    fixture.seal();
    fixture.context.run(&BOTH).succeeds();
    // A tar does not record the encoding of its names, and Windows' tools assume the system's code page.
    for extension in if cfg!(windows) { &["zip"][..] } else { &["tar.gz", "zip"] } {
        let folder = extract(&fixture.context, &format!("{}.{extension}", fixture.stem()));
        assert_eq!(children(&folder), [fixture.stem()]);
        assert!(contents(&folder.join(fixture.stem())) == contents(&fixture.path("")), "{extension}");
    }
}

/// Unix only: Windows has no execute bit, and needs a privilege to create links.
#[cfg(unix)]
#[test]
fn links_and_execute_bits_survive() {
    use std::os::unix::fs::{MetadataExt, symlink};

    let fixture = Fixture::new(&LINUX, "upstream");
    fixture.put(&format!("include/{}/é 中.hpp", "long".repeat(40)), noise(12_000));
    fixture.put("bin/libsfml-system.so.3.1.0", "library");
    symlink("libsfml-system.so.3.1.0", fixture.path("bin/libsfml-system.so.3.1")).unwrap();
    symlink("libsfml-system.so.3.1", fixture.path("bin/libsfml-system.so")).unwrap();
    fixture.put("tools/luac", "#!/bin/sh\necho compiled\n");
    fixture.seal();
    fixture.context.run(&BOTH).succeeds();

    for extension in ["tar.gz", "zip"] {
        let folder = extract(&fixture.context, &format!("{}.{extension}", fixture.stem()));
        assert_eq!(children(&folder), [fixture.stem()]);
        let package = folder.join(fixture.stem());
        assert_eq!(fs::read_link(package.join("bin/libsfml-system.so")).unwrap(), Path::new("libsfml-system.so.3.1"));
        assert_eq!(fs::read_to_string(package.join("bin/libsfml-system.so")).unwrap(), "library");
        assert_eq!(run(&mut Command::new(package.join("tools/luac"))), "compiled\n");
        assert_eq!(fs::metadata(package.join("README.md")).unwrap().mode() & 0o111, 0);
        let checker = if cfg!(target_os = "macos") { "shasum" } else { "sha256sum" };
        run(Command::new(checker).args(["--check", "--strict", "manifest.txt"]).current_dir(&package));
    }
}

#[test]
fn the_bytes_do_not_depend_on_folder_time_umask_cores_or_stray_files() {
    let [plain, odd] = ["workspace", "a [b] 'c' é中"].map(|name| {
        let fixture = Fixture::within(Context::named(name), &LINUX, "upstream");
        fixture.put("lib/bulk", noise(12_000));
        fixture.seal();
        fixture
    });
    odd.put(".DS_Store", "stray");
    odd.put_source("LuaSF/LuaSF.cpp~", "stray");
    pack_at(&plain.context, None).succeeds();
    pack_at(&odd.context, None).succeeds();
    assert_eq!(packages(&plain.context), packages(&odd.context));
    let listing =
        run(tar(&odd.context.path("output/packages")).args(["--numeric-owner", "-tvzf", "LuaSF-source.tar.gz"]));
    let is_roots =
        |line: &str| line.replace('/', " ").split_whitespace().skip(1).take(3).filter(|it| *it == "0").count() >= 2;
    assert!(listing.lines().all(is_roots), "{listing}");

    if !cfg!(target_os = "linux") {
        return;
    }
    remove(&odd.context.path("output/packages"));
    let prelude = "chmod -R go= output; chmod +x output/LuaSF/LICENSE; find output -exec touch -d 2011-02-03 {} +; \
                   umask 077; TZ=Asia/Tokyo LC_ALL=C taskset -c \"$(awk '/Cpus_allowed_list/ {print $2 + 0}' /proc/self/status)\"";
    pack_after(&odd.context, prelude).succeeds();
    assert_eq!(packages(&plain.context), packages(&odd.context));
}

#[test]
fn source_date_epoch_is_every_entrys_time() {
    let context = Fixture::new(&LINUX, "upstream").context;
    pack_at(&context, Some("1700000000")).succeeds();
    for name in ["LuaSF-source.tar.gz", "LuaSF-source.zip"] {
        let time = fs::metadata(extract(&context, name).join("LuaSF/LICENSE")).unwrap().modified().unwrap();
        assert_eq!(time.duration_since(std::time::UNIX_EPOCH).unwrap().as_secs(), 1_700_000_000);
    }
    pack_at(&context, Some("0")).succeeds();
    pack_at(&context, Some("yesterday")).fails().says("SOURCE_DATE_EPOCH is `yesterday`");
}

#[test]
fn edited_or_stale_results_are_refused() {
    Context::new().run(&["pack"]).fails().says("luasf generate");

    let fixture = Fixture::new(&LINUX, "upstream");
    fixture.put_source("LuaSF/LuaSF.cpp", "edited");
    fixture.context.run(&["pack"]).fails().says("LuaSF/LuaSF.cpp does not match manifest.txt");

    fixture.put_source("LuaSF/origin.json", r#"{ "variant": "ME", "sfml_pinned": true }"#);
    fixture.context.run(&["pack"]).fails().says("the collected package (upstream) is from another SFML");
    assert!(!fixture.context.path("output/packages").exists());
}

/// Unix only: the test relies on `ulimit` for a file's size.
#[cfg(unix)]
#[test]
fn no_archive_is_replaced_unless_all_can_be_written() {
    let fixture = Fixture::new(&LINUX, "upstream");
    pack_after(&fixture.context, "").succeeds();
    let good = packages(&fixture.context);
    fixture.put("lib/bulk", noise(12_000));
    fixture.put_source("LuaSF/LuaSF.cpp", "// Changed");
    fixture.seal();
    pack_after(&fixture.context, "trap '' XFSZ; ulimit -f 100;").fails().says("cannot write LuaSF-embedded");
    assert_eq!(packages(&fixture.context), good);
}

#[test]
fn the_runner_is_executable_also_if_this_machine_has_no_such_bit() {
    let fixture = Fixture::new(&LINUX, "upstream");
    fixture.put("bin/luasf-run", "a program");
    fixture.seal();
    fixture.context.run(&["pack"]).succeeds();
    let packed = fs::File::open(fixture.context.path(&format!("output/packages/{}.tar.gz", fixture.stem()))).unwrap();
    let mut archive = tar::Archive::new(flate2::read::GzDecoder::new(packed));
    let runner = archive.entries().unwrap().flatten().find(|entry| entry.path().unwrap().ends_with("bin/luasf-run"));
    assert_eq!(runner.unwrap().header().mode().unwrap(), 0o755);
}

//! What users of the original LuaSF AutoGenerator rely on, where no command's own tests show it.

use std::process::Command;

use fs_err as fs;
use serde_json::Value;

use crate::pipeline::{assert_versioned_names_are_links, remove_files};
use crate::support::binaries::{run, tar};
use crate::support::tiny::Tiny;
use crate::support::{Context, Outcome, write};

#[test]
fn each_variant_comes_from_its_own_tag() {
    for (variant, tag) in [("upstream", "3.1.0"), ("ME", "310ME-iOSJoystick"), ("ME-OH", "310-ME-OH-GLESVER")] {
        Context::new().run(&["init", variant, "--offline"]).fails().says(&format!(" {tag}")).says("is offline");
    }
}

#[test]
fn a_manual_run_checks_every_variant_on_both_systems_and_only_then_may_a_tag_release() {
    let context = Context::new();
    context.run(&["ci"]).succeeds();
    let [build, release] = ["build", "release"].map(|name| context.read(&format!(".github/workflows/{name}.yml")));
    assert!(!build.contains("luasf release"));
    let [build, release] = [build, release].map(|text| serde_yaml::from_str::<Value>(&text).unwrap()["jobs"].clone());

    let rows_of = |job: &Value| job["strategy"]["matrix"]["include"].as_array().unwrap().clone();
    let (rows, assets) = (rows_of(&build["packages"]), rows_of(&release["assets"]));
    for (target, runner) in [("windows-x64-msvc", "windows-2022"), ("macos-arm64", "macos-15")] {
        for fork in ["", "-ME", "-ME-OH"] {
            let row = rows.iter().find(|row| row["row"] == format!("{target}{fork}")).unwrap();
            assert!(row["runner"] == runner && assets.contains(row), "{row}");
        }
    }
    assert_eq!(rows, [assets, rows_of(&release["extras"])].concat());
    assert_eq!(release["assets"]["uses"], build["packages"]["uses"]);
    assert!(
        release["release"]["needs"] == serde_json::json!(["test", "assets"]) && release["release"].get("if").is_none()
    );
}

/// The build only poses as AppleClang: the host's compiler and linker still run, and must accept GCC's flags.
#[cfg(target_os = "linux")]
#[test]
fn only_a_release_build_on_apple_silicon_is_optimized_for_size_and_it_keeps_lto() {
    let tiny = Tiny::new();
    tiny.run(&["init"]).succeeds();
    tiny.run(&["generate"]).succeeds();
    let path = |name| tiny.path(name).display().to_string();

    for (system, processor, compiler, config, is_small) in [
        ("Darwin", "arm64", "AppleClang", "Release", true),
        ("Darwin", "arm64", "AppleClang", "Debug", false),
        ("Darwin", "arm64", "GNU", "Release", false),
        ("Darwin", "x86_64", "AppleClang", "Release", false),
        ("Linux", "arm64", "AppleClang", "Release", false),
    ] {
        let names = [("SYSTEM_NAME", system), ("SYSTEM_PROCESSOR", processor), ("CXX_COMPILER_ID", compiler)];
        tiny.write("disguise.cmake", names.map(|(name, value)| format!("set(CMAKE_{name} {value})\n")).concat());
        run(Command::new("cmake").current_dir(&tiny.workspace).args([
            "-Soutput/LuaSF",
            "-Bbuild",
            "-GNinja",
            "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON",
            &format!("-DCMAKE_BUILD_TYPE={config}"),
            &format!("-DCMAKE_PROJECT_LuaSF_INCLUDE={}", path("disguise.cmake")),
            &format!("-DLUASF_SFML_ROOT={}", path("third_party/SFML")),
            &format!("-DLUASF_LUA_ROOT={}", path("third_party/Lua")),
        ]));
        let units: Vec<std::collections::HashMap<String, String>> =
            serde_json::from_str(&tiny.read("build/compile_commands.json")).unwrap();
        let command = &units.iter().find(|unit| unit["file"].ends_with(".bind.cpp")).unwrap()["command"];
        let flags = (command.contains(" -Os "), command.contains(" -flto"));
        let has_lto = config == "Release" && compiler != "GNU";
        assert_eq!(flags, (is_small, has_lto), "{system} {processor} {compiler} {config}: {command}");
    }
}

#[test]
fn a_windows_style_checkout_generates_the_same_bytes() {
    let (plain, windows) = (Tiny::new(), Tiny::new());
    write(&windows.outside("home/.gitconfig"), "[core]\n\tautocrlf = true\n");
    windows.write("versions.conf", format!("\u{feff}{}", plain.read("versions.conf").replace('\n', "\r\n")));
    for tiny in [&plain, &windows] {
        tiny.run(&["init", "--locked"]).succeeds();
        tiny.run(&["generate"]).succeeds();
    }
    assert!(plain.contents("output/LuaSF") == windows.contents("output/LuaSF"));
}

#[test]
fn a_real_archive_needs_no_library_path_and_keeps_its_links_and_its_luac() {
    let tiny = Tiny::new();
    tiny.write("runtime/consumer/check.lua", "assert(sf.scale(4) == 8 and not os.getenv('LD_LIBRARY_PATH'))");
    let mut all = tiny.command(&["all"]);
    let outcome = Outcome::from(all.env("LD_LIBRARY_PATH", tiny.path("output/result/embedded/bin")).output().unwrap());
    outcome.succeeds().says("and ran a consumer");

    let package = tiny.outside("extracted");
    fs::create_dir(&package).unwrap();
    let archives = fs::read_dir(tiny.path("output/packages")).unwrap().flatten();
    let archive = archives.into_iter().find(|file| file.file_name().to_string_lossy().starts_with("LuaSF-embedded"));
    run(tar(&package).args(["--strip-components=1", "-xf"]).arg(archive.unwrap().path()));
    remove_files(&tiny.path("output"));
    assert_versioned_names_are_links(&package);
    assert!(run(Command::new(package.join("tools/luac")).arg("-v").env_clear()).starts_with("Lua 5.5"));
}

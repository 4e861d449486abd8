//! The mobile and Apple targets, on stand-ins for their SDKs.

use std::os::unix::fs::symlink;
use std::path::Path;
use std::process::Command;

use fs_err as fs;

use crate::manual;
use crate::pipeline::run_example_on_package;
use crate::support::real::sysroot;
use crate::support::tiny::{Tiny, fixture};
use crate::support::{Context, Outcome, files_under, write};

/// Runs `command` with the cross compilers of ci/common.sh, and with no SDK but those that `variables` name.
fn run_with(mut command: Command, variables: &[(&str, &str)]) -> Outcome {
    for (name, _) in
        std::env::vars().filter(|(name, _)| ["ANDROID", "OHOS", "DEVECO"].iter().any(|it| name.starts_with(it)))
    {
        command.env_remove(name);
    }
    let compilers = sysroot().with_file_name("mobile/bin");
    command.env("PATH", format!("{}:{}", std::env::var("PATH").unwrap(), compilers.display()));
    command.envs(variables.iter().copied()).output().unwrap().into()
}

/// Checks that the package in the folder `package` is static and for that platform, and returns its compiler's version.
fn assert_static(package: &Path, os: &str, arch: &str) -> String {
    let info: serde_json::Value = serde_json::from_slice(&fs::read(package.join("build-info.json")).unwrap()).unwrap();
    let platform = &info["platform"];
    assert_eq!([&platform["os"], &platform["arch"], &platform["linkage"]], [os, arch, "static"]);
    assert!(!package.join("bin").exists());
    let libraries = files_under(&package.join("lib"));
    for name in ["libLuaSF.a", "libLuaGlue.a", "liblua.a", "libsfml-graphics.a", "libarithmetic.a"] {
        assert!(libraries.contains(&name.into()), "{name} is not among {libraries:?}");
    }
    platform["compiler_version"].as_str().unwrap().to_owned()
}

#[test]
fn the_manuals_android_and_ohos_packages_pass_their_checks_under_qemu() {
    let tiny = Tiny::new();
    let mut commands = manual::shell(&tiny, &["-e"], manual::MOBILE);
    // With a base folder, ccache would rewrite the paths in the debug information.
    commands.env_remove("CCACHE_BASEDIR");
    let (ndk, ohos) = (fixture("sdks/android"), fixture("sdks/ohos"));
    let mut outcome = run_with(commands, &[("ANDROID_NDK_HOME", &ndk), ("OHOS_SDK_NATIVE", &ohos)]).succeeds();

    for (stem, os, clang) in [
        ("LuaSF-embedded-Android-ARM64-clang", "Android", "18."),
        ("LuaSF-embedded-ME-OH-OHOS-ARM64-clang", "OHOS", "15."),
    ] {
        outcome = outcome.says(&format!("{stem}.tar.gz and ran a consumer"));
        let archive = fs::File::open(tiny.path(&format!("output/packages/{stem}.tar.gz"))).unwrap();
        tar::Archive::new(flate2::read::GzDecoder::new(archive)).unpack(tiny.outside("")).unwrap();
        assert!(assert_static(&tiny.outside(stem), os, "ARM64").starts_with(clang));
    }
    assert!(tiny.read("output/build/ME-OH/ohos-arm64-v8a-Release/build.ninja").contains("-DLUA_USE_POSIX"));
    tiny.lua("").fails().says("cannot run programs for the target ohos-arm64-v8a");
}

#[test]
fn ohos_needs_its_variant() {
    let tiny = Tiny::new();
    tiny.run(&["all", "--target", "ohos-arm64-v8a"]).fails().says("needs the ME-OH variant").says("luasf all ME-OH");
    assert!(!tiny.path("third_party").exists());
}

#[test]
fn ios_is_static_and_asks_for_its_sdk() {
    let tiny = Tiny::new();
    tiny.run(&["build", "--target", "ios-arm64"]).fails().says("can only be built on macOS");
    tiny.run(&["init"]).succeeds();

    let tools = tiny.outside("apple");
    write(&tools.join("iPhoneOS.sdk/usr/include/.keep"), "");
    write(&tools.join("iPhoneSimulator.sdk/usr/include/.keep"), "");
    for name in ["xcrun", "xcodebuild"] {
        fs::copy(fixture("sdks/apple/xcrun"), tools.join(name)).unwrap();
    }
    let path = format!("{}:{}", tools.display(), std::env::var("PATH").unwrap());
    let toolchain = fixture("sdks/apple/toolchain.cmake");
    for (target, os, sdk) in
        [("ios-arm64", "iOS", "iPhoneOS"), ("ios-simulator-arm64", "iOSSimulator", "iPhoneSimulator")]
    {
        tiny.write("toolchains/here.yaml", format!("extends: {target}\nhosts: [linux]\ngenerator: Ninja\n"));
        let build = tiny.command(&["build", "--target", "here", "--toolchain-file", &toolchain]);
        run_with(build, &[("PATH", &path)]).succeeds();
        tiny.run(&["collect"]).succeeds();
        assert_static(&tiny.path("output/result/embedded"), os, "ARM64");
        let rules = tiny.read("output/build/upstream/here-Release/build.ninja");
        for flag in ["-DLUA_USE_IOS", "-arch arm64", "-version-min=15.0", &format!("{sdk}.sdk")] {
            assert!(rules.contains(flag), "{flag} is missing for {target}");
        }
    }
    // The stand-in SDK compiles for the host, so the example can link and run the static package.
    run_example_on_package(&tiny);
}

#[test]
fn apple_silicon_optimizes_the_bindings_for_size() {
    let tiny = Tiny::new();
    tiny.run(&["init"]).succeeds();
    let include = format!("-DCMAKE_PROJECT_LuaSF_INCLUDE={}", fixture("sdks/apple/disguise.cmake"));
    tiny.run(&["build", "--", &include, "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON"]).succeeds();

    let commands = tiny.read("output/build/upstream/host-Release/compile_commands.json");
    let commands: Vec<std::collections::HashMap<String, String>> = serde_json::from_str(&commands).unwrap();
    assert!(commands.iter().any(|unit| unit["file"].contains("/src/bindings/")));
    for unit in commands {
        let is_binding = unit["file"].contains("/src/bindings/") || unit["file"].ends_with("/LuaSF.cpp");
        assert_eq!(unit["command"].contains(" -Os "), is_binding, "{}", unit["file"]);
    }
}

#[test]
fn doctor_finds_the_newest_sdk_or_says_how_to_get_one() {
    let context = Context::new();
    let args = ["doctor", "--target", "android-arm64-v8a"];
    run_with(context.command(&args), &[]).fails().says("cannot find the Android NDK").says("set ANDROID_NDK_HOME");

    let versions = context.outside("home/Android/Sdk/ndk");
    fs::create_dir_all(&versions).unwrap();
    for version in ["9.1.1", "27.2.12479018"] {
        symlink(fixture("sdks/android"), versions.join(version)).unwrap();
    }
    for target in ["android-arm64-v8a", "android-x86_64"] {
        let report = run_with(context.command(&["doctor", "--target", target]), &[]).succeeds().stdout;
        assert!(report.contains("ndk/27.2.12479018/") && report.contains("C++20 compiler"), "{report}");
    }
    run_with(context.command(&["doctor", "--target", "ohos-x86_64"]), &[("OHOS_NDK_HOME", &fixture("sdks/ohos"))])
        .succeeds();
    assert!(!context.path(".luasf/choices.json").exists());
}

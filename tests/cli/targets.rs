//! Target files, `doctor`, and the mobile targets on stand-ins for their SDKs.

use std::os::unix::fs::{PermissionsExt, symlink};
use std::process::Command;

use fs_err as fs;
use serde_json::json;

use crate::pipeline::run_example_on_package;
use crate::support::package::{Fixture, LINUX};
use crate::support::tiny::{Tiny, fixture};
use crate::support::{Context, Outcome, files_under, write};

fn run_with(context: &Context, args: &[&str], variables: &[(&str, &str)]) -> Outcome {
    let mut command = context.command(args);
    for (name, _) in
        std::env::vars().filter(|(name, _)| ["ANDROID", "OHOS", "DEVECO"].iter().any(|it| name.starts_with(it)))
    {
        command.env_remove(name);
    }
    command.envs(variables.iter().copied()).output().unwrap().into()
}

/// Builds and collects, and checks that the package is static and named for its platform.
fn collect_static(tiny: &Tiny, args: &[&str], variable: (&str, &str), os: &str, arch: &str) {
    let mut build = tiny.command(&[&["build"], args].concat());
    Outcome::from(build.env(variable.0, variable.1).output().unwrap()).succeeds();
    tiny.run(&["collect"]).succeeds();

    let info: serde_json::Value = serde_json::from_str(&tiny.read("output/result/embedded/build-info.json")).unwrap();
    assert_eq!(
        [&info["platform"]["os"], &info["platform"]["arch"], &info["platform"]["linkage"]],
        [os, arch, "static"]
    );
    assert!(!tiny.path("output/result/embedded/bin").exists());
    let libraries = files_under(&tiny.path("output/result/embedded/lib"));
    for name in ["libLuaSF.a", "libLuaGlue.a", "liblua.a", "libsfml-graphics.a", "libarithmetic.a"] {
        assert!(libraries.contains(&name.into()), "{name} is not among {libraries:?}");
    }
}

#[test]
fn an_android_package_is_static_and_links() {
    let tiny = Tiny::new();
    tiny.run(&["init"]).succeeds();
    let ndk = fixture("sdks/android");
    collect_static(&tiny, &["--target", "android-armeabi-v7a"], ("ANDROID_NDK_HOME", &ndk), "Android", "ARM");
    tiny.lua("").fails().says("cannot run programs for the target android-armeabi-v7a");
    // The stand-in compiles for the host, so the static shape can be run.
    run_example_on_package(&tiny);
}

#[test]
fn ohos_needs_its_variant() {
    let tiny = Tiny::new();
    tiny.run(&["all", "--target", "ohos-arm64-v8a"]).fails().says("needs the ME-OH variant").says("luasf all ME-OH");
    assert!(!tiny.path("third_party").exists());
    tiny.run(&["init", "ME-OH"]).succeeds();
    collect_static(&tiny, &["ME-OH"], ("OHOS_SDK_NATIVE", &fixture("sdks/ohos")), "OHOS", "ARM64");
    assert!(tiny.read("output/build/ME-OH/ohos-arm64-v8a-Release/build.ninja").contains("-DLUA_USE_POSIX"));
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
        collect_static(&tiny, &["--target", "here", "--toolchain-file", &toolchain], ("PATH", &path), os, "ARM64");
        let rules = tiny.read("output/build/upstream/here-Release/build.ninja");
        for flag in ["-DLUA_USE_IOS", "-arch arm64", "-version-min=15.0", &format!("{sdk}.sdk")] {
            assert!(rules.contains(flag), "{flag} is missing for {target}");
        }
    }
}

#[test]
fn apple_silicon_optimizes_the_bindings_for_size() {
    let tiny = Tiny::new();
    tiny.run(&["init"]).succeeds();
    let disguise =
        "set(CMAKE_SYSTEM_NAME Darwin)\nset(CMAKE_SYSTEM_PROCESSOR arm64)\nset(CMAKE_CXX_COMPILER_ID AppleClang)";
    tiny.write("apple.cmake", disguise);
    let include = format!("-DCMAKE_PROJECT_LuaSF_INCLUDE={}", tiny.path("apple.cmake").display());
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
    run_with(&context, &args, &[]).fails().says("cannot find the Android NDK").says("set ANDROID_NDK_HOME");

    let versions = context.outside("home/Android/Sdk/ndk");
    fs::create_dir_all(&versions).unwrap();
    for version in ["9.1.1", "27.2.12479018"] {
        symlink(fixture("sdks/android"), versions.join(version)).unwrap();
    }
    for target in ["android-arm64-v8a", "android-x86_64"] {
        let report = run_with(&context, &["doctor", "--target", target], &[]).succeeds().stdout;
        assert!(report.contains("ndk/27.2.12479018/") && report.contains("C++20 compiler"), "{report}");
    }
    run_with(&context, &["doctor", "--target", "ohos-x86_64"], &[("OHOS_NDK_HOME", &fixture("sdks/ohos"))]).succeeds();
    assert!(!context.path(".luasf/choices.json").exists());
}

#[test]
fn doctor_and_build_name_each_gap_with_its_fix() {
    let tiny = Tiny::new();
    tiny.write("bare.cmake", "set(CMAKE_FIND_ROOT_PATH /nowhere)\nset(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)");
    tiny.run(&["doctor", "--toolchain-file", "bare.cmake"]).fails().says("X11/Xlib.h").says("apt install libx11-dev ");
    run_with(&tiny, &["doctor"], &[("CXX", "false")]).fails().says("no working compiler");

    tiny.run(&["init"]).succeeds();
    tiny.write(".luasf/bin/cmake", "#!/bin/sh\necho cmake version 3.9.6");
    fs::set_permissions(tiny.path(".luasf/bin/cmake"), std::fs::Permissions::from_mode(0o755)).unwrap();
    let outcome = run_with(&tiny, &["build"], &[("LIBCLANG_PATH", "/nowhere")]).fails();
    outcome.says("is CMake 3.9.6, but 3.21 or later").says("pip install cmake").says("LIBCLANG_PATH picks one");
    assert!(!tiny.path("output").exists());
}

#[test]
fn a_toolchain_file_for_another_platform_is_refused() {
    let tiny = Tiny::new();
    tiny.write("toolchains/phone.yaml", "os: Android\narch: ARM64\n");
    tiny.write("empty.cmake", "");
    let outcome = tiny.run(&["all", "--target", "phone", "--toolchain-file", "empty.cmake"]).fails();
    outcome.says("the target is phone, but CMake was set up for Linux");
}

#[test]
fn a_targets_names_and_values_stay_text_in_a_new_games_cmake() {
    let context = Fixture::new(&LINUX, "upstream").context;
    let (name, value) = ("A) message(FATAL_ERROR ran) #", r#"") ${B} \ ; $ENV{HOME} é"#);
    context.write("toolchains/host.yaml", json!({ "cmake": { name: value, "EMPTY": null } }).to_string());
    context.run(&["new", "game"]).succeeds();
    context.write(
        "show.cmake",
        format!("include(game/local.cmake)\nset(name [[{name}]])\nmessage(\"${{${{name}}}}${{EMPTY}}\")"),
    );
    let shown = Command::new("cmake").args(["-P", "show.cmake"]).current_dir(&context.workspace).output().unwrap();
    assert_eq!(Outcome::from(shown).succeeds().stderr.trim_end(), value);
}

#[test]
fn target_files_load_or_say_what_is_wrong() {
    let context = Context::new();
    context.write(
        "toolchains/mine.yaml",
        "\u{feff}description: \"Mine\"  # saved on Windows\r\nextends: Common/Linux\r\n",
    );
    let list = context.run(&["doctor", "--list"]).succeeds().stdout;
    assert_eq!(list.lines().count(), 17, "{list}");
    assert!(list.lines().any(|line| line.starts_with("mine ") && line.ends_with(" Mine")), "{list}");

    for (text, message) in [
        ("os: Linux\ngenerater: Ninja", "toolchains/mine.yaml:2: unknown field `generater`; did you mean `generator`?"),
        ("os: Linux\nextends: Mine.yaml", "toolchains/mine.yaml:2: it extends `mine`, and so extends itself"),
        (
            "\nextends: common/linx",
            "toolchains/mine.yaml:2: unknown target `common/linx`; did you mean `common/linux`?",
        ),
        ("cmake:\n  A: 1\n  A: 2", "toolchains/mine.yaml:2: cmake: duplicate entry with key \"A\""),
        ("cmake_version: new", "`new` is not a version"),
        ("programs:\n  CMAKE_C_COMPILER: { names: [no-such-cc], fix: get one }", "hint: get one"),
    ] {
        context.write("toolchains/mine.yaml", text);
        context.run(&["doctor", "--target", "mine"]).fails().says(message);
    }
}

//! Target files, and `doctor`.

use std::process::Command;

use serde_json::json;

use crate::support::package::{Fixture, LINUX};
use crate::support::tiny::Tiny;
use crate::support::{Context, Outcome};

#[test]
#[cfg(target_os = "linux")]
fn doctor_and_build_name_each_gap_with_its_fix() {
    use std::os::unix::fs::PermissionsExt;

    let with =
        |mut command: Command, name: &str, value: &str| Outcome::from(command.env(name, value).output().unwrap());
    let tiny = Tiny::new();
    tiny.write("bare.cmake", "set(CMAKE_FIND_ROOT_PATH /nowhere)\nset(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)");
    tiny.run(&["doctor", "--toolchain-file", "bare.cmake"]).fails().says("X11/Xlib.h").says("apt install libx11-dev ");
    with(tiny.command(&["doctor"]), "CXX", "false").fails().says("no working compiler");

    tiny.run(&["init"]).succeeds();
    tiny.write(".luasf/bin/cmake", "#!/bin/sh\necho cmake version 3.9.6");
    fs_err::set_permissions(tiny.path(".luasf/bin/cmake"), std::fs::Permissions::from_mode(0o755)).unwrap();
    let outcome = with(tiny.command(&["build"]), "LIBCLANG_PATH", "/nowhere").fails();
    outcome.says("is CMake 3.9.6, but 3.21 or later").says("pip install cmake").says("LIBCLANG_PATH picks one");
    assert!(!tiny.path("output").exists());
}

#[test]
fn a_toolchain_file_for_another_platform_is_refused() {
    let tiny = Tiny::new();
    tiny.write("toolchains/phone.yaml", "os: Android\narch: ARM64\n");
    tiny.write("empty.cmake", "");
    let outcome = tiny.run(&["all", "--target", "phone", "--toolchain-file", "empty.cmake"]).fails();
    let host = if cfg!(windows) {
        "Windows"
    } else if cfg!(target_os = "macos") {
        "macOS"
    } else {
        "Linux"
    };
    outcome.says("the target phone is Android on ARM64").says(&format!("but its toolchain builds for {host}"));
}

#[test]
#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
fn what_a_target_states_is_compared_with_what_its_compiler_produces() {
    let tiny = Tiny::new();
    let clang = crate::support::binaries::llvm("clang", &tiny.workspace).get_program().display().to_string();
    // Nothing is linked, so Clang needs no libraries for the triple.
    let claims = |system: &str, processor: &str, triple: &str| {
        json!({
            "CMAKE_SYSTEM_NAME": system, "CMAKE_SYSTEM_PROCESSOR": processor,
            "CMAKE_TRY_COMPILE_TARGET_TYPE": "STATIC_LIBRARY", "CMAKE_C_COMPILER": clang, "CMAKE_CXX_COMPILER": clang,
            "CMAKE_C_COMPILER_TARGET": triple, "CMAKE_CXX_COMPILER_TARGET": triple,
        })
    };
    let doctor = |stated: &str, cmake: &serde_json::Value| {
        tiny.write("toolchains/mine.yaml", format!("{stated}\ncmake: {cmake}"));
        tiny.run(&["doctor", "--target", "mine"]).fails()
    };
    let native = claims("Linux", "aarch64", "x86_64-linux-gnu");
    for (stated, cmake, real) in [
        ("compiler: gcc", &native, "Linux on x64 with clang"),
        ("arch: ARM64", &native, "Linux on x64 with clang"),
        ("arch: x64", &claims("Linux", "x86_64", "riscv64-linux-gnu"), "Linux on other with clang"),
        ("os: Linux", &claims("Linux", "i686", "i686-w64-mingw32"), "Windows on x86 with clang"),
    ] {
        doctor(stated, cmake).says(&format!("but its toolchain builds for {real}"));
    }
    let report = doctor("arch: RISCV64", &claims("Linux", "riscv64", "riscv64-linux-gnu")).stdout;
    assert!(report.contains("ok  Platform: Linux on riscv64, with clang"), "{report}");

    // `build` runs the checks of `doctor` only for new settings, and so must notice an edited target itself.
    tiny.write("toolchains/mine.yaml", "arch: x64");
    tiny.run(&["init", "--target", "mine"]).succeeds();
    tiny.run(&["build"]).succeeds();
    tiny.write("toolchains/mine.yaml", "arch: x64\ncompiler: clang");
    let refusal = tiny.run(&["build"]).fails().says("is Linux on x64 with clang, but its toolchain builds for").stderr;
    assert!(!refusal.contains("Checking the tools") && !refusal.contains("Building"), "{refusal}");
}

#[test]
fn a_yaml_file_with_another_extension_is_not_passed_over() {
    for (file, command, right) in [
        ("toolchains/y.yml", "doctor --target y", "toolchains/y.yaml"),
        ("toolchains/y.yml", "init --target y.yml", "toolchains/y.yaml"),
        ("toolchains/y.yaml.txt", "doctor --target child", "toolchains/y.yaml"),
        ("toolchains/host.yml", "doctor", "toolchains/host.yaml"),
        ("matrix.yml", "matrix", "matrix.yaml"),
        ("game/game.yml", "ship game", "game/game.yaml"),
    ] {
        let context = Context::new();
        context.write("toolchains/child.yaml", "extends: y");
        context.write("game/main.lua", "");
        context.write(file, "");
        let outcome = context.run(&Vec::from_iter(command.split(' '))).fails();
        outcome.says(&format!("{file} is not read; rename it to ")).says(right);
    }
}

#[test]
fn a_targets_own_value_replaces_an_inherited_program() {
    let context = Fixture::new(&LINUX, "upstream").context;
    context.write("toolchains/base.yaml", "programs:\n  TOOL: { names: [cmake] }\n");
    context.write("toolchains/host.yaml", "extends: base\ncmake:\n  TOOL: my-own-tool\n");
    context.run(&["new", "game"]).succeeds();
    assert!(context.read("game/local.cmake").contains("my-own-tool"));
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
    assert_eq!(list.lines().count(), 22, "{list}");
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

/// The tests' stand-in SDK uses zig 0.13, so that unsupported version is installed wherever they run on Linux.
#[test]
#[cfg(target_os = "linux")]
fn a_zig_target_says_what_it_lacks() {
    let context = Context::new();
    let tools =
        std::path::Path::new(&std::env::var_os("LUASF_TEST_SYSROOT").expect("use ci/test.sh")).with_file_name("");
    let doctor = |arguments: &[&str], folders: &[&str]| {
        let mut command = context.command(&[&["doctor", "--target"], arguments].concat());
        let path = std::env::join_paths(folders.iter().map(|folder| tools.join(folder))).unwrap();
        Outcome::from(command.env("PATH", path).env_remove("SDKROOT").output().unwrap()).fails()
    };
    let old = ["ziglang-0.13.0/ziglang"];
    doctor(&["windows-x64-zig"], &[]).says("cannot find zig 0.17").says("pip install").says("\"ziglang==0.17.*\"");
    doctor(&["linux-x64-zig"], &old).says("cannot find zig 0.17").says("ziglang/zig is zig 0.13.0");

    context.write("toolchains/older.yaml", "extends: macos-x64-zig\nzig_versions: [\"0.13\"]");
    assert!(doctor(&["older"], &old).says("set SDKROOT").stdout.contains("ok  zig: 0.13.0"));
    doctor(&["macos-arm64-zig"], &[]).says("cannot find zig").says("cannot find the macOS SDK");

    context.write("toolchains/older.yaml", "extends: linux-x64-zig\nzig_versions: [\"0.13\"]");
    context.write("other.cmake", "");
    doctor(&["older", "--toolchain-file", "other.cmake"], &old).says("compiles with zig, and so cannot use");
}

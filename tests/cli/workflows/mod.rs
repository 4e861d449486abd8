//! The generated workflows, run step by step from a pushed tag to the draft.

mod actions;
mod artifacts;
mod expression;

use fs_err as fs;
use serde_json::json;

use self::actions::{Run, write_program};
use crate::support::git::Repository;
use crate::support::github::StandIn;
use crate::support::tiny::{Tiny, fixture};
use crate::support::{Outcome, files_under, in_checkout, write};

const RELEASE: &str = ".github/workflows/release.yml";
const ARCH: &str = if cfg!(target_arch = "aarch64") { "ARM64" } else { "x64" };
const SOURCE_ROW: &str = "- { target: source, variants: [ME], formats: [zip], runner: ubuntu-24.04, release: true }\n";

/// A workspace whose ME is not pinned yet, and whose sources all lie in the folder `origins`.
fn workspace(rows: &str) -> Tiny {
    let tiny = Tiny::new();
    let pins = tiny.read("versions.conf");
    let value = |key| pins.lines().find_map(|line| line.strip_prefix(key)).unwrap();
    let (sfml, lua) = (tiny.outside("origins/sfml"), tiny.outside("origins/lua.tar.gz"));
    write(&lua, fs::read(value("LUA_URL=file://")).unwrap());
    fs::rename(&tiny.repository.path, &sfml).unwrap();
    let pins = pins
        .replace(&format!("ME_COMMIT={}", value("SFML_ME_COMMIT=")), "ME_COMMIT=")
        .replace(value("SFML_REPOSITORY="), sfml.to_str().unwrap())
        .replace(value("LUA_URL="), lua.to_str().unwrap());
    tiny.write("versions.conf", pins);
    tiny.write("matrix.yaml", format!("rows:\n{rows}"));
    tiny
}

/// Adds the files by which `luasf ci` knows a clone of LuaSF. `test_script` stands for ci/test.sh.
fn make_clone(tiny: &Tiny, test_script: &str) {
    tiny.write("Cargo.toml", "");
    tiny.write("orchestrator/workflows/mod.rs", "");
    write_program(&tiny.path("ci/lint.sh"), "#!/bin/sh\n");
    write_program(&tiny.path("ci/test.sh"), &format!("#!/bin/sh\n{test_script}\n"));
}

/// Adds the real tests/package, with one script that suits the tiny SFML and probes that always succeed.
fn add_package_tests(tiny: &Tiny) {
    for folder in ["tests/package", "runtime/runner"] {
        for file in files_under(&in_checkout(folder)) {
            write(&tiny.path(folder).join(&file), fs::read(in_checkout(folder).join(file)).unwrap());
        }
    }
    tiny.write("tests/package/probe.lua", "");
    tiny.write("tests/package/Tests.cmake", "package_test(sfml/tiny NEEDS shaders)");
    tiny.write("tests/runtime/sfml/tiny.lua", fs::read(fixture("tiny.lua")).unwrap());
    write(&tiny.outside("home/Library/Fonts/DejaVuSans.ttf"), "");
}

/// Writes and commits the workflows. `mutation` is a workflow's name, a text in it, and that text's replacement.
fn commit_workflows(tiny: &Tiny, mutation: Option<[&str; 3]>) {
    tiny.run(&["ci"]).succeeds();
    if let Some([name, right, wrong]) = mutation {
        let name = format!(".github/workflows/{name}.yml");
        assert!(tiny.read(&name).contains(right), "{name} lacks {right}");
        tiny.write(&name, tiny.read(&name).replace(right, wrong));
    }
    tiny.write(".gitignore", ".luasf\n");
    Repository::init(&tiny.workspace).commit(&[]);
}

/// A run in which only the pins job can reach the sources.
fn run_on<'a>(tiny: &'a Tiny, github: &'a StandIn) -> Run<'a> {
    let mut run = Run::new(tiny, github);
    run.after_job = Box::new(|job| {
        if job == "pins/pins" {
            fs::remove_dir_all(tiny.outside("origins")).unwrap();
        }
    });
    run
}

fn failures(run: &Run) -> Vec<(String, String)> {
    run.outcomes.iter().filter_map(|(job, outcome)| Some((job.clone(), outcome.clone().err()?))).collect()
}

/// Asserts that the draft holds the archives of the `asset-` artifacts, which have these names.
#[track_caller]
fn assert_drafted(run: &Run, tiny: &Tiny, github: &StandIn, names: &[&str]) {
    assert_eq!(run.outcomes.get("release"), Some(&Ok(())), "{:#?}", failures(run));
    for (_, files) in run.artifacts.0.iter().filter(|(name, _)| name.starts_with("asset-")) {
        files.iter().for_each(|(file, bytes)| write(&tiny.path("output/packages").join(file), bytes));
    }
    github.assert_finished(tiny, names.len());
    assert_eq!(Vec::from_iter(github.state().assets.iter().map(|asset| &*asset.name)), names);
}

#[test]
fn a_tag_becomes_a_draft_of_tested_packages_though_another_row_fails() {
    let linux = "- { target: quick, variants: [ME], formats: [tar.gz], runner: ubuntu-24.04, release: true, \
                 packages: [libx11-dev] }\n";
    let extra = "- { target: source, variants: [upstream], formats: [zip], runner: ubuntu-24.04 }\n";
    let tiny = workspace(&[SOURCE_ROW, linux, extra].concat());
    let unoptimized =
        "{ CMAKE_C_FLAGS_RELEASE: -O0, CMAKE_CXX_FLAGS_RELEASE: -O0, CMAKE_INTERPROCEDURAL_OPTIMIZATION: 'OFF' }";
    tiny.write("toolchains/quick.yaml", format!("extends: linux-{}-gcc\ncmake: {unoptimized}", ARCH.to_lowercase()));
    tiny.write("versions.conf", tiny.read("versions.conf").replace("SFML_TAG=SFML", "SFML_TAG=gone"));
    make_clone(&tiny, "echo the tests ran");
    add_package_tests(&tiny);
    commit_workflows(&tiny, None);

    let github = StandIn::start();
    let mut run = run_on(&tiny, &github);
    assert!(!run.start(RELEASE), "the row that is no asset must still be reported");
    let package = format!("LuaSF-embedded-ME-Linux-{ARCH}-gcc.tar.gz");
    assert_drafted(&run, &tiny, &github, &["LuaSF-source-ME.zip", &package]);
    assert_eq!(Vec::from_iter(failures(&run).into_iter().map(|(job, _)| job)), ["source/package"]);

    for said in ["the tests ran", "::warning::upstream could not be fetched", "sfml/tiny", "0 tests failed out of 1"] {
        assert!(run.log.contains(said), "expected {said:?} in:\n{}", run.log);
    }
    let commands = run.commands();
    for (command, times) in [("cargo test --locked\n", 2), ("ccache\n", 1), (" libx11-dev", 2)] {
        assert_eq!(commands.matches(command).count(), times, "{command} in:\n{commands}");
    }
    the_package_tests_follow_the_machine(&tiny, &run.workspaces["quick-ME/package"]);
}

fn the_package_tests_follow_the_machine(tiny: &Tiny, workspace: &std::path::Path) {
    let check = |tests: &str, is_full: &str| {
        write(&workspace.join("tests/package/Tests.cmake"), tests);
        let mut command = tiny.command(&["check", "--tests", "tests/package"]);
        command.current_dir(workspace).env("CCACHE_DIR", workspace.join(".cache/ccache")).env_remove("CCACHE_BASEDIR");
        Outcome::from(command.env_remove("CCACHE_NOHASHDIR").env("LUASF_TEST_FULL_MACHINE", is_full).output().unwrap())
    };
    let prints = |outcome: Outcome, text: &str| assert!(outcome.stdout.contains(text), "{text:?}: {outcome:#?}");
    write(&workspace.join("tests/package/probe.lua"), "assert(... ~= 'shaders', 'OpenGL 1.1')");
    write(&workspace.join("tests/runtime/sfml/broken.lua"), "error('it is broken')\ncheck.finish()");

    let some = "package_test(sfml/tiny NEEDS opengl)";
    prints(check(some, "").succeeds(), "Left out sfml/broken, for lack of `shaders`");
    prints(check(some, "1").fails(), "should run every test");
    prints(check("package_test(sfml/tiny NEEDS shaders)", "").fails(), "No tests were found");
    prints(check("package_test(sfml/tiny sfml/broken)", "").fails(), "it is broken");

    let source = "output/packages/LuaSF-source-ME.zip";
    tiny.run(&["check", "--tests", "tests", source]).fails().says("--tests tests has no CMakeLists.txt");
    tiny.run(&["check", "--tests", "tests/package", source]).fails().says("needs an embedded archive");
}

#[test]
fn a_wrong_flag_a_wrong_artifact_or_a_failed_test_leaves_no_draft() {
    let cases = [
        (Some(["build-row", "--locked", "--lock"]), "source-ME/package", "unexpected argument '--lock'"),
        (Some(["release", "-- \"$TAG\"", "--tag \"$TAG\""]), "release", "unexpected argument '--tag'"),
        (Some(["fetch-sources", "name: sources", "name: pins"]), "source-ME/package", "no artifact named sources"),
        (Some(["release", "pattern: asset-", "pattern: assets-"]), "release", "LuaSF-source-ME.zip is missing"),
        (Some(["fetch-sources", " versions.conf\n", " version.conf\n"]), "source-ME/package", "SFML_ME_COMMIT"),
        (Some(["build-row", "/.cache/sources", "/.cache/other"]), "source-ME/package", "cannot fetch SFML-ME"),
        (Some(["release", "contents: write", "contents: read"]), "release", "Bad credentials"),
        (None, "test/linux", "ci/test.sh"),
    ];
    for (mutation, failing_job, complaint) in cases {
        let (tiny, github) = (workspace(SOURCE_ROW), StandIn::start());
        make_clone(&tiny, if mutation.is_some() { "true" } else { "false" });
        commit_workflows(&tiny, mutation);
        let mut run = run_on(&tiny, &github);
        assert!(!run.start(RELEASE), "{mutation:?}");
        let failures = failures(&run);
        assert!(
            failures.len() == 1 && failures[0].0 == failing_job && failures[0].1.contains(complaint),
            "{failures:#?}"
        );
        assert_eq!(github.state().writes(), 0);
    }
}

#[test]
fn a_workspace_that_is_no_clone_installs_luasf_and_builds_and_releases() {
    let (tiny, github) = (workspace(SOURCE_ROW), StandIn::start());
    tiny.run(&["ci"]).succeeds().says("repository variable LUASF_GIT");
    commit_workflows(&tiny, None);
    let mut unprepared = Run::new(&tiny, &github);
    assert!(!unprepared.start(RELEASE) && unprepared.log.contains("LUASF_GIT: set this repository variable"));

    let variables = json!({ "LUASF_GIT": "file:///LuaSF", "LUASF_REV": "v1" });
    let mut build = Run::new(&tiny, &github);
    build.variables = variables.clone();
    assert!(build.start(".github/workflows/build.yml"), "{:#?}", failures(&build));
    assert!(build.artifacts.0.contains_key("asset-source-ME") && github.state().calls.is_empty());

    let mut release = run_on(&tiny, &github);
    release.variables = variables;
    assert!(release.start(RELEASE), "{:#?}", failures(&release));
    assert_drafted(&release, &tiny, &github, &["LuaSF-source-ME.zip"]);
    assert!(release.commands().contains("cargo install --locked --git file:///LuaSF --rev v1 luasf"));
}

//! The whole release path: from matrix rows that build on this machine to a finished draft.

use std::process::Command;

use serde_json::{Value, json};

use crate::support::binaries::run;
use crate::support::github::{Call, Fault, StandIn};
use crate::support::tiny::Tiny;

const ARCH: &str = if cfg!(target_arch = "aarch64") { "ARM64" } else { "x64" };

fn with_matrix(workspace: &str) -> Tiny {
    let tiny = Tiny::named(workspace);
    let rows = format!(
        "rows:
         - {{ target: source, variants: [upstream, ME], formats: [tar.gz, zip], release: true }}
         - {{ target: linux-{ARCH}-gcc, variants: [ME, ME-OH], formats: [tar.gz], release: true }}
         - {{ target: windows-x64-msvc, variants: [upstream], formats: [zip] }}"
    );
    tiny.write("matrix.yaml", rows);
    tiny
}

#[test]
fn a_matrix_becomes_a_finished_draft_through_every_fault() {
    let tiny = with_matrix("workspace");
    (tiny.run(&["all", "--matrix", "--locked"]).succeeds())
        .says(&format!("Checked LuaSF-embedded-ME-OH-Linux-{ARCH}-gcc.tar.gz and ran a consumer"))
        .says("Skipped windows-x64-msvc: the target windows-x64-msvc can only be built on Windows");
    assert!(!tiny.path(".luasf/choices.json").exists());

    let github = StandIn::start();
    (0..7).for_each(|n| drop(github.state().add_release(json!({ "tag_name": format!("v0.{n}"), "draft": false }))));
    github.inject(Call::ListReleases, 1, Fault::RetryAfter);
    github.inject(Call::Create, 0, Fault::LoseAnswer);
    github.inject(Call::Upload, 1, Fault::LeaveStarter);
    github.inject(Call::Upload, 3, Fault::NameTaken);
    github.inject(Call::Upload, 5, Fault::QuotaSpent);
    github.release(&tiny, &[]).succeeds();
    github.assert_finished(&tiny, 6);

    the_package_describes_itself(&tiny);
    another_folder_gives_the_same_bytes(&tiny);
    other_builds_leave_the_assets_alone(&tiny);
    a_consumer_that_fails_fails_the_check(&tiny);
}

fn the_package_describes_itself(tiny: &Tiny) {
    let commit = tiny.repository.git(&["rev-parse", "SFML_ME_OH^{commit}"]);
    let read = |name: &str| tiny.read(&format!("output/result/embedded/{name}"));
    let manifest = read("manifest.txt");
    for fact in ["# variant: ME-OH\n", &format!("# sfml-commit: {commit}\n"), "# compiler: gcc ", "# pinned: true\n"] {
        assert!(manifest.contains(fact), "{fact} is not in {manifest}");
    }
    run(Command::new("sha256sum").args(["--check", "manifest.txt"]).current_dir(tiny.path("output/result/embedded")));

    let sbom: Value = serde_json::from_str(&read("sbom.cdx.json")).unwrap();
    assert_eq!(sbom["components"][0]["licenses"], json!([{ "expression": "MIT" }]));
    assert_eq!(sbom["components"][1]["pedigree"]["commits"][0]["uid"], commit);
    assert!(read("licenses/Lua/NOTICE.txt").contains("Permission is hereby granted"));
}

fn another_folder_gives_the_same_bytes(tiny: &Tiny) {
    let other = with_matrix("another place é");
    other.write("versions.conf", tiny.read("versions.conf"));
    let row = format!("linux-{ARCH}-gcc-ME");
    other.run(&["all", "--matrix", "--row", &row, "--row", "source-ME"]).succeeds();
    let (expected, rebuilt) = (tiny.contents("output/packages"), other.contents("output/packages"));
    assert_eq!(rebuilt.len(), 3);
    rebuilt.iter().for_each(|(name, bytes)| assert!(expected[name] == *bytes, "{} differs", name.display()));
}

fn other_builds_leave_the_assets_alone(tiny: &Tiny) {
    let assets = || tiny.run(&["release", "v1", "--dry-run"]).succeeds().stdout;
    let before = assets();
    (tiny.run(&["all", "Debug", "--matrix", "--row", &format!("linux-{ARCH}-gcc-ME")]).succeeds())
        .says(&format!("Checked LuaSF-embedded-ME-Linux-{ARCH}-gcc-Debug.tar.gz and ran a consumer"));
    tiny.write("toolchains/twin.yaml", format!("extends: linux-{ARCH}-gcc"));
    tiny.run(&["all", "ME", "--target", "twin"]).fails().says("would be replaced by twin");
    assert_eq!(assets(), before);
}

fn a_consumer_that_fails_fails_the_check(tiny: &Tiny) {
    let archive = format!("output/packages/LuaSF-embedded-ME-Linux-{ARCH}-gcc.tar.gz");
    tiny.write("runtime/consumer/check.lua", "sf.notBound()");
    tiny.run(&["check", &archive]).fails().says("a consumer does not run").says("notBound");

    tiny.write("runtime/consumer/main.cpp", "#include <NotShipped.hpp>\n");
    tiny.run(&["check", &archive]).fails().says("a consumer does not build").says("NotShipped.hpp");
}

#[test]
fn a_row_that_is_named_must_exist_and_build() {
    let tiny = with_matrix("workspace");
    tiny.run(&["all", "--matrix", "--row", "sorce"]).fails().says("did you mean `source`?");
    (tiny.run(&["all", "--matrix", "--row", "windows-x64-msvc", "--row", "source-ME"]).fails())
        .says("can only be built on Windows")
        .says("these rows failed: windows-x64-msvc\n");
    assert!(tiny.path("output/packages/LuaSF-source-ME.zip").exists());
    assert_eq!(tiny.run(&["all", "ME", "--matrix"]).code, Some(2));
}

//! Renders the GitHub workflows from the matrix. The workflows only set up a runner and call `luasf`.

mod template;

use std::collections::BTreeSet;

use anyhow::{Result, ensure};
use luasf::config;
use serde_json::json;

use self::template::Template;
use crate::error::Hint;
use crate::matrix::{self, Row};
use crate::platform::System;
use crate::variant::Variant;
use crate::workspace::Workspace;

const BANNER: &str = "# Written by `luasf ci` from matrix.yaml. Edit that file, and run the command again.\n";
/// The system and architecture of the release job's runner in templates/release.yml.
const RELEASE_PLATFORM: (&str, &str) = ("Linux", "x64");

macro_rules! template {
    ($name:literal) => {
        Template::new(include_str!(concat!("templates/", $name, ".yml")))
    };
}

pub struct Workflow {
    pub name: &'static str,
    pub text: String,
}

/// The parts of a LuaSF clone that the workspace has. The workflows rely on no others.
pub struct Checkout {
    pub has_luasf_source: bool,
    has_luasf_tests: bool,
    has_package_tests: bool,
}

impl Checkout {
    pub fn of(workspace: &Workspace) -> Self {
        let has = |name: &str| workspace.root().join(name).is_file();
        let has_luasf_source = has("Cargo.toml") && has("orchestrator/workflows/mod.rs");
        Self {
            has_luasf_source,
            has_luasf_tests: has_luasf_source && has("ci/test.sh"),
            has_package_tests: has("tests/package/CMakeLists.txt"),
        }
    }
}

pub fn render(rows: &[Row], checkout: &Checkout) -> Result<[Workflow; 6]> {
    rows.iter().try_for_each(require_suitable_runner).hint("set its `runner` in matrix.yaml")?;
    let rows = matrix::jobs(rows);
    ensure!(!rows.is_empty(), "no row of matrix.yaml has a runner");
    let (assets, extras): (Vec<&Row>, Vec<&Row>) = rows.iter().partition(|row| row.release);

    let action = if checkout.has_luasf_source { template!("action") } else { template!("action-from-git") };
    let test_jobs = if checkout.has_luasf_tests { template!("parts/luasf-tests") } else { template!("parts/drift") };
    let package_tests = checkout.has_package_tests.then(|| template!("parts/package-tests"));
    let release = template!("release")
        .lines("@ASSET_ROWS@", rows_job("assets", &assets))
        .lines("@EXTRA_ROWS@", rows_job("extras", &extras))
        .word("@NEEDS@", if assets.is_empty() { "test, pins" } else { "test, assets" })
        .lines("@CONSUMER_PACKAGES@", consumer_packages(&assets));

    let workflows = [
        (".github/actions/luasf/action.yml", action),
        (".github/workflows/build.yml", template!("build").lines("@ALL_ROWS@", rows_job("packages", &rows))),
        (".github/workflows/build-row.yml", template!("build-row").lines("@PACKAGE_TESTS@", package_tests)),
        (".github/workflows/fetch-sources.yml", template!("fetch-sources").lines("@INIT@", fetch_commands(&rows))),
        (".github/workflows/release.yml", release),
        (".github/workflows/test-luasf.yml", template!("test-luasf").lines("@TEST_JOBS@", [test_jobs])),
    ];
    Ok(workflows.map(|(name, template)| {
        let origin = (!checkout.has_luasf_source).then(|| template!("parts/luasf-origin"));
        let set_up = template!("parts/set-up").lines("@ORIGIN@", origin);
        let text = template.lines("@SET_UP@", [set_up]).lines("@CHECK_OUT@", [template!("parts/check-out")]);
        Workflow { name, text: format!("{BANNER}{}\n", text.to_string().trim_end()) }
    }))
}

fn require_suitable_runner(row: &Row) -> Result<()> {
    let Some(runner) = &row.runner else {
        ensure!(!row.release, "{} is part of the release, but has no runner", row.name);
        return Ok(());
    };
    // The labels of GitHub-hosted runners start with their system. A self-hosted runner's label cannot be checked.
    let system = runner.split('-').next().map(|word| System::from(if word == "ubuntu" { "Linux" } else { word }));
    let hosted = system.filter(|system| [System::Linux, System::Windows, System::MacOs].contains(system));
    ensure!(
        row.hosts.is_empty() || hosted.is_none_or(|system| row.hosts.contains(&system)),
        "{} cannot be built on {runner}",
        row.name
    );
    Ok(())
}

/// The commands that fetch each variant. A failure is fatal only if a release asset needs the variant. Otherwise just
/// that variant's rows fail later.
fn fetch_commands(rows: &[&Row]) -> impl Iterator<Item = String> {
    let variants: BTreeSet<Variant> = rows.iter().map(|row| row.variant).collect();
    variants.into_iter().map(|variant| {
        let init = variant.command("init");
        if rows.iter().any(|row| row.release && row.variant == variant) {
            format!("{init} --complete")
        } else {
            format!("{init} || echo '::warning::{variant} could not be fetched'")
        }
    })
}

/// A job that builds each of `rows`. `None` if there are none, because GitHub rejects an empty matrix.
fn rows_job(name: &str, rows: &[&Row]) -> Option<Template> {
    let job = template!("parts/rows").word("@JOB@", name).lines("@ROWS@", rows.iter().flat_map(|row| entry(row)));
    (!rows.is_empty()).then_some(job)
}

/// The lines of one matrix entry. Values are written as JSON, so that YAML reads a name such as `1.10` or `null` as a
/// string.
fn entry(row: &Row) -> [String; 7] {
    let (os, arch) = row.platform.clone().unwrap_or_default();
    [
        format!("- row: {}", json!(row.name)),
        format!("  runner: {}", json!(row.runner)),
        format!("  os: {}", json!(os)),
        format!("  arch: {}", json!(arch)),
        format!("  packages: {}", json!(row.packages.join(" "))),
        format!("  ccache: {}", row.uses_ccache),
        format!("  artifact: {}", json!(format!("{}-{}", if row.release { "asset" } else { "extra" }, row.name))),
    ]
}

/// A step that installs the system packages of the asset rows that the release job's runner can run. `luasf release`
/// needs them to link a consumer to each of those assets.
fn consumer_packages(assets: &[&Row]) -> Option<Template> {
    let runs_there = |row: &&&Row| row.platform.as_ref().is_some_and(|(os, arch)| (&**os, &**arch) == RELEASE_PLATFORM);
    let packages: BTreeSet<&str> =
        assets.iter().filter(runs_there).flat_map(|row| &row.packages).map(String::as_str).collect();
    let names = Vec::from_iter(packages).join(" ");
    (!names.is_empty()).then(|| template!("parts/consumer-packages").word("@PACKAGES@", &names))
}

impl Workflow {
    /// The workflow's current text in the workspace. Empty if the file does not exist.
    pub fn present(&self, workspace: &Workspace) -> Result<String> {
        let path = workspace.root().join(self.name);
        if path.exists() { config::read_text(&path) } else { Ok(String::new()) }
    }
}

pub fn is_generated(text: &str) -> bool {
    text.starts_with(BANNER)
}

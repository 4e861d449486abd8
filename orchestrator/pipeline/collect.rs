//! Installs a finished build into output/result/embedded, the embedded package.

use std::path::PathBuf;

use anyhow::{Context, Result};

use super::build::with_choices;
use super::step::{Role, Step};
use super::{Build, Layout, compile, sfml_rules_sha256};
use crate::cmake::{self, Config};
use crate::error::Hint;
use crate::files::manifest::{self, MANIFEST};
use crate::files::{self, Stage, swap};
use crate::info::{self, PackageInfo};
use crate::provenance;
use crate::sources::Sources;
use crate::ui::Task;
use crate::workspace::{Choices, Locked, Workspace};

/// The CMake install component that runtime/LuaSF/cmake/Package.cmake defines.
const COMPONENT: &str = "LuaSF";

fn collect_step(workspace: &Workspace) -> Step<'_> {
    Step::new(workspace, workspace.state("collected.json"), "collected package")
}

/// Fails unless output/result/embedded is what `build` and `collect` would make now.
pub fn require_collected(workspace: &Workspace, choices: &Choices) -> Result<()> {
    let package = PackageInfo::read(&Layout::package(workspace));
    let config = package.map_or(Config::default().to_string(), |package| package.config.to_string());
    let build = Layout::current(workspace)?.variant.command(&format!("build {config}"));
    let hint = format!("run `{build}`, then `luasf collect {config}`");
    with_choices(collect_step(workspace), choices).require(None).hint(hint)
}

/// Installs `build` into the embedded package, adds the provenance files, and returns the package's folder.
pub fn collect(workspace: &Locked, sources: &Sources, build: &Build) -> Result<PathBuf> {
    let (destination, built) = (Layout::package(workspace), build.info()?);
    let mut folders = vec![(build.folder.clone(), build.config)];
    folders.extend(
        built.cross.then(|| (Layout::new(workspace, build.variant).host_luac(&built.platform), Config::Release)),
    );

    let step = collect_step(workspace)
        .value("SOURCE_DATE_EPOCH", std::env::var_os("SOURCE_DATE_EPOCH"))
        .reads(Role::Source, provenance::licence_sources(&built)?);
    let step = folders.iter().try_fold(step, |step, (folder, _)| step.after(compile::record(folder)))?;
    step.run(workspace, |report| {
        let task = Task::start("Collecting", workspace.show(&destination));
        let (stage, cmake) = (Stage::beside(&destination)?, workspace.tool("cmake")?);
        for (folder, config) in &folders {
            cmake::install(&cmake, &workspace.lock, folder, *config, COMPONENT, stage.path(), &task)
                .context("cannot collect the package")?;
        }
        let package = PackageInfo {
            origin: sources.origin(sfml_rules_sha256(workspace, sources.variant)?),
            sfml_version: built.sfml_version.clone(),
            lua_version: sources.lua.version.clone(),
            lua_sha256: sources.lua.sha256.clone(),
            target: build.target.clone(),
            config: build.config,
            platform: built.platform.clone(),
            cmake_version: built.cmake_version.clone(),
            needs: provenance::runtimes::needed_by(stage.path())?,
        };
        files::write(&stage.path().join(PackageInfo::FILE), info::to_json(&package)?)?;
        provenance::describe(workspace, stage.path(), &package, &built, &sources.dependencies)?;

        report.paths.add(Role::Output, files::list(stage.path())?.iter().map(|name| destination.join(name)));
        swap::put_stage(stage, &manifest::listed(&destination, MANIFEST))
    })?;
    super::latest::remember(workspace, &destination);
    Ok(destination)
}

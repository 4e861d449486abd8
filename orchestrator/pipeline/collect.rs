//! Gathers a finished build into the embedded package.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};

use super::{Build, Layout};
use crate::cmake::{self, Config};
use crate::error::Hint;
use crate::files::{self, Stage, swap};
use crate::hash::Fingerprint;
use crate::info::{self, BuildInfo, Origin, PackageInfo};
use crate::provenance;
use crate::provenance::manifest::{MANIFEST, Manifest};
use crate::sources::Sources;
use crate::ui::Task;
use crate::workspace::Locked;

/// The install component of runtime/LuaSF/cmake/Package.cmake.
const COMPONENT: &str = "LuaSF";

/// Returns the package's folder.
pub fn collect(workspace: &Locked, sources: &Sources, build: &Build) -> Result<PathBuf> {
    let layout = Layout::new(workspace, build.variant);
    let (destination, built) = (Layout::package(workspace), build.info()?);
    let package = package_info(&layout, sources, build, &built)?;

    let mut inputs = Fingerprint::of_this_program()?;
    inputs.bytes(build.fingerprint()?.hex()).bytes(info::to_json(&package)?);
    inputs.bytes(format!("{:?}", std::env::var_os("SOURCE_DATE_EPOCH")));
    let stamp = workspace.state("collected");
    if inputs.clone().tree(&destination)?.matches(&stamp) {
        return Ok(destination);
    }

    let step = Task::start("Collecting", workspace.show(&destination));
    let stage = Stage::beside(&destination)?;
    let install = |folder: &Path, config| {
        cmake::install(&workspace.tool("cmake")?, &workspace.lock, folder, config, COMPONENT, stage.path(), &step)
            .context("cannot collect the package")
    };
    install(&build.folder, build.config)?;
    if built.cross {
        install(&layout.host_luac(), Config::Release)?;
    }
    let package = PackageInfo { needs: provenance::runtimes::needed_by(stage.path())?, ..package };
    files::write(&stage.path().join(PackageInfo::FILE), info::to_json(&package)?)?;
    provenance::describe(workspace, stage.path(), &package, &built, &sources.dependencies)?;

    swap::put_stage(stage, &Manifest::names_in(&destination, MANIFEST))?;
    inputs.tree(&destination)?.record(&stamp)?;
    Ok(destination)
}

fn package_info(layout: &Layout, sources: &Sources, build: &Build, built: &BuildInfo) -> Result<PackageInfo> {
    let origin = Origin::read(&layout.generated().join("LuaSF"))?;
    let same_roots = built.sfml_root == sources.sfml.root && built.lua_root == sources.lua.root;
    if origin != Origin::of(sources) || !same_roots {
        let command = build.variant.command(&format!("build {}", build.config));
        return Err(anyhow!("SFML or Lua is not the one that was built").hint(format!("run `{command}`")));
    }
    Ok(PackageInfo {
        origin,
        sfml_version: built.sfml_version.clone(),
        lua_version: sources.lua.version.clone(),
        lua_sha256: sources.lua.sha256.clone(),
        target: build.target.clone(),
        config: build.config,
        platform: built.platform.clone(),
        cmake_version: built.cmake_version.clone(),
        needs: Default::default(),
    })
}

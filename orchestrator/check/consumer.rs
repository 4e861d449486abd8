//! Builds and runs runtime/consumer against an extracted package.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::cmake::{self, child, guard};
use crate::info::{BuildInfo, PackageInfo};
use crate::pipeline::Layout;
use crate::targets::{Target, Toolchain};
use crate::ui::Task;
use crate::workspace::{Choices, Locked, Workspace};
use crate::{assets, files};

/// These could supply a library that the package lacks.
const SEARCH_PATHS: [&str; 4] = ["LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH", "DYLD_FALLBACK_LIBRARY_PATH", "WINEPATH"];

/// The workspace's own build for the package's platform. It knows the sysroot and the emulator.
pub fn local_build(workspace: &Workspace, package: &PackageInfo) -> Option<BuildInfo> {
    let folder = Layout::new(workspace, package.origin.variant).build(&package.target, package.config);
    BuildInfo::read(&folder, package.config).ok().filter(|build| build.platform == package.platform)
}

/// The error says why no consumer can run on this machine.
pub fn toolchain(
    workspace: &Workspace,
    choices: &Choices,
    package: &PackageInfo,
    build: Option<&BuildInfo>,
) -> Result<Toolchain> {
    let (os, arch) = (&package.platform.os, &package.platform.arch);
    let toolchain = Toolchain::resolve(choices, &Target::load(workspace, &package.target)?)?;
    let is_emulated = || toolchain.emulator().is_some_and(|emulator| which::which(emulator).is_ok());
    let runs_here = build.map_or_else(|| package.platform.is_host() || is_emulated(), BuildInfo::runs_here);
    ensure!(runs_here, "this machine cannot run programs for {os} on {arch}");
    Ok(toolchain)
}

pub struct Consumer<'a> {
    pub package: &'a Path,
    pub info: &'a PackageInfo,
    pub toolchain: Toolchain,
}

impl Consumer<'_> {
    pub fn build_and_run(self, workspace: &Locked, scratch: &Path, step: &Task) -> Result<()> {
        let (source, folder) = (scratch.join("consumer"), scratch.join("build"));
        for (name, bytes) in assets::tree(workspace, "runtime/consumer")? {
            files::write(&source.join(name), bytes)?;
        }
        let log = cmake::state(&folder, "run.log");
        let ctest = self.build(workspace, source, folder, step).context("a consumer does not build")?;
        child::run_logged(&ctest, &workspace.lock, &log, step).context("a consumer does not run")
    }

    /// Builds the project in `source` against the package, and returns the command that runs its tests.
    pub fn build(self, workspace: &Locked, source: PathBuf, folder: PathBuf, step: &Task) -> Result<duct::Expression> {
        let config = self.info.config;
        let mut project = self.toolchain.project(workspace, source, folder, config)?;
        project.arguments.push(cmake::define_path("PACKAGE", self.package));
        project.configure(step)?;
        project.build(None, step)?;

        let arguments = ["--build-config", &config.to_string(), "--output-on-failure", "--no-tests=error"];
        let ctest = guard::command(&workspace.tool("ctest")?, arguments)?.dir(&project.folder);
        Ok(SEARCH_PATHS.iter().fold(ctest, |command, name| command.env_remove(name)))
    }
}

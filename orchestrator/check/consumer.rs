//! Builds and runs a consumer, a CMake project that links to an extracted package.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use crate::cmake::{self, Config, child, watchdog};
use crate::info::{BuildInfo, PackageInfo, Platform};
use crate::pipeline::Layout;
use crate::platform::Compiler;
use crate::targets::Toolchain;
use crate::ui::Task;
use crate::workspace::{Choices, Locked, Workspace};
use crate::{assets, files};

/// Environment variables that could supply a library that the package lacks.
const SEARCH_PATHS: [&str; 4] = ["LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH", "DYLD_FALLBACK_LIBRARY_PATH", "WINEPATH"];

/// The workspace's build for the package's platform, if it has one. That build knows the sysroot and the emulator.
pub fn local_build(workspace: &Workspace, package: &PackageInfo) -> Option<BuildInfo> {
    let folder = Layout::new(workspace, package.origin.variant).build(&package.target, package.config);
    BuildInfo::read(&folder, package.config).ok().filter(|build| build.platform == package.platform)
}

pub struct Consumer<'a> {
    workspace: &'a Locked<'a>,
    package: &'a Path,
    config: Config,
    toolchain: Toolchain,
    /// The reason why this machine can link the consumer but not run it.
    cannot_run: Option<String>,
}

impl<'a> Consumer<'a> {
    /// Fails, with the reason, if this machine can neither run a consumer nor be relied on to link one.
    pub fn new(workspace: &'a Locked, choices: &Choices, package: &'a Path, info: &PackageInfo) -> Result<Self> {
        let toolchain = Toolchain::of_package(workspace, choices, package, info)?;
        let runs_here = local_build(workspace, info).map(|build| build.runs_here());
        let runs_here =
            runs_here.unwrap_or_else(|| info.platform.is_host() || info.platform.runs_with(&toolchain.emulator()));
        let Platform { os, arch, compiler, .. } = &info.platform;
        let cannot_run = (!runs_here).then(|| format!("this machine cannot run programs for {os} on {arch}"));
        let consumer = Self { workspace, package, config: info.config, toolchain, cannot_run };
        // zig links for every target on every machine. Another toolchain may lack the target's system libraries.
        if *compiler == Compiler::Zig { Ok(consumer) } else { consumer.runnable() }
    }

    pub fn runnable(self) -> Result<Self> {
        match self.cannot_run {
            Some(reason) => bail!(reason),
            None => Ok(self),
        }
    }

    /// Builds and runs runtime/consumer, and returns what was done as the end of a status message.
    ///
    /// `scratch` holds the package and is also the build folder, so that Ninja refers to the libraries by relative
    /// paths. Ninja writes a long link line to a UTF-8 file, in which MSVC's linker would misread a non-ASCII path.
    pub fn build_and_run(&self, scratch: &Path, task: &Task) -> Result<String> {
        let (source, folder) = (scratch.join("source"), scratch.to_owned());
        for (name, bytes) in assets::tree(self.workspace, "runtime/consumer")? {
            files::write(&source.join(name), bytes)?;
        }
        let log = cmake::state(&folder, "run.log");
        let ctest = self.build(source, folder, task).context("a consumer does not build")?;
        if let Some(reason) = &self.cannot_run {
            return Ok(format!(" and linked a consumer ({reason})"));
        }
        child::run_logged(&ctest, &self.workspace.lock, &log, task).context("a consumer does not run")?;
        Ok(" and ran a consumer".to_owned())
    }

    /// Builds the project in `source` against the package, and returns the command that runs its tests.
    pub fn build(&self, source: PathBuf, folder: PathBuf, task: &Task) -> Result<duct::Expression> {
        let Self { workspace, config, .. } = *self;
        let mut project = self.toolchain.project(workspace, source, folder, config)?;
        project.arguments.push(cmake::define_path("PACKAGE", self.package));
        project.configure(task)?;
        project.build(None, task)?;

        let arguments = ["--build-config", &config.to_string(), "--output-on-failure", "--no-tests=error"];
        let ctest = watchdog::command(&workspace.tool("ctest")?, &arguments)?.dir(&project.folder);
        Ok(SEARCH_PATHS.iter().fold(ctest, |command, name| command.env_remove(name)))
    }
}

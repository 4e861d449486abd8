//! Plans a build, and compiles the generated project.

use std::path::PathBuf;

use anyhow::{Context, Result, anyhow, ensure};

use super::{Layout, Summary, doctor};
use crate::cmake::{self, Config, Project};
use crate::error::Hint;
use crate::files;
use crate::hash::Fingerprint;
use crate::info::BuildInfo;
use crate::sources::Sources;
use crate::targets::{self, Target, Toolchain};
use crate::ui::Task;
use crate::variant::Variant;
use crate::workspace::{Choices, Locked, Workspace};

/// What a command passes through to CMake.
#[derive(Clone, Debug, Default, clap::Args)]
#[command(about = None, long_about = None)]
pub struct Options {
    /// Run N compilers at once
    #[arg(short, long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
    pub jobs: Option<u16>,

    /// More arguments for CMake's configure step, such as -DSFML_USE_SYSTEM_DEPS=OFF
    #[arg(last = true, value_name = "CMAKE_ARG", value_hint = clap::ValueHint::Other)]
    pub cmake_args: Vec<String>,
}

/// All that is decided before anything is fetched or compiled. It is for the workspace's chosen target.
pub struct Plan<'a> {
    workspace: &'a Locked<'a>,
    choices: &'a Choices,
    options: &'a Options,
    layout: Layout,
    config: Config,
    target: Target,
    toolchain: Toolchain,
}

impl<'a> Plan<'a> {
    pub fn new(
        workspace: &'a Locked,
        choices: &'a Choices,
        variant: Variant,
        config: Config,
        options: &'a Options,
    ) -> Result<Self> {
        let target = Target::chosen(workspace, choices)?;
        target.require_variant(variant)?;
        let toolchain = Toolchain::resolve(choices, &target)?;
        workspace.tool("cmake")?;
        Ok(Self { workspace, choices, options, layout: Layout::new(workspace, variant), config, target, toolchain })
    }

    /// Checks the machine, generates and compiles.
    pub fn execute(&self, sources: &Sources, summary: &mut Summary) -> Result<Build> {
        let project = self.library(sources)?;
        if !project.is_configured() {
            let arguments = &self.options.cmake_args;
            doctor::examine(self.workspace, self.choices, &self.target, &sources.sfml.root, arguments)?
                .require_no_gaps()?;
        }
        summary.record(|| super::generate(self.workspace, sources))?;

        let build = Build::new(&self.layout, &self.target.name, self.config);
        summary.record(|| {
            let title = format!("LuaSF ({}, {})", self.target.name, self.config);
            self.configure(&project, &title)?;
            self.require_platform(&build.info()?)?;
            self.compile(&project, &title)?;
            let info = build.info()?;
            require_artifacts(&info)?;
            if info.cross {
                let luac = self.host_luac(sources)?;
                self.configure(&luac, "the host's luac")?;
                self.compile(&luac, "the host's luac")?;
            }
            build.fingerprint()?.record(&build.stamp())?;
            files::write(&self.layout.last_config(&build.target), self.config.to_string())?;
            Ok(info.artifacts.into_iter().take(1).chain(info.runner))
        })?;
        Ok(build)
    }

    fn library(&self, sources: &Sources) -> Result<Project<'a>> {
        let mut arguments = vec![
            cmake::define_path("LUASF_SFML_ROOT", &sources.sfml.root),
            cmake::define_path("LUASF_LUA_ROOT", &sources.lua.root),
        ];
        arguments.extend(sources.cmake_args.iter().chain(&self.options.cmake_args).cloned());
        let commit = sources.sfml.revision.as_ref().map(|revision| &revision.commit);
        let pins: Vec<_> = sources.dependencies.iter().map(|dependency| &dependency.pin).collect();
        let (source, folder) =
            (self.layout.generated().join("LuaSF"), self.layout.build(&self.target.name, self.config));
        let mut project = self.toolchain.project(self.workspace, source, folder, self.config)?;
        project.arguments.extend(arguments);
        Ok(Project { identity: format!("{:?}", (commit, pins, &sources.lua)), ..project })
    }

    fn host_luac(&self, sources: &Sources) -> Result<Project<'a>> {
        let source = self.layout.generated().join("LuaSF/cmake/luac");
        let mut project =
            Toolchain::host().project(self.workspace, source, self.layout.host_luac(), Config::Release)?;
        project.arguments.push(cmake::define_path("LUASF_LUA_ROOT", &sources.lua.root));
        Ok(Project { identity: format!("{:?}", sources.lua), ..project })
    }

    fn configure(&self, project: &Project, title: &str) -> Result<()> {
        if project.take_configuration()? {
            return Ok(());
        }
        project.configure(&Task::start("Configuring", title)).with_context(|| format!("cannot configure {title}"))
    }

    fn compile(&self, project: &Project, title: &str) -> Result<()> {
        let jobs = self.options.jobs.map(usize::from);
        let step = Task::start("Building", title);
        project.build(jobs, &step).with_context(|| format!("cannot build {title}"))?;
        step.finish("Built", title);
        Ok(())
    }

    fn require_platform(&self, info: &BuildInfo) -> Result<()> {
        let (target, actual) = (&self.target, &info.platform);
        if target.accepts(actual) {
            return Ok(());
        }
        Err(anyhow!("the target is {}, but CMake was set up for {} on {}", target.name, actual.os, actual.arch)
            .hint("a remembered --toolchain-file may be for another target; --reset forgets it"))
    }
}

/// A build tool may report success for a link that wrote nothing, and a virus scanner may take a new program away.
fn require_artifacts(info: &BuildInfo) -> Result<()> {
    match info.artifacts.iter().chain(&info.runner).find(|path| !path.is_file()) {
        Some(path) => Err(anyhow!("the build reported no error, but {} is missing", path.display())
            .hint("read luasf/build.log in the build folder, and see whether a virus scanner has removed the file")),
        None => Ok(()),
    }
}

/// A build folder that was compiled to the end.
pub struct Build {
    pub variant: Variant,
    pub target: String,
    pub config: Config,
    pub folder: PathBuf,
    generated: PathBuf,
}

impl Build {
    fn new(layout: &Layout, target: &str, config: Config) -> Self {
        let (folder, generated) = (layout.build(target, config), layout.generated());
        Self { variant: layout.variant, target: target.to_owned(), config, folder, generated }
    }

    /// The build of the current variant for the chosen target. Without `config`, the one that was built last.
    pub fn finished(workspace: &Workspace, choices: &Choices, config: Option<Config>) -> Result<Self> {
        let layout = Layout::current(workspace)?;
        let target = choices.target.as_deref().unwrap_or(targets::HOST);
        let last = || {
            let name = fs_err::read_to_string(layout.last_config(target)).ok()?;
            clap::ValueEnum::from_str(&name, true).ok()
        };
        let build = Self::new(&layout, target, config.or_else(last).unwrap_or_default());
        build.require_fresh().hint(format!("run `{}`", layout.variant.command(&format!("build {}", build.config))))?;
        Ok(build)
    }

    fn require_fresh(&self) -> Result<()> {
        let what = format!("{} build of {} SFML for {}", self.config, self.variant, self.target);
        ensure!(self.stamp().exists(), "there is no {what}");
        ensure!(self.fingerprint()?.matches(&self.stamp()), "the {what} is out of date");
        Ok(())
    }

    pub fn info(&self) -> Result<BuildInfo> {
        BuildInfo::read(&self.folder, self.config)
    }

    /// Stands for what was compiled and what came of it.
    pub fn fingerprint(&self) -> Result<Fingerprint> {
        let info = self.info()?;
        let mut fingerprint = Fingerprint::default();
        fingerprint.bytes(format!("{info:?}")).tree(&self.generated)?;
        for path in info.artifacts.iter().chain(&info.runner) {
            fingerprint.file(path);
        }
        Ok(fingerprint)
    }

    fn stamp(&self) -> PathBuf {
        cmake::state(&self.folder, "built")
    }
}

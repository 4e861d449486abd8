//! Plans a build, and compiles the generated project.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};

use super::step::{Role, Step};
use super::{Layout, Summary, compile, doctor};
use crate::cmake::{self, Config};
use crate::error::Hint;
use crate::files;
use crate::info::BuildInfo;
use crate::sources::Sources;
use crate::targets::{self, Target, Toolchain};
use crate::variant::Variant;
use crate::workspace::{Choices, Locked, Workspace};

const CONFIG_HINT: &str = "name the configuration as in `luasf build Debug`, and set no CMAKE_BUILD_TYPE";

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

impl Options {
    fn require_config(&self, config: Config) -> Result<()> {
        // `-D` may be a word of its own, and the variable's name may have a type.
        let definitions = self.cmake_args.iter().filter_map(|it| it.trim_start_matches("-D").split_once('='));
        match definitions.rev().find(|(name, _)| name.split(':').next() == Some("CMAKE_BUILD_TYPE")) {
            Some((_, other)) if other != config.to_string() => {
                Err(anyhow!("CMAKE_BUILD_TYPE is `{other}`, but this is a {config} build").hint(CONFIG_HINT))
            }
            _ => Ok(()),
        }
    }
}

/// A build whose target, toolchain and options have been validated. Making a plan fetches and writes nothing.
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
        options.require_config(config)?;
        let target = Target::chosen(workspace, choices)?;
        target.require_variant(variant)?;
        let toolchain = Toolchain::resolve(choices, &target)?;
        workspace.tool("cmake")?;
        Ok(Self { workspace, choices, options, layout: Layout::new(workspace, variant), config, target, toolchain })
    }

    /// Checks that the machine has the required tools, generates the bindings and compiles them.
    pub fn execute(&self, sources: &Sources, summary: &mut Summary) -> Result<Build> {
        let Self { workspace, choices, layout, target, options, .. } = self;
        let (build, jobs) = (Build::new(layout, &target.name, self.config), options.jobs.map(usize::from));
        let (sfml, lua) = (&sources.sfml, &sources.lua.root);
        let lua_root = cmake::define_path("LUASF_LUA_ROOT", lua);
        let source = layout.generated().join("LuaSF");

        let mut project = self.toolchain.project(workspace, source.clone(), build.folder.clone(), self.config)?;
        project.arguments.extend([cmake::define_path("LUASF_SFML_ROOT", &sfml.root), lua_root.clone()]);
        // `compile::run` finds what is stale by its contents, and so recompiles less than the project would.
        project.arguments.push("-DLUASF_REBUILD_WHEN_REPLACED=OFF".to_owned());
        project.arguments.extend(sources.offer_dependencies(workspace)?);
        project.arguments.extend_from_slice(&options.cmake_args);
        let step = compile::declare(build.step(workspace, choices), &project)
            .reads(Role::Setting, ["versions.conf", "toolchains"].map(|name| workspace.root().join(name)))
            // The CMake project reads versions from these headers.
            .reads(Role::Setting, [sfml.include_dir.join("SFML/Config.hpp"), lua.join("src/lua.h")])
            .reads(Role::Source, [layout.generated(), sfml.include_dir.join("SFML"), lua.join("src")])
            .reads(Role::Source, sfml.root.join("CMakeLists.txt").exists().then(|| sfml.root.join("src")));
        if !step.has_run() {
            doctor::examine(workspace, choices, target, &sfml.root, &options.cmake_args)?.require_no_problems()?;
        }
        summary.record(|| super::generate(workspace, sources))?;

        summary.record(|| {
            let title = format!("LuaSF ({}, {})", target.name, self.config);
            compile::run(workspace, step.after(layout.generated_record())?, &project, &title, jobs, || {
                let info = build.info().with_context(|| format!("CMake was not set up for {}", self.config));
                let info = info.hint(CONFIG_HINT)?;
                target.require_platform(&info.platform.os, &info.platform.arch, &info.platform.compiler)?;
                Ok([info.artifacts, info.compiler_runtime, Vec::from_iter(info.runner)].concat())
            })?;
            let info = build.info()?;
            if info.cross {
                let (source, folder) = (source.join("cmake/luac"), layout.host_luac(&info.platform));
                let mut luac = self.toolchain.for_tools(target)?.project(workspace, source, folder, Config::Release)?;
                luac.arguments.push(lua_root);
                let step = compile::declare(luac_step(workspace, &luac.folder), &luac);
                let step = step.value("--lua-root", &choices.lua_root).reads(Role::Source, [lua.join("src")]);
                compile::run(workspace, step, &luac, "the host's luac", jobs, || Ok(Vec::new()))?;
            }
            files::write(&layout.last_config(&build.target), self.config.to_string())?;
            Ok(info.artifacts.into_iter().take(1).chain(info.runner))
        })?;
        Ok(build)
    }
}

fn luac_step<'a>(workspace: &'a Workspace, folder: &Path) -> Step<'a> {
    Step::new(workspace, compile::record(folder), "build of luac for this machine")
}

/// Adds the user's choices to `step` as inputs. `Step::require` compares a choice only with the records that contain
/// it.
pub(super) fn with_choices<'a>(step: Step<'a>, choices: &Choices) -> Step<'a> {
    let Choices { target, toolchain_file, sfml_prefix, lua_root } = choices;
    let step = step.value("--target", target.as_deref().unwrap_or(targets::HOST));
    step.value("--toolchain-file", toolchain_file).value("--sfml-prefix", sfml_prefix).value("--lua-root", lua_root)
}

/// A build folder whose compilation finished.
pub struct Build {
    pub variant: Variant,
    pub target: String,
    pub config: Config,
    pub folder: PathBuf,
}

impl Build {
    fn new(layout: &Layout, target: &str, config: Config) -> Self {
        Self { variant: layout.variant, target: target.to_owned(), config, folder: layout.build(target, config) }
    }

    /// Finds the build of the current variant for the chosen target. Fails if it, or the host's `luac`, is out of date.
    pub fn for_shipping(workspace: &Workspace, choices: &Choices, config: Config) -> Result<Self> {
        let build = Self::chosen(workspace, choices, Some(config), None)?;
        let info = build.info()?;
        if info.cross {
            let step = luac_step(workspace, &Layout::new(workspace, build.variant).host_luac(&info.platform));
            with_choices(step, choices).require(None).hint(build.hint())?;
        }
        Ok(build)
    }

    /// Like `for_shipping`, but accepts a build whose compiler or other tools have changed since. `config` defaults to
    /// the configuration that was built last.
    pub fn for_running(workspace: &Workspace, choices: &Choices, config: Option<Config>) -> Result<Self> {
        Self::chosen(workspace, choices, config, Some(Role::Tool))
    }

    fn chosen(workspace: &Workspace, choices: &Choices, config: Option<Config>, ignored: Option<Role>) -> Result<Self> {
        let layout = Layout::current(workspace)?;
        let target = choices.target.as_deref().unwrap_or(targets::HOST);
        let last = || {
            let name = fs_err::read_to_string(layout.last_config(target)).ok()?;
            clap::ValueEnum::from_str(&name, true).ok()
        };
        let build = Self::new(&layout, target, config.or_else(last).unwrap_or_default());
        build.step(workspace, choices).require(ignored).hint(build.hint())?;
        Ok(build)
    }

    fn step<'a>(&self, workspace: &'a Workspace, choices: &Choices) -> Step<'a> {
        let title = format!("{} build of {} SFML for {}", self.config, self.variant, self.target);
        with_choices(Step::new(workspace, compile::record(&self.folder), title), choices)
    }

    fn hint(&self) -> String {
        format!("run `{}`", self.variant.command(&format!("build {}", self.config)))
    }

    pub fn info(&self) -> Result<BuildInfo> {
        BuildInfo::read(&self.folder, self.config)
    }
}

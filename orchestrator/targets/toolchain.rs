//! A target resolved for this machine: its CMake generator, programs and arguments.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};

use super::zig::{self, Zig};
use super::{Fix, Target};
use crate::cmake::{self, Config, Project, Version};
use crate::error::Hint;
use crate::files;
use crate::info::PackageInfo;
use crate::platform::{Compiler, System};
use crate::workspace::{Choices, Locked, Workspace};

/// The path of the toolchain file in a package that zig compiled.
pub const PACKAGED_TOOLCHAIN: &str = "cmake/toolchain.cmake";

#[derive(Clone, Debug, Default)]
pub struct Toolchain {
    /// `None` leaves the choice to CMake.
    pub generator: Option<String>,
    pub file: Option<PathBuf>,
    /// The oldest CMake that supports the platform.
    pub cmake_version: Option<Version>,
    definitions: BTreeMap<String, String>,
    zig: Option<Zig>,
    /// The name and text of a generated toolchain file, which is used instead of `file`.
    script: Option<(String, String)>,
}

impl Toolchain {
    /// Finds the target's tools. The error says why this machine cannot build the target.
    pub fn resolve(choices: &Choices, target: &Target) -> Result<Self> {
        ensure!(
            target.hosts.is_empty() || target.hosts.iter().any(System::is_host),
            "the target {} can only be built on {}",
            target.name,
            Vec::from_iter(target.hosts.iter().map(System::to_string)).join(" or ")
        );
        let (mut programs, mut definitions) = (target.programs.clone(), target.cmake.clone());
        if target.os.as_ref().zip(target.arch.as_ref()).is_some_and(|(os, arch)| !(os.is_host() && arch.is_host())) {
            programs.extend(target.cross.programs.clone());
            definitions.extend(target.cross.cmake.clone());
        }
        let mut definitions: BTreeMap<_, _> =
            definitions.into_iter().map(|(name, value)| (name, value.unwrap_or_default())).collect();

        let own_file = &choices.toolchain_file;
        for (variable, program) in programs {
            match program.names.iter().find_map(|name| which::which(name).ok()) {
                Some(path) => drop(definitions.insert(variable, files::slashed(&path))),
                // The user's toolchain file may supply the program.
                None if own_file.is_some() => {}
                None => {
                    let names = program.names.join(" or ");
                    let error = anyhow!("the target {} needs {names}, which is not on PATH", target.name);
                    let fix = program.fix.and_then(Fix::for_this_host);
                    return Err(error.hint(fix.unwrap_or_else(|| format!("install {names}"))));
                }
            }
        }
        let cmake_version = target.cmake_version.clone();
        let mut toolchain = Self { file: own_file.clone(), cmake_version, definitions, ..Self::default() };
        if let Some(zig_target) = &target.zig_target {
            toolchain.use_zig(target, zig_target)?;
        }
        if let (None, Some(sdk)) = (own_file, &target.sdk) {
            let folder;
            (folder, toolchain.file) = sdk.find()?;
            toolchain.definitions.extend(sdk.variable.clone().map(|variable| (variable, files::slashed(&folder))));
        }

        let Self { file, zig, definitions, .. } = &toolchain;
        let names_compiler = file.is_some() || zig.is_some() || definitions.contains_key("CMAKE_CXX_COMPILER");
        toolchain.generator = target.generator.clone().or_else(|| default_generator(names_compiler));
        Ok(toolchain.with_compiler_cache())
    }

    fn use_zig(&mut self, target: &Target, zig_target: &str) -> Result<()> {
        if let Some(file) = &self.file {
            let error = anyhow!("the target {} compiles with zig, and so cannot use {}", target.name, file.display());
            return Err(error.hint("leave out --toolchain-file; --reset forgets one that the workspace remembers"));
        }
        let os =
            target.os.as_ref().with_context(|| format!("the target {} has `zig_target` but no `os`", target.name))?;
        let zig = Zig::find(&target.zig_versions)?;
        let glibc = target.glibc.as_ref().map(|version| format!(".{version}")).unwrap_or_default();
        let [common, linux] = &target.zig_scripts;
        let mut text = zig.settings(os, &format!("{zig_target}{glibc}"))? + common;
        if *os == System::Linux {
            text += &format!("\n{linux}");
            self.definitions.insert("LUASF_LINUX_HEADERS".to_owned(), files::slashed(&zig::linux_headers()?));
        }
        self.definitions.insert("LUASF_ZIG".to_owned(), files::slashed(&zig.program));
        self.definitions.insert("LUASF_ZIG_LIBRARY".to_owned(), files::slashed(&zig.library));
        (self.zig, self.script) = (Some(zig), Some((target.name.clone(), text)));
        Ok(())
    }

    /// The toolchain that links a program with the package in `folder`.
    pub fn of_package(workspace: &Workspace, choices: &Choices, folder: &Path, package: &PackageInfo) -> Result<Self> {
        let mut target = Target::load(workspace, &package.target)?;
        if package.platform.compiler != Compiler::Zig {
            return Self::resolve(choices, &target);
        }
        let version: Version = package.platform.compiler_version.parse().map_err(anyhow::Error::msg)?;
        target.zig_versions = vec![version.series()];
        let toolchain = Self::resolve(&Choices::default(), &target)?;
        Ok(Self { file: Some(folder.join(PACKAGED_TOOLCHAIN)), script: None, ..toolchain })
    }

    /// The toolchain for programs that run on this machine, such as `luac`. A zig target uses zig for them too, so the
    /// machine needs no other compiler.
    pub fn for_tools(&self, target: &Target) -> Result<Self> {
        let Some(zig) = &self.zig else { return Ok(Self::host()) };
        let text = zig.settings(&std::env::consts::OS.into(), &Zig::host_target())? + &target.zig_scripts[0];
        let definitions = BTreeMap::from([("LUASF_ZIG".to_owned(), files::slashed(&zig.program))]);
        let (generator, script) = (default_generator(true), Some((super::HOST.to_owned(), text)));
        Ok(Self { generator, definitions, script, zig: self.zig.clone(), ..Self::default() }.with_compiler_cache())
    }

    /// This machine's default toolchain, regardless of the workspace's choices.
    pub fn host() -> Self {
        // The empty value overrides the environment's CMAKE_TOOLCHAIN_FILE.
        let definitions = BTreeMap::from([("CMAKE_TOOLCHAIN_FILE".to_owned(), String::new())]);
        Self { generator: default_generator(false), definitions, ..Self::default() }.with_compiler_cache()
    }

    fn with_compiler_cache(mut self) -> Self {
        let ignores_launchers = self.generator.as_deref().map_or(cfg!(windows), ignores_launchers);
        // sccache fails on a compiler that it does not know, such as zig.
        let caches: &[_] = if self.zig.is_some() { &["ccache"] } else { &["ccache", "sccache"] };
        if !ignores_launchers && let Some(cache) = caches.iter().find_map(|name| which::which(name).ok()) {
            for variable in ["CMAKE_C_COMPILER_LAUNCHER", "CMAKE_CXX_COMPILER_LAUNCHER"] {
                if std::env::var_os(variable).is_none() {
                    self.definitions.entry(variable.to_owned()).or_insert_with(|| files::slashed(&cache));
                }
            }
        }
        self
    }

    /// The command that runs the target's programs on this machine. Empty if the target's file names none.
    pub fn emulator(&self) -> Vec<String> {
        let command = self.definitions.get("CMAKE_CROSSCOMPILING_EMULATOR");
        command.iter().flat_map(|command| command.split(';')).map(str::to_owned).collect()
    }

    /// The CMake project in `source`, set up to be built for the target in `folder`.
    pub fn project<'a>(
        &self,
        workspace: &'a Locked,
        source: PathBuf,
        folder: PathBuf,
        config: Config,
    ) -> Result<Project<'a>> {
        let (cmake, generator, mut arguments) = (workspace.tool("cmake")?, self.generator.clone(), self.cmake_args());
        if let Some((name, text)) = &self.script {
            let file = workspace.persistent(&format!("toolchains/{name}.cmake"));
            files::write(&file, text)?;
            arguments.push(cmake::define_path("CMAKE_TOOLCHAIN_FILE", &file));
        }
        Ok(Project { lock: &workspace.lock, cmake, source, folder, config, generator, arguments })
    }

    /// The arguments that configure any CMake project for the target.
    pub fn cmake_args(&self) -> Vec<String> {
        let generator = self.generator.iter().map(|generator| format!("-G{generator}"));
        let file = self.file.iter().map(|file| cmake::define_path("CMAKE_TOOLCHAIN_FILE", file));
        let definitions = self.definitions.iter().map(|(name, value)| format!("-D{name}={value}"));
        generator.chain(definitions).chain(file).collect()
    }
}

/// Whether a CMake generator ignores compiler launchers such as ccache.
pub fn ignores_launchers(generator: &str) -> bool {
    generator.starts_with("Visual Studio") || generator.starts_with("Xcode")
}

/// Prefers Ninja. On Windows, Ninja finds MSVC only in a developer prompt, so elsewhere CMake picks Visual Studio.
fn default_generator(names_compiler: bool) -> Option<String> {
    let on_path = |program| which::which(program).is_ok();
    if let Some(generator) = crate::host::variable("CMAKE_GENERATOR") {
        Some(generator)
    } else if cfg!(windows) && !names_compiler && !on_path("cl") {
        None
    } else if on_path("ninja") {
        Some("Ninja".to_owned())
    } else if cfg!(windows) {
        names_compiler.then(|| "MinGW Makefiles".to_owned())
    } else {
        Some("Unix Makefiles".to_owned())
    }
}

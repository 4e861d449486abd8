//! A target made concrete for this machine: its generator, programs and CMake arguments.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::{Result, anyhow, ensure};

use super::{Fix, Target};
use crate::cmake::{self, Config, Project, Version};
use crate::error::Hint;
use crate::files;
use crate::platform::System;
use crate::workspace::{Choices, Locked};

#[derive(Clone, Debug)]
pub struct Toolchain {
    /// `None` leaves the choice to CMake.
    pub generator: Option<String>,
    pub file: Option<PathBuf>,
    /// The oldest CMake that knows the platform.
    pub cmake_version: Option<Version>,
    definitions: BTreeMap<String, String>,
}

impl Toolchain {
    /// The error says why this machine cannot build the target.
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
                // The user's toolchain file may name another.
                None if own_file.is_some() => {}
                None => {
                    let names = program.names.join(" or ");
                    let error = anyhow!("the target {} needs {names}, which is not on PATH", target.name);
                    let fix = program.fix.and_then(Fix::for_this_host);
                    return Err(error.hint(fix.unwrap_or_else(|| format!("install {names}"))));
                }
            }
        }
        let file = match (own_file, &target.sdk) {
            (None, Some(sdk)) => Some(sdk.toolchain_file()?),
            (file, _) => file.clone(),
        };

        let names_compiler = file.is_some() || definitions.contains_key("CMAKE_CXX_COMPILER");
        let generator = target.generator.clone().or_else(|| default_generator(names_compiler));
        Ok(Self { generator, file, cmake_version: target.cmake_version.clone(), definitions }.with_compiler_cache())
    }

    /// This machine's own compiler, whatever the workspace has chosen.
    pub fn host() -> Self {
        // The empty value overrules the environment's CMAKE_TOOLCHAIN_FILE.
        let definitions = BTreeMap::from([("CMAKE_TOOLCHAIN_FILE".to_owned(), String::new())]);
        Self { generator: default_generator(false), file: None, cmake_version: None, definitions }.with_compiler_cache()
    }

    fn with_compiler_cache(mut self) -> Self {
        let ignores_launchers = self.generator.as_deref().map_or(cfg!(windows), ignores_launchers);
        if !ignores_launchers && let Some(cache) = ["ccache", "sccache"].iter().find_map(|name| which::which(name).ok())
        {
            for variable in ["CMAKE_C_COMPILER_LAUNCHER", "CMAKE_CXX_COMPILER_LAUNCHER"] {
                if std::env::var_os(variable).is_none() {
                    self.definitions.entry(variable.to_owned()).or_insert_with(|| files::slashed(&cache));
                }
            }
        }
        self
    }

    /// The program that starts the target's programs, where the target's file names one.
    pub fn emulator(&self) -> Option<&str> {
        self.definitions.get("CMAKE_CROSSCOMPILING_EMULATOR")?.split(';').next()
    }

    /// The project in `source`, to be built for the target in `folder`.
    pub fn project<'a>(
        &self,
        workspace: &'a Locked,
        source: PathBuf,
        folder: PathBuf,
        config: Config,
    ) -> Result<Project<'a>> {
        let (cmake, generator, arguments) = (workspace.tool("cmake")?, self.generator.clone(), self.cmake_args());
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

/// Whether a generator calls the compiler directly, and so never through ccache.
pub fn ignores_launchers(generator: &str) -> bool {
    generator.starts_with("Visual Studio") || generator.starts_with("Xcode")
}

/// Ninja where it can be used. On Windows it finds MSVC only in a developer prompt.
fn default_generator(names_compiler: bool) -> Option<String> {
    let on_path = |program| which::which(program).is_ok();
    if let Some(generator) = std::env::var("CMAKE_GENERATOR").ok().filter(|generator| !generator.is_empty()) {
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

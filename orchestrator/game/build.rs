//! Compiles a game that has C++. The build folders are in the game's .luasf/game/, separate from the user's own.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::local::LOCAL_SETTINGS;
use super::package::OWN_PACKAGE;
use super::{Game, Package};
use crate::cmake::{self, Project};
use crate::error::Hint;
use crate::files::manifest::MANIFEST;
use crate::files::{self, Lock};
use crate::platform::System;
use crate::targets::Toolchain;
use crate::ui::Task;
use crate::workspace::{Choices, Workspace};
use crate::{assets, hash};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Purpose {
    Run,
    /// A clean build, whose program looks for shared libraries only in its own folder.
    Ship,
}

impl Game {
    /// Builds the game against `package`, and returns the path of its program.
    pub fn build(
        &self,
        workspace: &Workspace,
        package: &Package,
        purpose: Purpose,
        jobs: Option<usize>,
    ) -> Result<PathBuf> {
        let (generator, mut arguments) = self.toolchain_for(workspace, package)?;
        if purpose == Purpose::Ship {
            let beside = if package.info.platform.os == System::MacOs { "@loader_path" } else { "$ORIGIN" };
            arguments
                .extend(["-DCMAKE_BUILD_WITH_INSTALL_RPATH=ON".to_owned(), format!("-DCMAKE_INSTALL_RPATH={beside}")]);
        }
        let (builds, config) = (self.folder.join(".luasf/game"), package.info.config);
        let lock = &Lock::acquire(&builds.join("lock"), "this game")?;
        let folder = builds.join(format!("{purpose:?}-{}", package.info.target));
        arguments.push(cmake::define_path("LUASF_EXECUTABLE", &std::env::current_exe()?));

        // Build tools compare dates, and so would notice neither a moved game nor a replaced package.
        let (contents, environment) = (hash::sha256_file(&package.root.join(MANIFEST))?, cmake::environment());
        let setup = hash::sha256(format!("{:?}", (&self.folder, contents, &arguments, Vec::from_iter(environment))));
        let stamp = cmake::state(&folder, "setup");
        let (cmake, source) = (workspace.tool("cmake")?, self.folder.clone());
        let project = Project { lock, cmake, source, folder, config, generator, arguments };

        let task = Task::start("Compiling", format_args!("{} for {}", self.name, package.info.target));
        if purpose == Purpose::Ship || !files::holds(&stamp, setup.as_bytes()) {
            files::discard(&project.folder)?;
            project.configure(&task)?;
            files::write(&stamp, setup)?;
        }
        project.build(jobs, &task).map_err(|error| match is_of_this_luasf(workspace, package) {
            Ok(false) => error.hint(
                "the package is from another version of luasf, and a game with C++ needs the two to match; \
                 build or download one of this version",
            ),
            _ => error,
        })?;
        program_of(&project.folder.join(format!("luasf-program-{config}.txt")))
    }

    /// The generator and the CMake arguments of the toolchain that built the package.
    fn toolchain_for(&self, workspace: &Workspace, package: &Package) -> Result<(Option<String>, Vec<String>)> {
        let workspace = package.workspace.as_ref().unwrap_or(workspace);
        let toolchain =
            Toolchain::of_package(workspace, &Choices::remembered(workspace)?, &package.root, &package.info);
        if package.root == self.folder.join(OWN_PACKAGE) && self.folder.join(LOCAL_SETTINGS).exists() {
            // local.cmake has the whole toolchain except the generator, even for a target that only another workspace
            // knows.
            let generator = toolchain.ok().and_then(|toolchain| toolchain.generator);
            return Ok((generator.clone(), Vec::from_iter(generator.map(|generator| format!("-G{generator}")))));
        }
        let toolchain = toolchain?;
        let arguments = [toolchain.cmake_args(), vec![cmake::define_path("LUASF_PACKAGE", &package.root)]].concat();
        Ok((toolchain.generator, arguments))
    }
}

/// Whether the package's runtime headers are those that this `luasf` generates code for.
fn is_of_this_luasf(workspace: &Workspace, package: &Package) -> Result<bool> {
    let headers = assets::runtime_headers(workspace)?;
    Ok(headers.iter().all(|(name, bytes)| files::holds(&package.root.join("include").join(name), bytes)))
}

/// Reads the program's path from the file that `luasf_add_game` writes.
fn program_of(note: &Path) -> Result<PathBuf> {
    let path =
        std::fs::read_to_string(note).ok().context("the game's CMakeLists.txt does not say which program is the game");
    Ok(path.hint("call luasf_add_game(TARGET) there, as a game from `luasf new` does")?.into())
}

//! The machine-specific parts of a game: its own copy of a package and, for a game with C++, local.cmake.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::package::OWN_PACKAGE;
use crate::cmake::{self, Config};
use crate::error::Hint;
use crate::files::{self, Stage};
use crate::info::PackageInfo;
use crate::pipeline::{self, Layout, Options, Summary};
use crate::targets::Toolchain;
use crate::ui;
use crate::variant::Variant;
use crate::workspace::{Choices, Locked, Settings, Workspace};

/// The CMake file with this machine's toolchain settings.
pub(super) const LOCAL_SETTINGS: &str = "local.cmake";
pub(super) const LOCAL_MARKER: &str = "# Written by `luasf new` for this machine.";

/// The folder of the workspace's package, which is built first if it is missing or out of date.
pub fn package_of(workspace: &Locked, settings: &Settings, folder: &Path, options: &Options) -> Result<PathBuf> {
    let package = Layout::package(workspace);
    if !options.cmake_args.is_empty() || pipeline::require_collected(workspace, &settings.choices).is_err() {
        let variant = PackageInfo::read(&package).map_or(Variant::Upstream, |package| package.origin.variant);
        ui::status("Building", "LuaSF in the workspace, where later games will find it");
        pipeline::make_package(workspace, settings, variant, Config::Release, options, &mut Summary::default())
            .with_context(|| format!("{} has its sources, but not LuaSF yet", folder.display()))
            .hint("once that is mended, run this command again; or give a release's archive with --package")?;
    }
    Ok(package)
}

/// Copies the package that `source` returns into the game, unless the game has one. Returns whether it was copied.
pub fn add_package(folder: &Path, source: impl FnOnce() -> Result<PathBuf>) -> Result<bool> {
    let copy = folder.join(OWN_PACKAGE);
    if copy.exists() {
        ui::status(
            "Kept",
            format_args!("the files in {}, also LuaSF/, which may be old or incomplete", folder.display()),
        );
        ui::hint(format_args!("to refresh {}, delete it and run this command again", copy.display()));
        return Ok(false);
    }
    let (package, stage) = (source()?, Stage::beside(&copy)?);
    pipeline::latest::copy_package(&package, stage.path())?;
    stage.commit().map(|()| true)
}

pub fn add_local_settings(workspace: &Workspace, choices: &Choices, folder: &Path) -> Result<()> {
    let file = folder.join(LOCAL_SETTINGS);
    if !file.exists() {
        files::write(&file, local_settings(workspace, choices, &PackageInfo::read(&folder.join(OWN_PACKAGE))?)?)?;
    }
    Ok(())
}

/// The commands that build and start the game in `folder`, in the syntax of this machine's shell.
pub fn first_commands(workspace: &Workspace, choices: &Choices, folder: &Path) -> Result<String> {
    if !cfg!(windows) {
        return Ok(" cmake -S . -B build && cmake --build build --config Release && build/game".to_owned());
    }
    // CMake's default generator on Windows is Visual Studio, which would ignore another target's compiler.
    let package = PackageInfo::read(&folder.join(OWN_PACKAGE))?;
    let generator = Toolchain::of_package(workspace, choices, Path::new(OWN_PACKAGE), &package)?.generator;
    let has_config_folders =
        generator.as_ref().is_none_or(|name| name.starts_with("Visual Studio") || name.ends_with("Multi-Config"));
    let flag = generator.map(|name| format!(" -G \"{name}\"")).unwrap_or_default();
    let config = package.config;
    let subfolder = if has_config_folders { format!("{config}\\") } else { String::new() };
    // Windows PowerShell has no `&&`.
    Ok(format!(
        "\n  cmake -S . -B build{flag}\n  cmake --build build --config {config}\n  .\\build\\{subfolder}game.exe"
    ))
}

/// The text of local.cmake: cache variables for the package's toolchain, which the command line can override.
fn local_settings(workspace: &Workspace, choices: &Choices, package: &PackageInfo) -> Result<String> {
    // The package's path is relative, because CMake resolves a toolchain file against the game's folder even after a
    // move.
    let arguments = Toolchain::of_package(workspace, choices, Path::new(OWN_PACKAGE), package)?.cmake_args();
    let program = std::env::current_exe()?;
    let tools = files::slashed(program.parent().unwrap_or(&program));
    let definitions = arguments.iter().filter_map(|argument| argument.strip_prefix("-D")?.split_once('='));
    let config = package.config.to_string();
    let ours = [("CMAKE_BUILD_TYPE", config.as_str()), ("LUASF_EXECUTABLE_HINT", &tools)];

    let mut text = format!("{LOCAL_MARKER}\n");
    for (name, value) in definitions.chain(ours) {
        let name = cmake::literal(name.split(':').next().unwrap_or(name));
        text += &format!("set({name} {} CACHE STRING \"\")\n", cmake::literal(value));
    }
    Ok(text)
}

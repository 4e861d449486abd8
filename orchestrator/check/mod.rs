//! `luasf check`: extracts archives away from the build, and verifies that they are complete and work.

pub mod binary;
mod consumer;
pub mod glibc;
mod layout;
pub mod portability;
mod suite;
pub mod system;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use self::consumer::Consumer;
pub use self::consumer::local_build;
pub use self::suite::run_tests;
use crate::error::{self, Hint, require_none};
use crate::info::{Origin, PackageInfo};
use crate::pack::{Format, name};
use crate::ui::Task;
use crate::workspace::{Choices, Locked};
use crate::{extract, files};

/// The description of an archive that passed its check.
pub struct Checked {
    pub origin: Origin,
    /// `None` for a source archive.
    pub package: Option<PackageInfo>,
    pub stub: String,
}

impl Checked {
    pub fn lua_sha256(&self) -> Option<&str> {
        self.package.as_ref()?.lua_sha256.as_deref()
    }
}

/// Checks every archive, even after one has failed.
pub fn check_all(workspace: &Locked, choices: &Choices, archives: &[PathBuf]) -> Result<Vec<Checked>> {
    let scratch = workspace.scratch("check");
    let mut passed = Vec::new();
    for (index, archive) in archives.iter().enumerate() {
        let name = archive.file_name().unwrap_or_default().to_string_lossy();
        let folder = scratch.join(index.to_string());
        match check(workspace, choices, archive, &name, &folder) {
            Ok(checked) => {
                passed.push(checked);
                files::clean_up(&folder);
            }
            Err(failure) => error::report(&failure.context(format!("{name} failed its check"))),
        }
    }
    ensure!(passed.len() == archives.len(), "{} of {} archives failed", archives.len() - passed.len(), archives.len());
    Ok(passed)
}

fn check(workspace: &Locked, choices: &Choices, archive: &Path, name: &str, scratch: &Path) -> Result<Checked> {
    let is_ours = |stem: &str| stem.starts_with(name::SOURCE_PREFIX) || stem.starts_with(name::EMBEDDED_PREFIX);
    let known = Format::split(name).filter(|(stem, _)| is_ours(stem));
    let (stem, _) =
        known.context("that is not the name of a LuaSF archive").hint("give it the name that `luasf pack` gave it")?;
    let task = Task::start("Checking", name);
    let root = scratch.join("files");
    extract::unpack(archive, &root)?;
    let is_source = stem.starts_with(name::SOURCE_PREFIX);
    let checked = if is_source { check_source(&root, stem) } else { check_embedded(workspace, &root, stem) }?;
    let package = root.join(stem);
    let remark = match checked.package.as_ref().map(|info| Consumer::new(workspace, choices, &package, info)) {
        Some(Ok(consumer)) => consumer.build_and_run(scratch, &task)?,
        Some(Err(reason)) => format!(" without a consumer ({reason})"),
        None => String::new(),
    };
    task.finish("Checked", format_args!("{name}{remark}"));
    Ok(checked)
}

fn check_source(root: &Path, stem: &str) -> Result<Checked> {
    let mut problems = layout::of_source(root)?;
    for name in files::list(root)? {
        problems
            .extend(fs_err::read(root.join(&name)).ok().and_then(|bytes| portability::workspace_path(&name, &bytes)));
    }
    require_none(&problems)?;
    let origin = Origin::read(&root.join("LuaSF"))?;
    require_name(stem, &name::source_stem(origin.variant))?;
    Ok(Checked { origin, package: None, stub: fs_err::read_to_string(root.join("LuaSF/LuaSF.d.lua"))? })
}

fn check_embedded(workspace: &Locked, extracted: &Path, stem: &str) -> Result<Checked> {
    let top = format!("{stem}/");
    if let Some(outside) = files::list(extracted)?.iter().find(|name| !name.starts_with(&top)) {
        bail!("{outside} is outside the one top folder, {top}");
    }
    let root = &extracted.join(stem);
    let info = PackageInfo::read(root)?;
    require_name(stem, &name::of_package(&info))?;

    let sysroot = local_build(workspace, &info).and_then(|build| build.sysroot);
    let mut problems = layout::of_embedded(root, &info)?;
    problems.extend(glibc::problems(workspace, root, &info)?);
    problems.extend(portability::Package { root, info: &info, sysroot }.problems()?);
    portability::require_none(&problems, &info)?;

    let stub = fs_err::read_to_string(root.join("stub/LuaSF.d.lua"))?;
    Ok(Checked { origin: info.origin.clone(), package: Some(info), stub })
}

fn require_name(stem: &str, by_contents: &str) -> Result<()> {
    ensure!(stem == by_contents, "by its contents, its name should be {by_contents}");
    Ok(())
}

//! Verifies that a folder holds exactly the planned release assets, before anything is written to GitHub.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};

use crate::check::{self, Checked};
use crate::error::Hint;
use crate::matrix::{self, Row};
use crate::pack::{Format, name};
use crate::sources::Pins;
use crate::workspace::{Choices, Locked};
use crate::{files, hash, pipeline};

pub struct Asset {
    pub name: String,
    pub format: Format,
    pub path: PathBuf,
    pub size: u64,
    pub sha256: String,
}

pub fn gather(workspace: &Locked, choices: &Choices, folder: &Path) -> Result<Vec<Asset>> {
    let (rows, pins) = (matrix::load(workspace)?, Pins::load(workspace)?);
    let mut assets = Vec::new();
    for (name, format) in planned(&rows, folder)? {
        let path = folder.join(name);
        let (size, sha256) = (fs_err::metadata(&path)?.len(), hash::sha256_file(&path)?);
        assets.push(Asset { name: name.to_owned(), format, path, size, sha256 });
    }

    let checked = check::check_all(workspace, choices, &Vec::from_iter(assets.iter().map(|asset| asset.path.clone())))?;
    for (index, (asset, one)) in assets.iter().zip(&checked).enumerate() {
        require_pinned(&pins, &asset.name, one)
            .and_then(|()| require_current_rules(workspace, &asset.name, one))
            .hint("build it again with `luasf all --matrix --locked`")?;
        for (earlier, other) in assets.iter().zip(&checked[..index]) {
            require_agreement(&format!("{} and {}", earlier.name, asset.name), other, one)?;
        }
    }
    Ok(assets)
}

/// The names and formats of the release's assets. The folder may also hold the matrix's other archives, in any
/// configuration, but no other files.
fn planned<'a>(rows: &'a [Row], folder: &Path) -> Result<Vec<(&'a str, Format)>> {
    let released = rows.iter().filter(|row| row.release);
    let planned: Vec<_> =
        released.flat_map(|row| row.archives.iter().map(String::as_str).zip(row.formats.clone())).collect();
    ensure!(!planned.is_empty(), "no row of matrix.yaml is part of the release");

    let present = files::list(folder)?;
    let missing = planned.iter().filter(|(name, _)| !present.iter().any(|file| file == name));
    let unplanned = present.iter().filter(|file| {
        !file.starts_with('.') && !rows.iter().any(|row| row.archives.contains(&name::as_release(file)))
    });
    let problems: String = missing
        .map(|(name, _)| format!("\n  {name} is missing"))
        .chain(unplanned.map(|name| format!("\n  {name} is not in matrix.yaml")))
        .collect();
    if !problems.is_empty() {
        return Err(anyhow!("{} does not hold exactly the planned assets:{problems}", folder.display()))
            .hint("`luasf matrix` lists them. Build what is missing and remove the others, or pick another folder with --from");
    }
    Ok(planned)
}

fn require_pinned(pins: &Pins, name: &str, checked: &Checked) -> Result<()> {
    let is_pinned = checked.package.as_ref().map_or(checked.origin.sfml_pinned, |package| package.pinned());
    let commit = checked.origin.sfml_commit.as_ref().filter(|_| is_pinned);
    let commit = commit.with_context(|| format!("{name} was not built from pinned sources"))?;
    if let Some(pin) = pins.sfml(checked.origin.variant)?.commit {
        ensure!(*commit == pin, "{name} was built from SFML {commit}, but versions.conf pins {pin}");
    }
    if let Some((lua, pin)) = checked.lua_sha256().zip(pins.lua()?.sha256) {
        ensure!(lua == pin, "{name} was built from a Lua with SHA-256 {lua}, but versions.conf pins {pin}");
    }
    Ok(())
}

/// A rule may add a check and leave the stub as it was, so comparing stubs does not find every outdated asset.
fn require_current_rules(workspace: &Locked, name: &str, checked: &Checked) -> Result<()> {
    let current = pipeline::sfml_rules_sha256(workspace, checked.origin.variant)?;
    let is_current = checked.origin.rules_sha256 == Some(current);
    ensure!(is_current, "{name} was built with other rules than this workspace and this luasf have");
    Ok(())
}

fn require_agreement(both: &str, first: &Checked, second: &Checked) -> Result<()> {
    let variants = [first.origin.variant, second.origin.variant];
    if variants[0] == variants[1] {
        ensure!(first.origin.sfml_commit == second.origin.sfml_commit, "{both} were built from different SFML commits");
    }
    if let Some((one, other)) = first.lua_sha256().zip(second.lua_sha256()) {
        ensure!(one == other, "{both} were built from different Lua sources");
    }
    if variants[0].of_source_archive() == variants[1].of_source_archive() {
        let (one, other) = (declarations(&first.stub), declarations(&second.stub));
        let differences: String = one.symmetric_difference(&other).take(10).map(|it| format!("\n  {it}")).collect();
        ensure!(differences.is_empty(), "{both} must expose the same API, but only one of them has:{differences}");
    }
    Ok(())
}

/// The declarations in a stub, without descriptions. Each annotation is paired with the statement that it annotates.
fn declarations(stub: &str) -> BTreeSet<String> {
    let mut declarations = BTreeSet::new();
    let mut annotations = Vec::new();
    for line in stub.lines().map(str::trim).chain([""]) {
        if line.starts_with("---@") {
            annotations.push(line.split(" # ").next().unwrap_or(line));
        } else if !line.starts_with("--") {
            declarations.extend(annotations.drain(..).map(|annotation| format!("{line} {annotation}")));
            declarations.insert(line.to_owned());
        }
    }
    declarations
}

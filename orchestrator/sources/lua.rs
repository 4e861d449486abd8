//! Manages third_party/Lua, the unpacked release archive of Lua.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use fs_err as fs;
use serde::{Deserialize, Serialize};

use super::download::Archive;
use super::pins::LuaPin;
use super::seal::{Edit, Seal, refuse_edits};
use super::{Lua, defined};
use crate::error::Hint;
use crate::extract;
use crate::files::{self, Stage};
use crate::workspace::{Locked, Workspace};

#[derive(Serialize, Deserialize)]
struct Release {
    version: String,
    sha256: String,
}

impl Release {
    fn is(&self, pin: &LuaPin) -> bool {
        self.version == pin.version && pin.sha256.as_ref().is_none_or(|sha256| *sha256 == self.sha256)
    }
}

pub fn folder(workspace: &Workspace) -> PathBuf {
    workspace.third_party().join("Lua")
}

/// The local edits that `init` would lose by replacing the folder, or `None` if the folder needs no replacing.
pub fn replacement(workspace: &Workspace, pin: &LuaPin) -> Result<Option<Vec<Edit>>> {
    let Some(mut seal) = Seal::<Release>::read(&folder(workspace))? else { return Ok(Some(Vec::new())) };
    let can_stay = pin.sha256.is_some() && seal.source.is(pin) && seal.edits(false)?.is_empty();
    (!can_stay).then(|| seal.edits(true)).transpose()
}

/// Unpacks the archive into a staging folder beside `destination`, and checks that it holds the pinned version.
pub fn stage(destination: &Path, pin: &LuaPin, archive: &Archive) -> Result<Stage> {
    let stage = Stage::beside(destination)?;
    let unpacked = stage.path().join(".unpacked");
    extract::unpack(&archive.path, &unpacked)?;
    let top = fs::read_dir(&unpacked)?.flatten().map(|entry| entry.path()).find(|top| top.join("src").is_dir());
    for entry in fs::read_dir(top.context("the archive is not a release of Lua: it has no <folder>/src")?)? {
        let entry = entry?;
        files::rename(&entry.path(), &stage.path().join(entry.file_name()))?;
    }
    files::remove(&unpacked)?;

    if let Some(version) = stated_version(stage.path()).filter(|version| *version != pin.version) {
        return Err(anyhow!("the archive holds Lua {version}, but LUA_VERSION is {}", pin.version)
            .hint("make LUA_VERSION and LUA_SHA256 in versions.conf agree; `luasf pin` fills in an empty LUA_SHA256"));
    }
    Seal::create(stage.path(), Release { version: pin.version.clone(), sha256: archive.sha256.clone() })?;
    Ok(stage)
}

/// Verifies that third_party/Lua is the pinned release, unedited. `init` is the command that hints suggest.
pub fn verify(workspace: &Locked, pin: &LuaPin, init: &str) -> Result<Lua> {
    let root = folder(workspace);
    let shown = workspace.show(&root);
    let seal = Seal::<Release>::read(&root)?;
    let mut seal = seal.with_context(|| format!("{shown} is missing")).hint(format!("run `{init}`"))?;
    if !seal.source.is(pin) {
        return Err(anyhow!("{shown} is not what versions.conf pins").hint(format!("run `{init}`")));
    }
    refuse_edits(&shown, &seal.edits(false)?, init)?;
    seal.refresh(workspace);
    Ok(Lua { root, version: seal.source.version, sha256: pin.sha256.clone() })
}

/// Validates the folder given with `--lua-root`.
pub fn local(root: &Path) -> Result<Lua> {
    let flag = format!("--lua-root {}", root.display());
    let version = stated_version(root).with_context(|| format!("{flag} has no src/lua.h that states a version"))?;
    ensure!(version.starts_with("5.5."), "{flag} holds Lua {version}, not Lua 5.5");
    Ok(Lua { root: root.to_owned(), version, sha256: None })
}

/// Reads the version from src/lua.h. Lua 5.5 defines its parts as numbers, and earlier versions as strings.
fn stated_version(root: &Path) -> Option<String> {
    let header = fs::read_to_string(root.join("src/lua.h")).ok()?;
    let part = |name| {
        defined(&header, &format!("LUA_VERSION_{name}_N")).or_else(|| defined(&header, &format!("LUA_VERSION_{name}")))
    };
    Some(format!("{}.{}.{}", part("MAJOR")?, part("MINOR")?, part("RELEASE")?))
}

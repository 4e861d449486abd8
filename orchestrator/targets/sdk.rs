//! Finds a platform's SDK in its usual places.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use serde::Deserialize;

use crate::cmake::Version;
use crate::error::Hint;

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Sdk {
    name: String,
    /// The folders to search. Each may start with `$VARIABLE`, and may end in `/*` to search one subfolder per version.
    folders: Vec<String>,
    /// The SDK's CMake toolchain file, relative to its folder.
    toolchain_file: Option<PathBuf>,
    /// A path whose presence identifies an SDK that has no toolchain file.
    holds: Option<PathBuf>,
    /// The CMake variable to set to the SDK's folder.
    pub variable: Option<String>,
    fix: String,
}

impl Sdk {
    /// Returns the SDK's folder and its toolchain file, if it has one.
    pub fn find(&self) -> Result<(PathBuf, Option<PathBuf>)> {
        let mark = self.toolchain_file.as_ref().or(self.holds.as_ref());
        let mark = mark.with_context(|| format!("the `sdk` {} has neither `toolchain_file` nor `holds`", self.name))?;
        let folders: Vec<PathBuf> = self.folders.iter().flat_map(|pattern| expand(pattern)).collect();
        let found = folders.iter().find(|folder| folder.join(mark).exists());
        let found = found.ok_or_else(|| {
            let tried: String = folders.iter().map(|folder| format!("\n  not in {}", folder.display())).collect();
            anyhow!("cannot find {}, which has {}{tried}", self.name, mark.display()).hint(&self.fix)
        })?;
        let folder: PathBuf = std::path::absolute(found)?.components().collect();
        let file = self.toolchain_file.as_ref().map(|file| folder.join(file));
        Ok((folder, file))
    }
}

/// Expands a pattern of `Sdk::folders`, with the newest version first.
fn expand(pattern: &str) -> Vec<PathBuf> {
    if let Some(parent) = pattern.strip_suffix("/*") {
        let entries = expand(parent).into_iter().flat_map(|parent| parent.read_dir()).flatten().flatten();
        let mut folders: Vec<PathBuf> = entries.map(|entry| entry.path()).collect();
        folders.sort_by_key(|folder| std::cmp::Reverse(version_of(folder)));
        return folders;
    }
    let Some(pattern) = pattern.strip_prefix('$') else { return vec![pattern.into()] };
    let (variable, rest) = pattern.split_once('/').unwrap_or((pattern, ""));
    Vec::from_iter(crate::host::path_variable(variable).map(|folder| folder.join(rest)))
}

fn version_of(folder: &Path) -> Option<Version> {
    folder.file_name()?.to_str()?.parse().ok()
}

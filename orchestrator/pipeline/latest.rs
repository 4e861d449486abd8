//! Caches a copy of the last package built for this machine, so that a game runs without naming a workspace.
//!
//! Remembering the package's path would not be enough: the workspace's next package may be for another system.

use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::files::manifest::{self, MANIFEST};
use crate::files::{self, Lock, Stage};
use crate::info::PackageInfo;
use crate::ui;
use crate::workspace::{Workspace, cache_dir};

const FOLDER: &str = "latest";
const PACKAGE: &str = "LuaSF";
const WORKSPACE: &str = "workspace.txt";

pub struct Latest {
    pub copy: PathBuf,
    /// The workspace in which the package was built.
    pub workspace: PathBuf,
}

/// The cache's folder of unpacked packages. Writers lock the file `lock` in it.
pub fn packages_dir() -> Result<PathBuf> {
    Ok(cache_dir()?.join("packages-v1"))
}

pub fn find() -> Result<Option<Latest>> {
    let folder = packages_dir()?.join(FOLDER);
    let workspace = fs_err::read_to_string(folder.join(WORKSPACE)).ok();
    Ok(workspace.map(|workspace| Latest { copy: folder.join(PACKAGE), workspace: workspace.into() }))
}

/// Caches `package` if it is for this machine. A failure, such as a full or read-only cache, is only a warning.
pub fn remember(workspace: &Workspace, package: &Path) {
    let copy = || -> Result<()> {
        if !PackageInfo::read(package)?.platform.is_host() {
            return Ok(());
        }
        let _lock = Lock::acquire(&packages_dir()?.join("lock"), "the cache")?;
        let (folder, root) = (packages_dir()?.join(FOLDER), workspace.root().display().to_string());
        if files::holds(&folder.join(WORKSPACE), root.as_bytes())
            && files::holds(&folder.join(PACKAGE).join(MANIFEST), &fs_err::read(package.join(MANIFEST))?)
        {
            return Ok(());
        }
        let stage = Stage::beside(&folder)?;
        copy_package(package, &stage.path().join(PACKAGE))?;
        files::write(&stage.path().join(WORKSPACE), root)?;
        stage.commit()
    };
    if let Err(error) = copy() {
        ui::warning(format_args!("`luasf run` will not find this package by itself: {error:#}"));
    }
}

/// Copies the files that the package's manifest lists, preserving symbolic links.
pub fn copy_package(package: &Path, copy: &Path) -> Result<()> {
    for name in manifest::listed(package, MANIFEST) {
        let (from, to) = (package.join(&name), copy.join(&name));
        files::create_parent(&to)?;
        #[cfg(unix)]
        if from.is_symlink() {
            fs_err::os::unix::fs::symlink(fs_err::read_link(from)?, to)?;
            continue;
        }
        fs_err::copy(from, to)?;
    }
    Ok(())
}

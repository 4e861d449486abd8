//! Finds and opens the embedded package that a game runs on.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};

use super::Game;
use crate::error::Hint;
use crate::files::manifest::{Item, MANIFEST, Manifest};
use crate::files::{self, Lock, Stage};
use crate::info::PackageInfo;
use crate::pipeline::{Layout, latest};
use crate::platform::System;
use crate::workspace::Workspace;
use crate::{extract, hash, ui};

/// The folder of a game's own package, relative to the game.
pub const OWN_PACKAGE: &str = "LuaSF";
const RUNNER: &str = "luasf-run";

pub struct Package {
    pub root: PathBuf,
    pub info: PackageInfo,
    /// The workspace that built the package, which has its toolchain settings. Known only for the package built last.
    pub workspace: Option<Workspace>,
}

impl Package {
    pub fn open(archive_or_folder: &Path) -> Result<Self> {
        let open = || -> Result<Self> {
            let path = dunce::canonicalize(archive_or_folder)?;
            let folder = if path.is_dir() { path } else { unpacked(&path)? };
            let root = root_in(&folder)?;
            ensure!(root.join(PackageInfo::FILE).is_file(), "it has no {}", PackageInfo::FILE);
            let is_same = |copy: &Path| {
                fs_err::read(copy.join(MANIFEST)).is_ok_and(|manifest| files::holds(&root.join(MANIFEST), &manifest))
            };
            let latest = latest::find().ok().flatten().filter(|latest| is_same(&latest.copy));
            let workspace = latest.and_then(|latest| Workspace::open(Some(&latest.workspace)).ok());
            Ok(Self { info: PackageInfo::read(&root)?, workspace, root })
        };
        open()
            .with_context(|| format!("cannot use {} as a package", archive_or_folder.display()))
            .hint("a package is a LuaSF-embedded archive, its top folder, or a workspace's output/result/embedded")
    }

    /// Picks the package for `game`, and prints which. In order of preference: the `given` one, the game's own, that of
    /// the workspace `named` with -C, and the one built last.
    pub fn find(game: &Game, given: Option<&Path>, named: Option<&Workspace>) -> Result<Self> {
        let (package, which) = Self::lookup(&game.folder, given, named)?.context("found no LuaSF package").hint(
            "build one with `luasf -C DIR all`, where DIR is a new folder; \
             or download a release's LuaSF-embedded archive, and give it with --package, \
             or for good with `luasf new GAME --lua --package ARCHIVE`",
        )?;
        let PackageInfo { platform, config, .. } = &package.info;
        ui::status("Using", format_args!("{which} ({} {}, {config})", platform.os, platform.arch));
        Ok(package)
    }

    /// The package that `find` would pick for the game in `folder`, with a description for messages.
    pub(super) fn lookup(
        folder: &Path,
        given: Option<&Path>,
        named: Option<&Workspace>,
    ) -> Result<Option<(Self, String)>> {
        let own = folder.join(OWN_PACKAGE);
        Ok(if let Some(given) = given {
            Some((Self::open(given)?, format!("the package {}", given.display())))
        } else if own.exists() {
            Some((Self::open(&own)?, format!("the game's own package, {}", own.display())))
        } else if let Some(package) = named.and_then(|workspace| Self::open(&Layout::package(workspace)).ok())
            && package.info.platform.is_host()
        {
            let which = format!("the workspace's package, {}", package.root.display());
            Some((package, which))
        } else if let Some(latest) = latest::find()? {
            let which = format!("the package that was built last, in {}", latest.workspace.display());
            Some((Self::open(&latest.copy)?, which))
        } else {
            None
        })
    }

    pub fn runner(&self) -> Result<PathBuf> {
        let suffix = if self.info.platform.os == System::Windows { ".exe" } else { "" };
        let name = format!("bin/{RUNNER}{suffix}");
        if !self.root.join(&name).is_file() {
            return Err(anyhow!("the package {} has no {name}", self.root.display())
                .hint("mobile packages and those of LuaSF 0.1.0 have none; use a newer desktop package"));
        }
        Ok(self.root.join(name))
    }
}

/// The package's root: `folder`, or its only entry, since some programs unpack an archive into an extra folder.
fn root_in(folder: &Path) -> Result<PathBuf> {
    let inner = Vec::from_iter(fs_err::read_dir(folder)?.flatten().map(|entry| entry.path()));
    Ok(if let [only] = &inner[..] { only.clone() } else { folder.to_owned() })
}

/// Unpacks an archive into the cache, unless an undamaged copy is there.
fn unpacked(archive: &Path) -> Result<PathBuf> {
    let cache = latest::packages_dir()?;
    // The hash is shortened because Windows limits the length of paths.
    let folder = cache.join(&hash::sha256_file(archive)?[..32]);
    let _lock = Lock::acquire(&cache.join("lock"), "the cache")?;
    if !root_in(&folder).and_then(|root| is_whole(&root)).unwrap_or(false) {
        let stage = Stage::beside(&folder)?;
        // Windows needs a privilege to create links. A package with links is for another system, and `ship` takes them
        // from its manifest.
        let unpack = if cfg!(windows) { extract::unpack_without_links } else { extract::unpack };
        unpack(archive, stage.path())?;
        stage.commit()?;
    }
    Ok(folder)
}

fn is_whole(root: &Path) -> Result<bool> {
    let (mut names, mut listed) = (files::list(root)?, Manifest::read(&root.join(MANIFEST))?.items);
    names.retain(|name| name != MANIFEST);
    listed.retain(|_, item| !cfg!(windows) || matches!(item, Item::File { .. }));
    Ok(Manifest::of_files(root, &names, Vec::new())?.items == listed)
}

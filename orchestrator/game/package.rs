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

/// A game's own package, in the game's folder.
pub const OWN: &str = "LuaSF";
const RUNNER: &str = "luasf-run";

pub struct Package {
    pub root: PathBuf,
    pub info: PackageInfo,
    /// The workspace that built the package, if it is the one that was built last. It has the toolchain's choices.
    pub workspace: Option<PathBuf>,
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
            Ok(Self { info: PackageInfo::read(&root)?, workspace: latest.map(|latest| latest.workspace), root })
        };
        open()
            .with_context(|| format!("cannot use {} as a package", archive_or_folder.display()))
            .hint("a package is a LuaSF-embedded archive, its top folder, or a workspace's output/result/embedded")
    }

    /// The package that is given, or else the game's own, or else that of the workspace `named` with -C, or else the
    /// one that was built last. Says which it is.
    pub fn find(game: &Game, given: Option<&Path>, named: Option<&Workspace>) -> Result<Self> {
        let (package, which) = Self::at_hand(&game.folder, given, named)?.context("found no LuaSF package").hint(
            "build one with `luasf -C DIR all`, where DIR is a new folder; \
             or download a release's LuaSF-embedded archive, and give it with --package, \
             or for good with `luasf new GAME --lua --package ARCHIVE`",
        )?;
        let PackageInfo { platform, config, .. } = &package.info;
        ui::status("Using", format_args!("{which} ({} {}, {config})", platform.os, platform.arch));
        Ok(package)
    }

    /// What `find` takes for the game in `folder`, and how to call it.
    pub(super) fn at_hand(
        folder: &Path,
        given: Option<&Path>,
        named: Option<&Workspace>,
    ) -> Result<Option<(Self, String)>> {
        let own = folder.join(OWN);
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

/// An archive has one top folder, and some programs unpack it into yet another.
fn root_in(folder: &Path) -> Result<PathBuf> {
    let inner = Vec::from_iter(fs_err::read_dir(folder)?.flatten().map(|entry| entry.path()));
    Ok(if let [only] = &inner[..] { only.clone() } else { folder.to_owned() })
}

/// Unpacks an archive into the cache, unless it is there already and whole.
fn unpacked(archive: &Path) -> Result<PathBuf> {
    let cache = latest::packages_dir()?;
    // Part of the digest, since Windows limits the length of paths.
    let folder = cache.join(&hash::sha256_file(archive)?[..32]);
    let _lock = Lock::acquire(&cache.join("lock"), "the cache")?;
    if !root_in(&folder).and_then(|root| is_whole(&root)).unwrap_or(false) {
        let stage = Stage::beside(&folder)?;
        // Making a link takes a privilege on Windows, where a package with links can only be shipped.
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

//! The program that starts a game, with the libraries that it loads and their licences.

use std::collections::{BTreeMap, BTreeSet};
use std::iter::successors;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use memchr::memmem;

use crate::check::{self, binary, glibc, portability, system};
use crate::error::{Hint, require_none};
use crate::files::manifest::{Item, MANIFEST, Manifest};
use crate::files::{self, Tree};
use crate::game::{Game, Package, Purpose};
use crate::info::PackageInfo;
use crate::provenance::LICENCES;
use crate::ui;
use crate::workspace::Workspace;

/// The longest chain of symbolic links to follow. A shared library usually has two.
const MAX_LINKS: usize = 8;

pub struct Program {
    pub bytes: Vec<u8>,
    /// The shared libraries, under the names that they are loaded by, so that the archive needs no links.
    pub libraries: Tree,
    pub licences: BTreeMap<String, PathBuf>,
}

impl Program {
    /// Collects the package's `luasf-run` or, for a game with C++, its own program, which is compiled first.
    pub fn gather(workspace: &Workspace, game: &Game, package: &Package, jobs: Option<usize>) -> Result<Self> {
        let config = package.info.config;
        if config.has_debug_information() {
            return Err(anyhow!(
                "the package is a {config} build, whose debug information names the machine that built it"
            )
            .hint("ship a Release package, or give --target to have one built"));
        }
        let runner = (!game.has_cpp()).then(|| package.runner()).transpose()?;
        let listed = verified_files(&package.root)
            .with_context(|| format!("the package in {} is damaged", package.root.display()))
            .hint("delete that folder, then build or unpack the package again")?;
        let (mut licences, mut available) = (listed.clone(), BTreeMap::new());
        licences.retain(|name, _| Path::new(name).starts_with(LICENCES));

        let path = match runner {
            Some(runner) => runner,
            None => game.build(workspace, package, Purpose::Ship, jobs)?,
        };
        // A game's build may put shared libraries of its own beside its program.
        let siblings = fs_err::read_dir(path.with_file_name("."))?.flatten().filter(|_| game.has_cpp());
        available.extend(siblings.map(|file| (file.file_name().to_string_lossy().into_owned(), file.path())));
        available.extend(listed.into_iter().filter_map(|(name, path)| Some((name.strip_prefix("bin/")?.into(), path))));

        let read = |path: &Path| -> Result<_> {
            let bytes = fs_err::read(path)?;
            if !path.starts_with(&package.root) {
                require_no_path(&bytes, &[&game.folder, &package.root]).with_context(|| path.display().to_string())?;
            }
            let code = binary::read(&bytes).with_context(|| format!("{} is damaged", path.display()))?;
            Ok((bytes, code))
        };
        let ((bytes, mut waiting), mut libraries) = (read(&path)?, Tree::new());
        while let Some(code) = waiting.pop() {
            for library in &code.needs {
                let name = portability::bundled(code.format, library, available.keys().map(String::as_str));
                let Some(name) = name.filter(|name| !libraries.contains_key(*name)) else { continue };
                let (bytes, code) = read(&available[name])?;
                libraries.insert(name.to_owned(), bytes);
                waiting.extend(code);
            }
        }
        Ok(Self { bytes, libraries, licences })
    }
}

/// Verifies a package against its manifest, and maps each listed name to its file. Links are resolved through the
/// manifest, because Windows does not unpack them.
fn verified_files(root: &Path) -> Result<BTreeMap<String, PathBuf>> {
    let mut manifest = Manifest::read(&root.join(MANIFEST))?;
    let follow = |name: &String| match manifest.items.get(name)? {
        Item::Link { target } => Some(files::slashed(&Path::new(name).with_file_name(target))),
        Item::File { .. } => None,
    };
    let file_of = |name: &String| Some(root.join(successors(Some(name.clone()), follow).take(MAX_LINKS).last()?));
    let found = manifest.items.keys().filter_map(|name| Some((name.clone(), file_of(name)?))).collect();
    manifest.items.retain(|_, item| matches!(item, Item::File { .. }));
    require_none(&manifest.differences(root)).map(|()| found)
}

/// Fails if compiled code contains the path of one of `folders`, as `__FILE__` or a CMake definition can cause.
fn require_no_path(bytes: &[u8], folders: &[&Path]) -> Result<()> {
    for spelling in folders.iter().flat_map(|folder| [files::slashed(folder), folder.display().to_string()]) {
        // Only whole paths count, because a short one such as /src is also part of many relative paths.
        let is_in_name = |byte: Option<&u8>| byte.is_some_and(|it| it.is_ascii_alphanumeric() || b"._-".contains(it));
        let is_whole = |at: usize| !is_in_name(bytes[..at].last()) && !is_in_name(bytes.get(at + spelling.len()));
        if memmem::find_iter(bytes, &spelling).any(is_whole) {
            return Err(anyhow!("it names {spelling}, which is a place on this machine")
                .hint("use relative paths: a game starts in its own folder"));
        }
    }
    Ok(())
}

/// Runs the linkage checks of `luasf check` on `root`/bin, and warns of libraries that a player's system may lack.
pub fn check(workspace: &Workspace, root: &Path, package: &Package) -> Result<()> {
    // A game's own code may need a newer glibc than the package records, but not newer than the target allows.
    let info = PackageInfo { needs: BTreeMap::new(), ..package.info.clone() };
    require_none(&glibc::problems(workspace, root, &info)?)?;

    let sysroot = check::local_build(workspace, &package.info).and_then(|build| build.sysroot);
    let problems = |sysroot| -> Result<Vec<String>> {
        let all = portability::Package { root, info: &package.info, sysroot }.problems()?;
        Ok(all.iter().map(|problem| problem.strip_prefix("bin/").unwrap_or(problem).to_owned()).collect())
    };
    let elsewhere = problems(None)?;
    if let Some(sysroot) = sysroot.filter(|_| !elsewhere.is_empty()) {
        require_none(&problems(Some(sysroot.clone()))?)?;
        ui::warning(format_args!("this archive is not for players: it loads libraries from {}", sysroot.display()));
        ui::hint(portability::INSTALLED_SFML_HINT);
        return Ok(());
    }
    portability::require_none(&elsewhere, &info)?;

    let (folder, mut needs) = (root.join("bin"), BTreeSet::new());
    for name in files::list(&folder)? {
        needs.extend(binary::read(&fs_err::read(folder.join(name))?)?.into_iter().flat_map(|code| code.needs));
    }
    needs.retain(|library| system::is_from_distribution(library) && !folder.join(library).exists());
    if !needs.is_empty() {
        ui::warning(format_args!("players must install {}", Vec::from_iter(needs).join(", ")));
        ui::hint("the targets linux-x64-zig and linux-arm64-zig need only what every desktop has");
    }
    Ok(())
}

//! Turns a game and a package into the archive that a player unpacks and starts.

mod folder;
mod icon;
mod macos;
mod program;
mod scripts;
mod windows;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};

use self::folder::Folder;
use self::icon::Icon;
use self::program::Program;
use crate::error::{self, Hint};
use crate::files::{self, Lock, Pending};
use crate::game::{self, Game, LINK, Package, SHIPPED_FOLDER};
use crate::pack::{self, Format};
use crate::platform::System;
use crate::provenance::LICENCES;
use crate::ui::{self, Task};
use crate::workspace::{Workspace, cache_dir};

const DESKTOPS: [System; 3] = [System::Windows, System::Linux, System::MacOs];

/// A game whose files have passed the checks that need no package.
pub struct Shipment<'a> {
    game: &'a Game,
    /// The game's files, by their names in its folder.
    names: Vec<String>,
    icon: Option<Icon>,
    out: PathBuf,
    /// The archives that this run has written.
    archives: Vec<PathBuf>,
}

impl<'a> Shipment<'a> {
    pub fn new(game: &'a Game, out: PathBuf) -> Result<Self> {
        ensure!(!out.is_file(), "--out {} is a file, not a folder", out.display());
        let mut names = game.files(Some(&out))?;
        // An earlier run may have had another --out.
        names.retain(|name| !is_archive_of(game, name));
        error::require_none(&scripts::syntax_errors(&game.folder, &names)?).context("a script does not compile")?;
        let icon = game.icon.as_deref().map(Icon::read).transpose()?;
        Ok(Self { game, names, icon, out, archives: Vec::new() })
    }

    /// Fails unless the game can be shipped to `system`. It is quick, so it can come before a build.
    pub fn require_fit(&self, system: &System) -> Result<()> {
        ensure!(DESKTOPS.contains(system), "games ship to Windows, Linux and macOS, not to {system}");
        let obstacle = |name: &String| {
            let reason = match system {
                System::Windows => name.split('/').find_map(game::why_windows_refuses)?,
                // The signature lists the files in XML, which has no control characters.
                System::MacOs if name.contains(char::is_control) => "it has a control character".to_owned(),
                _ => return None,
            };
            Some(format!("{name:?} cannot name a file on {system}: {reason}"))
        };
        error::require_none(&Vec::from_iter(self.names.iter().filter_map(obstacle)))
            .hint("rename each, or list it under `exclude` in game.yaml")
    }

    /// Writes the archive for the package's platform, and returns its path.
    pub fn ship(&mut self, workspace: &Workspace, package: &Package, jobs: Option<usize>) -> Result<PathBuf> {
        let (game, platform) = (self.game, &package.info.platform);
        self.require_fit(&platform.os)?;
        let format = if platform.os == System::Linux { Format::TarGz } else { Format::Zip };
        let name = format.file_name(&format!("{}-{}-{}-{}", game.name, game.version, platform.os, platform.arch));
        let path = self.out.join(&name);
        if self.archives.contains(&path) {
            return Err(anyhow!(
                "two packages are for {} on {}, so both would become {name}",
                platform.os,
                platform.arch
            )
            .hint("ship the second with another --out"));
        }
        // The workspace that built the package knows its toolchain and its sysroot.
        let builder = package.workspace.as_deref().map(|root| Workspace::open(Some(root))).transpose()?;
        let workspace = builder.as_ref().unwrap_or(workspace);
        let program = Program::gather(workspace, game, package, jobs)?;

        let cache = cache_dir()?.join("ship-1");
        let _lock = Lock::acquire(&cache.join("lock"), "the cache")?;
        let task = Task::start("Shipping", &name);
        let mut folder = Folder::new(&platform.os, &game.name, files::scratch(&cache.join("files")));
        let landmark = folder.name_in_archive(&folder.resource_name(LINK));
        if path.symlink_metadata().is_ok() && pack::member(&path, &landmark, format).is_none() {
            return Err(anyhow!("{} is not an archive that luasf wrote", path.display()).hint("move that file away"));
        }
        self.fill(&mut folder, program, package)?;
        program::check(workspace, folder.scratch(), package).with_context(|| format!("{name} would not start"))?;

        let (contents, time) = (folder.contents()?, pack::timestamp()?);
        let archive = Pending::write(&path, |file| contents.write(file, format, time))
            .with_context(|| format!("cannot write {name}"))?;
        let size = ui::size(archive.size()?);
        archive.commit()?;
        task.finish("Shipped", format_args!("{name} ({size})"));
        self.archives.push(path.clone());
        Ok(path)
    }

    fn fill(&self, folder: &mut Folder, mut program: Program, package: &Package) -> Result<()> {
        let (game, icon) = (self.game, self.icon.as_ref());
        for name in &self.names {
            folder.add_resource(&format!("{SHIPPED_FOLDER}/{name}"), game.folder.join(name))?;
        }
        for (name, path) in std::mem::take(&mut program.licences) {
            folder.add_resource(&name, path)?;
        }
        folder.write(&folder.resource_name(LINK), game.shipped_link().as_bytes())?;

        let file_name = match package.info.platform.os {
            System::Windows => {
                program.bytes = windows::brand(&program.bytes, game, icon).context("cannot edit the program")?;
                format!("{}.exe", game.name)
            }
            System::MacOs => {
                macos::make_app(folder, &mut program, game, icon)?;
                game.name.clone()
            }
            _ if [LICENCES, SHIPPED_FOLDER].contains(&&*game.name) => {
                bail!("the game's name, {}, is that of a folder beside the program", game.name)
            }
            _ => game.name.clone(),
        };
        folder.write_code(&file_name, &program.bytes)?;
        program.libraries.iter().try_for_each(|(name, bytes)| folder.write_code(name, bytes))
    }
}

/// Whether a file is named like an archive of any version of the game.
fn is_archive_of(game: &Game, name: &str) -> bool {
    let stem = Path::new(name).file_name().and_then(|name| Some(Format::split(name.to_str()?)?.0));
    let rest = stem.and_then(|stem| stem.strip_prefix(&game.name)?.strip_prefix('-'));
    rest.is_some_and(|rest| DESKTOPS.iter().any(|system| rest.contains(&format!("-{system}-"))))
}

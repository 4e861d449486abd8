//! Turns a game and a package into the archive that a player unpacks and starts.

mod folder;
mod icon;
mod macos;
mod program;
mod scripts;
mod windows;

use std::collections::BTreeSet;
use std::path::PathBuf;

use anyhow::{Context, Result, anyhow, ensure};

use self::folder::Folder;
use self::icon::Icon;
use self::program::Program;
use crate::error::{self, Hint};
use crate::files::{self, Lock, Pending};
use crate::game::{self, Game, LINK, Package, SHIPPED_FOLDER};
use crate::info::{Linkage, Platform};
use crate::pack::{self, Format};
use crate::platform::System;
use crate::provenance::LICENCES;
use crate::ui::{self, Task};
use crate::workspace::{Workspace, cache_dir};

const DESKTOPS: [System; 3] = [System::Windows, System::Linux, System::MacOs];

/// A game whose files have passed the checks that need no package.
pub struct Shipment<'a> {
    game: &'a Game,
    /// The game's files, relative to its folder.
    names: Vec<String>,
    icon: Option<Icon>,
    out: PathBuf,
    /// The names of the archives planned so far.
    planned: BTreeSet<String>,
}

pub struct Archive {
    package: Package,
    name: String,
    format: Format,
}

impl<'a> Shipment<'a> {
    pub fn new(game: &'a Game, out: PathBuf) -> Result<Self> {
        ensure!(!out.is_file(), "--out {} is a file, not a folder", out.display());
        let files = game.files(Some(&out))?;
        files.left_out.iter().for_each(|(name, reason)| ui::detail("Leaving out", format_args!("{name}: {reason}")));
        let (shipped, left_out) = (files.names.len(), files.left_out.len());
        ui::status("Found", format_args!("{shipped} to ship and {left_out} to leave out (-v names those files)"));
        game.warn_of_surprises(&files);
        let names = files.names;
        error::require_none(&scripts::syntax_errors(&game.folder, &names)?).context("a script does not compile")?;
        let icon = game.icon.as_deref().map(Icon::read).transpose()?;
        Ok(Self { game, names, icon, out, planned: BTreeSet::new() })
    }

    /// Fails unless the game can be shipped to `system`. This is quick, so it runs before any build.
    pub fn require_shippable_to(&self, system: &System) -> Result<()> {
        ensure!(DESKTOPS.contains(system), "games ship to Windows, Linux and macOS, not to {system}");
        let obstacle = |name: &String| {
            let reason = match system {
                System::Windows => name.split('/').find_map(game::why_windows_refuses)?,
                // The signature lists the files in XML, which cannot hold control characters.
                System::MacOs if name.contains(char::is_control) => "it has a control character".to_owned(),
                _ => return None,
            };
            Some(format!("{name:?}: {reason}"))
        };
        error::require_none(&Vec::from_iter(self.names.iter().filter_map(obstacle)))
            .with_context(|| format!("a file cannot have its name on {system}"))
            .hint("rename each, or list it under `exclude` in game.yaml")
    }

    /// Names the archive for `package`. Fails if another archive of this run has that name.
    pub fn plan(&mut self, package: Package) -> Result<Archive> {
        let (Game { name, version, .. }, Platform { os, arch, linkage, .. }) = (self.game, &package.info.platform);
        self.require_shippable_to(os)?;
        let format = if *os == System::Linux { Format::TarGz } else { Format::Zip };
        let name = format.file_name(&format!("{name}-{version}-{os}-{arch}"));
        if !self.planned.insert(name.clone()) {
            return Err(anyhow!("two packages are for {os} on {arch}, so both would become {name}")
                .hint("ship the second with another --out"));
        }
        let is_native = |name: &&String| [".so", ".dll", ".dylib"].iter().any(|end| name.ends_with(end));
        if let Some(module) = self.names.iter().find(is_native).filter(|_| *linkage == Linkage::Static) {
            ui::warning(format_args!("{name} cannot load a native module such as {module}: its package is static"));
        }
        Ok(Archive { package, name, format })
    }

    /// Writes the archive, and returns its path.
    pub fn ship(&self, workspace: &Workspace, archive: &Archive, jobs: Option<usize>) -> Result<PathBuf> {
        let &Archive { ref package, ref name, format } = archive;
        let (game, platform, path) = (self.game, &package.info.platform, self.out.join(name));
        // Only the workspace that built the package knows its toolchain and sysroot.
        let workspace = package.workspace.as_ref().unwrap_or(workspace);
        let program = Program::gather(workspace, game, package, jobs)?;

        let cache = cache_dir()?.join("ship-1");
        let _lock = Lock::acquire(&cache.join("lock"), "the cache")?;
        let task = Task::start("Shipping", name);
        let mut folder = Folder::new(&platform.os, &game.name, files::scratch(&cache.join("files")));
        let landmark = folder.name_in_archive(&folder.resource_name(LINK));
        if path.symlink_metadata().is_ok() && !matches!(pack::member(&path, &landmark, format), Ok(Some(_))) {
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
            _ if [LICENCES, SHIPPED_FOLDER, LINK].contains(&&*game.name) => {
                return Err(anyhow!("the game's name, {}, is taken by what lies beside the program", game.name)
                    .hint("give it another `name` in game.yaml"));
            }
            _ => game.name.clone(),
        };
        folder.write_code(&file_name, &program.bytes)?;
        program.libraries.iter().try_for_each(|(name, bytes)| folder.write_code(name, bytes))
    }
}

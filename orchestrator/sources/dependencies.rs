//! Stores a verified archive of each of SFML's dependencies in `.luasf/`, and makes CMake use those archives.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use fs_err as fs;

use super::declarations::{Declaration, Kind};
use super::fetcher::Fetcher;
use super::network::Unavailable;
use super::pins::{self, Pins};
use super::{Dependency, Pin};
use crate::cmake::literal;
use crate::error::Hint;
use crate::variant::Variant;
use crate::workspace::{Fetching, Workspace};
use crate::{files, hash, ui};

const PROVIDER: &str = include_str!("provider.cmake");

/// A dependency's archive in the workspace, with its SHA-256 in a file beside it.
struct Stored {
    archive: PathBuf,
    digest: PathBuf,
}

impl Stored {
    fn at(workspace: &Workspace, declaration: &Declaration, pin: &str) -> Self {
        let name = format!("{}-{pin}", pins::key(&declaration.name).to_lowercase());
        let path = |extension| workspace.state("dependencies").join(format!("{name}.{extension}"));
        Self { archive: path("archive"), digest: path("sha256") }
    }

    fn sha256(&self) -> Option<String> {
        fs::read_to_string(&self.digest).ok().filter(|digest| pins::is_hex(digest, 64) && self.archive.exists())
    }

    /// Whether the archive matches its SHA-256. One that is older than its digest file is not hashed again here, since
    /// CMake hashes it before use and deletes it if it is damaged.
    fn is_whole(&self) -> bool {
        self.sha256().is_some_and(|recorded| {
            files::modified(&self.archive) <= files::modified(&self.digest)
                || hash::sha256_file(&self.archive).is_ok_and(|actual| actual == recorded)
        })
    }

    fn write(&self, fill: impl FnOnce(&mut fs::File) -> Result<()>) -> Result<()> {
        files::remove(&self.digest)?;
        files::write_with(&self.archive, fill)?;
        files::write(&self.digest, hash::sha256_file(&self.archive)?)
    }
}

fn pin_of(fetching: Fetching, pins: &Pins, variant: Variant, declaration: &Declaration) -> Result<Option<String>> {
    let pin = declaration.stated_pin().or_else(|| pins.dependency(variant, &declaration.name, &declaration.version()));
    pins::require_if_locked(fetching, variant, &pins::dependency_key(variant, &declaration.name), pin.as_deref())?;
    Ok(pin)
}

/// Fetches the dependencies in parallel, and fills in the pins that were empty. `repin` resolves every tag again.
///
/// A conditional dependency that is unreachable is only a warning. The configure step fails if the target needs it.
pub fn fetch(fetcher: &Fetcher, pins: &mut Pins, declarations: &[Declaration], repin: bool) -> Result<()> {
    let Fetcher { fetching, variant, .. } = *fetcher;
    let pinned = declarations.iter().map(|it| pin_of(fetching, pins, variant, it)).collect::<Result<Vec<_>>>()?;
    let outcomes: Vec<Result<String>> = std::thread::scope(|scope| {
        let threads = Vec::from_iter(declarations.iter().zip(&pinned).map(|(declaration, pin)| {
            let pin = pin.clone().filter(|_| !repin || declaration.stated_pin().is_some());
            scope.spawn(move || fetch_one(fetcher, declaration, pin))
        }));
        threads
            .into_iter()
            .map(|thread| thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
            .collect()
    });
    for ((declaration, before), outcome) in declarations.iter().zip(pinned).zip(outcomes) {
        match outcome {
            Ok(pin) if Some(&pin) == before.as_ref() => {}
            Ok(pin) => {
                let key = pins::dependency_key(variant, &declaration.name);
                pins.set(&key, &format!("{} {pin}", declaration.version()))?;
            }
            Err(error) => {
                match error.downcast_ref::<Unavailable>().filter(|_| declaration.conditional && !fetching.complete) {
                    Some(why) => {
                        ui::warning(format_args!("{} is left out, as some targets allow: {why}", declaration.name))
                    }
                    None => return Err(error),
                }
            }
        }
    }
    Ok(())
}

/// Leaves HarfBuzz's tests out of its archive. Its CMake project never reads them, they are most of its size, and their
/// paths of up to 154 characters would use up most of Windows' MAX_PATH.
fn is_needed(dependency: &str, path: &str) -> bool {
    !(dependency.eq_ignore_ascii_case("HarfBuzz") && path.starts_with("test/"))
}

/// Stores one dependency's archive, and returns its commit or SHA-256.
fn fetch_one(fetcher: &Fetcher, declaration: &Declaration, pin: Option<String>) -> Result<String> {
    let stored = |pin: &str| Stored::at(fetcher.workspace, declaration, pin);
    if let Some(pin) = pin.clone().filter(|pin| stored(pin).is_whole()) {
        return Ok(pin);
    }
    let Declaration { name, url, kind, .. } = declaration;
    let title = format!("{name} {}", declaration.version());
    if let Kind::Git { tag } = kind {
        let snapshot = fetcher.commit(name, &title, url, tag, pin.as_deref())?;
        stored(&snapshot.commit()).write(|file| snapshot.archive(|path| is_needed(name, path), file))?;
        return Ok(snapshot.commit());
    }
    let archive = fetcher.archive(name, &title, url, pin.as_deref())?;
    stored(&archive.sha256).write(|file| Ok(std::io::copy(&mut fs::File::open(&archive.path)?, file).map(drop)?))?;
    Ok(archive.sha256)
}

/// Lists the dependencies that `init` stored, and returns the CMake script that serves them to FetchContent.
pub fn provide(
    workspace: &Workspace,
    fetching: Fetching,
    pins: &Pins,
    variant: Variant,
    declarations: &[Declaration],
    sfml_commit: &str,
) -> Result<(Vec<Dependency>, Option<String>)> {
    let init = variant.command("init");
    let mut script = format!("{PROVIDER}\nset_property(GLOBAL PROPERTY LUASF_INIT_COMMAND {})\n", literal(&init));
    writeln!(script, "set_property(GLOBAL PROPERTY LUASF_SFML_COMMIT {})", literal(sfml_commit))?;
    let mut dependencies = Vec::new();
    for declaration in declarations {
        let Declaration { name, url, kind, conditional } = declaration;
        let found = pin_of(fetching, pins, variant, declaration)?.and_then(|pin| {
            let stored = Stored::at(workspace, declaration, &pin);
            Some((pin, stored.sha256()?, stored.archive))
        });
        let (pin, sha256, archive) = match found {
            Some(found) => found,
            None if *conditional => continue,
            None => return Err(anyhow!("SFML needs {name}, which is not fetched").hint(format!("run `{init}`"))),
        };
        let (wanted, pin) = match kind {
            Kind::Git { tag } => (tag, Pin::Commit(pin)),
            Kind::Archive { .. } => (url, Pin::Sha256(pin)),
        };
        let arguments = [name, wanted, file_name(&archive)?, &sha256].map(literal).join(" ");
        writeln!(script, "luasf_offer({arguments})")?;
        let url = super::location::without_password(url);
        dependencies.push(Dependency { name: name.clone(), version: declaration.version(), url, pin });
    }

    Ok((dependencies, Some(script)))
}

fn file_name(path: &Path) -> Result<&str> {
    path.file_name().and_then(|name| name.to_str()).context("an archive has no name")
}

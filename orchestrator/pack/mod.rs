//! Packs the generated projects and the collected package into reproducible archives.
//!
//! An archive holds exactly the files that its manifest lists.

mod gzip;
mod jobs;
pub mod name;
mod writer;

use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use time::OffsetDateTime;

pub use self::name::Format;
pub use self::writer::{Contents, Entry};
use crate::error::Hint;
use crate::files::Pending;
use crate::files::manifest::{self, Item, MANIFEST, Manifest, SOURCE_MANIFEST};
use crate::info::{Origin, PackageInfo};
use crate::pipeline::{Layout, Summary};
use crate::platform::System;
use crate::ui::{self, Task};
use crate::workspace::{Locked, Workspace};

/// On a real package, level 5 is about 2% larger than gzip's default, and takes less than half the processor time.
const COMPRESSION_LEVEL: u32 = 5;
/// 2000-01-01, a date that a zip can represent in every time zone.
const DEFAULT_EPOCH: i64 = 946_684_800;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Selection {
    /// The embedded archive, plus the source archive unless this variant shares another variant's.
    #[default]
    Usual,
    Source,
    Embedded,
}

#[derive(Default)]
pub struct Request {
    pub selection: Selection,
    /// If empty, the usual format of the package's platform.
    pub formats: Vec<Format>,
    /// Whether to replace a file of the same name that holds another target, or that `luasf` did not write.
    pub replace: bool,
}

struct Archive {
    stem: String,
    /// `None` for a source archive.
    target: Option<String>,
    contents: Contents,
}

pub fn folder(workspace: &Workspace) -> PathBuf {
    workspace.output().join("packages")
}

/// Writes the archives and returns their paths. Other files in the folder are kept.
pub fn pack(workspace: &Locked, request: &Request, summary: &mut Summary) -> Result<Vec<PathBuf>> {
    let time = timestamp()?;
    let (archives, for_windows) = plan(workspace, request.selection)?;
    let usual = if for_windows { Format::Zip } else { Format::TarGz };
    let formats = if request.formats.is_empty() { vec![usual] } else { Format::distinct(&request.formats) };

    let list = workspace.state("packed.txt");
    let mut ours = manifest::names(&list);
    // All archives are written before any is committed, so that a full disk leaves the old set complete.
    let (mut written, mut paths) = (Vec::new(), Vec::new());
    for archive in &archives {
        for &format in &formats {
            let name = format.file_name(&archive.stem);
            let (path, is_listed) = (folder(workspace).join(&name), !ours.insert(name.clone()));
            if !request.replace && path.symlink_metadata().is_ok() {
                archive.may_replace(&path, format, is_listed).hint("move that file away, or give --replace")?;
            }
            summary.record(|| {
                let task = Task::start("Packing", &name);
                let pending = Pending::write(&path, |file| archive.contents.write(file, format, time))
                    .with_context(|| format!("cannot write {name}"))?;
                task.finish("Packed", format_args!("{name} ({})", ui::size(pending.size()?)));
                written.push(pending);
                Ok([path.clone()])
            })?;
            paths.push(path);
        }
    }
    written.into_iter().try_for_each(Pending::commit)?;
    manifest::write_names(&list, &ours).map(|()| paths)
}

impl Archive {
    /// Fails unless the file `earlier` is this archive from an earlier run. It is recognized by its contents or, if it
    /// is too damaged to read, because the workspace has packed that name before (`is_listed`).
    fn may_replace(&self, earlier: &Path, format: Format, is_listed: bool) -> Result<()> {
        let name = format.file_name(&self.stem);
        let landmark = self.target.as_ref().map(|_| format!("{}/{}", self.stem, PackageInfo::FILE));
        let found = member(earlier, landmark.as_deref().unwrap_or(SOURCE_MANIFEST), format);
        let is_ours = found.as_ref().map_or(is_listed, Option::is_some);
        ensure!(is_ours, "{name} is not an archive that luasf wrote");
        let info = found.ok().flatten().and_then(|bytes| serde_json::from_slice::<PackageInfo>(&bytes).ok());
        if let Some((PackageInfo { target: other, .. }, target)) = info.zip(self.target.as_ref()) {
            ensure!(other == *target, "{name} holds the target {other}, and would be replaced by {target}");
        }
        Ok(())
    }
}

/// The archives to write, and whether they are for Windows.
fn plan(workspace: &Workspace, selection: Selection) -> Result<(Vec<Archive>, bool)> {
    let output = &workspace.output();
    let origin = Origin::read(&output.join("LuaSF"))?;
    let source = || -> Result<Archive> {
        let contents = listed_contents(output, SOURCE_MANIFEST, "")
            .hint(format!("run `{}`", origin.variant.command("generate")))?;
        Ok(Archive { stem: name::source_stem(origin.variant), target: None, contents })
    };
    if selection == Selection::Source {
        return Ok((vec![source()?], cfg!(windows)));
    }

    let collected = Layout::package(workspace);
    let collect_first = "run `luasf build` and `luasf collect`, or pack with --source-only";
    if !collected.join(MANIFEST).exists() {
        return Err(anyhow!("there is no collected package to pack").hint(collect_first));
    }
    let info = PackageInfo::read(&collected)?;
    if info.origin != origin {
        let (old, new) = (info.origin.variant, origin.variant);
        return Err(anyhow!("the collected package ({old}) is from another SFML than the generated sources ({new})"))
            .hint(collect_first);
    }
    let stem = name::of_package(&info);
    let contents = listed_contents(&collected, MANIFEST, &format!("{stem}/")).hint("run `luasf collect`")?;
    let with_source = selection == Selection::Usual && origin.variant.of_source_archive() == origin.variant;
    let source = with_source.then(source).transpose()?;
    let embedded = Archive { stem, target: Some(info.target), contents };
    Ok((source.into_iter().chain([embedded]).collect(), info.platform.os == System::Windows))
}

/// Reads one file of an archive. Returns `None` if the archive lacks that file, and an error if it is damaged.
pub fn member(archive: &Path, name: &str, format: Format) -> Result<Option<Vec<u8>>> {
    let (file, mut bytes) = (fs_err::File::open(archive)?, Vec::new());
    if format == Format::Zip {
        let mut zip = zip::ZipArchive::new(file)?;
        let Some(index) = zip.index_for_name(name) else { return Ok(None) };
        zip.by_index(index)?.read_to_end(&mut bytes)?;
        return Ok(Some(bytes));
    }
    let mut tar = tar::Archive::new(flate2::read::GzDecoder::new(file));
    for entry in tar.entries()? {
        let mut entry = entry?;
        if entry.path_bytes() == name.as_bytes() {
            entry.read_to_end(&mut bytes)?;
            return Ok(Some(bytes));
        }
    }
    // Reading to the end makes the decoder verify gzip's checksum.
    tar.into_inner().read_to_end(&mut bytes)?;
    Ok(None)
}

fn listed_contents(root: &Path, manifest_name: &str, top: &str) -> Result<Contents> {
    let manifest = Manifest::read(&root.join(manifest_name))?;
    if let Some(difference) = manifest.differences(root).first() {
        return Err(anyhow!("{difference}").context(format!("{} has changed since luasf wrote it", root.display())));
    }
    let mut contents = Contents::default();
    contents.add(format!("{top}{manifest_name}"), Entry::file(root.join(manifest_name), false)?);
    for (name, item) in manifest.items {
        let entry = match item {
            Item::Link { target } => Entry::Link(target),
            // Source archives have no execute bits: they hold no programs, and some file systems mark every file
            // executable.
            Item::File { .. } => Entry::file(root.join(&name), manifest_name != SOURCE_MANIFEST)?,
        };
        contents.add(format!("{top}{name}"), entry);
    }
    Ok(contents)
}

/// The modification time of every archive entry: SOURCE_DATE_EPOCH, or a fixed default.
pub fn timestamp() -> Result<OffsetDateTime> {
    let given = crate::host::variable("SOURCE_DATE_EPOCH").unwrap_or_default();
    let seconds = if given.is_empty() { Ok(DEFAULT_EPOCH) } else { given.parse::<u32>().map(i64::from) };
    let seconds = seconds.map_err(|_| anyhow!("SOURCE_DATE_EPOCH is `{given}`, not a count of seconds since 1970"))?;
    Ok(OffsetDateTime::from_unix_timestamp(seconds)?)
}

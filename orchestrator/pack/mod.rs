//! Turns the generated projects and the collected package into reproducible archives.
//!
//! An archive holds what its manifest lists and nothing else, so stray files stay out.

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

/// About 2% larger than gzip's default on a real package, at well under half its processor time.
const COMPRESSION_LEVEL: u32 = 5;
/// 2000-01-01, which every time zone can show in a zip.
const DEFAULT_EPOCH: i64 = 946_684_800;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Selection {
    /// The embedded archive, and the source one unless another variant's serves this one.
    #[default]
    Usual,
    Source,
    Embedded,
}

#[derive(Default)]
pub struct Request {
    pub selection: Selection,
    /// Empty picks the platform's usual one.
    pub formats: Vec<Format>,
    /// Whether another target's archive of the same name, or a file that is not ours, may be replaced.
    pub replace: bool,
}

struct Archive {
    stem: String,
    /// A source archive has none.
    target: Option<String>,
    contents: Contents,
}

pub fn folder(workspace: &Workspace) -> PathBuf {
    workspace.output().join("packages")
}

/// Writes the archives and returns their paths. Other files in the folder stay.
pub fn pack(workspace: &Locked, request: &Request, summary: &mut Summary) -> Result<Vec<PathBuf>> {
    let time = timestamp()?;
    let (archives, for_windows) = plan(workspace, request.selection)?;
    let usual = if for_windows { Format::Zip } else { Format::TarGz };
    let formats = if request.formats.is_empty() { vec![usual] } else { Format::distinct(&request.formats) };

    let list = workspace.state("packed.txt");
    let mut ours = manifest::names(&list);
    // None replaces an earlier one until all are written, so that a full disk leaves a matching set.
    let (mut written, mut paths) = (Vec::new(), Vec::new());
    for archive in &archives {
        for &format in &formats {
            let name = format.file_name(&archive.stem);
            let (path, is_listed) = (folder(workspace).join(&name), !ours.insert(name.clone()));
            if !request.replace && path.symlink_metadata().is_ok() {
                archive.may_replace(&path, format, is_listed).hint("move that file away, or give --replace")?;
            }
            summary.record(|| {
                let step = Task::start("Packing", &name);
                let pending = Pending::write(&path, |file| archive.contents.write(file, format, time))
                    .with_context(|| format!("cannot write {name}"))?;
                step.finish("Packed", format_args!("{name} ({})", ui::size(pending.size()?)));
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
    /// An earlier archive is known by its contents, or, however damaged it is, by the workspace's list.
    fn may_replace(&self, earlier: &Path, format: Format, is_listed: bool) -> Result<()> {
        let name = format.file_name(&self.stem);
        let landmark = self.target.as_ref().map(|_| format!("{}/{}", self.stem, PackageInfo::FILE));
        let found = member(earlier, landmark.as_deref().unwrap_or(SOURCE_MANIFEST), format);
        ensure!(is_listed || found.is_some(), "{name} is not an archive that luasf wrote");
        let info = found.and_then(|bytes| serde_json::from_slice::<PackageInfo>(&bytes).ok());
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

/// The bytes of one file in an archive.
pub fn member(archive: &Path, name: &str, format: Format) -> Option<Vec<u8>> {
    let (file, mut bytes) = (fs_err::File::open(archive).ok()?, Vec::new());
    let read = match format {
        Format::Zip => zip::ZipArchive::new(file).ok()?.by_name(name).ok()?.read_to_end(&mut bytes),
        Format::TarGz => {
            let mut tar = tar::Archive::new(flate2::read::GzDecoder::new(file));
            tar.entries().ok()?.flatten().find(|it| it.path_bytes() == name.as_bytes())?.read_to_end(&mut bytes)
        }
    };
    read.ok().map(|_| bytes)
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
            // No source file is a program, and some file systems call every file one.
            Item::File { .. } => Entry::file(root.join(&name), manifest_name != SOURCE_MANIFEST)?,
        };
        contents.add(format!("{top}{name}"), entry);
    }
    Ok(contents)
}

/// The date of every entry.
pub fn timestamp() -> Result<OffsetDateTime> {
    let given = crate::host::variable("SOURCE_DATE_EPOCH").unwrap_or_default();
    let seconds = if given.is_empty() { Ok(DEFAULT_EPOCH) } else { given.parse::<u32>().map(i64::from) };
    let seconds = seconds.map_err(|_| anyhow!("SOURCE_DATE_EPOCH is `{given}`, not a count of seconds since 1970"))?;
    Ok(OffsetDateTime::from_unix_timestamp(seconds)?)
}

//! Unpacks tar.gz and zip archives, with limits on their size, and never outside the destination folder.

use std::cell::Cell;
use std::io::{self, BufReader, Read, Seek};
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use flate2::bufread::MultiGzDecoder;
use fs_err as fs;

use crate::files;

const MAX_BYTES: u64 = 4 << 30;
const MAX_ENTRIES: u64 = 200_000;
const MAX_DEPTH: usize = 64;
const MAX_HEADER_BYTES: u64 = 4 << 20;
const MAX_LINK_BYTES: u64 = 4096;

/// Counts the entries and bytes that an archive or a git commit expands to, and enforces the limits.
#[derive(Default)]
pub struct Budget {
    bytes: u64,
    entries: u64,
}

impl Budget {
    pub fn spend(&mut self, path: &Path, bytes: u64) -> Result<()> {
        self.entries += 1;
        self.bytes = self.bytes.saturating_add(bytes);
        ensure!(self.entries <= MAX_ENTRIES, "it has more than the limit of {MAX_ENTRIES} entries");
        ensure!(self.bytes <= MAX_BYTES, "it expands to more than the limit of {} GiB", MAX_BYTES >> 30);
        ensure!(path.components().count() <= MAX_DEPTH, "it nests deeper than the limit of {MAX_DEPTH} folders");
        Ok(())
    }
}

/// Unpacks into a new or empty folder, preserving execute bits and symbolic links. A link that leaves the folder is an
/// error.
pub fn unpack(archive: &Path, into: &Path) -> Result<()> {
    unpack_file(archive, into, true)
}

pub fn unpack_without_links(archive: &Path, into: &Path) -> Result<()> {
    unpack_file(archive, into, false)
}

fn unpack_file(archive: &Path, into: &Path, with_links: bool) -> Result<()> {
    unpack_from(BufReader::new(fs::File::open(archive)?), into, with_links)
        .with_context(|| format!("cannot unpack {}", archive.display()))
}

fn unpack_from(mut archive: impl io::BufRead + Seek, into: &Path, with_links: bool) -> Result<()> {
    fs::create_dir_all(into)?;
    let mut folder = Folder { root: into, budget: Budget::default(), links: Vec::new() };
    match archive.fill_buf()? {
        [0x1f, 0x8b, ..] => unpack_tar(MultiGzDecoder::new(archive), &mut folder)?,
        [b'P', b'K', ..] => unpack_zip(archive, &mut folder)?,
        _ => bail!("it is neither a tar.gz nor a zip archive"),
    }
    // Links are created last, so that no entry is written through one.
    folder.links.iter().filter(|_| with_links).try_for_each(|(link, target)| Ok(symlink(target, link)?))
}

fn unpack_tar(reader: impl Read, folder: &mut Folder) -> Result<()> {
    let allowance = Cell::new(MAX_HEADER_BYTES);
    let mut archive = tar::Archive::new(Metered { reader, allowance: &allowance });
    for entry in archive.entries()? {
        let mut entry = entry?;
        let (name, size, kind) = (entry.path()?.into_owned(), entry.size(), entry.header().entry_type());
        allowance.set(MAX_HEADER_BYTES.saturating_add(if kind.is_file() { size } else { 0 }));
        let target = entry.link_name()?.unwrap_or_default().into_owned();
        match kind {
            tar::EntryType::Regular => folder.file(&name, size, entry.header().mode()?, &mut entry)?,
            tar::EntryType::Directory => folder.directory(&name)?,
            tar::EntryType::Symlink => folder.link(&name, target)?,
            tar::EntryType::Link => {
                let mut original = fs::File::open(folder.root.join(inside(&target)?))?;
                folder.file(&name, original.metadata()?.len(), entry.header().mode()?, &mut original)?;
            }
            tar::EntryType::XGlobalHeader => folder.budget.spend(&name, size)?,
            _ => bail!("{} is not a file, a folder or a link", name.display()),
        }
    }
    // Reading to the end makes the decoder verify gzip's checksum.
    io::copy(&mut archive.into_inner(), &mut io::sink())?;
    Ok(())
}

/// A reader that fails after `allowance` bytes. Without it, the tar crate would buffer a file name of any length.
struct Metered<'a, R> {
    reader: R,
    allowance: &'a Cell<u64>,
}

impl<R: Read> Read for Metered<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.reader.read(buffer)?;
        let excess = || format!("it has more than the limit of {} MiB between two files", MAX_HEADER_BYTES >> 20);
        self.allowance.set(self.allowance.get().checked_sub(count as u64).ok_or_else(|| io::Error::other(excess()))?);
        Ok(count)
    }
}

fn unpack_zip(reader: impl Read + Seek, folder: &mut Folder) -> Result<()> {
    let mut archive = zip::ZipArchive::new(reader)?;
    let mut declared = Budget::default();
    for index in 0..archive.len() {
        declared.spend(Path::new(""), archive.by_index_raw(index)?.size())?;
    }
    for index in 0..archive.len() {
        let mut entry = archive.by_index(index)?;
        let name = PathBuf::from(entry.name()?.replace('\\', "/"));
        if entry.is_dir() {
            folder.directory(&name)?;
        } else if entry.is_symlink() {
            folder.link(&name, io::read_to_string(entry.take(MAX_LINK_BYTES))?.into())?;
        } else {
            folder.file(&name, entry.size(), entry.unix_mode().unwrap_or(0), &mut entry)?;
        }
    }
    Ok(())
}

/// The folder that is being unpacked into.
struct Folder<'a> {
    root: &'a Path,
    budget: Budget,
    links: Vec<(PathBuf, PathBuf)>,
}

impl Folder<'_> {
    fn place(&mut self, name: &Path, size: u64) -> Result<PathBuf> {
        self.budget.spend(name, size)?;
        let path = self.root.join(inside(name)?);
        files::create_parent(&path)?;
        Ok(path)
    }

    fn directory(&mut self, name: &Path) -> Result<()> {
        Ok(fs::create_dir_all(self.place(name, 0)?)?)
    }

    fn file(&mut self, name: &Path, size: u64, mode: u32, content: &mut impl Read) -> Result<()> {
        let mut file = create(&self.place(name, size)?, mode & 0o100 != 0)?;
        let written = io::copy(&mut content.take(size + 1), &mut file)?;
        ensure!(written == size, "{} does not have the size that the archive states", name.display());
        Ok(())
    }

    /// Queues a symbolic link. Its target may have `..` only at the start, since `..` after another link could lead
    /// anywhere.
    fn link(&mut self, name: &Path, target: PathBuf) -> Result<()> {
        let climbs = target.components().take_while(|part| *part == Component::ParentDir).count();
        let descent: PathBuf = target.components().skip(climbs).collect();
        let stays = climbs < inside(name)?.components().count() && inside(&descent).is_ok();
        ensure!(stays, "the link {} leads out of the archive, to {}", name.display(), target.display());
        let link = self.place(name, 0)?;
        self.links.push((link, target));
        Ok(())
    }
}

/// Normalizes an entry's name, and rejects one that is absolute or contains `..`.
fn inside(name: &Path) -> Result<PathBuf> {
    let mut path = PathBuf::new();
    for part in name.components() {
        match part {
            Component::CurDir => {}
            // On Windows, a colon introduces a drive or an alternate data stream.
            Component::Normal(part) if !(cfg!(windows) && part.as_encoded_bytes().contains(&b':')) => path.push(part),
            _ => bail!("the entry {} leads out of the archive", name.display()),
        }
    }
    Ok(path)
}

#[cfg(unix)]
fn create(path: &Path, executable: bool) -> io::Result<fs::File> {
    use fs::os::unix::fs::OpenOptionsExt;
    fs::OpenOptions::new().write(true).create_new(true).mode(if executable { 0o777 } else { 0o666 }).open(path)
}

#[cfg(windows)]
fn create(path: &Path, _executable: bool) -> io::Result<fs::File> {
    fs::File::create_new(path)
}

#[cfg(unix)]
use fs::os::unix::fs::symlink;
#[cfg(windows)]
use fs::os::windows::fs::symlink_file as symlink;

#[cfg(test)]
mod tests;

//! Writes tar.gz and zip archives that do not depend on the machine's users, umask or clock.

use std::collections::BTreeMap;
use std::io::{self, BufReader, BufWriter, Read, Seek, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use fs_err::File;
use time::OffsetDateTime;
use zip::write::{PreparedZipFile, SimpleFileOptions};

use super::gzip::GzipWriter;
use super::jobs::Jobs;
use super::{COMPRESSION_LEVEL, Format};
use crate::files;

/// Zip members up to this size are compressed in memory and in parallel. Larger ones are streamed.
const MAX_BUFFERED_MEMBER: u64 = 16 << 20;
const BUFFER: usize = 64 << 10;

#[derive(Clone)]
pub enum Entry {
    Folder,
    File { source: PathBuf, size: u64, executable: bool },
    Link(String),
}

impl Entry {
    pub fn file(source: PathBuf, keep_execute_bit: bool) -> Result<Self> {
        let metadata = fs_err::metadata(&source)?;
        // A Windows host has no execute bits, but may build `luasf-run` for a system that needs one.
        let executable = keep_execute_bit && (files::is_executable(&metadata) || source.ends_with("bin/luasf-run"));
        Ok(Self::File { source, size: metadata.len(), executable })
    }

    fn mode(&self) -> u32 {
        match self {
            Self::Folder | Self::File { executable: true, .. } => 0o755,
            Self::File { .. } => 0o644,
            Self::Link(_) => 0o777,
        }
    }
}

/// The entries of an archive, by name with `/` separators.
#[derive(Default)]
pub struct Contents(BTreeMap<String, Entry>);

impl Contents {
    /// Adds an entry and its parent folders.
    pub fn add(&mut self, name: String, entry: Entry) {
        for (end, _) in name.match_indices('/') {
            self.0.insert(name[..=end].to_owned(), Entry::Folder);
        }
        self.0.insert(name, entry);
    }

    pub fn write(&self, output: impl Write + Seek, format: Format, time: OffsetDateTime) -> Result<()> {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        match format {
            Format::TarGz => self.write_tar(output, time, cores),
            Format::Zip => self.write_zip(output, time, cores),
        }
    }

    fn write_tar(&self, output: impl Write, time: OffsetDateTime, cores: usize) -> Result<()> {
        let mut tar = tar::Builder::new(GzipWriter::new(output, cores)?);
        for (name, entry) in &self.0 {
            let (kind, size) = match entry {
                Entry::Folder => (tar::EntryType::Directory, 0),
                Entry::File { size, .. } => (tar::EntryType::Regular, *size),
                Entry::Link(_) => (tar::EntryType::Symlink, 0),
            };
            let mut header = tar::Header::new_gnu();
            header.set_entry_type(kind);
            header.set_size(size);
            header.set_mode(entry.mode());
            header.set_uid(0);
            header.set_gid(0);
            header.set_mtime(time.unix_timestamp().try_into()?);
            match entry {
                Entry::Folder => tar.append_data(&mut header, name, io::empty()),
                Entry::File { source, .. } => tar.append_data(&mut header, name, open(source)?.take(size)),
                Entry::Link(target) => tar.append_link(&mut header, name, target),
            }?;
        }
        tar.into_inner()?.finish()?;
        Ok(())
    }

    fn write_zip(&self, output: impl Write + Seek, time: OffsetDateTime, cores: usize) -> Result<()> {
        let common = SimpleFileOptions::default()
            .system(zip::System::Unix)
            .compression_method(zip::CompressionMethod::Deflated)
            .compression_level(Some(COMPRESSION_LEVEL.into()))
            .last_modified_time(zip_time(time)?);
        let mut zip = zip::ZipWriter::new(BufWriter::with_capacity(BUFFER, output)).set_auto_large_file();
        let mut jobs = Jobs::new(cores);
        for (name, entry) in &self.0 {
            let member = Member { name: name.clone(), entry: entry.clone(), options: common, compressed: None };
            if let Some(ready) = jobs.start(move || member.prepare()) {
                ready?.append_to(&mut zip)?;
            }
        }
        while let Some(ready) = jobs.finish_oldest() {
            ready?.append_to(&mut zip)?;
        }
        Ok(zip.finish()?.flush()?)
    }
}

/// An entry that is being prepared for a zip.
struct Member {
    name: String,
    entry: Entry,
    options: SimpleFileOptions,
    compressed: Option<PreparedZipFile>,
}

impl Member {
    fn prepare(mut self) -> Result<Self> {
        self.options = self.options.unix_permissions(self.entry.mode());
        if let Entry::File { source, size: ..=MAX_BUFFERED_MEMBER, .. } = &self.entry {
            let mut builder = zip::write::ZipFileBuilder::new(&self.name, self.options)?;
            io::copy(&mut open(source)?, &mut builder)?;
            self.compressed = Some(builder.finish()?);
        }
        Ok(self)
    }

    fn append_to(self, zip: &mut zip::ZipWriter<impl Write + Seek>) -> Result<()> {
        if let Some(compressed) = self.compressed {
            return Ok(zip.add_prepared_file(compressed)?);
        }
        match self.entry {
            Entry::Folder => zip.add_directory(self.name, self.options.compression_level(None))?,
            Entry::Link(target) => zip.add_symlink(self.name, target, self.options.compression_level(None))?,
            Entry::File { source, .. } => {
                zip.start_file(self.name, self.options)?;
                io::copy(&mut open(&source)?, zip)?;
            }
        }
        Ok(())
    }
}

fn open(path: &Path) -> io::Result<BufReader<File>> {
    Ok(BufReader::with_capacity(BUFFER, File::open(path)?))
}

/// Converts a time for a zip, whose dates start in 1980. Earlier times become 1980-01-01.
fn zip_time(time: OffsetDateTime) -> Result<zip::DateTime> {
    if time.year() < 1980 {
        return Ok(zip::DateTime::default());
    }
    let (hour, minute, second) = time.to_hms();
    zip::DateTime::from_date_and_time(time.year().try_into()?, time.month().into(), time.day(), hour, minute, second)
        .with_context(|| format!("a zip cannot hold the year {}", time.year()))
}

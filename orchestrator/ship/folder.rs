//! The layout of a shipped game on each system, and the source of each file in it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use icu_normalizer::DecomposingNormalizerBorrowed;

use crate::files;
use crate::pack::{Contents, Entry};
use crate::platform::System;

pub struct Folder {
    /// The prefix of every name in the archive. All other names here are relative to it.
    top: String,
    code: &'static str,
    /// Whether names are stored in Unicode NFD; see `normalize`.
    resources: &'static str,
    decomposes_names: bool,
    /// A temporary folder for the files made for the archive. Programs and libraries go in its bin/, as in a package.
    scratch: PathBuf,
    /// The file on disk for each name in the archive.
    sources: BTreeMap<String, PathBuf>,
}

impl Folder {
    pub fn new(system: &System, game_name: &str, scratch: PathBuf) -> Self {
        let (top, code, resources) = match system {
            // Explorer creates a folder when it extracts a zip, so the archive needs none.
            System::Windows => (String::new(), "", ""),
            System::MacOs => (format!("{game_name}.app/Contents/"), "MacOS/", "Resources/"),
            _ => (format!("{game_name}/"), "", ""),
        };
        Self { top, code, resources, decomposes_names: *system == System::MacOs, scratch, sources: BTreeMap::new() }
    }

    /// Decomposes accented letters for macOS. The Finder does so when it extracts or copies an app, which would
    /// invalidate a signature that lists the composed names.
    pub fn normalize(&self, name: &str) -> String {
        if self.decomposes_names {
            DecomposingNormalizerBorrowed::new_nfd().normalize(name).into()
        } else {
            name.into()
        }
    }

    pub fn resource_name(&self, name: &str) -> String {
        self.normalize(&format!("{}{name}", self.resources))
    }

    pub fn code_name(&self, name: &str) -> String {
        self.normalize(&format!("{}{name}", self.code))
    }

    pub fn name_in_archive(&self, name: &str) -> String {
        self.normalize(&self.top) + name
    }

    pub fn scratch(&self) -> &Path {
        &self.scratch
    }

    pub fn sources(&self) -> &BTreeMap<String, PathBuf> {
        &self.sources
    }

    pub fn add_resource(&mut self, name: &str, source: PathBuf) -> Result<()> {
        self.add(self.resource_name(name), source)
    }

    pub fn write(&mut self, name: &str, bytes: &[u8]) -> Result<()> {
        self.make(name.to_owned(), self.scratch.join(name), bytes)
    }

    pub fn write_code(&mut self, name: &str, bytes: &[u8]) -> Result<()> {
        self.make(self.code_name(name), self.scratch.join("bin").join(name), bytes)
    }

    fn make(&mut self, name: String, path: PathBuf, bytes: &[u8]) -> Result<()> {
        files::create_parent(&path)?;
        fs_err::write(&path, bytes)?;
        self.add(name, path)
    }

    fn add(&mut self, name: String, source: PathBuf) -> Result<()> {
        let reason = if self.decomposes_names { ", since macOS has one spelling for an accented letter" } else { "" };
        ensure!(!self.sources.contains_key(&name), "two files would both be {}{reason}", self.name_in_archive(&name));
        self.sources.insert(name, source);
        Ok(())
    }

    /// The entries to archive. Exactly the code is marked executable, because Windows hosts have no execute bits to
    /// copy.
    pub fn contents(&self) -> Result<Contents> {
        let (mut contents, code) = (Contents::default(), self.scratch.join("bin"));
        for (name, source) in &self.sources {
            let (size, executable) = (fs_err::metadata(source)?.len(), source.starts_with(&code));
            contents.add(self.name_in_archive(name), Entry::File { source: source.clone(), size, executable });
        }
        Ok(contents)
    }
}

impl Drop for Folder {
    fn drop(&mut self) {
        files::clean_up(&self.scratch);
    }
}

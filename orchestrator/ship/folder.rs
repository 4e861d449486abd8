//! What a player unpacks: where each file goes on each system, and where its bytes are until they are packed.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use icu_normalizer::DecomposingNormalizerBorrowed;

use crate::files;
use crate::pack::{Contents, Entry};
use crate::platform::System;

pub struct Folder {
    /// What every name in the archive starts with. The other names here go on from it.
    top: String,
    code: &'static str,
    resources: &'static str,
    decomposes_names: bool,
    /// Holds the files that are made for the archive, with the programs and libraries in bin/, as a package has them.
    scratch: PathBuf,
    sources: BTreeMap<String, PathBuf>,
}

impl Folder {
    pub fn new(system: &System, game_name: &str, scratch: PathBuf) -> Self {
        let (top, code, resources) = match system {
            // Explorer unpacks a zip into a new folder by itself.
            System::Windows => (String::new(), "", ""),
            System::MacOs => (format!("{game_name}.app/Contents/"), "MacOS/", "Resources/"),
            _ => (format!("{game_name}/"), "", ""),
        };
        Self { top, code, resources, decomposes_names: *system == System::MacOs, scratch, sources: BTreeMap::new() }
    }

    /// The Finder splits accented letters when it unpacks or copies an app. A signature that names files in the other
    /// form would then no longer match.
    pub fn spell(&self, name: &str) -> String {
        if self.decomposes_names {
            DecomposingNormalizerBorrowed::new_nfd().normalize(name).into()
        } else {
            name.into()
        }
    }

    pub fn resource_name(&self, name: &str) -> String {
        self.spell(&format!("{}{name}", self.resources))
    }

    pub fn code_name(&self, name: &str) -> String {
        self.spell(&format!("{}{name}", self.code))
    }

    pub fn name_in_archive(&self, name: &str) -> String {
        self.spell(&self.top) + name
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

    /// Only code is executable, since not every host has execute bits to go by.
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

//! Reads mirrors.conf, which names other locations for the pinned sources.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use luasf::config;

use super::keyvalue::{self, Entry};
use super::location::Location;
use super::pins;
use crate::workspace::Workspace;
use crate::{host, ui};

pub struct Mirrors {
    file: PathBuf,
    /// Each key is a source's name or a URL prefix.
    entries: Vec<Entry>,
}

impl Mirrors {
    pub fn load(workspace: &Workspace) -> Result<Self> {
        let chosen = host::path_variable("LUASF_MIRRORS");
        let file = std::path::absolute(chosen.clone().unwrap_or(workspace.root().join("mirrors.conf")))?;
        if chosen.is_none() && !file.exists() {
            return Ok(Self { file, entries: Vec::new() });
        }
        let shown = workspace.show(&file);
        let entries = keyvalue::parse(&shown, &config::read_text(&file).context("cannot read the mirrors")?)?;
        for Entry { key, value, line, .. } in &entries {
            ensure!(!value.is_empty(), "{shown}:{line}: {key} needs a URL or a path");
        }
        Ok(Self { file, entries })
    }

    /// The location to fetch the source `name` from. An entry for the name wins, then the longest prefix of `url`, then
    /// `url` itself.
    pub fn locate(&self, name: &str, url: &str, base: &Path) -> Result<Location> {
        let by_name = self.entries.iter().rfind(|entry| pins::key(&entry.key) == pins::key(name));
        let by_start = self.entries.iter().filter(|entry| entry.key.contains("://") && url.starts_with(&entry.key));
        let (entry, rest) = match (by_name, by_start.max_by_key(|entry| entry.key.len())) {
            (Some(entry), _) => (entry, ""),
            (None, Some(entry)) => (entry, url[entry.key.len()..].trim_start_matches('/')),
            (None, None) => return Location::parse(url, base),
        };
        let mirrored = match rest {
            "" | ".git" => entry.value.clone(),
            _ => format!("{}/{rest}", entry.value.trim_end_matches(['/', '\\'])),
        };
        Location::parse(&mirrored, self.file.parent().unwrap_or(base))
            .with_context(|| format!("{}:{}", self.file.display(), entry.line))
    }

    /// Warns of keys that resemble a `known` name. Other unknown keys are accepted, as they may name a fork's
    /// dependency.
    pub fn warn_of_misspellings(&self, known: &[String]) {
        for Entry { key, line, .. } in self.entries.iter().filter(|entry| !known.contains(&pins::key(&entry.key))) {
            if let Some(meant) = config::closest(key, known.iter().map(String::as_str)) {
                ui::warning(format_args!(
                    "{}:{line}: unknown source `{key}`; did you mean `{meant}`?",
                    self.file.display()
                ));
            }
        }
    }
}

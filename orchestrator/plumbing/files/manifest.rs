//! Manifests list the files that `luasf` wrote in a folder, each with its SHA-256, in the format of `sha256sum -c`.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use crate::files::{self, Tree};
use crate::hash;

pub const MANIFEST: &str = "manifest.txt";
/// The manifest of both source projects. Its entries are relative to the folder that holds LuaSF/ and LuaGlue/.
pub const SOURCE_MANIFEST: &str = "LuaSF/manifest.txt";

/// Relative paths with `/` separators.
pub type Names = BTreeSet<String>;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Item {
    File { sha256: String },
    Link { target: String },
}

impl Item {
    fn read(path: &Path) -> Result<Self> {
        if fs_err::symlink_metadata(path)?.is_symlink() {
            return Ok(Self::Link { target: files::slashed(&fs_err::read_link(path)?) });
        }
        Ok(Self::File { sha256: hash::sha256_file(path)? })
    }
}

/// The file names in the manifest at `path`. Also accepts the lines without a hash that `write_names` writes.
pub fn names(path: &Path) -> Names {
    let mut manifest = Manifest::default();
    for line in fs_err::read_to_string(path).unwrap_or_default().lines() {
        manifest.parse_line(line).or_else(|_| manifest.add(line, Item::File { sha256: String::new() })).ok();
    }
    manifest.items.into_keys().collect()
}

/// The files under `root` that `luasf` owns: the manifest `manifest_name` and the files that it lists.
pub fn listed(root: &Path, manifest_name: &str) -> Names {
    names(&root.join(manifest_name)).into_iter().chain([manifest_name.to_owned()]).collect()
}

/// Writes a manifest without hashes, for files that `luasf` owns even after they are modified.
pub fn write_names(path: &Path, names: &Names) -> Result<()> {
    files::write(path, Vec::from_iter(names.iter().map(String::as_str)).join("\n"))
}

#[derive(Debug, Default, PartialEq, Eq)]
pub struct Manifest {
    /// Header comments for human readers. Programs read build-info.json or origin.json instead.
    pub facts: Vec<(String, String)>,
    pub items: BTreeMap<String, Item>,
}

impl Manifest {
    /// Hashes the files `names` under `root`.
    pub fn of_files(root: &Path, names: &[String], facts: Vec<(String, String)>) -> Result<Self> {
        let mut manifest = Self { facts, items: BTreeMap::new() };
        names.iter().try_for_each(|name| manifest.add(name, Item::read(&root.join(name))?))?;
        Ok(manifest)
    }

    pub fn of_tree(tree: &Tree, facts: Vec<(String, String)>) -> Result<Self> {
        let mut manifest = Self { facts, items: BTreeMap::new() };
        tree.iter().try_for_each(|(name, bytes)| manifest.add(name, Item::File { sha256: hash::sha256(bytes) }))?;
        Ok(manifest)
    }

    fn add(&mut self, name: &str, item: Item) -> Result<()> {
        let is_plain = |part: &str| {
            !matches!(part, "" | "." | "..") && !part.contains(|c: char| c.is_control() || matches!(c, '\\' | ':'))
        };
        ensure!(name.split('/').all(is_plain), "{name:?} is not a name that every system can extract");
        ensure!(self.items.insert(name.to_owned(), item).is_none(), "{name} is listed twice");
        Ok(())
    }

    /// One message for each listed file under `root` that is missing or modified.
    pub fn differences(&self, root: &Path) -> Vec<String> {
        let difference = |(name, listed): (&String, &Item)| match Item::read(&root.join(name)) {
            Ok(found) => (found != *listed).then(|| format!("{name} does not match {MANIFEST}")),
            Err(error) => Some(format!("{name} is in {MANIFEST}, but cannot be read: {}", error.root_cause())),
        };
        self.items.iter().filter_map(difference).collect()
    }

    pub fn read(path: &Path) -> Result<Self> {
        Self::parse(&fs_err::read_to_string(path)?).with_context(|| format!("{MANIFEST} is damaged"))
    }

    fn parse(text: &str) -> Result<Self> {
        let mut manifest = Self::default();
        for (line, number) in text.lines().zip(1..) {
            manifest.parse_line(line).with_context(|| format!("line {number}"))?;
        }
        Ok(manifest)
    }

    fn parse_line(&mut self, line: &str) -> Result<()> {
        let (name, item) =
            if let Some((name, target)) = line.strip_prefix("#\t").and_then(|link| link.split_once("\t-> ")) {
                (name, Item::Link { target: target.to_owned() })
            } else if let Some((key, value)) = line.strip_prefix("# ").and_then(|fact| fact.split_once(": ")) {
                self.facts.push((key.to_owned(), value.to_owned()));
                return Ok(());
            } else if let Some((sha256, name)) = line.split_once("  ").filter(|(sha256, _)| sha256.len() == 64) {
                (name, Item::File { sha256: sha256.to_owned() })
            } else {
                bail!("expected a SHA-256 and a file name");
            };
        self.add(name, item)
    }
}

impl fmt::Display for Manifest {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        for (key, value) in &self.facts {
            writeln!(out, "# {key}: {}", value.replace(char::is_control, " "))?;
        }
        self.items.iter().try_for_each(|(name, item)| match item {
            Item::File { sha256 } => writeln!(out, "{sha256}  {name}"),
            Item::Link { target } => writeln!(out, "#\t{name}\t-> {target}"),
        })
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const NAME: &str = "[a-c #>é-]{1,6}(/[a-c #>中-]{1,6}){0,2}";

    fn item() -> impl Strategy<Value = Item> {
        prop_oneof![
            "[0-9a-f]{64}".prop_map(|sha256| Item::File { sha256 }),
            NAME.prop_map(|target| Item::Link { target })
        ]
    }

    proptest! {
        #![proptest_config(crate::seeded_cases())]

        #[test]
        fn what_is_written_reads_back(
            facts in prop::collection::vec(("[a-z]{1,8}", "[ -~]{0,12}"), 0..3),
            items in prop::collection::btree_map(NAME, item(), 0..6),
        ) {
            let manifest = Manifest { facts, items };
            prop_assert_eq!(Manifest::parse(&manifest.to_string()).unwrap(), manifest);
        }

        #[test]
        fn no_accepted_name_leaves_the_package(name in r"(\.\.|\.|a|C:|/|\\){1,5}") {
            if Manifest::parse(&format!("{}  {name}", "0".repeat(64))).is_ok() {
                let mut parts = Path::new(&name).components();
                prop_assert!(parts.all(|part| matches!(part, std::path::Component::Normal(_))) && !name.contains('\\'));
            }
        }
    }
}

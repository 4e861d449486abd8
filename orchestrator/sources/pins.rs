//! Reads and updates versions.conf, which pins each source to a commit or a SHA-256.

use anyhow::{Context, Result, anyhow, bail, ensure};
use luasf::config;

use super::keyvalue::{self, Entry};
use crate::error::Hint;
use crate::variant::Variant;
use crate::workspace::{Fetching, Locked, Workspace};
use crate::{assets, files, ui};

const FILE: &str = "versions.conf";
pub const LUA_SHA256: &str = "LUA_SHA256";
const DEPENDENCY: &str = "_DEPENDENCY_";

pub struct SfmlPin {
    pub repository: String,
    pub tag: String,
    pub commit: Option<String>,
}

pub struct LuaPin {
    pub version: String,
    pub url: String,
    pub sha256: Option<String>,
}

pub struct Pins {
    text: String,
    /// The entries, with their keys normalized by `key`.
    entries: Vec<Entry>,
    /// A description of each change by `set`, which `save` prints.
    changes: Vec<String>,
}

/// Normalizes a name for use in a key: `ME-OH` becomes `ME_OH`.
pub fn key(name: &str) -> String {
    name.to_ascii_uppercase().replace(|letter: char| !letter.is_ascii_alphanumeric(), "_")
}

/// The prefix of a variant's keys: `SFML`, `SFML_ME` or `SFML_ME_OH`.
pub fn prefix(variant: Variant) -> String {
    variant.fork().map_or("SFML".into(), |fork| format!("SFML_{}", key(fork)))
}

pub fn commit_key(variant: Variant) -> String {
    format!("{}_COMMIT", prefix(variant))
}

pub fn dependency_key(variant: Variant, name: &str) -> String {
    format!("{}{DEPENDENCY}{}", prefix(variant), key(name))
}

pub fn is_hex(text: &str, digits: usize) -> bool {
    text.len() == digits && text.bytes().all(|digit| digit.is_ascii_hexdigit())
}

/// Whether `commit` is the commit of SFML that the built-in rules were written for.
pub fn is_shipped_pin(commit: &str) -> bool {
    let entries = parse(include_str!("../../versions.conf")).unwrap_or_default();
    entries.iter().any(|entry| entry.key == commit_key(Variant::Upstream) && entry.value == commit)
}

/// Refuses an empty pin under `--locked`.
pub fn require_if_locked(fetching: Fetching, variant: Variant, key: &str, pin: Option<&str>) -> Result<()> {
    if fetching.pins_required && pin.is_none() {
        return Err(anyhow!("{key} is not pinned in {FILE}, and --locked was given")
            .hint(format!("run `{}`, and commit {FILE}", variant.command("pin"))));
    }
    Ok(())
}

impl Pins {
    pub fn load(workspace: &Workspace) -> Result<Self> {
        let text = assets::text(workspace, FILE)?;
        Ok(Self { entries: parse(&text)?, text, changes: Vec::new() })
    }

    fn entry(&self, key: &str) -> Option<&Entry> {
        self.entries.iter().find(|entry| entry.key == key)
    }

    fn optional(&self, key: &str) -> Option<&str> {
        self.entry(key).map(|entry| entry.value.as_str()).filter(|value| !value.is_empty())
    }

    fn required(&self, key: &str) -> Result<String> {
        let line = self.entry(key).map(|entry| format!(":{}", entry.line)).unwrap_or_default();
        self.optional(key).map(str::to_owned).with_context(|| format!("{FILE}{line}: {key} needs a value"))
    }

    pub fn sfml(&self, variant: Variant) -> Result<SfmlPin> {
        Ok(SfmlPin {
            repository: self.required(&format!("{}_REPOSITORY", prefix(variant)))?,
            tag: self.required(&format!("{}_TAG", prefix(variant)))?,
            commit: self.optional(&commit_key(variant)).map(str::to_lowercase),
        })
    }

    pub fn lua(&self) -> Result<LuaPin> {
        let version = self.required("LUA_VERSION")?;
        let official = format!("https://www.lua.org/ftp/lua-{version}.tar.gz");
        let url = self.optional("LUA_URL").map_or(official, str::to_owned);
        Ok(LuaPin { version, url, sha256: self.optional(LUA_SHA256).map(str::to_lowercase) })
    }

    /// The commit or SHA-256 of a dependency at `version`. A fork without a pin of its own uses upstream's.
    pub fn dependency(&self, variant: Variant, name: &str, version: &str) -> Option<String> {
        [variant, Variant::Upstream].into_iter().find_map(|owner| {
            let (pinned_version, id) = split_dependency(self.optional(&dependency_key(owner, name))?)?;
            (pinned_version == version).then(|| id.to_lowercase())
        })
    }

    /// The normalized names of the dependencies that any variant pins.
    pub fn dependency_names(&self) -> impl Iterator<Item = &str> {
        self.entries.iter().filter_map(|entry| Some(entry.key.split_once(DEPENDENCY)?.1))
    }

    pub fn set(&mut self, key: &str, value: &str) -> Result<()> {
        match self.optional(key) {
            Some(old) if old.eq_ignore_ascii_case(value) => return Ok(()),
            Some(old) => self.changes.push(format!("{key}={value} in {FILE} (it was {old})")),
            None => self.changes.push(format!("{key}={value} in {FILE}")),
        }
        self.text = match self.entry(key) {
            Some(entry) => keyvalue::replace(&self.text, entry, value),
            None => format!("{}\n{key}={value}\n", self.text.trim_end_matches('\n')),
        };
        self.entries = parse(&self.text)?;
        Ok(())
    }

    /// Writes the changes to the workspace's versions.conf, keeping its line ends and byte order mark. Returns whether
    /// there were any changes.
    pub fn save(&mut self, workspace: &Locked) -> Result<bool> {
        if self.changes.is_empty() {
            return Ok(false);
        }
        let path = workspace.root().join(FILE);
        let before = fs_err::read_to_string(&path).unwrap_or_default();
        let mark = if before.starts_with('\u{feff}') { "\u{feff}" } else { "" };
        let text = self.text.replace('\n', if before.contains("\r\n") { "\r\n" } else { "\n" });
        files::write(&dunce::canonicalize(&path).unwrap_or(path), format!("{mark}{text}"))?;
        self.changes.drain(..).for_each(|change| ui::status("Pinned", change));
        Ok(true)
    }
}

fn split_dependency(value: &str) -> Option<(&str, &str)> {
    value.rsplit_once(char::is_whitespace).map(|(version, id)| (version.trim(), id))
}

fn parse(text: &str) -> Result<Vec<Entry>> {
    let mut entries: Vec<Entry> = Vec::new();
    let mut lines = std::collections::HashMap::new();
    for mut entry in keyvalue::parse(FILE, text)? {
        let (spelt, line) = (std::mem::take(&mut entry.key), entry.line);
        entry.key = key(&spelt);
        check(&spelt, &entry).map_err(|problem| anyhow!("{FILE}:{line}: {problem}"))?;
        if let Some(first) = lines.insert(entry.key.clone(), line) {
            bail!("{FILE}:{line}: {} is already set on line {first}", entry.key);
        }
        entries.push(entry);
    }
    Ok(entries)
}

fn check(spelt: &str, Entry { key, value, .. }: &Entry) -> Result<()> {
    // A dependency may have any name, so the known keys are built from the name that this key ends in.
    let name = key.split_once(DEPENDENCY).or(key.rsplit_once('_')).map_or("", |(_, name)| name);
    let mut known = Vec::from(["SFML_VERSION", "LUA_VERSION", "LUA_URL", LUA_SHA256].map(String::from));
    for variant in Variant::ALL {
        known.extend(["REPOSITORY", "TAG", "COMMIT"].map(|part| format!("{}_{part}", prefix(variant))));
        known.push(dependency_key(variant, name));
    }
    let suggestion = || config::did_you_mean(key, known.iter().map(String::as_str));
    ensure!(known.contains(key), "unknown key `{spelt}`{}", suggestion());

    let (valid, expected) = if key.contains(DEPENDENCY) {
        let id = split_dependency(value).map_or("", |(_, id)| id);
        (is_hex(id, 40) || is_hex(id, 64), "a tag, a space and a whole commit id")
    } else if key.ends_with("_COMMIT") {
        (is_hex(value, 40), "a whole commit id of 40 hexadecimal digits")
    } else if key == LUA_SHA256 {
        (is_hex(value, 64), "64 hexadecimal digits")
    } else if key.ends_with("_TAG") {
        (!value.contains(char::is_whitespace), "one word")
    } else {
        return Ok(());
    };
    ensure!(valid || value.is_empty(), "{key} must be {expected}, not `{value}`");
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_built_in_pins_are_valid() {
        let text = config::normalize(include_str!("../../versions.conf"));
        let pins = Pins { entries: parse(&text).unwrap(), text, changes: Vec::new() };
        assert!(Variant::ALL.into_iter().all(|variant| pins.sfml(variant).is_ok()));
        assert_eq!(pins.lua().unwrap().url, "https://www.lua.org/ftp/lua-5.5.0.tar.gz");
        assert_eq!(pins.dependency(Variant::Me, "ogg", "v1.3.6").unwrap(), "be05b13e98b048f0b5a0f5fa8ce514d56db5f822");
        assert_eq!(pins.dependency(Variant::Me, "ogg", "v1.3.7"), None);
    }

    #[test]
    fn mistakes_get_their_line_and_cause() {
        for (text, message) in [
            ("\nSFML_TGA=1", "2: unknown key `SFML_TGA`; did you mean `SFML_TAG`?"),
            ("SFML_DEPENDANCY_OGG=", "1: unknown key `SFML_DEPENDANCY_OGG`; did you mean `SFML_DEPENDENCY_OGG`?"),
            ("SFML_TAG=1\nsfml_tag=2", "2: SFML_TAG is already set on line 1"),
            ("SFML_COMMIT=8835b6b", "1: SFML_COMMIT must be a whole commit id of 40 hexadecimal digits, not `8835b6b`"),
            ("LUA_SHA256=none", "1: LUA_SHA256 must be 64 hexadecimal digits, not `none`"),
        ] {
            assert_eq!(parse(text).unwrap_err().to_string(), format!("versions.conf:{message}"));
        }
    }
}

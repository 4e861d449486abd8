//! Temporary names. They are fixed, so that the next run clears what a killed run left. If a leftover cannot be
//! removed, the next of `NAME`, `NAME-1`, `NAME-2` and so on is used.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::clean_up;

/// The existing paths among `path`, `path-1`, `path-2` and so on, by number.
pub(super) fn leftovers(path: &Path) -> BTreeMap<u32, PathBuf> {
    let stem = path.file_name().unwrap_or_default().as_encoded_bytes();
    let number = |name: &[u8]| match name.strip_prefix(stem)? {
        [] => Some(0),
        suffix => str::from_utf8(suffix.strip_prefix(b"-")?).ok()?.parse().ok(),
    };
    // Unlike `parent`, `with_file_name(".")` gives the current folder for a bare name.
    let siblings = path.with_file_name(".").read_dir().into_iter().flatten().flatten().map(|entry| entry.file_name());
    siblings.filter_map(|name| Some((number(name.as_encoded_bytes())?, path.with_file_name(name)))).collect()
}

/// `path` if it is free, or else the first numbered name after those that exist.
pub(super) fn vacant(path: &Path) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    if let Some((last, _)) = leftovers(path).pop_last() {
        name.push(format!("-{}", last.saturating_add(1)));
    }
    name.into()
}

/// Removes what earlier runs left under a temporary name, and returns a path that does not exist.
pub fn scratch(path: &Path) -> PathBuf {
    leftovers(path).values().for_each(|leftover| clean_up(leftover));
    vacant(path)
}

//! Temporary names. Each is fixed, so that the next run clears what a killed one left. A leftover that cannot be
//! cleared is passed over: `NAME` is followed by `NAME-1`, `NAME-2` and so on.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::clean_up;

/// What is at `path` and at its numbered names, by number.
pub(super) fn leftovers(path: &Path) -> BTreeMap<u32, PathBuf> {
    let stem = path.file_name().unwrap_or_default().as_encoded_bytes();
    let number = |name: &[u8]| match name.strip_prefix(stem)? {
        [] => Some(0),
        suffix => str::from_utf8(suffix.strip_prefix(b"-")?).ok()?.parse().ok(),
    };
    // Unlike `parent`, this is the current folder for a bare name.
    let siblings = path.with_file_name(".").read_dir().into_iter().flatten().flatten().map(|entry| entry.file_name());
    siblings.filter_map(|name| Some((number(name.as_encoded_bytes())?, path.with_file_name(name)))).collect()
}

/// `path`, or the numbered name after those that are taken.
pub(super) fn vacant(path: &Path) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    if let Some((last, _)) = leftovers(path).pop_last() {
        name.push(format!("-{}", last.saturating_add(1)));
    }
    name.into()
}

/// Clears what earlier runs left at a temporary name, and returns a path at which there is nothing.
pub fn scratch(path: &Path) -> PathBuf {
    leftovers(path).values().for_each(|leftover| clean_up(leftover));
    vacant(path)
}

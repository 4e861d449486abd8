//! File helpers for the tests.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use fs_err as fs;
use sha2::{Digest, Sha256};

pub fn in_checkout(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(name)
}

/// Writes a file, with the folders above it.
pub fn write(path: &Path, bytes: impl AsRef<[u8]>) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, bytes).unwrap();
}

/// A relative path as this system prints it.
pub fn native(path: &str) -> String {
    path.replace('/', std::path::MAIN_SEPARATOR_STR)
}

/// Removes a file or a folder, with the read-only files that git makes.
#[track_caller]
pub fn remove(path: &Path) {
    #[cfg(windows)]
    #[expect(clippy::permissions_set_readonly_false, reason = "on Windows it only clears an attribute")]
    for file in walkdir::WalkDir::new(path).into_iter().flatten() {
        let mut permissions = fs::metadata(file.path()).unwrap().permissions();
        if permissions.readonly() {
            permissions.set_readonly(false);
            fs::set_permissions(file.path(), permissions).unwrap();
        }
    }
    if path.is_dir() { fs::remove_dir_all(path) } else { fs::remove_file(path) }.unwrap();
}

pub fn files_under(folder: &Path) -> Vec<PathBuf> {
    let entries = walkdir::WalkDir::new(folder).sort_by_file_name().into_iter().flatten();
    let files = entries.filter(|entry| !entry.file_type().is_dir());
    files.map(|entry| entry.path().strip_prefix(folder).unwrap().to_owned()).collect()
}

pub type Contents = BTreeMap<PathBuf, Vec<u8>>;

/// The contents of each file at or under `path`, by relative name. Files that record times are left out.
pub fn contents(path: &Path) -> Contents {
    let has_times = |part: &OsStr| part == ".git" || part.to_string_lossy().contains(".luasf-seal.json");
    let is_content = |name: &PathBuf| !name.iter().any(has_times);
    let read = |name: PathBuf| (fs::read(PathBuf::from_iter(path.join(&name).components())).unwrap(), name);
    files_under(path).into_iter().filter(is_content).map(read).map(|(bytes, name)| (name, bytes)).collect()
}

pub fn sha256(bytes: impl AsRef<[u8]>) -> String {
    hex::encode(Sha256::digest(bytes))
}

/// Incompressible text, 64 bytes for each of `lines`.
pub fn noise(lines: u32) -> String {
    (0..lines).map(|line| sha256(line.to_le_bytes())).collect()
}

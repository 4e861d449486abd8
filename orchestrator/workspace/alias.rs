//! Works around folder names that CMake misreads, with a symbolic link.

use std::path::PathBuf;

use anyhow::Result;

/// Returns `folder` if CMake can handle its path, or else a link to it in the cache.
#[cfg(unix)]
pub fn plain_path(folder: PathBuf) -> Result<PathBuf> {
    use crate::error::Hint;
    use crate::files;

    /// Characters that CMake takes for list separators, quotes, globs or generator expressions, or that split linker
    /// flags.
    const MISREAD: &[char] = &['"', ';', '\\', '$', '#', '<', '>', '|', ',', ':', '*', '?', '[', ']', '\n'];
    let is_plain = |path: &std::path::Path| path.to_str().is_some_and(|text| !text.contains(MISREAD));
    if is_plain(&folder) {
        return Ok(folder);
    }
    let name = crate::hash::sha256(folder.as_os_str().as_encoded_bytes());
    let link = super::cache_dir()?.join("links-1").join(&name[..16]);
    if !is_plain(&link) {
        return Err(anyhow::anyhow!("CMake can read neither the workspace's path nor the cache's, {}", link.display())
            .hint("set LUASF_CACHE_DIR to a path of letters, digits and spaces"));
    }
    fs_err::create_dir_all(&folder)?;
    let leads_there = || fs_err::read_link(&link).is_ok_and(|target| target == folder);
    if !leads_there() {
        let _lock = files::Lock::acquire(&link.with_extension("lock"), "the cache")?;
        // In a cache that was archived and restored, the link may have become a copy of the folder.
        if !leads_there() {
            files::remove(&link)?;
            fs_err::os::unix::fs::symlink(&folder, &link)?;
        }
    }
    Ok(link)
}

/// Windows needs a privilege to create a link, and forbids most of the misread characters anyway.
#[cfg(not(unix))]
pub fn plain_path(folder: PathBuf) -> Result<PathBuf> {
    Ok(folder)
}

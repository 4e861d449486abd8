//! The real SFML and Lua: Debian's from ci/sysroot.sh, or on other systems those that versions.conf pins.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use super::binaries::run;
use super::in_checkout;

/// Where ci/sysroot.sh has put SFML and Lua.
pub fn sysroot() -> PathBuf {
    std::env::var_os(SYSROOT).map_or_else(|| in_checkout("target/tools/sysroot-amd64"), PathBuf::from)
}

const SYSROOT: &str = "LUASF_TEST_SYSROOT";

/// The third_party/ of a single `luasf init`, which uses the cache and the mirrors of the user's environment.
static PINNED: LazyLock<PathBuf> = LazyLock::new(|| {
    let workspace = Path::new(env!("CARGO_TARGET_TMPDIR")).join("pinned");
    run(Command::new(env!("CARGO_BIN_EXE_luasf")).arg("-C").arg(&workspace).arg("init"));
    workspace.join("third_party")
});

fn folder(in_sysroot: &str, pinned: &str) -> PathBuf {
    let has_sysroot = cfg!(target_os = "linux") || std::env::var_os(SYSROOT).is_some();
    if has_sysroot { sysroot().join(in_sysroot) } else { PINNED.join(pinned) }
}

/// The folder that holds include/SFML.
pub fn sfml() -> PathBuf {
    folder("usr", "SFML")
}

/// The folder that holds src/lua.h.
pub fn lua() -> PathBuf {
    folder("usr/src/lua", "Lua")
}

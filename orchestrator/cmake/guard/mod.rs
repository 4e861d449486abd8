//! Ends a tool and all its children when `luasf` ends, however that happens: a kill runs no handler of ours.
//!
//! A small guard process does the ending. It learns of the end of `luasf` when its input closes, and it shares the
//! workspace's lock, so that the next run waits until the tool is gone.

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod system;

use std::fs::File;
use std::sync::OnceLock;

pub use self::system::*;
use crate::files::Lock;

static WORKSPACE_LOCK: OnceLock<File> = OnceLock::new();

/// Keeps `lock` until this process and every tool that it starts have ended.
pub fn hold(lock: Lock) {
    WORKSPACE_LOCK.get_or_init(|| lock.into_file());
}

fn share_lock() -> std::io::Result<Option<File>> {
    WORKSPACE_LOCK.get().map(File::try_clone).transpose()
}

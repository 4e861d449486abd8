//! Ends a tool and all its children when `luasf` ends, however that happens: a kill runs no handler of ours.
//!
//! A small guard process does the ending. It learns of the end of `luasf` when its input closes, and it shares the
//! workspace's lock, so that the next run waits until the tool is gone.

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod system;

use std::ffi::OsStr;
use std::path::Path;

pub use self::system::*;

/// A tool's command line, for `Guard::start`.
pub fn command(program: &Path, arguments: &[impl AsRef<OsStr>]) -> anyhow::Result<duct::Expression> {
    crate::ui::command(program, arguments);
    system::wrap(program, arguments.iter().map(AsRef::as_ref))
}

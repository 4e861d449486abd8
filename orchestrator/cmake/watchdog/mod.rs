//! Stops a build tool and its children when `luasf` exits, even if `luasf` is killed and runs no handler.
//!
//! A small watchdog process does this. It notices the exit when its standard input closes. It shares the workspace's
//! lock, so the next run waits until the tool is gone.

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod system;

use std::ffi::OsStr;
use std::path::Path;

pub use self::system::*;

/// Builds a tool's command line for `Watchdog::start`.
pub fn command(program: &Path, arguments: &[impl AsRef<OsStr>]) -> anyhow::Result<duct::Expression> {
    crate::ui::command(program, arguments);
    system::wrap(program, arguments.iter().map(AsRef::as_ref))
}

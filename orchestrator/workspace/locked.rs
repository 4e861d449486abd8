//! The right to write in a workspace.

use std::io::{self, ErrorKind};
use std::path::PathBuf;

use anyhow::Result;

use super::{Workspace, cache_dir};
use crate::files::{self, Lock};

/// Keeps other `luasf` processes out until it is dropped and the tools that share its lock have ended.
#[derive(derive_more::Deref)]
pub struct Locked<'a> {
    #[deref(forward)]
    workspace: &'a Workspace,
    pub lock: Lock,
    scratch: PathBuf,
}

impl<'a> Locked<'a> {
    /// Waits until no other `luasf` is writing in the workspace.
    pub fn new(workspace: &'a Workspace) -> Result<Self> {
        Self::with_scratch(workspace, workspace.state(""), "this workspace")
    }

    /// For a command that writes only temporary files. Those of a read-only workspace go to the cache.
    pub fn for_scratch(workspace: &'a Workspace) -> Result<Self> {
        let is_read_only = |error: &anyhow::Error| {
            let kind = error.downcast_ref().map(io::Error::kind);
            matches!(kind, Some(ErrorKind::PermissionDenied | ErrorKind::ReadOnlyFilesystem))
        };
        match Self::new(workspace) {
            Err(error) if is_read_only(&error) => {
                Self::with_scratch(workspace, cache_dir()?.join("scratch-1"), "the cache")
            }
            outcome => outcome,
        }
    }

    fn with_scratch(workspace: &'a Workspace, scratch: PathBuf, what: &str) -> Result<Self> {
        Ok(Self { workspace, lock: Lock::acquire(&scratch.join("lock"), what)?, scratch })
    }

    /// The path of a file that later runs find again, and that can be written also if the workspace is read-only.
    pub fn kept(&self, name: &str) -> PathBuf {
        self.scratch.join(name)
    }

    /// A free path for temporary files. They stay until the next run asks for the same name.
    pub fn scratch(&self, name: &str) -> PathBuf {
        files::scratch(&self.scratch.join(name))
    }
}

//! The workspace's lock. Every function that writes in the workspace takes it as proof of exclusive access.

use std::io::{self, ErrorKind};
use std::path::PathBuf;

use anyhow::Result;

use super::{Workspace, cache_dir};
use crate::files::{self, Lock};

/// A workspace that no other `luasf` can use until this value is dropped and the tools that share its lock have exited.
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

    /// Locks for a command that writes only temporary files. If the workspace is read-only, they go to the cache.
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

    /// The path of a file that persists between runs. It is writable even if the workspace is read-only.
    pub fn persistent(&self, name: &str) -> PathBuf {
        self.scratch.join(name)
    }

    /// An unused path for temporary files. They remain until a later run asks for the same name.
    pub fn scratch(&self, name: &str) -> PathBuf {
        files::scratch(&self.scratch.join(name))
    }
}

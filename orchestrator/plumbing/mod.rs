//! Files, hashes, archives, the network and the terminal. Nothing here knows SFML or the workspace.

pub mod error;
pub mod extract;
pub mod files;
pub mod hash;
pub mod host;
pub mod http;
#[cfg(windows)]
pub mod job;
pub mod retry;
pub mod ui;

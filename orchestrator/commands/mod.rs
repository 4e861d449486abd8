//! One file a command: its arguments, its help, and the steps that it runs.

pub mod completions;
pub mod init;

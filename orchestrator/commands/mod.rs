//! One file a command: its arguments, its help, and the steps that it runs.

pub mod all;
pub mod build;
pub mod collect;
pub mod completions;
pub mod doctor;
pub mod generate;
pub mod init;
pub mod pack;
pub mod pin;
pub mod run;

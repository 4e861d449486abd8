//! One file a command: its arguments, its help, and the steps that it runs.

pub mod all;
pub mod bind;
pub mod build;
pub mod check;
pub mod ci;
pub mod collect;
pub mod completions;
pub mod doctor;
pub mod generate;
pub mod init;
pub mod matrix;
pub mod new;
pub mod pack;
pub mod pin;
pub mod release;
pub mod run;
mod words;

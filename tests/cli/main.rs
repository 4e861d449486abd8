//! Runs the real `luasf` binary, in folders and against servers that each test sets up.

mod binding;
mod callbacks;
mod check;
mod faults;
mod manual;
mod matrix;
#[cfg(target_os = "linux")]
mod mobile;
mod pack;
mod pipeline;
mod release;
mod running;
mod shipping;
mod sources;
mod spec;
mod support;
mod targets;
mod usage;
#[cfg(target_os = "linux")]
mod workflows;

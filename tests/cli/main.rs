//! Runs the real `luasf` binary, in folders and against servers that each test sets up.

// Some helpers in support/ are used only by tests that need Linux.
#![cfg_attr(not(target_os = "linux"), allow(dead_code))]

mod binding;
mod callbacks;
mod check;
mod faults;
#[cfg(target_os = "linux")]
mod freshness;
mod games;
mod host;
mod manual;
mod matrix;
#[cfg(target_os = "linux")]
mod mobile;
mod pack;
mod pipeline;
mod release;
mod running;
#[cfg(target_os = "linux")]
mod sccache;
mod ship;
#[cfg(target_os = "linux")]
mod shipping;
mod sources;
mod spec;
mod structure;
mod support;
mod targets;
#[cfg(target_os = "linux")]
mod unity;
mod usage;
#[cfg(target_os = "linux")]
mod workflows;

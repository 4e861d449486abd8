//! Runs the real `luasf` binary, in folders and against servers that each test sets up.

mod binding;
mod build_faults;
mod callbacks;
mod check;
mod manual;
mod matrix;
mod pack;
mod pipeline;
mod release;
mod running;
mod shipping;
mod sources;
mod support;
mod targets;
mod usage;

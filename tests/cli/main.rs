//! Runs the real `luasf` binary, in folders and against servers that each test sets up.

mod pack;
mod support;
mod usage;

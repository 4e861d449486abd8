//! Runs the real `luasf` binary, in folders and against servers that each test sets up.

mod check;
mod matrix;
mod pack;
mod release;
mod support;
mod usage;

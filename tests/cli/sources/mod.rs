//! `init` and `pin`, against real repositories and servers on loopback.

mod configuration;
mod dependencies;
mod edits;
#[cfg(unix)]
mod faults;
mod fetching;
mod fixture;
mod network;
mod servers;
mod variants;

//! `init` and `pin`, against real repositories and servers on loopback.

mod configuration;
mod dependencies;
mod edits;
mod fetching;
pub mod fixture;
mod network;
pub mod servers;
mod variants;

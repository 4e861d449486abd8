//! The values that the steps hand to each other.

pub mod info;
pub mod platform;
pub mod variant;

//! The values that the steps share.

pub mod info;
pub mod platform;
pub mod variant;

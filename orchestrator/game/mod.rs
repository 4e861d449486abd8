//! A game is a folder with a main.lua. This module makes, reads, builds and runs such folders.

#![allow(dead_code, unused_imports, reason = "`run` and `ship` are about to use these")]

mod build;
mod contents;
mod folder;
mod package;
mod template;

pub use self::folder::{Game, LINK, SHIPPED_FOLDER, why_windows_refuses};
pub use self::package::Package;
pub use self::template::{add_package, first_commands, write_project};

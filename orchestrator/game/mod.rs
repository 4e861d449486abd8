//! Creates, reads, builds and runs games. A game is a folder with a main.lua.

mod build;
mod contents;
mod folder;
mod local;
mod package;
mod run;
mod template;
mod watch;

pub use self::build::Purpose;
pub use self::folder::{Game, LINK, SHIPPED_FOLDER, why_windows_refuses};
pub use self::local::{add_local_settings, add_package, first_commands, package_of};
pub use self::package::{OWN_PACKAGE, Package};
pub use self::run::{name_game_of, refresh_stubs};
pub use self::template::{Template, add_stubs};
pub use self::watch::{Scope, watch};

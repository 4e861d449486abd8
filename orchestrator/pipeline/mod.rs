//! The steps from verified sources to a package. Each is skipped when its inputs are unchanged.

mod build;
mod collect;
pub mod doctor;
mod generate;
mod layout;
pub mod run;
mod summary;

pub use self::build::{Build, Options, Plan};
pub use self::collect::collect;
pub use self::generate::generate;
pub use self::layout::Layout;
pub use self::summary::Summary;

//! The steps from verified sources to a package. Each is skipped when its inputs are unchanged.

mod borrow;
mod build;
mod collect;
mod compile;
pub mod doctor;
mod generate;
pub mod latest;
mod layout;
pub mod run;
mod step;
mod summary;

use anyhow::Result;

pub use self::build::{Build, Options, Plan};
pub use self::collect::{collect, require_collected};
pub use self::generate::{generate, require_generated, sfml_rules, sfml_rules_sha256};
pub use self::layout::Layout;
pub use self::summary::Summary;
use crate::cmake::Config;
use crate::sources;
use crate::variant::Variant;
use crate::workspace::{Locked, Settings};

/// Fetches the sources, then builds and collects the package for the target in `settings`.
pub fn make_package(
    workspace: &Locked,
    settings: &Settings,
    variant: Variant,
    config: Config,
    options: &Options,
    summary: &mut Summary,
) -> Result<()> {
    let plan = Plan::new(workspace, &settings.choices, variant, config, options)?;
    let sources = sources::init(workspace, settings, variant, false)?;
    let build = plan.execute(&sources, summary)?;
    summary.record(|| collect(workspace, &sources, &build).map(Some))
}

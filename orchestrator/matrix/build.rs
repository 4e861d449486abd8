//! `luasf all --matrix`: builds, packs and checks the rows that this machine can build.

use anyhow::{Result, anyhow, ensure};
use luasf::config;

use super::Row;
use crate::cmake::Config;
use crate::error::{self, Hint};
use crate::pack::{self, Request, Selection};
use crate::pipeline::{self, Options, Summary, doctor};
use crate::targets::{Target, Toolchain};
use crate::workspace::{Locked, Settings};
use crate::{check, sources, ui};

/// The settings that all rows are built with.
pub struct Builder<'a> {
    pub workspace: &'a Locked<'a>,
    pub settings: &'a Settings,
    pub config: Config,
    pub options: &'a Options,
    pub replace: bool,
}

impl Builder<'_> {
    /// Builds the named rows, and fails if one cannot be built. With no `names`, builds every row that this machine
    /// can, and lists the others.
    pub fn build(&self, names: &[String]) -> Result<()> {
        let all = super::load(self.workspace)?;
        let mut rows = if names.is_empty() { Vec::from_iter(&all) } else { pick(&all, names)? };
        // Sorting by variant checks each variant out only once.
        rows.sort_by_key(|row| row.variant);

        let (mut summary, mut skipped, mut failed) = (Summary::default(), Vec::new(), Vec::new());
        for row in &rows {
            let obstacle = if names.is_empty() && !row.is_source() { self.obstacle(row) } else { Ok(None) };
            if let Ok(Some(reason)) = obstacle {
                skipped.push(format!("{}: {reason}", row.name));
            } else if let Err(failure) = obstacle.and_then(|_| self.build_row(row, &mut summary)) {
                error::report(&failure.context(format!("cannot build the row {}", row.name)));
                failed.push(row.name.as_str());
            }
        }
        summary.print(self.workspace)?;
        skipped.iter().for_each(|row| ui::status("Skipped", row));
        ensure!(failed.is_empty(), "these rows failed: {}", failed.join(", "));
        ensure!(skipped.len() < rows.len(), "this machine can build no row of matrix.yaml");
        Ok(())
    }

    /// The reason why this machine cannot build the row, if there is one.
    fn obstacle(&self, row: &Row) -> Result<Option<anyhow::Error>> {
        let Self { workspace, settings, options, .. } = *self;
        let target = Target::load(workspace, &row.target)?;
        if let Err(reason) = Toolchain::resolve(&settings.choices, &target) {
            return Ok(Some(reason));
        }
        // The system libraries that are needed depend on the variant's sources.
        let sfml = sources::init(workspace, settings, row.variant, false)?.sfml;
        let examined = doctor::examine(workspace, &settings.choices, &target, &sfml.root, &options.cmake_args)?;
        Ok(examined.0.into_iter().find_map(Result::err))
    }

    fn build_row(&self, row: &Row, summary: &mut Summary) -> Result<()> {
        ui::status("Starting", format_args!("the row {}", row.name));
        let Self { workspace, config, options, replace, .. } = *self;
        let mut settings = self.settings.clone();
        let selection = if row.is_source() {
            pipeline::generate(workspace, &sources::init(workspace, &settings, row.variant, false)?)?;
            Selection::Source
        } else {
            settings.choices.target = Some(row.target.clone());
            // The next row overwrites the package, so the summary lists only the archives.
            pipeline::make_package(workspace, &settings, row.variant, config, options, &mut Summary::default())?;
            Selection::Embedded
        };
        let archives = pack::pack(workspace, &Request { selection, formats: row.formats.clone(), replace }, summary)?;
        check::check_all(workspace, &settings.choices, &archives).map(drop)
    }
}

fn pick<'a>(rows: &'a [Row], names: &[String]) -> Result<Vec<&'a Row>> {
    let find = |name: &String| {
        rows.iter().find(|row| row.name.eq_ignore_ascii_case(name)).ok_or_else(|| {
            anyhow!("unknown row `{name}`{}", config::did_you_mean(name, rows.iter().map(|row| row.name.as_str())))
                .hint("`luasf matrix` lists the rows")
        })
    };
    names.iter().map(find).collect()
}

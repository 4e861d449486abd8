//! Builds, packs and checks the rows that this machine can.

use anyhow::{Context, Result, anyhow, ensure};
use luasf::config;

use super::Row;
use crate::cmake::Config;
use crate::error::{self, Hint};
use crate::pack::{self, Request, Selection};
use crate::pipeline::{self, Options, Summary, doctor};
use crate::targets::{Target, Toolchain};
use crate::workspace::{Locked, Settings};
use crate::{check, sources, ui};

/// With no `names`, takes every row, and lists those that cannot be built here. A row that is named must be built.
pub fn build(
    workspace: &Locked,
    settings: &Settings,
    names: &[String],
    config: Config,
    options: &Options,
) -> Result<()> {
    let all = super::load(workspace)?;
    let mut rows = if names.is_empty() { Vec::from_iter(&all) } else { pick(&all, names)? };
    // Each variant is checked out once.
    rows.sort_by_key(|row| row.variant);

    let (mut summary, mut skipped, mut failed) = (Summary::default(), Vec::new(), Vec::new());
    for row in &rows {
        let obstacle = if names.is_empty() { obstacle(workspace, settings, row, options) } else { Ok(None) };
        let outcome = obstacle.and_then(|obstacle| match obstacle {
            Some(reason) => {
                skipped.push(format!("{}: {reason}", row.name));
                Ok(())
            }
            None => build_row(workspace, settings, row, config, options, &mut summary),
        });
        if let Err(failure) = outcome {
            error::report(&failure.context(format!("cannot build the row {}", row.name)));
            failed.push(row.name.as_str());
        }
    }
    summary.print(workspace)?;
    skipped.iter().for_each(|row| ui::status("Skipped", row));
    ensure!(failed.is_empty(), "these rows failed: {}", failed.join(", "));
    ensure!(skipped.len() < rows.len(), "this machine can build no row of matrix.yaml");
    Ok(())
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

/// What this machine lacks for the row.
fn obstacle(workspace: &Locked, settings: &Settings, row: &Row, options: &Options) -> Result<Option<anyhow::Error>> {
    if row.is_source() {
        return Ok(None);
    }
    let target = Target::load(workspace, &row.target)?;
    if let Err(reason) = Toolchain::resolve(&settings.choices, &target) {
        return Ok(Some(reason));
    }
    // Which system libraries are needed depends on the SFML.
    let sfml = sources::init(workspace, settings, row.variant, false)?.sfml;
    Ok(doctor::examine(workspace, &settings.choices, &target, &sfml.root, &options.cmake_args)?
        .0
        .into_iter()
        .find_map(Result::err))
}

fn build_row(
    workspace: &Locked,
    settings: &Settings,
    row: &Row,
    config: Config,
    options: &Options,
    summary: &mut Summary,
) -> Result<()> {
    ui::status("Starting", format_args!("the row {}", row.name));
    let mut settings = settings.clone();
    let selection = if row.is_source() {
        pipeline::generate(workspace, &sources::init(workspace, &settings, row.variant, false)?)?;
        Selection::Source
    } else {
        settings.choices.target = Some(row.target.clone());
        // The next row replaces these files, so only the archives are listed.
        pipeline::make_package(workspace, &settings, row.variant, config, options, &mut Summary::default())?;
        Selection::Embedded
    };
    let archives = pack::pack(workspace, &Request { selection, formats: row.formats.clone() }, summary)?;
    for (archive, planned) in archives.iter().zip(&row.archives) {
        let made = archive.file_name().context("an archive has no name")?;
        ensure!(made == planned.as_str(), "the toolchain made {}, but the plan is {planned}", made.display());
    }
    check::check_all(workspace, &settings.choices, &archives).map(drop)
}

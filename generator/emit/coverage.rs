//! Renders coverage.json, which lists every public declaration as bound, excluded or skipped.

use anyhow::Result;
use serde::Serialize;

use crate::model::{CoverageEntry, Module, Status};

#[derive(Default, Serialize)]
struct Report<'a> {
    bound: Vec<&'a CoverageEntry>,
    excluded: Vec<&'a CoverageEntry>,
    skipped: Vec<&'a CoverageEntry>,
    guarded: &'a [String],
}

pub fn report(module: &Module) -> Result<String> {
    let mut report = Report { guarded: &module.guarded, ..Report::default() };
    for entry in &module.coverage {
        match entry.status {
            Status::Bound { .. } => report.bound.push(entry),
            Status::Excluded { .. } => report.excluded.push(entry),
            Status::Skipped { .. } => report.skipped.push(entry),
        }
    }
    Ok(serde_json::to_string_pretty(&report)? + "\n")
}

//! Checks that a Linux package needs no newer glibc than its target and its build-info.json state.

use std::path::Path;

use anyhow::Result;

use crate::cmake::Version;
use crate::info::PackageInfo;
use crate::provenance::runtimes::{self, GLIBC};
use crate::targets::Target;
use crate::workspace::Workspace;

pub fn problems(workspace: &Workspace, root: &Path, info: &PackageInfo) -> Result<Vec<String>> {
    let version = |text: &String| text.parse::<Version>().ok();
    let Some(needed) = runtimes::needed_by(root)?.get(GLIBC).and_then(version) else { return Ok(Vec::new()) };
    // A package from another workspace may have a target that this one does not know.
    let is_known = Target::names(workspace)?.contains(&info.target);
    let stated = if is_known { Target::load(workspace, &info.target)?.glibc } else { None };
    let recorded = info.needs.get(GLIBC).and_then(version);
    let limits = [(format!("the target {}", info.target), stated), (PackageInfo::FILE.to_owned(), recorded)];
    let problem = |(source, limit): (String, Option<Version>)| {
        limit
            .filter(|limit| needed > *limit)
            .map(|limit| format!("bin/ needs glibc {needed}, but {source} states {limit}"))
    };
    Ok(limits.into_iter().filter_map(problem).collect())
}

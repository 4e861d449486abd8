//! Runs a CMake project's tests on an embedded archive, for `luasf check --tests`.

use std::path::Path;

use anyhow::{Context, Result};

use super::consumer::Consumer;
use crate::cmake::child;
use crate::extract;
use crate::info::PackageInfo;
use crate::pack::Format;
use crate::ui::{self, Task};
use crate::workspace::{Choices, Locked};

/// Builds the CMake `project` against `archive`, which must have passed its check, and runs CTest.
pub fn run_tests(workspace: &Locked, choices: &Choices, archive: &Path, project: &Path) -> Result<()> {
    let name = archive.file_name().unwrap_or_default().to_string_lossy();
    let (stem, _) = Format::split(&name).context("that is not the name of an archive")?;
    let scratch = workspace.scratch("tests");
    let task = Task::start("Testing", &name);
    extract::unpack(archive, &scratch.join("files"))?;

    let package = &scratch.join("files").join(stem);
    let consumer = Consumer::new(workspace, choices, package, &PackageInfo::read(package)?)?.runnable()?;
    let ctest = consumer.build(project.to_owned(), scratch.join("build"), &task).context("the tests do not build")?;

    let log = scratch.join("tests.log");
    let outcome = child::run_logged(&ctest, &workspace.lock, &log, &task);
    // The log is printed after a success too, because it lists the tests that were left out.
    ui::data(fs_err::read_to_string(&log)?.trim_end())?;
    outcome?;
    task.finish("Tested", &name);
    Ok(())
}

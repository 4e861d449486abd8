use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};

use crate::error::Hint;
use crate::pack::{self, Format};
use crate::workspace::{Choices, Locked, Workspace, plain_path};
use crate::{check, files};

/// Extract archives elsewhere, and prove that they are whole and that they work
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  luasf check\n  luasf check downloads/LuaSF-embedded-Windows-x64-MSVC.zip")]
pub struct Args {
    /// The archives to check [default: all in output/packages]
    #[arg(value_name = "ARCHIVE")]
    archives: Vec<PathBuf>,

    /// Also build the CMake project in DIR against each embedded archive, and run its tests
    #[arg(long, value_name = "DIR", value_hint = clap::ValueHint::DirPath)]
    tests: Option<PathBuf>,
}

impl Args {
    pub fn run(mut self, workspace: &Workspace) -> Result<()> {
        let workspace = &Locked::for_scratch(workspace)?;
        if self.archives.is_empty() {
            let folder = pack::folder(workspace);
            let names = files::list(&folder)?.into_iter().filter(|name| Format::split(name).is_some());
            self.archives = names.filter(|name| !name.starts_with('.')).map(|name| folder.join(name)).collect();
        }
        if self.archives.is_empty() {
            return Err(anyhow!("there are no archives to check").hint("run `luasf pack`, or name an archive"));
        }
        let project = self.tests.map(|folder| project_in(workspace, &folder)).transpose()?;
        let choices = &Choices::remembered(workspace)?;
        let checked = check::check_all(workspace, choices, &self.archives)?;
        let Some(project) = project else { return Ok(()) };

        ensure!(checked.iter().any(|it| it.package.is_some()), "--tests needs an embedded archive to run on");
        for (archive, _) in self.archives.iter().zip(checked).filter(|(_, checked)| checked.package.is_some()) {
            check::run_tests(workspace, choices, archive, &project)
                .with_context(|| format!("{} failed its tests", archive.display()))?;
        }
        Ok(())
    }
}

/// A path to the project that CMake can handle. If the workspace is reached through a link, a project inside it is too,
/// so that the project's relative paths still work.
fn project_in(workspace: &Workspace, folder: &Path) -> Result<PathBuf> {
    ensure!(folder.join("CMakeLists.txt").is_file(), "--tests {} has no CMakeLists.txt", folder.display());
    let folder = dunce::canonicalize(folder)?;
    plain_path(match folder.strip_prefix(dunce::canonicalize(workspace.root())?) {
        Ok(inside) => workspace.root().join(inside),
        Err(_) => folder,
    })
}

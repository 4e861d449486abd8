//! Configures and compiles one CMake project as a step.
//!
//! Build tools compare modification times. They miss a replaced compiler, an input with an old date and a damaged
//! output, so the files that such a change makes stale are deleted before the build tool starts.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};

use super::borrow::{self, DEPENDENCIES};
use super::step::{Change, Role, Step};
use crate::cmake::{self, Inputs, Project};
use crate::error::Hint;
use crate::files::{self, ChangeKind, has_extension};
use crate::ui::{self, Task};
use crate::workspace::Locked;

/// The only step value whose change keeps the object files, because the build tool detects changed command lines
/// itself.
const ARGUMENTS: &str = "the list of CMake arguments";
/// Programs that a build may take from PATH: CMake's default compilers, and the assembler and linker that they start.
const ON_PATH: [&str; 4] = ["cc", "c++", "as", "ld"];

/// The path of the step record for a build folder.
pub fn record(folder: &Path) -> PathBuf {
    cmake::state(folder, "built.json")
}

/// Adds the inputs that every CMake build has to `step`.
pub fn declare<'a>(step: Step<'a>, project: &Project) -> Step<'a> {
    let step = cmake::environment().fold(step, |step, (name, value)| step.value(&name, value));
    let step = step.value(ARGUMENTS, &project.arguments).value("the generator", &project.generator);
    step.value("CMake's path", &project.cmake).reads(Role::Tool, [&project.cmake]).reads(Role::Tool, ON_PATH)
}

/// Configures `project` if necessary and builds it, unless `step` is up to date.
///
/// `inspect` validates the configured project, and returns the files that must exist after the build.
pub fn run(
    workspace: &Locked,
    step: Step,
    project: &Project,
    title: &str,
    jobs: Option<usize>,
    inspect: impl Fn() -> Result<Vec<PathBuf>>,
) -> Result<()> {
    let folder = &project.folder;
    step.run_prepared(
        workspace,
        |changes| remove_stale(folder, changes),
        |must_configure, report| {
            let mut compile = || -> Result<()> {
                if must_configure {
                    // CMake writes this file only for the configuration that it was really given.
                    files::remove(&folder.join(format!("build-info-{}.json", project.config)))?;
                    configure(workspace, project, title).with_context(|| format!("cannot configure {title}"))?;
                }
                report.paths.add(Role::Setting, borrow::headers(folder));
                inspect()?;
                let task = Task::start("Building", title);
                let built = project.build(jobs, &task).with_context(|| format!("cannot build {title}"));
                let inputs = Inputs::of(project).map(|inputs| {
                    report.paths.add(Role::Setting, inputs.scripts);
                    report.paths.add(Role::Lookup, inputs.lookups);
                    report.variables = inputs.variables;
                    // Our own scripts and the pinned sources run programs only to unpack and patch, which is tracked.
                    let ours = [workspace.state(""), workspace.output(), workspace.third_party()];
                    let theirs =
                        inputs.untracked_scripts.iter().find(|script| !ours.iter().any(|it| script.starts_with(it)));
                    report.untracked = theirs.map(|it| format!("luasf cannot tell all that {} reads", it.display()));
                    report.paths.add(Role::Source, inputs.sources);
                    report.paths.add(Role::Tool, inputs.tools);
                    report.paths.add(Role::Tool, inputs.compilers.iter().filter_map(|path| path.file_name()));
                });
                built.and(inputs)?;
                let artifacts = inspect()?;
                require_files(&artifacts)?;
                report.paths.add(Role::Source, artifacts.iter().filter(|path| !path.starts_with(folder)));
                task.finish("Built", title);
                Ok(())
            };
            let outcome = compile();
            // A file that is added to the build folder matters only under `_deps`, so that folder is recorded as a
            // whole and the other outputs one by one.
            let is_own = |name: &String| {
                !["luasf/", "install_manifest", "_deps/"].iter().any(|start| name.starts_with(start))
                    && !name.rsplit('/').take(1).any(files::is_stray)
            };
            let own = files::list(folder)?.into_iter().filter(is_own).chain([DEPENDENCIES.to_owned()]);
            report.paths.add(Role::Output, own.map(|name| folder.join(name)));
            outcome
        },
    )
}

fn configure(workspace: &Locked, project: &Project, title: &str) -> Result<()> {
    let task = Task::start("Configuring", title);
    project.configure(&task)?;
    let borrowed = borrow::borrow(workspace, project, |folder| can_lend(workspace, project, folder))?;
    if !borrowed.is_empty() {
        // Ninja trusts only outputs of commands that it has run, so these targets get a command that does nothing.
        let mut project = project.clone();
        project.arguments.push(format!("-DLUASF_BORROWED_TARGETS={}", borrowed.join(";")));
        project.configure(&task)?;
    }
    Ok(())
}

/// Whether the finished build in `folder` is undamaged, and has the tools, environment and system files that `project`
/// would use now. What differs between variants may have changed, and so may all that only shapes the commands.
fn can_lend(workspace: &Locked, project: &Project, folder: &Path) -> bool {
    let of_variants = [workspace.third_party().join("SFML"), workspace.output()];
    declare(Step::new(workspace, record(folder), ""), project).changes().iter().all(|change| match change {
        Change::NoRecord | Change::Unfinished => false,
        Change::Value(name) => name == ARGUMENTS || name.starts_with("--"),
        Change::Untracked(_) | Change::EarlierStep(_) => true,
        Change::File { role: Role::Setting | Role::Lookup, .. } => true,
        Change::File { role: Role::Source, name, .. } => of_variants.iter().any(|it| Path::new(name).starts_with(it)),
        Change::File { role: Role::Tool | Role::Output, .. } => false,
    })
}

/// Fails if an artifact is missing. A build tool may report success for a link that wrote nothing, and a virus scanner
/// may delete a new program.
fn require_files(artifacts: &[PathBuf]) -> Result<()> {
    match artifacts.iter().find(|path| !path.is_file()) {
        Some(path) => Err(anyhow!("the build reported no error, but {} is missing", path.display())
            .hint("read luasf/build.log in the build folder, and see whether a virus scanner has removed the file")),
        None => Ok(()),
    }
}

/// Deletes the outputs that `changes` made stale, and returns whether CMake must configure the folder again.
fn remove_stale(folder: &Path, changes: &[Change]) -> Result<bool> {
    let present = Vec::from_iter(files::list(folder)?.into_iter().map(|name| folder.join(name)));
    let is_object = |path: &Path| has_extension(path, &["o", "obj"]);
    let is_linked = |path: &Path| {
        let inside = path.strip_prefix(folder).ok().filter(|inside| !inside.starts_with(DEPENDENCIES));
        inside.is_some_and(|inside| inside.iter().any(|part| part == "bin" || part == "lib")) && !is_object(path)
    };
    let is_dependency_source = |path: &Path| {
        let top = path.strip_prefix(folder.join(DEPENDENCIES)).ok().and_then(|inside| inside.iter().next());
        top.is_some_and(|top| top.to_string_lossy().ends_with("-src"))
    };
    let newest = present.iter().filter(|it| is_object(it) || is_linked(it)).filter_map(|it| files::modified(it)).max();

    let (mut must_configure, mut must_link, mut must_empty) = (false, false, false);
    for change in changes {
        match change {
            Change::Unfinished => {
                (must_configure, must_link) = (true, true);
                // A killed build recorded no outputs. The build tool logged each object file after writing it, so a
                // file that changed after the log's last line is incomplete, or was changed by something else.
                let logged = files::modified(&cmake::state(folder, "build.log"));
                let is_suspect = |path: &&PathBuf| files::status_changed(path) > logged;
                present
                    .iter()
                    .filter(|path| is_object(path))
                    .filter(is_suspect)
                    .try_for_each(|path| files::remove(path))?;
                must_empty |= present.iter().filter(|path| is_dependency_source(path)).any(|path| is_suspect(&path));
            }
            Change::Value(name) if name == ARGUMENTS => must_configure = true,
            Change::Untracked(_) => must_configure = true,
            Change::NoRecord | Change::Value(_) => must_empty = true,
            Change::EarlierStep(_) => {}
            Change::File { role, name, verb } => {
                let path = Path::new(name);
                match role {
                    Role::Setting | Role::Lookup => must_configure = true,
                    Role::Source if *verb == ChangeKind::Removed => {}
                    // A new header may shadow another, and the build tool ignores a changed file that is older than its
                    // outputs.
                    Role::Source => {
                        let is_new_header = *verb == ChangeKind::Added && has_extension(path, &["", "h", "hpp", "inl"]);
                        must_empty |= is_new_header || files::modified(path) <= newest;
                    }
                    Role::Output if is_object(path) && path.starts_with(folder) => {
                        files::remove(path)?;
                        // Only the configure step can replace a borrowed object.
                        must_configure |= path.starts_with(folder.join(DEPENDENCIES));
                    }
                    Role::Output if is_linked(path) => must_link = true,
                    Role::Tool | Role::Output => must_empty = true,
                }
            }
        }
    }
    if must_empty {
        ui::detail("Emptying", folder.display());
        files::remove(&record(folder))?;
        files::remove_files(folder)?;
    } else if must_link {
        present.iter().filter(|path| is_linked(path)).try_for_each(|path| files::remove(path))?;
    }
    Ok(must_configure || must_empty)
}

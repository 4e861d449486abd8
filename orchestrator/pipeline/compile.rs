//! Configures and compiles one CMake project as a step.
//!
//! A build tool goes by dates, and knows neither the compiler nor whether its own outputs are whole. So whatever it
//! would wrongly keep is removed before it starts.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};

use super::step::{Change, Role, Step};
use crate::cmake::{self, Inputs, Project};
use crate::error::Hint;
use crate::files::{self, Verb};
use crate::ui::{self, Task};
use crate::workspace::Locked;

/// The one value whose change leaves the object files in place: the build tool compares its commands itself.
const ARGUMENTS: &str = "the list of CMake arguments";
/// CMake looks for the first two by default, and compilers look for the others.
const ON_PATH: [&str; 4] = ["cc", "c++", "as", "ld"];

pub fn record(folder: &Path) -> PathBuf {
    cmake::state(folder, "built.json")
}

pub fn declare<'a>(step: Step<'a>, project: &Project) -> Step<'a> {
    let step = cmake::environment().fold(step, |step, (name, value)| step.value(&name, value));
    let step = step.value(ARGUMENTS, &project.arguments).value("the generator", &project.generator);
    step.value("CMake's path", &project.cmake).reads(Role::Tool, [&project.cmake]).reads(Role::Tool, ON_PATH)
}

/// `inspect` checks the project once it is configured, and names the files that the build must leave or link to.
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
                    let task = Task::start("Configuring", title);
                    project.configure(&task).with_context(|| format!("cannot configure {title}"))?;
                }
                inspect()?;
                let task = Task::start("Building", title);
                let built = project.build(jobs, &task).with_context(|| format!("cannot build {title}"));
                let inputs = Inputs::of(project).map(|inputs| {
                    report.paths.add(Role::Setting, inputs.scripts);
                    report.paths.add(Role::Lookup, inputs.lookups);
                    report.variables = inputs.variables;
                    // What luasf writes or has verified starts programs only to unpack and patch.
                    let ours = [workspace.state(""), workspace.output(), workspace.third_party()];
                    let theirs = inputs.opaque.iter().find(|script| !ours.iter().any(|it| script.starts_with(it)));
                    report.unknowable = theirs.map(|it| format!("luasf cannot tell all that {} reads", it.display()));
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
            // Only among the dependencies' sources does an added file matter, so that folder is listed as a whole.
            let is_own = |name: &String| {
                !["luasf/", "install_manifest", "_deps/"].iter().any(|start| name.starts_with(start))
                    && !name.rsplit('/').take(1).any(files::is_stray)
            };
            let own = files::list(folder)?.into_iter().filter(is_own).chain(["_deps".to_owned()]);
            report.paths.add(Role::Output, own.map(|name| folder.join(name)));
            outcome
        },
    )
}

/// A build tool may report success for a link that wrote nothing, and a virus scanner may take a new program away.
fn require_files(artifacts: &[PathBuf]) -> Result<()> {
    match artifacts.iter().find(|path| !path.is_file()) {
        Some(path) => Err(anyhow!("the build reported no error, but {} is missing", path.display())
            .hint("read luasf/build.log in the build folder, and see whether a virus scanner has removed the file")),
        None => Ok(()),
    }
}

/// Returns whether the folder must be configured.
fn remove_stale(folder: &Path, changes: &[Change]) -> Result<bool> {
    let present = Vec::from_iter(files::list(folder)?.into_iter().map(|name| folder.join(name)));
    let is_object = |path: &Path| has_extension(path, &["o", "obj"]);
    let is_linked = |path: &Path| {
        let inside = path.strip_prefix(folder).ok().filter(|inside| !inside.starts_with("_deps"));
        inside.is_some_and(|inside| inside.iter().any(|part| part == "bin" || part == "lib")) && !is_object(path)
    };
    let newest = present.iter().filter(|it| is_object(it) || is_linked(it)).filter_map(|it| files::modified(it)).max();

    let (mut must_configure, mut must_link, mut must_empty) = (false, false, false);
    for change in changes {
        match change {
            Change::Unfinished => (must_configure, must_link) = (true, true),
            Change::Value(name) if name == ARGUMENTS => must_configure = true,
            Change::Unknowable(_) => must_configure = true,
            Change::NoRecord | Change::Value(_) => must_empty = true,
            Change::EarlierStep(_) => {}
            Change::File { role, name, verb } => {
                let path = Path::new(name);
                match role {
                    Role::Setting | Role::Lookup => must_configure = true,
                    Role::Source if *verb == Verb::Removed => {}
                    // A new header may hide another, and a file with an old date passes for compiled.
                    Role::Source => {
                        let is_new_header = *verb == Verb::Added && has_extension(path, &["", "h", "hpp", "inl"]);
                        must_empty |= is_new_header || files::modified(path) <= newest;
                    }
                    Role::Output if is_object(path) && path.starts_with(folder) => files::remove(path)?,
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

fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    extensions.iter().any(|extension| path.extension().unwrap_or_default() == *extension)
}

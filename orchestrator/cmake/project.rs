//! Configures, builds and installs one CMake build folder.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::{Config, Inputs, child, trace, watchdog};
use crate::files::{self, Lock};
use crate::ui::Task;

/// The environment variables that CMake, compilers and linkers read, apart from those that start with `CMAKE_`.
const ENVIRONMENT: &str = "CC CXX CFLAGS CXXFLAGS LDFLAGS CPATH C_INCLUDE_PATH CPLUS_INCLUDE_PATH LIBRARY_PATH \
                           PKG_CONFIG_PATH MACOSX_DEPLOYMENT_TARGET SDKROOT DEVELOPER_DIR INCLUDE LIB CL _CL_ LINK";

/// The environment variables that are set and can change a build's result.
pub fn environment() -> impl Iterator<Item = (String, String)> {
    let all = std::env::vars_os().map(|(name, value)| (name.display().to_string(), value.display().to_string()));
    all.filter(|(name, _)| match name.strip_prefix("CMAKE_") {
        Some(rest) => rest != "BUILD_PARALLEL_LEVEL",
        None => ENVIRONMENT.split(' ').any(|known| known == name),
    })
}

#[derive(Clone)]
pub struct Project<'a> {
    pub lock: &'a Lock,
    pub cmake: PathBuf,
    pub source: PathBuf,
    pub folder: PathBuf,
    pub config: Config,
    pub generator: Option<String>,
    pub arguments: Vec<String>,
}

impl Project<'_> {
    /// Configures from an empty cache, so that arguments of earlier runs do not persist. Object files are kept.
    pub fn configure(&self, task: &Task) -> Result<()> {
        files::remove(&self.folder.join("CMakeCache.txt"))?;
        Inputs::write_queries(&self.folder)?;
        let ours = [
            format!("-S{}", files::slashed(&self.source)),
            format!("-B{}", files::slashed(&self.folder)),
            format!("-DCMAKE_BUILD_TYPE={}", self.config),
            "--no-warn-unused-cli".to_owned(),
        ];
        let configure = |tracing: &[String]| {
            let arguments = [tracing, &ours, &self.arguments].concat();
            run(&self.cmake, self.lock, &self.folder, arguments, "configure.log", task)
        };
        if trace::is_requested(&self.arguments) { configure(&[]) } else { trace::record(&self.folder, configure) }
    }

    pub fn build(&self, jobs: Option<usize>, task: &Task) -> Result<()> {
        let mut arguments = tool_arguments("--build", &self.folder, self.config);
        let ninja = self.generator.as_ref().is_some_and(|generator| generator.starts_with("Ninja"));
        let serial_by_default = !ninja && std::env::var_os("CMAKE_BUILD_PARALLEL_LEVEL").is_none();
        let cores = || std::thread::available_parallelism().ok().filter(|_| serial_by_default).map(usize::from);
        if let Some(jobs) = jobs.or_else(cores) {
            arguments.extend(["--parallel".to_owned(), jobs.to_string()]);
        }

        // Only Ninja detects an object file that was truncated when a build was killed.
        let unfinished = state(&self.folder, "building");
        if !ninja && unfinished.exists() {
            arguments.push("--clean-first".to_owned());
        }
        files::write(&unfinished, "")?;
        let outcome = run(&self.cmake, self.lock, &self.folder, arguments, "build.log", task);
        files::clean_up(&unfinished);
        outcome
    }
}

/// Installs one component of a finished build folder.
pub fn install(
    cmake: &Path,
    lock: &Lock,
    folder: &Path,
    config: Config,
    component: &str,
    prefix: &Path,
    task: &Task,
) -> Result<()> {
    let mut arguments = tool_arguments("--install", folder, config);
    arguments.extend(["--component", component, "--prefix", &files::slashed(prefix)].map(str::to_owned));
    run(cmake, lock, folder, arguments, "install.log", task)
}

fn tool_arguments(mode: &str, folder: &Path, config: Config) -> Vec<String> {
    [mode, &files::slashed(folder), "--config", &config.to_string()].map(str::to_owned).into()
}

fn run(cmake: &Path, lock: &Lock, folder: &Path, arguments: Vec<String>, log: &str, task: &Task) -> Result<()> {
    let command = ["DESTDIR", "CMAKE_INSTALL_MODE", "NINJA_STATUS", "CLICOLOR_FORCE"]
        .iter()
        .fold(watchdog::command(cmake, &arguments)?, |command, name| command.env_remove(name));
    // By default, ccache identifies a compiler by its size and date, and would miss a replaced one.
    let command =
        command.env("CCACHE_COMPILERCHECK", std::env::var_os("CCACHE_COMPILERCHECK").unwrap_or("content".into()));
    child::run_logged(&command, lock, &state(folder, log), task)
}

/// The path of one of `luasf`'s own files in a build folder.
pub fn state(folder: &Path, name: &str) -> PathBuf {
    folder.join("luasf").join(name)
}

//! One CMake build folder, which is configured again only when its arguments change.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::{Config, child, guard};
use crate::files::{self, Lock};
use crate::hash::Fingerprint;
use crate::ui::Task;

/// CMake reads these on the first configure only.
const ENVIRONMENT: [&str; 9] = [
    "CC",
    "CXX",
    "CFLAGS",
    "CXXFLAGS",
    "LDFLAGS",
    "CMAKE_TOOLCHAIN_FILE",
    "CMAKE_C_COMPILER_LAUNCHER",
    "CMAKE_CXX_COMPILER_LAUNCHER",
    "MACOSX_DEPLOYMENT_TARGET",
];

pub struct Project<'a> {
    pub lock: &'a Lock,
    pub cmake: PathBuf,
    pub source: PathBuf,
    pub folder: PathBuf,
    pub config: Config,
    pub generator: Option<String>,
    pub toolchain_file: Option<PathBuf>,
    pub arguments: Vec<String>,
    /// Names the sources whose file times cannot be trusted to grow, such as a checkout. A change empties the folder.
    /// A project in a scratch folder has none, and leaves what is there.
    pub identity: String,
}

impl Project<'_> {
    fn state(&self, name: &str) -> PathBuf {
        state(&self.folder, name)
    }

    fn configure_arguments(&self) -> Vec<String> {
        let mut arguments = vec![
            format!("-S{}", files::slashed(&self.source)),
            format!("-B{}", files::slashed(&self.folder)),
            format!("-DCMAKE_BUILD_TYPE={}", self.config),
            "--no-warn-unused-cli".to_owned(),
        ];
        arguments.extend(self.arguments.iter().cloned());
        arguments
    }

    fn settings(&self) -> Fingerprint {
        let mut settings = self.folder_identity();
        settings.file(&self.cmake).bytes(self.configure_arguments().join("\0"));
        if let Some(file) = &self.toolchain_file {
            settings.file(file);
        }
        for name in ENVIRONMENT {
            settings.bytes(format!("{:?}", std::env::var_os(name)));
        }
        settings
    }

    fn folder_identity(&self) -> Fingerprint {
        let mut identity = Fingerprint::default();
        identity.bytes(format!("{:?}", (&self.identity, &self.source, &self.folder, &self.generator)));
        identity
    }

    pub fn is_configured(&self) -> bool {
        self.settings().matches(&self.state("configured")) && self.folder.join("CMakeCache.txt").exists()
    }

    /// Says whether the folder is configured, and counts it as not until `build` has succeeded: the build tool may run
    /// CMake again, and leave its files half-written.
    pub fn take_configuration(&self) -> Result<bool> {
        let was_configured = self.is_configured();
        files::remove(&self.state("configured")).map(|()| was_configured)
    }

    /// Configures from an empty cache, so that an argument that is left out is forgotten. Object files stay.
    pub fn configure(&self, step: &Task) -> Result<()> {
        let (identity, identity_stamp) = (self.folder_identity(), self.state("identity"));
        if !self.identity.is_empty() && !identity.matches(&identity_stamp) {
            files::remove(&identity_stamp)?;
            files::remove_files(&self.folder)?;
            identity.record(&identity_stamp)?;
        }
        files::remove(&self.folder.join("CMakeCache.txt"))?;
        self.run(self.configure_arguments(), "configure.log", step)
    }

    pub fn build(&self, jobs: Option<usize>, step: &Task) -> Result<()> {
        let mut arguments = tool_arguments("--build", &self.folder, self.config);
        let ninja = self.generator.as_ref().is_some_and(|generator| generator.starts_with("Ninja"));
        let serial_by_default = !ninja && std::env::var_os("CMAKE_BUILD_PARALLEL_LEVEL").is_none();
        let cores = || std::thread::available_parallelism().ok().filter(|_| serial_by_default).map(usize::from);
        if let Some(jobs) = jobs.or_else(cores) {
            arguments.extend(["--parallel".to_owned(), jobs.to_string()]);
        }

        // Only Ninja can tell a finished object file from one that a kill cut short.
        let unfinished = self.state("building");
        if !ninja && unfinished.exists() {
            arguments.push("--clean-first".to_owned());
        }
        files::write(&unfinished, "")?;
        let outcome = self.run(arguments, "build.log", step);
        files::clean_up(&unfinished);
        outcome.and_then(|()| self.settings().record(&self.state("configured")))
    }

    fn run(&self, arguments: Vec<String>, log: &str, step: &Task) -> Result<()> {
        run(&self.cmake, self.lock, &self.folder, arguments, log, step)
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
    step: &Task,
) -> Result<()> {
    let mut arguments = tool_arguments("--install", folder, config);
    arguments.extend(["--component", component, "--prefix", &files::slashed(prefix)].map(str::to_owned));
    run(cmake, lock, folder, arguments, "install.log", step)
}

fn tool_arguments(mode: &str, folder: &Path, config: Config) -> Vec<String> {
    [mode, &files::slashed(folder), "--config", &config.to_string()].map(str::to_owned).into()
}

fn run(cmake: &Path, lock: &Lock, folder: &Path, arguments: Vec<String>, log: &str, step: &Task) -> Result<()> {
    let command = ["DESTDIR", "CMAKE_INSTALL_MODE", "NINJA_STATUS", "CLICOLOR_FORCE"]
        .iter()
        .fold(guard::command(cmake, arguments)?, |command, name| command.env_remove(name));
    child::run_logged(&command, lock, &state(folder, log), step)
}

/// A file of ours in a build folder.
pub fn state(folder: &Path, name: &str) -> PathBuf {
    folder.join("luasf").join(name)
}

//! An isolated environment for running `luasf`, and the real repositories, servers and libraries that it works with.

pub mod binaries;
mod files;
pub mod git;
pub mod github;
pub mod http;
pub mod package;
pub mod real;
pub mod relay;
pub mod tiny;

use std::path::PathBuf;
use std::process::{Command, Output};

use fs_err as fs;
use tempfile::TempDir;

pub use self::files::{Contents, contents, files_under, in_checkout, native, noise, remove, sha256, write};

/// A workspace, a cache and a home folder that belong to one test.
pub struct Context {
    scratch: TempDir,
    pub workspace: PathBuf,
}

impl Context {
    pub fn new() -> Self {
        Self::named("workspace")
    }

    /// A context whose workspace folder has this name.
    pub fn named(name: &str) -> Self {
        let scratch = tempfile::tempdir_in(dunce::canonicalize(std::env::temp_dir()).unwrap()).unwrap();
        let workspace = scratch.path().join(name);
        fs::create_dir_all(&workspace).unwrap();
        fs::create_dir_all(scratch.path().join("home")).unwrap();
        Self { scratch, workspace }
    }

    /// A path beside the workspace. The names `home` and `cache` are reserved.
    pub fn outside(&self, name: &str) -> PathBuf {
        self.scratch.path().join(name)
    }

    /// A path in the workspace.
    pub fn path(&self, name: &str) -> PathBuf {
        self.workspace.join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        write(&self.path(name), bytes);
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// `luasf ARGS`, started in the workspace and cut off from the user's settings.
    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_luasf"));
        for (name, _) in std::env::vars_os() {
            let upper = name.to_string_lossy().to_uppercase();
            if upper.ends_with("_PROXY") || ["LUASF_", "GIT", "GH_", "XDG_"].iter().any(|it| upper.starts_with(it)) {
                command.env_remove(name);
            }
        }
        command.args(args).current_dir(&self.workspace);
        command.env("HOME", self.outside("home")).env("LUASF_CACHE_DIR", self.outside("cache"));
        command
    }

    pub fn run(&self, args: &[&str]) -> Outcome {
        self.command(args).output().unwrap().into()
    }

    /// The running processes that `command` started, directly or not. They are recognized by the inherited HOME
    /// variable.
    pub fn processes(&self) -> Vec<u32> {
        let mark = format!("HOME={}\0", self.outside("home").display());
        let is_ours = |pid: &u32| {
            fs::read(format!("/proc/{pid}/environ")).is_ok_and(|all| String::from_utf8_lossy(&all).contains(&mark))
        };
        let pids = fs::read_dir("/proc").unwrap().flatten().filter_map(|it| it.file_name().to_str()?.parse().ok());
        pids.filter(is_ours).collect()
    }
}

/// A command for another `program`, with the folder and environment of `command`.
pub fn in_place_of(command: &Command, program: impl AsRef<std::ffi::OsStr>) -> Command {
    let mut other = Command::new(program);
    other.current_dir(command.get_current_dir().unwrap());
    for (name, value) in command.get_envs() {
        match value {
            Some(value) => other.env(name, value),
            None => other.env_remove(name),
        };
    }
    other
}

/// Finds bash, skipping System32's bash.exe, which only launches WSL.
pub fn bash() -> PathBuf {
    let is_wsl = |path: &PathBuf| path.iter().any(|part| part.eq_ignore_ascii_case("System32"));
    which::which_all("bash").unwrap().find(|path| !is_wsl(path)).expect("bash must be on PATH")
}

/// Sends a signal such as `INT` to processes, of which some may have ended.
pub fn signal(name: &str, pids: &[u32]) {
    let mut kill = Command::new("sh");
    kill.args(["-c", "kill -s \"$@\"", "sh", name]).args(pids.iter().map(u32::to_string)).output().unwrap();
}

#[track_caller]
pub fn wait_until(mut condition: impl FnMut() -> bool) {
    let started = std::time::Instant::now();
    while !condition() {
        assert!(started.elapsed().as_secs() < 300, "it never happened");
        std::thread::sleep(std::time::Duration::from_millis(20));
    }
}

/// How a run ended.
#[derive(Debug)]
pub struct Outcome {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for Outcome {
    fn from(output: Output) -> Self {
        // C programs end their lines with CRLF on Windows.
        let text = |bytes| String::from_utf8_lossy(bytes).replace(if cfg!(windows) { "\r\n" } else { "\n" }, "\n");
        Self { code: output.status.code(), stdout: text(&output.stdout), stderr: text(&output.stderr) }
    }
}

impl Outcome {
    #[track_caller]
    pub fn succeeds(self) -> Self {
        assert_eq!(self.code, Some(0), "{}{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn fails(self) -> Self {
        assert_eq!(self.code, Some(1), "{}{}", self.stdout, self.stderr);
        self
    }

    /// Asserts that stderr has `text`, in which `/` also stands for this system's separator.
    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(native(&self.stderr).contains(&native(text)), "expected {text:?} in:\n{}", self.stderr);
        self
    }
}

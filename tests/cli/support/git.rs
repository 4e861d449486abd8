//! Real git repositories, made with the git command.

use std::path::{Path, PathBuf};
use std::process::Command;

use super::{Outcome, write};

pub struct Repository {
    pub path: PathBuf,
}

impl Repository {
    /// Starts a repository in `path`, which may already hold files.
    pub fn init(path: &Path) -> Self {
        fs_err::create_dir_all(path).unwrap();
        let repository = Self { path: path.to_owned() };
        repository.git(&["init", "--quiet", "--initial-branch=main"]);
        repository
    }

    /// Runs git here, and returns what it printed.
    #[track_caller]
    pub fn git(&self, args: &[&str]) -> String {
        let mut command = Command::new("git");
        command.env("GIT_CONFIG_GLOBAL", self.path.join(".git/no-config")).env("GIT_CONFIG_NOSYSTEM", "1");
        command.args(["-c", "user.name=Test", "-c", "user.email=test@example.invalid"]);
        let output = command.args(args).current_dir(&self.path).output().expect("git must be installed");
        Outcome::from(output).succeeds().stdout.trim().to_owned()
    }

    /// Writes `files`, commits all that is in the folder, and returns the commit's id.
    pub fn commit(&self, files: &[(&str, &str)]) -> String {
        files.iter().for_each(|(name, text)| write(&self.path.join(name), text));
        self.git(&["add", "--all"]);
        self.git(&["commit", "--quiet", "--allow-empty", "--message=Change"]);
        self.git(&["rev-parse", "HEAD"])
    }

    /// Commits, and puts an annotated tag on the commit. A tag of that name is moved.
    pub fn release(&self, tag: &str, files: &[(&str, &str)]) -> String {
        let commit = self.commit(files);
        self.git(&["tag", "--force", "--message=Release", tag]);
        commit
    }
}

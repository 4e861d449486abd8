//! Runs a workflow as GitHub Actions would: each job in a fresh folder, after those that it needs.
//!
//! The `run:` steps go to a real bash. Only `sudo` and `cargo` are stand-ins, and every cache misses.

use std::collections::BTreeMap;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use fs_err as fs;
use serde_json::{Value, json};

use super::artifacts::Artifacts;
use super::expression::{evaluate, expand, is_true, text};
use crate::support::git::Repository;
use crate::support::github::{REPOSITORY, StandIn, TAG, TOKEN};
use crate::support::{Context, Outcome, in_place_of, write};

const SUDO: &str = "#!/bin/sh\necho \"sudo $*\" >>\"$HOME/commands\"\n";
/// A stand-in for cargo, which puts the `luasf` under test where Cargo would.
const CARGO: &str = r#"#!/bin/sh
echo "cargo $*" >>"$HOME/commands"
case $* in
  'build --release --locked') mkdir -p target/release && ln -s "$PROGRAM" target/release/luasf ;;
  'install --locked --git '*' luasf') ln -s "$PROGRAM" "$RUNNER_TEMP/bin/luasf" ;;
  'test --locked') ;;
  *) exit 1 ;;
esac
"#;

pub fn write_program(path: &Path, script: &str) {
    write(path, script);
    fs::set_permissions(path, std::fs::Permissions::from_mode(0o755)).unwrap();
}

/// One run, for the push of a tag.
pub struct Run<'a> {
    /// The context whose workspace is the repository.
    context: &'a Context,
    github: &'a StandIn,
    /// Called with each job's name when the job has ended.
    pub after_job: Box<dyn Fn(&str) + 'a>,
    pub variables: Value,
    pub artifacts: Artifacts,
    /// The result of each job, or of each row of a job with a matrix. A skipped job is absent.
    pub outcomes: BTreeMap<String, Result<(), String>>,
    pub workspaces: BTreeMap<String, PathBuf>,
    /// What the steps printed.
    pub log: String,
    scratch: tempfile::TempDir,
}

/// What a job's steps share.
struct Job {
    folder: PathBuf,
    contexts: Value,
    may_write: bool,
    shell: Value,
}

fn entries(mapping: &Value) -> impl Iterator<Item = (&String, &Value)> {
    mapping.as_object().into_iter().flatten()
}

fn list(value: &Value) -> Vec<Value> {
    value.as_array().cloned().unwrap_or_else(|| Vec::from_iter(Some(value.clone()).filter(|it| !it.is_null())))
}

/// Fails on a workflow key that this model does not implement, so that none is silently ignored.
fn require_known(mapping: &Value, known: &str) {
    entries(mapping).for_each(|(key, _)| assert!(known.split(' ').any(|it| it == key), "`{key}` is not modelled"));
}

impl<'a> Run<'a> {
    pub fn new(context: &'a Context, github: &'a StandIn) -> Self {
        github.state().tags.push(TAG.into());
        let scratch = tempfile::tempdir_in(context.outside("")).unwrap();
        let (artifacts, outcomes, workspaces, log) = Default::default();
        let variables = json!({ "LUASF_GIT": "", "LUASF_REV": "" });
        Self { context, github, after_job: Box::new(|_| {}), variables, artifacts, outcomes, workspaces, log, scratch }
    }

    /// Whether every job succeeded.
    pub fn start(&mut self, file: &str) -> bool {
        self.workflow(file, &json!({}), "")
    }

    /// What `sudo` and `cargo` were asked to do.
    pub fn commands(&self) -> String {
        fs::read_to_string(self.context.outside("home/commands")).unwrap()
    }

    fn read(&self, file: &str) -> Value {
        serde_yaml::from_str(&self.context.read(file)).unwrap()
    }

    fn workflow(&mut self, file: &str, inputs: &Value, prefix: &str) -> bool {
        let workflow = self.read(file);
        let mut passed = BTreeMap::<&str, bool>::new();
        let is_ready = |passed: &BTreeMap<&str, bool>, name: &str, job: &Value| {
            !passed.contains_key(name) && list(&job["needs"]).iter().all(|need| passed.contains_key(&*text(need)))
        };
        while let Some((name, job)) = entries(&workflow["jobs"]).find(|(name, job)| is_ready(&passed, name, job)) {
            require_known(job, "name needs permissions runs-on steps strategy timeout-minutes uses with");
            let may_run = list(&job["needs"]).iter().all(|need| passed[&*text(need)]);
            let rows = job["strategy"]["matrix"]["include"].as_array().cloned().unwrap_or(vec![json!({})]);
            let mut has_passed = may_run;
            for row in rows.iter().filter(|_| may_run) {
                let contexts = json!({ "matrix": row, "inputs": inputs });
                let title = job.get("name").map_or(name.clone(), |title| text(&expand(title, &contexts)));
                has_passed &= self.job(&workflow, job, contexts, &format!("{prefix}{title}"));
            }
            passed.insert(name, has_passed);
        }
        assert_eq!(passed.len(), entries(&workflow["jobs"]).count(), "a job of {file} needs one that is not there");
        passed.values().all(|has_passed| *has_passed)
    }

    fn job(&mut self, workflow: &Value, job: &Value, mut contexts: Value, title: &str) -> bool {
        if let Some(called) = job["uses"].as_str() {
            return self.workflow(called, &expand(&job["with"], &contexts), &format!("{title}/"));
        }
        let folder = self.scratch.path().join(self.workspaces.len().to_string());
        let workspace = folder.join("workspace");
        fs::create_dir_all(&workspace).unwrap();
        write(&folder.join("path"), format!("{}\n", folder.join("bin").display()));
        write_program(&folder.join("bin/sudo"), SUDO);
        write_program(&folder.join("bin/cargo"), CARGO);

        let label = text(&expand(&job["runs-on"], &contexts));
        let systems = [("ubuntu", "Linux"), ("windows", "Windows"), ("macos", "macOS")];
        let (_, os) = systems.into_iter().find(|(start, _)| label.starts_with(start)).unwrap();
        let sha = Repository { path: self.context.workspace.clone() }.git(&["rev-parse", "HEAD"]);
        contexts["runner"] = json!({ "os": os, "arch": if cfg!(target_arch = "aarch64") { "ARM64" } else { "X64" } });
        contexts["github"] = json!({ "workspace": workspace, "sha": sha, "ref_name": TAG, "token": TOKEN });
        contexts["vars"] = self.variables.clone();

        let may_write = job.get("permissions").unwrap_or(&workflow["permissions"])["contents"] == "write";
        let state = Job { folder, contexts, may_write, shell: workflow["defaults"]["run"]["shell"].clone() };
        let outcome = self.steps(&state, &job["steps"], &[&workflow["env"]]);
        let has_passed = outcome.is_ok();
        self.outcomes.insert(title.to_owned(), outcome);
        self.workspaces.insert(title.to_owned(), workspace);
        (self.after_job)(title);
        has_passed
    }

    /// `environments` are the `env:` mappings around the steps, outermost first.
    fn steps(&mut self, job: &Job, steps: &Value, environments: &[&Value]) -> Result<(), String> {
        let workspace = job.folder.join("workspace");
        for step in steps.as_array().unwrap() {
            require_known(step, "env if name run shell uses with");
            if step["if"].as_str().is_some_and(|condition| !is_true(&evaluate(condition, &job.contexts))) {
                continue;
            }
            let environments = [environments, &[&step["env"]]].concat();
            let inputs = || expand(&step["with"], &job.contexts);
            match step["uses"].as_str().map(|action| action.split('@').next().unwrap()) {
                None => self.script(job, step, &environments)?,
                Some("actions/cache" | "mamba-org/setup-micromamba") => {}
                Some("actions/checkout") => {
                    let origin = self.context.workspace.to_str().unwrap();
                    Repository { path: workspace.clone() }.git(&["clone", "--quiet", origin, "."]);
                }
                Some("actions/upload-artifact") => self.artifacts.upload(&inputs(), &workspace)?,
                Some("actions/download-artifact") => self.artifacts.download(&inputs(), &workspace)?,
                Some(local) => {
                    assert!(workspace.join(local).is_dir(), "{local} is not in the job's checkout");
                    let action = self.read(&format!("{local}/action.yml"));
                    self.steps(job, &action["runs"]["steps"], &environments)?;
                }
            }
        }
        Ok(())
    }

    fn script(&mut self, job: &Job, step: &Value, environments: &[&Value]) -> Result<(), String> {
        let Job { folder, contexts, .. } = job;
        let luasf = self.context.command(&[]);
        let mut bash = in_place_of(&luasf, "bash");
        if step.get("shell").unwrap_or(&job.shell) == "bash" {
            bash.args(["--noprofile", "--norc", "-o", "pipefail"]);
        } else {
            assert_ne!(contexts["runner"]["os"], "Windows", "PowerShell would run {step}");
        }
        let script = text(&expand(&step["run"], contexts));
        bash.args(["-e", "-c", &script]).current_dir(folder.join("workspace"));

        let added = fs::read_to_string(folder.join("path")).unwrap();
        let path = added.lines().fold(std::env::var("PATH").unwrap(), |path, first| format!("{first}:{path}"));
        // The stand-in rejects a read-only token like any other wrong token.
        let mut contexts = contexts.clone();
        contexts["github"]["token"] = json!(if job.may_write { TOKEN } else { "read-only" });
        let given = json!({
            "PATH": path, "LUASF_CACHE_DIR": folder.join("user-cache"), "RUNNER_TEMP": folder,
            "RUNNER_OS": contexts["runner"]["os"], "GITHUB_WORKSPACE": contexts["github"]["workspace"],
            "GITHUB_PATH": folder.join("path"), "GITHUB_SHA": contexts["github"]["sha"],
            "GITHUB_API_URL": self.github.url, "GITHUB_REPOSITORY": REPOSITORY,
        });
        for environment in [&[&given], environments].concat() {
            bash.envs(entries(&expand(environment, &contexts)).map(|(name, value)| (name, text(value))));
        }

        let Outcome { code, stdout, stderr } = bash.env("PROGRAM", luasf.get_program()).output().unwrap().into();
        self.log.extend([&*stdout, &*stderr]);
        if code == Some(0) { Ok(()) } else { Err(format!("{script}\n{stdout}{stderr}")) }
    }
}

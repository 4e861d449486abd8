//! Injects faults by real means: signals, strace, a small file system and a failing relay.

use std::ffi::OsStr;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use fs_err as fs;
use proptest::prelude::RngExt;
use proptest::test_runner::TestRng;

use super::step::Step;
use crate::support::relay::Outage;
use crate::support::{Outcome, files_under, in_place_of, remove, signal, write};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fault {
    /// Kills `luasf` alone.
    Kill,
    /// Kills `luasf` and every process that it started, so that compilers leave truncated files.
    KillAll,
    /// Kills at a rename. Results take effect by renames, which a kill at a random time would rarely hit.
    KillAtRename,
    CtrlC,
    FullDisk,
    /// The disk is full before the run starts.
    NoRoom,
    Connection(Outage),
    /// Damages cache entries, and the records by which the workspace skips work.
    Damage,
    SecondRun,
}

pub const FAULTS: [Fault; 10] = [
    Fault::Kill,
    Fault::KillAll,
    Fault::KillAtRename,
    Fault::CtrlC,
    Fault::FullDisk,
    Fault::NoRoom,
    Fault::Connection(Outage::Drop),
    Fault::Connection(Outage::Stall),
    Fault::Damage,
    Fault::SecondRun,
];

/// Runs a command while the folder `$2` is on a file system that has `$1` bytes free. `$3` is a spare mount point.
const ON_SMALL_DISK: &str = r#"set -eu
    room=$1 root=$2 original=$3 workspace=$PWD
    shift 3
    mount --bind "$root" "$original"
    mount -t tmpfs disk "$root"
    cp -aT "$original" "$root"
    mount -o remount,size=$(($(df -B1 --output=used "$root" | tail -n 1) + room)) "$root"
    (cd "$workspace" && TMPDIR=$root/home exec "$@") && status=0 || status=$?
    find "$original" -mindepth 1 -delete
    cp -aT "$root" "$original"
    exit $status"#;

/// Measurements of an undisturbed run, by which a fault can be placed anywhere in the run.
pub struct CleanRun {
    time: Duration,
    /// The name of the system call behind each rename.
    renames: Vec<String>,
    disk_bytes: u64,
    network_bytes: u64,
}

impl CleanRun {
    pub fn of(step: &Step) -> Self {
        step.relay.map(|relay| relay.reset(None));
        let started = Instant::now();
        let trace = tempfile::NamedTempFile::new().unwrap();
        let command = (step.command)();
        let traced = under_strace(&command, &["-o".as_ref(), trace.path().as_os_str()]);
        run(&mut if cfg!(target_os = "linux") { traced } else { command }).succeeds();
        let calls = fs::read_to_string(trace.path()).unwrap();
        let root = step.context.outside("");
        Self {
            time: started.elapsed(),
            renames: calls.lines().filter_map(|line| Some(line.split_once('(')?.0.to_owned())).collect(),
            disk_bytes: files_under(&root).iter().map(|it| root.join(it).metadata().map_or(0, |it| it.len())).sum(),
            network_bytes: step.relay.map_or(0, |relay| relay.reset(None)),
        }
    }
}

impl Fault {
    pub fn applies(self, step: &Step, clean: &CleanRun) -> bool {
        match self {
            // These faults need /proc, GNU env or a mount namespace. `KillAtRename` needs strace to have listed the
            // renames.
            Self::KillAll | Self::CtrlC | Self::FullDisk | Self::NoRoom => cfg!(target_os = "linux"),
            Self::KillAtRename => !clean.renames.is_empty(),
            Self::Connection(_) => step.relay.is_some(),
            Self::Damage => !step.caches.is_empty(),
            _ => true,
        }
    }

    /// Runs the command with this fault at the fraction `share` of the run. Returns whether the fault struck before the
    /// end.
    pub fn strike(self, step: &Step, clean: &CleanRun, share: f64, random: &mut TestRng) -> bool {
        let mut command = (step.command)();
        match self {
            Self::Kill | Self::KillAll | Self::CtrlC => {
                let mut command = if self == Self::CtrlC { interruptible(&command) } else { command };
                let mut luasf = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
                std::thread::sleep(clean.time.mul_f64(share));
                // Windows gives a killed process the status 1, so a failure of its own has to show before the kill.
                assert!(luasf.try_wait().unwrap().is_none_or(|status| status.success()));
                if self == Self::CtrlC {
                    signal("INT", &[luasf.id()])
                } else {
                    luasf.kill().unwrap()
                }
                while self == Self::KillAll && !step.context.processes().is_empty() {
                    signal("KILL", &step.context.processes());
                }
                let status = luasf.wait().unwrap();
                assert!(cfg!(windows) || status.code().is_none_or(|code| code == 0), "{status}");
                !status.success()
            }
            Self::KillAtRename => {
                let earlier = &clean.renames[..=(clean.renames.len() as f64 * share) as usize];
                let call = earlier.last().unwrap();
                let nth = earlier.iter().filter(|other| *other == call).count();
                let inject = format!("--inject={call}:signal=KILL:when={nth}");
                run(&mut under_strace(&command, &[inject.as_ref()])).code.is_none()
            }
            Self::NoRoom => Self::FullDisk.strike(step, clean, 0.0, random),
            Self::FullDisk => {
                // The free space is drawn on a logarithmic scale, because the first writes are the smallest.
                let room = ((2.0 * clean.disk_bytes as f64 / 4096.0).powf(share) as u64 - 1) * 4096;
                let (room, root, spare) = (room.to_string(), step.context.outside(""), tempfile::tempdir().unwrap());
                let words = ["--mount", "--map-root-user", "sh", "-c", ON_SMALL_DISK, "sh", &room].map(OsStr::new);
                let words = [&words[..], &[root.as_os_str(), spare.path().as_os_str()]].concat();
                stopped(run(&mut wrapped("unshare", &words, &command)), "No space left on device")
            }
            Self::Connection(outage) => {
                let relay = step.relay.unwrap();
                relay.reset(Some(((clean.network_bytes as f64 * share) as u64, outage)));
                let outcome = run(command.env("LUASF_TIMEOUT", "0.3"));
                relay.reset(None);
                stopped(outcome, "error: ")
            }
            Self::Damage => {
                let folders = step.caches.iter().map(|folder| step.context.path(folder));
                let files = folders.flat_map(|folder| files_under(&folder).into_iter().map(move |it| folder.join(it)));
                for path in files {
                    if random.random_bool(0.3) {
                        continue;
                    }
                    let mut bytes = fs::read(&path).unwrap();
                    let kept = random.random_range(0..=bytes.len() / 2);
                    if random.random() {
                        bytes.truncate(kept)
                    } else {
                        bytes[kept..].fill(b'0')
                    }
                    remove(&path);
                    write(&path, bytes);
                }
                true
            }
            Self::SecondRun => {
                let mut first = start(&mut command);
                std::thread::sleep(clean.time.mul_f64(share / 4.0));
                let overlaps = first.try_wait().unwrap().is_none();
                for luasf in [start(&mut command), first] {
                    Outcome::from(luasf.wait_with_output().unwrap()).succeeds();
                }
                overlaps
            }
        }
    }
}

/// Whether the run failed. A failure must mention `cause`.
#[track_caller]
fn stopped(outcome: Outcome, cause: &str) -> bool {
    let failed = outcome.code != Some(0);
    if failed {
        outcome.fails().says(cause);
    }
    failed
}

fn start(command: &mut Command) -> Child {
    let started = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn();
    started.unwrap_or_else(|error| panic!("cannot start {command:?}: {error}"))
}

pub fn run(command: &mut Command) -> Outcome {
    start(command).wait_with_output().unwrap().into()
}

/// Restores the default handling of Ctrl-C, which a shell ignores in background jobs and their children.
pub fn interruptible(command: &Command) -> Command {
    wrapped("env", &["--default-signal=INT".as_ref()], command)
}

fn under_strace(command: &Command, options: &[&OsStr]) -> Command {
    wrapped("strace", &[&["--trace=/^rename".as_ref(), "--signal=none".as_ref()], options].concat(), command)
}

/// Wraps `command` as `program words... command`, keeping its folder and environment.
fn wrapped(program: &str, words: &[&OsStr], command: &Command) -> Command {
    let mut outer = in_place_of(command, program);
    outer.args(words).arg(command.get_program()).args(command.get_args());
    outer
}

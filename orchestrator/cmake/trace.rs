//! Traces CMake's configure step to find the inputs that its file API does not report.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};

use anyhow::Result;
use glob::Pattern;
use serde::{Deserialize, Serialize};

use crate::files;

const TRACE: &str = ".cmake/trace.json";
/// A summary of the trace, kept for later builds that skip the configure step.
const SUMMARY: &str = ".cmake/trace-summary.json";

/// The inputs that the trace shows for one CMake script.
#[derive(Default, Serialize, Deserialize)]
pub struct Script {
    pub reads: BTreeSet<String>,
    /// Glob patterns for what `if(EXISTS)` and `file(GLOB)` looked for.
    pub lookups: BTreeSet<String>,
    pub starts_programs: bool,
}

#[derive(Deserialize)]
struct Call {
    file: PathBuf,
    cmd: String,
    args: Vec<String>,
}

/// Whether the user's arguments ask for a trace. CMake writes only one, so `luasf` then does without its own.
pub fn is_requested(arguments: &[String]) -> bool {
    arguments.iter().any(|argument| argument.starts_with("--trace"))
}

/// Calls `configure` with the arguments that turn tracing on, and saves a summary of the trace. The trace itself is
/// deleted, because it is large and may hold secrets.
pub fn record(folder: &Path, configure: impl FnOnce(&[String]) -> Result<()>) -> Result<()> {
    let trace = folder.join(TRACE);
    let redirect = format!("--trace-redirect={}", files::slashed(&trace));
    let configured = configure(&["--trace-expand".into(), "--trace-format=json-v1".into(), redirect]);
    let scripts = configured.and_then(|()| summarize(&trace));
    files::clean_up(&trace);
    files::write(&folder.join(SUMMARY), serde_json::to_vec(&scripts?)?)
}

/// Reads the summary that `record` saved.
pub fn scripts(folder: &Path) -> BTreeMap<PathBuf, Script> {
    serde_json::from_slice(&fs_err::read(folder.join(SUMMARY)).unwrap_or_default()).unwrap_or_default()
}

fn summarize(trace: &Path) -> Result<BTreeMap<PathBuf, Script>> {
    let reads = |mode: &str| ["READ", "STRINGS", "SIZE", "MD5", "SHA"].iter().any(|start| mode.starts_with(start));
    let mut scripts = BTreeMap::<PathBuf, Script>::new();
    for line in BufReader::new(fs_err::File::open(trace)?).split(b'\n') {
        // The first line states the format's version, and is not a call.
        let Ok(Call { file, cmd, args }) = serde_json::from_slice(&line?) else { continue };
        let (beside, script) = (file.with_file_name(""), scripts.entry(file).or_default());
        match (cmd.to_lowercase().as_str(), &args[..]) {
            ("file", [mode, name, ..]) if reads(mode) => drop(script.reads.insert(name.clone())),
            ("file", [mode, _, words @ ..]) if mode.starts_with("GLOB") => {
                let here = PathBuf::from(Pattern::escape(&files::slashed(&beside)));
                for pattern in words.iter().filter(|word| word.contains(['*', '?'])).map(|word| here.join(word)) {
                    let below = pattern.with_file_name("**").join(pattern.file_name().unwrap_or_default());
                    script.lookups.insert(files::slashed(if mode == "GLOB" { &pattern } else { &below }));
                }
            }
            ("if" | "elseif", words) => {
                let tests = words.windows(2).filter(|pair| ["EXISTS", "IS_DIRECTORY"].contains(&pair[0].as_str()));
                script.lookups.extend(tests.map(|pair| Pattern::escape(&pair[1])));
            }
            ("execute_process" | "exec_program", _) => script.starts_programs = true,
            _ => {}
        }
    }
    Ok(scripts)
}

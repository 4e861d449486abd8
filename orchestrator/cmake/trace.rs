//! What a configure step looks at and CMake's file API leaves out, from a trace of the commands that it ran.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};

use anyhow::Result;
use glob::Pattern;
use serde::{Deserialize, Serialize};

use crate::files;

const TRACE: &str = ".cmake/trace.json";
/// Outlives the trace, for the builds that configure nothing.
const SUMMARY: &str = ".cmake/trace-summary.json";

/// What one script did.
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

/// CMake writes one trace, and the user's comes first.
pub fn is_taken(arguments: &[String]) -> bool {
    arguments.iter().any(|argument| argument.starts_with("--trace"))
}

/// Gives `configure` the arguments for a trace. The trace is large and may hold secrets, so only its file names stay.
pub fn record(folder: &Path, configure: impl FnOnce(&[String]) -> Result<()>) -> Result<()> {
    let trace = folder.join(TRACE);
    let redirect = format!("--trace-redirect={}", files::slashed(&trace));
    let configured = configure(&["--trace-expand".into(), "--trace-format=json-v1".into(), redirect]);
    let scripts = configured.and_then(|()| summarize(&trace));
    files::clean_up(&trace);
    files::write(&folder.join(SUMMARY), serde_json::to_vec(&scripts?)?)
}

/// What the last `record` found.
pub fn scripts(folder: &Path) -> BTreeMap<PathBuf, Script> {
    serde_json::from_slice(&fs_err::read(folder.join(SUMMARY)).unwrap_or_default()).unwrap_or_default()
}

fn summarize(trace: &Path) -> Result<BTreeMap<PathBuf, Script>> {
    let reads = |mode: &str| ["READ", "STRINGS", "SIZE", "MD5", "SHA"].iter().any(|start| mode.starts_with(start));
    let mut scripts = BTreeMap::<PathBuf, Script>::new();
    for line in BufReader::new(fs_err::File::open(trace)?).split(b'\n') {
        // The first line is no call.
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

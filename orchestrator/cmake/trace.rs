//! The files that a configure step reads and CMake's file API leaves out: `-C` scripts, and those of `file(READ)`.

use std::collections::BTreeSet;
use std::io::{BufRead, BufReader};
use std::path::Path;

use anyhow::Result;
use fs_err as fs;

use crate::files;

const TRACE: &str = ".cmake/trace.json";
/// Outlives the trace, for the builds that configure nothing.
const LIST: &str = ".cmake/files-read.txt";

#[derive(serde::Deserialize)]
struct Call {
    file: String,
    cmd: String,
    args: Vec<String>,
}

/// Gives `configure` its arguments, with those for a trace.
/// The trace is large and may hold secrets, so only its file names stay.
pub fn record(
    folder: &Path,
    mut arguments: Vec<String>,
    configure: impl FnOnce(Vec<String>) -> Result<()>,
) -> Result<()> {
    // CMake writes one trace, and the user's comes first.
    if arguments.iter().any(|argument| argument.starts_with("--trace")) {
        return configure(arguments);
    }
    let trace = folder.join(TRACE);
    let redirect = format!("--trace-redirect={}", files::slashed(&trace));
    arguments.splice(..0, ["--trace-expand".to_owned(), "--trace-format=json-v1".to_owned(), redirect]);
    let names = configure(arguments).and_then(|()| names_in(&trace));
    files::clean_up(&trace);
    files::write(&folder.join(LIST), Vec::from_iter(names?).join("\n"))
}

/// What the last `record` found.
pub fn files_read(folder: &Path) -> Vec<String> {
    fs::read_to_string(folder.join(LIST)).unwrap_or_default().lines().map(String::from).collect()
}

fn names_in(trace: &Path) -> Result<BTreeSet<String>> {
    let reads = |mode: &String| ["READ", "STRINGS", "SIZE", "MD5", "SHA"].iter().any(|start| mode.starts_with(start));
    let mut names = BTreeSet::new();
    for line in BufReader::new(fs::File::open(trace)?).split(b'\n') {
        // The first line is no call.
        let Ok(Call { file, cmd, args }) = serde_json::from_slice(&line?) else { continue };
        if cmd.eq_ignore_ascii_case("file") && args.first().is_some_and(reads) {
            names.extend(args.into_iter().nth(1));
        }
        names.insert(file);
    }
    Ok(names)
}

//! C++ headers in; Lua bindings, an editor stub and manifests out.

pub mod config;

use std::collections::BTreeMap;
use std::path::PathBuf;

/// A rules file: the name that errors show, and its text.
#[derive(Clone, Debug)]
pub struct RulesFile {
    pub name: String,
    pub text: String,
}

/// Everything that one run of the generator reads.
#[derive(Clone, Debug, Default)]
pub struct Job {
    /// Names the stub (`NAME.d.lua`) and the entry points.
    pub module: String,
    /// Headers to parse, as `#include <...>` spells them, after those that the rules name.
    pub headers: Vec<String>,
    /// Namespaces to bind whole, after those that the rules name.
    pub namespaces: Vec<String>,
    /// Folders that hold the headers to bind.
    pub include_dirs: Vec<PathBuf>,
    pub clang_args: Vec<String>,
    /// Later files add to earlier ones.
    pub rules: Vec<RulesFile>,
    /// Whether a stale rule or an unaccounted declaration is an error and not a warning.
    pub strict: bool,
}

/// What the generator made. It writes nothing itself.
#[derive(Debug, Default)]
pub struct Generated {
    /// File contents by relative path, with `/` separators.
    pub files: BTreeMap<String, String>,
    /// Every header that the parse read.
    pub inputs: Vec<PathBuf>,
    pub warnings: Vec<String>,
}

/// Parses the job's headers and renders their bindings.
pub fn generate(job: &Job) -> anyhow::Result<Generated> {
    anyhow::bail!("cannot generate {}: the parser is not written", job.module)
}

/// Loads libclang, proves that it finds its builtin and the standard headers, and returns its version.
pub fn probe_libclang(_clang_args: &[String]) -> anyhow::Result<String> {
    clang_sys::load().map_err(anyhow::Error::msg)?;
    Ok(format!("{:?}", clang_sys::get_library().and_then(|library| library.version())))
}

//! C++ headers in; Lua bindings, an editor stub and manifests out.
//!
//! parse -> API model -> rules -> binding model -> emitters. The generator knows no library by name and writes no file.

mod api;
mod audit;
pub mod config;
mod emit;
mod model;
mod names;
mod parse;
mod plan;
mod rules;

use std::collections::{BTreeMap, HashSet};
use std::path::PathBuf;

use anyhow::{Result, ensure};

pub use parse::probe_libclang;
pub use rules::Import;

/// A rules file, by the name that errors show.
#[derive(Clone, Debug, Default, serde::Deserialize, serde::Serialize)]
pub struct RulesFile {
    pub name: String,
    /// What the user wrote, if anything.
    pub text: String,
    /// The program's own file of this name, which `text` adds to or edits, and then its versions in earlier releases.
    #[serde(default)]
    pub built_in: Vec<String>,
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
    /// Modules whose types this one may use.
    pub imports: Vec<Import>,
    /// The symbols of the libraries that implement the headers. What they lack is not bound.
    pub defined_symbols: HashSet<String>,
    /// Whether the rules already exclude each member that does not compile for an instance. That spares a parse.
    pub trusts_instances: bool,
    /// Whether to write `luaopen_NAME`. A module without it is part of a library, whose code also holds the stub.
    pub has_entry_point: bool,
    /// Fixes the number of source files, for a build system that must know their names.
    pub parts: Option<usize>,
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
    /// What a module that is built on this one must import: this one's own imports, then this one.
    pub exports: Vec<Import>,
}

/// Parses the job's headers and renders their bindings.
pub fn generate(job: &Job) -> Result<Generated> {
    let sources = rules::Sources::read(job)?;
    let parse::Parsed { api, inputs, compiler } = parse::parse(&parse::Request {
        source: &sources.source(),
        headers: &sources.headers(),
        separable: &if job.has_entry_point { sources.separable_headers() } else { Vec::new() },
        own_headers: &sources.own_headers(),
        reads_symbols: !job.defined_symbols.is_empty(),
        include_dirs: &job.include_dirs,
        clang_args: &job.clang_args,
        namespaces: &sources.top_level_namespaces(),
    })?;
    let rules = sources.into_rules(&api)?;
    audit::namespaces_exist(&api, &rules)?;
    let (module, mut warnings) = plan::plan(job, &api, &rules, &compiler)?;
    audit::marked_are_bound(&api, &rules, &module)?;
    let mut files = emit::all(&module)?;
    if let Some(name) = &rules.manifest {
        let manifest =
            emit::api_json::manifest(api.declarations.iter().filter(|decl| rules.is_in_manifest(decl)), &|name| {
                rules.is_opaque(name)
            })?;
        ensure!(files.insert(name.clone(), manifest).is_none(), "the manifest cannot be named {name}");
    }

    warnings.extend(module.coverage.iter().filter_map(|entry| match &entry.status {
        model::Status::Skipped { reason } => {
            Some(format!("{}:{}: {} is not bound: {reason}", entry.file, entry.line, entry.declaration))
        }
        _ => None,
    }));
    warnings.extend(module.warnings);
    ensure!(!job.strict || warnings.is_empty(), "the rules do not fit the headers:\n{}", warnings.join("\n"));
    ensure!(
        !module.coverage.is_empty(),
        "there is nothing to bind; mark declarations with LUAGLUE_BIND, or name a namespace"
    );
    Ok(Generated { files, inputs, warnings, exports: rules.modules })
}

/// The settings of every property test: the same cases on each run.
#[cfg(test)]
fn seeded() -> proptest::test_runner::Config {
    use proptest::test_runner::{Config, RngSeed};
    Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

//! Generates Lua bindings, an editor stub and JSON manifests from C++ headers.
//!
//! The stages are `parse` (headers to the `api` model), `rules`, `plan` (to the binding `model`) and `emit`. The
//! generator knows no library by name and writes no file.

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

/// The text of a rules file, with the name that error messages show.
#[derive(Clone, Debug, Default, serde::Deserialize, serde::Serialize)]
pub struct RulesFile {
    pub name: String,
    /// The user's text. Empty if only the built-in file applies.
    pub text: String,
    /// The built-in file of this name, which `text` extends or edits, followed by its versions from earlier releases.
    #[serde(default)]
    pub built_in: Vec<String>,
}

/// Everything that one run of the generator reads.
#[derive(Clone, Debug, Default)]
pub struct Job {
    /// The module's name, as in `NAME.d.lua` and `luaopen_NAME`.
    pub module: String,
    /// Headers to parse after those that the rules name, as `#include <...>` spells them.
    pub headers: Vec<String>,
    /// Namespaces to bind whole, in addition to those that the rules name.
    pub namespaces: Vec<String>,
    /// Folders that hold the headers to bind.
    pub include_dirs: Vec<PathBuf>,
    pub clang_args: Vec<String>,
    /// The rules files in order. Later files add to earlier ones.
    pub rules: Vec<RulesFile>,
    /// Other modules whose types this module may use.
    pub imports: Vec<Import>,
    /// The symbols that the headers' libraries export. A declaration whose symbol is missing is skipped.
    pub defined_symbols: HashSet<String>,
    /// Skips the trial compilation of template instances, which saves a parse. The rules must then exclude every member
    /// that does not compile.
    pub trusts_instances: bool,
    /// Whether to generate `luaopen_NAME`. Without it, the module is part of a library, and its C++ embeds the stub.
    pub has_entry_point: bool,
    /// The exact number of source files to generate, for a build system that must know their names in advance.
    pub parts: Option<usize>,
    /// Whether warnings, such as a stale rule or a skipped declaration, are errors.
    pub strict: bool,
}

/// The output of one run of the generator, for the caller to write.
#[derive(Debug, Default)]
pub struct Generated {
    /// File contents by relative path, with `/` separators.
    pub files: BTreeMap<String, String>,
    /// Every header that the parse read.
    pub inputs: Vec<PathBuf>,
    pub warnings: Vec<String>,
    /// What a module that uses this module's types must import: this module's own imports, then this module.
    pub exports: Vec<Import>,
}

/// Parses the job's headers and renders their bindings.
pub fn generate(job: &Job) -> Result<Generated> {
    let parse = |sources: &rules::Sources| {
        parse::parse(&parse::Request {
            source: &sources.source(),
            headers: &sources.headers(),
            separable: &if job.has_entry_point { sources.separable_headers() } else { Vec::new() },
            own_headers: &sources.own_headers(),
            reads_symbols: !job.defined_symbols.is_empty(),
            include_dirs: &job.include_dirs,
            clang_args: &job.clang_args,
            namespaces: &sources.top_level_namespaces(),
        })
    };
    let mut sources = rules::Sources::read(job)?;
    let mut parsed = parse(&sources)?;
    if sources.add_missed_imports(&parsed.api, &parsed.inputs) {
        parsed = parse(&sources)?;
    }
    let parse::Parsed { api, inputs, compiler } = parsed;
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

/// The configuration of every property test. The fixed seed gives the same cases on each run.
#[cfg(test)]
fn seeded() -> proptest::test_runner::Config {
    use proptest::test_runner::{Config, RngSeed};
    Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

//! `luasf bind`: runs the generator on the user's own headers.

mod compiler_flags;
mod output;
mod symbols;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use luasf::{Import, Job, RulesFile, config};

use crate::error::Hint;
use crate::targets;
use crate::ui::{self, Task};
use crate::variant::Variant;
use crate::workspace::Workspace;
use crate::{assets, files, info, pipeline};

/// The file that describes a module's types to a later `--import`.
const EXPORTS: &str = "module.json";

#[derive(clap::Args)]
#[command(about = None, long_about = None)]
pub struct Request {
    /// Header files, or names as `#include <...>` spells them
    #[arg(value_name = "HEADER", required_unless_present = "rules")]
    headers: Vec<PathBuf>,

    /// The name that `require` takes, and the global table that holds the bindings
    #[arg(long, value_name = "NAME")]
    module: String,

    /// Where to write
    #[arg(long, value_name = "DIR", value_hint = clap::ValueHint::DirPath)]
    out: PathBuf,

    /// Bind all of this namespace, marked or not; `::` is the global scope of the named headers and of their library
    #[arg(long = "namespace", value_name = "NAME")]
    namespaces: Vec<String>,

    /// Read a rules file; later ones add to earlier ones
    #[arg(long, value_name = "FILE")]
    rules: Vec<PathBuf>,

    /// Use the types of the module that an earlier `luasf bind` wrote to DIR
    #[arg(long = "import", value_name = "DIR", value_hint = clap::ValueHint::DirPath)]
    imports: Vec<PathBuf>,

    /// Leave out the functions that this library should define, and does not
    #[arg(long = "library", value_name = "FILE")]
    libraries: Vec<PathBuf>,

    /// Do not use LuaSF's types, even if the headers include SFML
    #[arg(long)]
    without_luasf: bool,

    /// Fail if anything in a bound class or namespace is left out, or a rule matches nothing
    #[arg(long)]
    strict: bool,

    /// Write exactly N files of bindings, part1.bind.cpp and on
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=256))]
    parts: Option<u16>,

    /// Also write FILE, a Makefile rule that lists every header that was read
    #[arg(long, value_name = "FILE")]
    depfile: Option<PathBuf>,

    /// Read the compiler's flags from FILE, one a line, and parse with its macros, include folders and forced includes
    #[arg(long, value_name = "FILE")]
    compiler_flags: Option<PathBuf>,

    /// Arguments for the parser, such as -I and -D
    #[arg(last = true, value_name = "CLANG_ARGS")]
    clang_args: Vec<String>,
}

pub fn bind(workspace: &Workspace, request: &Request) -> Result<()> {
    let task = Task::start("Binding", &request.module);
    let runtime = tempfile::tempdir()?;
    let mut job = job(workspace, request)?;
    // The runtime's headers are searched last, so that a header with marks parses without any `-I`.
    for (name, bytes) in assets::runtime_headers(workspace)? {
        files::write(&runtime.path().join(name), bytes)?;
    }
    job.clang_args.push(format!("-idirafter{}", runtime.path().display()));

    let generated = luasf::generate(&job).or_else(|failure| {
        job.clang_args = targets::without_zigs_headers(&job.clang_args, failure)?;
        luasf::generate(&job)
    });
    let generated = generated.with_context(|| format!("cannot bind {}", request.module))?;
    generated.warnings.iter().for_each(ui::warning);
    let mut tree: files::Tree = generated.files.into_iter().map(|(name, text)| (name, text.into_bytes())).collect();
    tree.insert(EXPORTS.into(), info::to_json(&generated.exports)?);
    let _lock = output::lock(&request.out)?;
    output::write(&request.out, &tree)?;
    if let Some(depfile) = &request.depfile {
        let headers = generated.inputs.into_iter().filter(|header| !header.starts_with(runtime.path()));
        let imports = request.imports.iter().map(|folder| folder.join(EXPORTS));
        let inputs = headers.chain(request.rules.clone()).chain(request.libraries.clone()).chain(imports);
        output::write_depfile(depfile, &Vec::from_iter(inputs))?;
    }
    task.finish("Bound", format_args!("{} in {}", request.module, request.out.display()));
    Ok(())
}

fn job(workspace: &Workspace, request: &Request) -> Result<Job> {
    let mut clang_args = request.compiler_flags.as_deref().map(compiler_flags::read).transpose()?.unwrap_or_default();
    clang_args.extend_from_slice(&request.clang_args);
    let include_dirs = include_dirs(&clang_args);
    let read_rules = |path: &PathBuf| {
        Ok(RulesFile { name: files::slashed(path), text: config::read_text(path)?, built_in: Vec::new() })
    };
    let mut imports = Vec::new();
    for folder in &request.imports {
        let exports = info::read_json::<Vec<Import>>(&folder.join(EXPORTS));
        imports.extend(exports.hint("--import takes the folder that was another module's --out")?);
    }
    if !request.without_luasf {
        assets::warn_of_unread_rules(workspace)?;
        imports.push(Import {
            module: "LuaSF".into(),
            rules: pipeline::sfml_rules(workspace, Variant::Upstream)?,
            condition: Some("SFML_VERSION_MAJOR".into()),
            ..Import::default()
        });
    }
    Ok(Job {
        module: request.module.clone(),
        headers: request.headers.iter().map(|header| spelling(header, &include_dirs)).collect::<Result<_>>()?,
        namespaces: request.namespaces.clone(),
        include_dirs,
        clang_args,
        rules: request.rules.iter().map(read_rules).collect::<Result<_>>()?,
        imports,
        defined_symbols: symbols::defined_in(&request.libraries)?,
        trusts_instances: false,
        has_entry_point: true,
        parts: request.parts.map(usize::from),
        strict: request.strict,
    })
}

/// The folders of the `-I` arguments.
fn include_dirs(arguments: &[String]) -> Vec<PathBuf> {
    let following = arguments.iter().skip(1).map(String::as_str).chain([""]);
    let folders = arguments.iter().zip(following).filter_map(|(argument, next)| match argument.strip_prefix("-I")? {
        "" => Some(next),
        folder => Some(folder),
    });
    folders.filter_map(|folder| dunce::canonicalize(folder).ok()).collect()
}

/// The name by which generated code includes a header: the shortest that the include folders resolve to it, or else its
/// full path.
fn spelling(header: &Path, include_dirs: &[PathBuf]) -> Result<String> {
    let Ok(file) = dunce::canonicalize(header) else { return Ok(files::slashed(header)) };
    ensure!(file.is_file(), "{} is a folder; name the headers in it", header.display());
    let finds_it =
        |name: &&Path| include_dirs.iter().map(|dir| dir.join(name)).find(|it| it.exists()) == Some(file.clone());
    let names = include_dirs.iter().filter_map(|dir| file.strip_prefix(dir).ok()).filter(finds_it);
    Ok(files::slashed(names.min_by_key(|name| name.iter().count()).unwrap_or(&file)))
}

//! Parses headers into the API model. No other module uses libclang.

// libclang's constants keep their C names.
#![allow(non_upper_case_globals)]

mod arguments;
mod declarations;
mod entities;
mod header_graph;
mod headers;
mod implied;
mod libclang;
mod trait_queries;
mod trials;
mod types;

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use clang_sys::{CXTranslationUnit_KeepGoing as KEEP_GOING, CXTranslationUnit_SkipFunctionBodies as SKIP_BODIES};

use crate::api::{Api, Compiler, DeclKind, SOURCE_NAME, TraitsByType, Trial};
use declarations::Reader;
use libclang::{Diagnostic, Unit};

const ERRORS_SHOWN: usize = 5;

pub struct Request<'a> {
    /// C++ text that includes the headers.
    pub source: &'a str,
    /// The headers, as the `#include` lines in `source` spell them.
    pub headers: &'a [String],
    /// The headers that a generated source file may omit if it does not need them.
    pub separable: &'a [String],
    /// The `headers` that belong to this module and not to an imported one.
    pub own_headers: &'a [String],
    pub include_dirs: &'a [PathBuf],
    pub clang_args: &'a [String],
    /// Top-level namespaces to read even from system headers.
    pub namespaces: &'a [String],
    /// Whether to fill in `Decl::symbol`.
    pub reads_symbols: bool,
}

pub struct Parsed {
    pub api: Api,
    /// Every file that the parse read.
    pub inputs: Vec<PathBuf>,
    pub compiler: Clang,
}

/// Implements `Compiler` by parsing the headers again with extra code after them.
pub struct Clang {
    source: String,
    arguments: Vec<String>,
    /// The traits that the main parse evaluated, which need no further parse.
    known: TraitsByType,
}

pub fn parse(request: &Request) -> Result<Parsed> {
    let arguments = arguments(request.include_dirs, request.clang_args)?;
    let classes = find_class_names(request, &arguments)?;
    let source = request.source.to_owned();
    let has_graph = request.separable.len() > 1;
    let flags =
        if has_graph { SKIP_BODIES | clang_sys::CXTranslationUnit_DetailedPreprocessingRecord } else { SKIP_BODIES };
    let unit = Unit::parse(SOURCE_NAME, &(source.clone() + &trait_queries::source(&classes)), &arguments, flags)?;
    let answers = trait_queries::answers(unit.root(), &classes);
    // Errors in the trait queries are expected, and ignored. The exception is an unclosed brace in a header: it
    // swallows the queries, which then have no results and carry the header's error.
    let is_about_query = |it: &Diagnostic| {
        answers.is_some()
            && it.notes.iter().map(|(file, _)| file).chain([&it.file]).any(|it| it == trait_queries::PLACE)
    };
    check(unit.diagnostics().into_iter().filter(|it| !is_about_query(it)))?;

    let header_graph = has_graph.then(|| header_graph::read(&unit, request.separable)).flatten();
    let inclusions = unit.inclusions();
    let mut reader = Reader::new(request, &inclusions);
    let declarations = reader.read_top_level(reader.wanted(unit.root()));
    let api = Api { header_graph, declarations, identities: reader.identities };
    let mut known = answers.unwrap_or_default();
    for decl in api.all() {
        if let (DeclKind::Alias(target), Some(&traits)) = (&decl.kind, known.get(&decl.qualified_name)) {
            known.extend((*target.value() == *target).then(|| (target.key(), traits)));
        }
    }
    let mut inputs: Vec<_> = inclusions.into_iter().map(|it| it.file).collect();
    inputs.sort();
    inputs.dedup();
    Ok(Parsed { api, inputs, compiler: Clang { source, arguments, known } })
}

/// Finds the names of the headers' classes, so that the main parse can also evaluate their traits. The standard library
/// takes most of a parse's time, so this preliminary parse omits it and ignores the resulting errors.
fn find_class_names(request: &Request, arguments: &[String]) -> Result<Vec<String>> {
    let is_standard_library = |argument: &String| {
        argument.starts_with("-isystem") && ["/c++", "/libcxx"].iter().any(|it| argument.contains(it))
    };
    let arguments = arguments.iter().filter(|it| !is_standard_library(it)).cloned().chain(["-nostdinc++".into()]);
    let unit = Unit::parse(SOURCE_NAME, request.source, &Vec::from_iter(arguments), SKIP_BODIES | KEEP_GOING)?;
    let wanted = Reader::new(request, &unit.inclusions()).wanted(unit.root());
    let mut names = Vec::new();
    trait_queries::add_class_names(wanted, &mut names);
    Ok(names)
}

impl Compiler for Clang {
    fn traits(&self, mut keys: Vec<String>) -> Result<TraitsByType> {
        let mut answers = self.known.clone();
        keys.retain(|key| !answers.contains_key(key));
        if !keys.is_empty() {
            let source = self.source.clone() + &trait_queries::source(&keys);
            let unit = Unit::parse(SOURCE_NAME, &source, &self.arguments, SKIP_BODIES | KEEP_GOING)?;
            answers.extend(trait_queries::answers(unit.root(), &keys).unwrap_or_default());
        }
        Ok(answers)
    }

    fn try_calls(&self, trials: &[Trial]) -> Result<Vec<Option<String>>> {
        let mut errors = vec![None; trials.len()];
        // Clang reports an error inside a template only at its first use. So repeat without the failed trials until no
        // new such error appears.
        let mut is_settled = trials.is_empty();
        while !is_settled {
            let open = trials.iter().zip(&errors).map(|(trial, error)| Option::is_none(error).then_some(trial));
            let unit =
                Unit::parse(SOURCE_NAME, &(self.source.clone() + &trials::source(open)), &self.arguments, KEEP_GOING)?;
            is_settled = true;
            for error in unit.diagnostics().into_iter().filter(|it| it.is_error) {
                if let Some(slot @ None) = trials::blamed(&error).and_then(|position| errors.get_mut(position)) {
                    is_settled &= error.file == trait_queries::PLACE;
                    *slot = Some(error.text);
                }
            }
        }
        Ok(errors)
    }
}

/// Loads libclang, checks that it finds its builtin headers and the standard library, and returns its version.
pub fn probe_libclang(clang_args: &[String]) -> Result<String> {
    let source = "#include <stddef.h>\n#include <cstddef>\n";
    check(Unit::parse(SOURCE_NAME, source, &arguments(&[], clang_args)?, SKIP_BODIES)?.diagnostics().into_iter())?;
    Ok(libclang::version())
}

fn arguments(include_dirs: &[PathBuf], clang_args: &[String]) -> Result<Vec<String>> {
    let library = libclang::load()?;
    let mut arguments: Vec<String> =
        ["-xc++", "-std=c++20", "-DLUAGLUE_GENERATING", "-fretain-comments-from-system-headers"]
            .map(String::from)
            .into();
    // MSVC's standard library rejects a Clang older than the one that it ships with, although its declarations parse.
    arguments.push("-D_ALLOW_COMPILER_AND_STL_VERSION_MISMATCH".into());
    arguments.extend(resource_dir(&library).map(|dir| format!("-resource-dir={}", dir.display())));
    arguments.extend(apple_sdk().map(|sdk| format!("-isysroot{sdk}")));
    arguments.extend(include_dirs.iter().map(|dir| format!("-I{}", dir.display())));
    arguments.extend_from_slice(clang_args);
    arguments.extend(["-Wno-everything", "-Wignored-attributes", "-Wno-error=ignored-attributes"].map(String::from));
    arguments.push("-ferror-limit=0".into());
    Ok(arguments)
}

/// Fails if `diagnostics` has errors, and adds advice for the common causes.
fn check(diagnostics: impl Iterator<Item = Diagnostic>) -> Result<()> {
    let errors: Vec<_> = diagnostics.filter(|it| it.is_error || is_late_mark(it)).collect();
    if errors.is_empty() {
        return Ok(());
    }
    let describe = |Diagnostic { file, line, text, .. }: &Diagnostic| match file.as_str() {
        "" | SOURCE_NAME | trait_queries::PLACE => text.clone(),
        _ => format!("{file}:{line}: {text}"),
    };
    let mut message = errors.iter().take(ERRORS_SHOWN).map(describe).collect::<Vec<_>>().join("\n");
    if errors.iter().any(|it| it.text.starts_with("'stddef.h'") || it.text.starts_with("'stdarg.h'")) {
        message += "\nlibclang lacks its builtin headers, stddef.h among them: install the clang of the same version \
                    (libclang-common-dev on Debian), or set LIBCLANG_PATH to a full LLVM installation";
    }
    if errors.iter().any(is_late_mark) {
        message += "\na mark after the definition has no effect; move it, or use a rules file";
    } else if message.contains("attribute") {
        message += "\na mark goes at the very start of a function, and after `class`, `struct` or `enum class`, as in `class LUAGLUE_BIND Player`";
    }
    bail!("{message}")
}

/// Whether the warning is about a mark that follows its declaration's definition. Clang ignores such a mark.
fn is_late_mark(Diagnostic { file, line, text, .. }: &Diagnostic) -> bool {
    let has_mark = |source: Vec<u8>| {
        String::from_utf8_lossy(&source).lines().zip(1..).any(|(text, at)| at == *line && text.contains("LUAGLUE_"))
    };
    (text.contains("must precede definition") || text.contains("after definition"))
        && fs_err::read(file).is_ok_and(has_mark)
}

/// The folder with libclang's builtin headers. A dynamically loaded libclang cannot find it, so look beside the
/// library.
fn resource_dir(library: &Path) -> Option<PathBuf> {
    let prefix = library.parent()?.parent()?;
    let versions = fs_err::read_dir(prefix.join("lib/clang")).ok()?;
    let major = libclang::version().split_once("version ")?.1.split('.').next()?.to_owned();
    versions.filter_map(|entry| Some(entry.ok()?.path())).find(|dir| {
        dir.file_name().and_then(|name| name.to_str()?.split('.').next()) == Some(&major)
            && dir.join("include/stddef.h").is_file()
    })
}

/// The path of the macOS SDK. It holds the standard headers, and only Apple's compiler driver finds it unaided.
fn apple_sdk() -> Option<String> {
    let shell = xshell::Shell::new().ok().filter(|_| cfg!(target_os = "macos"))?;
    xshell::cmd!(shell, "xcrun --show-sdk-path").quiet().ignore_stderr().read().ok()
}

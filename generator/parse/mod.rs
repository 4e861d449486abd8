//! Headers in, API model out. Nothing outside this module sees libclang.

// libclang's constants keep their C names.
#![allow(non_upper_case_globals)]

mod arguments;
mod declarations;
mod entities;
mod header_graph;
mod headers;
mod implied;
mod libclang;
mod questions;
mod trials;
mod types;

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use clang_sys::{CXTranslationUnit_KeepGoing as KEEP_GOING, CXTranslationUnit_SkipFunctionBodies as SKIP_BODIES};

use crate::api::{Answers, Api, Compiler, DeclKind, SOURCE_NAME, Trial};
use declarations::Reader;
use libclang::{Diagnostic, Unit};

const ERRORS_SHOWN: usize = 5;

pub struct Request<'a> {
    /// C++ text that includes the headers.
    pub source: &'a str,
    /// As `source` spells them.
    pub headers: &'a [String],
    /// The headers that a source file of the bindings includes only if it needs them.
    pub separable: &'a [String],
    /// Those of them that are the module's own, and not an imported module's.
    pub own_headers: &'a [String],
    pub include_dirs: &'a [PathBuf],
    pub clang_args: &'a [String],
    /// Top-level namespaces to read even from system headers.
    pub namespaces: &'a [String],
    /// Whether to give declarations their symbols.
    pub reads_symbols: bool,
}

pub struct Parsed {
    pub api: Api,
    /// Every file that was read.
    pub inputs: Vec<PathBuf>,
    pub compiler: Clang,
}

/// Clang, set up for the parsed headers.
pub struct Clang {
    source: String,
    arguments: Vec<String>,
    /// What the parse itself has answered.
    known: Answers,
}

pub fn parse(request: &Request) -> Result<Parsed> {
    let arguments = arguments(request.include_dirs, request.clang_args)?;
    let classes = scout(request, &arguments)?;
    let source = request.source.to_owned();
    let has_graph = request.separable.len() > 1;
    let flags =
        if has_graph { SKIP_BODIES | clang_sys::CXTranslationUnit_DetailedPreprocessingRecord } else { SKIP_BODIES };
    let unit = Unit::parse(SOURCE_NAME, &(source.clone() + &questions::source(&classes)), &arguments, flags)?;
    let answers = questions::answers(unit.root(), &classes);
    // A question may fail. But if a brace is left open, the questions are swallowed, and get the headers' error.
    let is_about_question = |it: &Diagnostic| {
        answers.is_some() && it.notes.iter().map(|(file, _)| file).chain([&it.file]).any(|it| it == questions::PLACE)
    };
    check(unit.diagnostics().into_iter().filter(|it| !is_about_question(it)))?;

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

/// The names of the headers' classes, so that the one real parse can also answer the questions about them. Most of a
/// parse is the standard library, so this one goes without it, and ignores the errors that follow.
fn scout(request: &Request, arguments: &[String]) -> Result<Vec<String>> {
    let is_standard_library = |argument: &String| {
        argument.starts_with("-isystem") && ["/c++", "/libcxx"].iter().any(|it| argument.contains(it))
    };
    let arguments = arguments.iter().filter(|it| !is_standard_library(it)).cloned().chain(["-nostdinc++".into()]);
    let unit = Unit::parse(SOURCE_NAME, request.source, &Vec::from_iter(arguments), SKIP_BODIES | KEEP_GOING)?;
    let wanted = Reader::new(request, &unit.inclusions()).wanted(unit.root());
    let mut names = Vec::new();
    questions::add_class_names(wanted, &mut names);
    Ok(names)
}

impl Compiler for Clang {
    fn traits(&self, mut keys: Vec<String>) -> Result<Answers> {
        let mut answers = self.known.clone();
        keys.retain(|key| !answers.contains_key(key));
        if !keys.is_empty() {
            let source = self.source.clone() + &questions::source(&keys);
            let unit = Unit::parse(SOURCE_NAME, &source, &self.arguments, SKIP_BODIES | KEEP_GOING)?;
            answers.extend(questions::answers(unit.root(), &keys).unwrap_or_default());
        }
        Ok(answers)
    }

    fn try_calls(&self, trials: &[Trial]) -> Result<Vec<Option<String>>> {
        let mut errors = vec![None; trials.len()];
        // Clang reports a template's error only for its first use, so the others are tried again without that.
        let mut is_settled = trials.is_empty();
        while !is_settled {
            let open = trials.iter().zip(&errors).map(|(trial, error)| Option::is_none(error).then_some(trial));
            let unit =
                Unit::parse(SOURCE_NAME, &(self.source.clone() + &trials::source(open)), &self.arguments, KEEP_GOING)?;
            is_settled = true;
            for error in unit.diagnostics().into_iter().filter(|it| it.is_error) {
                if let Some(slot @ None) = trials::blamed(&error).and_then(|position| errors.get_mut(position)) {
                    is_settled &= error.file == questions::PLACE;
                    *slot = Some(error.text);
                }
            }
        }
        Ok(errors)
    }
}

/// Loads libclang, proves that it finds its builtin and the standard headers, and returns its version.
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
    // MSVC's standard library refuses a Clang older than the one that it ships with, although its declarations parse.
    arguments.push("-D_ALLOW_COMPILER_AND_STL_VERSION_MISMATCH".into());
    arguments.extend(resource_dir(&library).map(|dir| format!("-resource-dir={}", dir.display())));
    arguments.extend(apple_sdk().map(|sdk| format!("-isysroot{sdk}")));
    arguments.extend(include_dirs.iter().map(|dir| format!("-I{}", dir.display())));
    arguments.extend_from_slice(clang_args);
    arguments.extend(["-Wno-everything", "-Wignored-attributes", "-Wno-error=ignored-attributes"].map(String::from));
    arguments.push("-ferror-limit=0".into());
    Ok(arguments)
}

/// Fails if the headers have errors.
fn check(diagnostics: impl Iterator<Item = Diagnostic>) -> Result<()> {
    let errors: Vec<_> = diagnostics.filter(|it| it.is_error || is_late_mark(it)).collect();
    if errors.is_empty() {
        return Ok(());
    }
    let describe = |Diagnostic { file, line, text, .. }: &Diagnostic| match file.as_str() {
        "" | SOURCE_NAME | questions::PLACE => text.clone(),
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

/// Clang drops such a mark, with no more than a warning.
fn is_late_mark(Diagnostic { file, line, text, .. }: &Diagnostic) -> bool {
    let has_mark = |source: Vec<u8>| {
        String::from_utf8_lossy(&source).lines().zip(1..).any(|(text, at)| at == *line && text.contains("LUAGLUE_"))
    };
    (text.contains("must precede definition") || text.contains("after definition"))
        && fs_err::read(file).is_ok_and(has_mark)
}

/// A loaded libclang cannot tell where it is installed, so its builtin headers are looked for beside it.
fn resource_dir(library: &Path) -> Option<PathBuf> {
    let prefix = library.parent()?.parent()?;
    let versions = fs_err::read_dir(prefix.join("lib/clang")).ok()?;
    let major = libclang::version().split_once("version ")?.1.split('.').next()?.to_owned();
    versions.filter_map(|entry| Some(entry.ok()?.path())).find(|dir| {
        dir.file_name().and_then(|name| name.to_str()?.split('.').next()) == Some(&major)
            && dir.join("include/stddef.h").is_file()
    })
}

/// macOS keeps the standard headers in an SDK that only its own compiler driver finds.
fn apple_sdk() -> Option<String> {
    let shell = xshell::Shell::new().ok().filter(|_| cfg!(target_os = "macos"))?;
    xshell::cmd!(shell, "xcrun --show-sdk-path").quiet().ignore_stderr().read().ok()
}

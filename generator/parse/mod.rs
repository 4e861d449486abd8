//! Headers in, API model out. Nothing outside this module sees libclang.

// libclang's constants keep their C names.
#![allow(non_upper_case_globals)]

mod arguments;
mod declarations;
mod entities;
mod header_graph;
mod implied;
mod libclang;
mod questions;
mod types;

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use clang_sys::{CXTranslationUnit_KeepGoing as KEEP_GOING, CXTranslationUnit_SkipFunctionBodies as SKIP_BODIES};

use crate::api::{Answers, Api, Compiler, DeclKind, SOURCE_NAME};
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
    pub include_dirs: &'a [PathBuf],
    pub clang_args: &'a [String],
    /// Top-level namespaces to read even from system headers.
    pub namespaces: &'a [String],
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

    let mut reader = Reader::new(request.include_dirs);
    let named_headers = named_headers(&unit, request, &reader);
    let declarations = reader.read_top_level(reader.wanted(unit.root(), request.namespaces, &named_headers));
    let header_graph = has_graph.then(|| header_graph::read(&unit, request.separable)).flatten();
    let api = Api { header_graph, declarations, named_headers };
    let mut known = answers.unwrap_or_default();
    for decl in api.all() {
        if let (DeclKind::Alias(target), Some(&traits)) = (&decl.kind, known.get(&decl.qualified_name)) {
            known.extend((*target.value() == *target).then(|| (target.key(), traits)));
        }
    }
    let mut inputs: Vec<_> = unit.included_files().into_iter().map(|(file, _)| file).collect();
    inputs.sort();
    inputs.dedup();
    Ok(Parsed { api, inputs, compiler: Clang { source, arguments, known } })
}

/// The names of the headers' classes, so that the one real parse can also answer the questions about them. Most of a
/// parse is the standard library, so this one goes without it, and ignores the errors that follow.
fn scout(request: &Request, arguments: &[String]) -> Result<Vec<String>> {
    let is_standard_library = |argument: &String| argument.starts_with("-isystem") && argument.contains("/c++");
    let arguments = arguments.iter().filter(|it| !is_standard_library(it)).cloned().chain(["-nostdinc++".into()]);
    let unit = Unit::parse(SOURCE_NAME, request.source, &Vec::from_iter(arguments), SKIP_BODIES | KEEP_GOING)?;
    let reader = Reader::new(request.include_dirs);
    let wanted = reader.wanted(unit.root(), request.namespaces, &named_headers(&unit, request, &reader));
    let mut names = Vec::new();
    questions::add_class_names(wanted, &mut names);
    Ok(names)
}

fn named_headers(unit: &Unit, request: &Request, reader: &Reader) -> HashSet<String> {
    // An include guard hides a named header that an earlier one has included.
    let asked: HashSet<_> = request.headers.iter().map(Path::new).collect();
    let is_named = |(file, is_direct): &&(PathBuf, bool)| {
        let mut spellings = request.include_dirs.iter().filter_map(|dir| file.strip_prefix(dir).ok());
        *is_direct || asked.contains(file.as_path()) || spellings.any(|spelling| asked.contains(spelling))
    };
    unit.included_files().iter().filter(is_named).map(|(file, _)| reader.relative(file)).collect()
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

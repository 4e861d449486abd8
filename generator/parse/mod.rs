//! Headers in, API model out. Nothing outside this module sees libclang.

// libclang's constants keep their C names.
#![allow(non_upper_case_globals)]

mod arguments;
mod declarations;
mod entities;
mod implied;
mod libclang;
mod types;

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use crate::api::{Api, SOURCE_NAME};
use libclang::Unit;

const ERRORS_SHOWN: usize = 5;

pub struct Request<'a> {
    /// C++ text that includes the headers.
    pub source: &'a str,
    /// As `source` spells them.
    pub headers: &'a [String],
    pub include_dirs: &'a [PathBuf],
    pub clang_args: &'a [String],
    /// Top-level namespaces to read even from system headers.
    pub namespaces: &'a [&'a str],
}

/// The declarations, and every file that was read for them.
pub fn parse(request: &Request) -> Result<(Api, Vec<PathBuf>)> {
    let unit = parse_unit(request.source, request.include_dirs, request.clang_args)?;
    let included = unit.included_files();
    // An include guard hides a named header that an earlier one has included.
    let mut reader = declarations::Reader::new(request.include_dirs);
    let asked: HashSet<_> = request.headers.iter().map(Path::new).collect();
    let is_named = |(file, is_direct): &&(PathBuf, bool)| {
        let mut spellings = request.include_dirs.iter().filter_map(|dir| file.strip_prefix(dir).ok());
        *is_direct || asked.contains(file.as_path()) || spellings.any(|spelling| asked.contains(spelling))
    };
    let named_headers = included.iter().filter(is_named).map(|(file, _)| reader.relative(file)).collect();
    let declarations = reader.read_top_level(unit.root(), request.namespaces, &named_headers);
    let mut inputs: Vec<_> = included.into_iter().map(|(file, _)| file).collect();
    inputs.sort();
    inputs.dedup();
    Ok((Api { declarations, named_headers }, inputs))
}

/// Loads libclang, proves that it finds its builtin and the standard headers, and returns its version.
pub fn probe_libclang(clang_args: &[String]) -> Result<String> {
    parse_unit("#include <stddef.h>\n#include <cstddef>\n", &[], clang_args)?;
    Ok(libclang::version())
}

fn parse_unit(source: &str, include_dirs: &[PathBuf], clang_args: &[String]) -> Result<Unit> {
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

    let unit = Unit::parse(SOURCE_NAME, source, &arguments)?;
    let errors = unit.errors(is_late_mark);
    if errors.is_empty() {
        return Ok(unit);
    }
    let describe = |(file, line, text): &(String, u32, String)| match file.as_str() {
        "" | SOURCE_NAME => text.clone(),
        _ => format!("{file}:{line}: {text}"),
    };
    let mut message = errors.iter().take(ERRORS_SHOWN).map(describe).collect::<Vec<_>>().join("\n");
    if errors.iter().any(|(_, _, text)| text.starts_with("'stddef.h'") || text.starts_with("'stdarg.h'")) {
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
fn is_late_mark((file, line, text): &(String, u32, String)) -> bool {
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

//! Headers in, API model out. Nothing outside this module sees libclang.

// libclang's constants keep their C names.
#![allow(non_upper_case_globals)]

mod declarations;
mod libclang;
mod types;

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use crate::api::{Api, SOURCE_NAME};
use libclang::Unit;

const ERRORS_SHOWN: usize = 5;

pub struct Request<'a> {
    /// C++ text that includes the headers.
    pub source: &'a str,
    pub include_dirs: &'a [PathBuf],
    pub clang_args: &'a [String],
    /// Top-level namespaces to read even from system headers.
    pub namespaces: &'a [&'a str],
}

/// The declarations, and every file that was read for them.
pub fn parse(request: &Request) -> Result<(Api, Vec<PathBuf>)> {
    let unit = parse_unit(request.source, request.include_dirs, request.clang_args)?;
    let declarations = declarations::Reader::new(request.include_dirs).read_top_level(unit.root(), request.namespaces);
    let mut inputs = unit.included_files();
    inputs.sort();
    inputs.dedup();
    Ok((Api { declarations }, inputs))
}

/// Loads libclang, proves that it finds its builtin and the standard headers, and returns its version.
pub fn probe_libclang(clang_args: &[String]) -> Result<String> {
    parse_unit("#include <stddef.h>\n#include <cstddef>\n", &[], clang_args)?;
    Ok(libclang::version())
}

fn parse_unit(source: &str, include_dirs: &[PathBuf], clang_args: &[String]) -> Result<Unit> {
    let library = libclang::load()?;
    let mut arguments: Vec<String> =
        ["-xc++", "-std=c++20", "-w", "-DLUAGLUE_GENERATING", "-fretain-comments-from-system-headers"]
            .map(String::from)
            .into();
    arguments.extend(resource_dir(&library).map(|dir| format!("-resource-dir={}", dir.display())));
    arguments.extend(apple_sdk().map(|sdk| format!("-isysroot{sdk}")));
    arguments.extend(include_dirs.iter().map(|dir| format!("-I{}", dir.display())));
    arguments.extend_from_slice(clang_args);

    let unit = Unit::parse(SOURCE_NAME, source, &arguments)?;
    let errors = unit.errors();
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
    bail!("{message}")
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
    cfg!(target_os = "macos").then(|| duct::cmd!("xcrun", "--show-sdk-path").stderr_null().read().ok())?
}

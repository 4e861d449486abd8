//! Asks CMake and the build tool which files a finished build has read.

use std::collections::BTreeSet;
use std::path::{Component, Path, PathBuf};

use anyhow::{Result, ensure};
use fs_err as fs;
use serde_json::Value;

use super::{Project, flags, headers, trace};
use crate::files;

const FILE_API: &str = ".cmake/api/v1";
const SCRIPTS: &str = "cmakeFiles-v1";
const COMPILERS: &str = "toolchains-v1";

/// The inputs of a build that lie outside its build folder.
pub struct Inputs {
    /// CMake's modules, the project's scripts, the toolchain file, and every file that they include or read.
    pub scripts: Vec<PathBuf>,
    /// The environment variables that the scripts refer to, not counting CMake's own modules.
    pub variables: BTreeSet<String>,
    /// Glob patterns for the files that the scripts tested for, not counting CMake's own modules.
    pub lookups: Vec<String>,
    /// Scripts whose inputs cannot all be listed, for example because they run a program.
    pub untracked_scripts: Vec<PathBuf>,
    /// The compilers, the programs and libraries that CMake found, the files that flags refer to, and the folders of
    /// MSVC's system headers.
    pub tools: Vec<PathBuf>,
    pub compilers: Vec<PathBuf>,
    /// Sources, headers and linked libraries.
    pub sources: Vec<PathBuf>,
}

impl Inputs {
    /// Writes the queries that the next configure step answers through CMake's file API.
    pub(super) fn write_queries(folder: &Path) -> Result<()> {
        // CMake does not rewrite a reply file that exists, even if it is damaged.
        files::remove(&folder.join(FILE_API).join("reply"))?;
        [SCRIPTS, COMPILERS, "codemodel-v2"]
            .iter()
            .try_for_each(|kind| files::write(&folder.join(FILE_API).join("query").join(kind), ""))
    }

    pub fn of(Project { source, folder, arguments, .. }: &Project) -> Result<Self> {
        let (real_folder, cache) = (dunce::canonicalize(folder)?, fs::read(folder.join("CMakeCache.txt"))?);
        let is_outside = |path: &PathBuf| !path.starts_with(folder) && !path.starts_with(&real_folder);
        let outside = |base: &Path, names: Vec<String>| {
            let paths = BTreeSet::from_iter(names).into_iter().filter_map(|name| resolve(base, &name));
            Vec::from_iter(paths.filter(is_outside))
        };
        let cache = String::from_utf8_lossy(&cache);
        let found = Vec::from_iter(cache.lines().filter_map(|line| line.split_once(":FILEPATH=")));
        let compilers = reply(folder, COMPILERS, "/toolchains", "/compiler/path")?;
        let tools = found.iter().map(|(_, path)| path.to_string()).chain(compilers.clone()).collect();

        let mut sources = headers::compiled(folder)?;
        sources.extend(reply(folder, "target-", "/link/commandFragments", "/fragment")?);
        let mut tools = outside(folder, tools);
        tools.extend(headers::msvc_system_folders(&compilers));
        let mut all_flags = BTreeSet::new();
        for (option, list) in [("-L", "linkDirectories"), ("-l", "linkLibraries")] {
            let implicit = reply(folder, COMPILERS, "/toolchains", &format!("/compiler/implicit/{list}"))?;
            all_flags.extend(implicit.iter().map(|name| format!("{option} \"{name}\"")));
        }
        replies(folder, "target-")?.iter().for_each(|target| add_flags(target, &mut all_flags));
        tools.extend(flags::files_named(&all_flags, folder).into_iter().filter(is_outside));

        let traced = trace::scripts(folder);
        let read = traced.iter().flat_map(|(path, it)| it.reads.iter().cloned().chain([path.display().to_string()]));
        let mut scripts = outside(source, read.chain(reply(folder, SCRIPTS, "/inputs", "/path")?).collect());
        // An empty `-C` script runs no command, so the trace does not mention it.
        let preloaded = arguments.iter().map(|argument| argument.trim_start_matches("-C").to_owned());
        scripts.extend(outside(&std::env::current_dir()?, preloaded.collect()));

        let cmake_root = cache.lines().find_map(|line| line.strip_prefix("CMAKE_ROOT:INTERNAL="));
        let is_foreign = |script: &&PathBuf| !cmake_root.is_some_and(|root| script.starts_with(root));
        let is_untracked = |script: &&PathBuf| {
            trace::is_requested(arguments) || variables_in(script).iter().any(|name| name.contains('$'))
        };
        let traced = traced.iter().filter(|(path, _)| is_foreign(path) && is_outside(path));
        let starting = traced.clone().filter(|(_, script)| script.starts_programs).map(|(path, _)| path);
        let lookups = traced.flat_map(|(_, script)| &script.lookups).map(PathBuf::from);
        let foreign = scripts.iter().filter(is_foreign);
        Ok(Self {
            variables: foreign.clone().flat_map(|script| variables_in(script)).collect(),
            lookups: lookups.filter(|it| it.is_absolute() && is_outside(it)).map(|it| files::slashed(&it)).collect(),
            untracked_scripts: foreign.filter(is_untracked).chain(starting).cloned().collect(),
            scripts,
            tools,
            compilers: outside(folder, compilers),
            sources: outside(folder, sources),
        })
    }
}

/// The path of the file `name`, if it exists. Symbolic links are resolved only if the path contains `..`.
fn resolve(base: &Path, name: &str) -> Option<PathBuf> {
    let path = Some(base.join(name)).filter(|path| path.is_file())?;
    if path.components().any(|part| part == Component::ParentDir) { dunce::canonicalize(path).ok() } else { Some(path) }
}

/// The NAME of each `ENV{NAME}` in a CMake script.
fn variables_in(script: &Path) -> Vec<String> {
    let text = String::from_utf8_lossy(&fs::read(script).unwrap_or_default()).into_owned();
    text.split("ENV{").skip(1).filter_map(|rest| Some(rest.split_once('}')?.0.to_owned())).collect()
}

/// Collects a target's compiler and linker flags, except for library paths, which the build tool tracks itself.
fn add_flags(value: &Value, flags: &mut BTreeSet<String>) {
    match value {
        Value::Array(items) => items.iter().for_each(|item| add_flags(item, flags)),
        Value::Object(fields) => {
            let is_known = |text: &str| value["role"] == "libraries" && Path::new(text.trim_matches('"')).is_file();
            flags.extend(value["fragment"].as_str().filter(|text| !is_known(text)).map(String::from));
            fields.values().for_each(|field| add_flags(field, flags));
        }
        _ => {}
    }
}

/// The file API's replies whose names start with `kind`.
fn replies(folder: &Path, kind: &str) -> Result<Vec<Value>> {
    let replies = folder.join(FILE_API).join("reply");
    let names = Vec::from_iter(files::list(&replies)?.into_iter().filter(|name| name.starts_with(kind)));
    ensure!(!names.is_empty(), "CMake left no {kind} in {}", replies.display());
    names
        .iter()
        .map(|name| Ok(serde_json::from_str(&String::from_utf8_lossy(&fs::read(replies.join(name))?))?))
        .collect()
}

/// Collects `field`, a string or an array of strings, from each item of `list` in the replies of one `kind`.
fn reply(folder: &Path, kind: &str, list: &str, field: &str) -> Result<Vec<String>> {
    let mut found = Vec::new();
    for reply in replies(folder, kind)? {
        let items = reply.pointer(list).and_then(Value::as_array).into_iter().flatten();
        let values = items.filter_map(|item| item.pointer(field));
        let texts = values.flat_map(|value| value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice));
        found.extend(texts.filter_map(|text| Some(text.as_str()?.trim_matches('"').to_owned())));
    }
    Ok(found)
}

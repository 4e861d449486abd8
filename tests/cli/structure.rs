//! Checks the source tree against ARCHITECTURE.md: its maps of the folders, their layers, and the stated boundaries.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use fs_err as fs;

use crate::support::{files_under, in_checkout};

/// The dependencies of each module, folder or header.
type Graph = BTreeMap<String, BTreeSet<String>>;

/// Each file under `root` with one of `extensions`: its relative path, and its code without comment lines.
fn sources(root: &str, extensions: &[&str]) -> BTreeMap<String, String> {
    let root = in_checkout(root);
    let read = |file: &Path| {
        let text = fs::read_to_string(root.join(file)).unwrap();
        let code = Vec::from_iter(text.lines().filter(|line| !line.trim_start().starts_with("//"))).join("\n");
        (file.to_str().unwrap().replace('\\', "/"), code)
    };
    let is_wanted = |file: &&Path| extensions.iter().any(|extension| file.extension() == Some(extension.as_ref()));
    let found = BTreeMap::from_iter(files_under(&root).iter().map(AsRef::as_ref).filter(is_wanted).map(read));
    assert!(!found.is_empty(), "{} has no sources", root.display());
    found
}

/// The Rust sources under `root`, without their unit tests.
fn rust(root: &str) -> BTreeMap<String, String> {
    let mut files = sources(root, &["rs"]);
    files.retain(|name, _| !name.ends_with("/tests.rs"));
    for code in files.values_mut() {
        let starts = ["\n#[cfg(test)]\nmod tests {", "\n#[cfg(test)]\npub(super) mod tests {", "\n#[test]"];
        code.truncate(starts.iter().filter_map(|start| code.find(start)).min().unwrap_or(code.len()));
    }
    files
}

fn cpp(root: &str) -> BTreeMap<String, String> {
    sources(root, &["cpp", "hpp"])
}

/// The first word of each path that follows `crate::`, or that a `crate::{...}` list holds.
fn imports(code: &str) -> impl Iterator<Item = String> {
    code.split("crate::").skip(1).flat_map(|rest| {
        let paths =
            rest.strip_prefix('{').map_or(vec![rest], |list| list.split(';').next().unwrap().split(',').collect());
        paths.into_iter().map(|path| path.trim().chars().take_while(|it| it.is_alphanumeric() || *it == '_').collect())
    })
}

fn includes(code: &str) -> impl Iterator<Item = &str> {
    let directives = code.lines().filter_map(|line| line.trim_start().strip_prefix('#'));
    directives.filter_map(|directive| directive.trim_start().strip_prefix("include")?.split(['<', '>', '"']).nth(1))
}

/// The top folder of a path, or the name of a Rust module that is one file.
fn top(path: &str) -> String {
    path.split('/').next().unwrap().trim_end_matches(".rs").to_owned()
}

/// The text under one heading of ARCHITECTURE.md.
fn section(heading: &str) -> String {
    let page = fs::read_to_string(in_checkout("ARCHITECTURE.md")).unwrap();
    let mut lines = page.lines().skip_while(|line| line.strip_prefix("## ") != Some(heading));
    assert!(lines.next().is_some(), "ARCHITECTURE.md has no section {heading}");
    Vec::from_iter(lines.take_while(|line| !line.starts_with("## "))).join("\n")
}

/// The paths in the first column of a section's tables, in order.
fn rows(heading: &str) -> Vec<String> {
    section(heading).lines().filter_map(|line| Some(line.strip_prefix("| `")?.split_once('`')?.0.to_owned())).collect()
}

/// Asserts that each module has a row, and uses only the modules of later rows. That also rules out circles.
fn assert_layered(rows: &[String], uses: impl IntoIterator<Item = (String, String)>) {
    let rank = |module: &str| {
        rows.iter().position(|row| top(row) == module).unwrap_or_else(|| panic!("ARCHITECTURE.md lacks {module}"))
    };
    let uses = BTreeSet::from_iter(uses);
    assert!(uses.iter().any(|(user, used)| user != used), "no import was found");
    let upward = Vec::from_iter(uses.iter().filter(|(user, used)| rank(used) < rank(user)));
    assert!(upward.is_empty(), "these use a module in an earlier row of ARCHITECTURE.md: {upward:?}");
}

/// Asserts that the only `files` whose code has one of `words` are in the `allowed` places, and that each place has one.
fn assert_only_in(files: &BTreeMap<String, String>, words: &[&str], allowed: &[&str]) {
    let found = files.iter().filter(|(_, code)| words.iter().any(|word| code.contains(word)));
    let place = |name: &String| allowed.iter().find(|it| name.starts_with(**it)).map_or(name.clone(), |&it| it.into());
    let places = BTreeSet::from_iter(found.map(|(name, _)| place(name)));
    assert_eq!(places, allowed.iter().map(|&it| it.to_owned()).collect(), "the places that use {words:?}");
}

/// The nodes that are in a circle, or that depend on one.
fn in_circles(mut graph: Graph) -> Graph {
    loop {
        let before = graph.clone();
        graph.retain(|node, used| {
            used.retain(|other| other != node && before.contains_key(other));
            !used.is_empty()
        });
        if graph.len() == before.len() {
            return graph;
        }
    }
}

#[test]
fn every_folder_is_on_the_map_and_every_row_exists() {
    for (heading, root) in
        [("The orchestrator", "orchestrator"), ("The generator", "generator"), ("The runtime", "runtime")]
    {
        let (text, root) = (section(heading), in_checkout(root));
        let named = Vec::from_iter(text.split('`').skip(1).step_by(2).filter(|name| name.ends_with('/')));
        for file in files_under(&root) {
            let folder = file.parent().unwrap();
            let is_named = folder.as_os_str().is_empty() || named.iter().any(|name| folder.ends_with(name));
            assert!(is_named, "\"{heading}\" in ARCHITECTURE.md does not name {}", folder.display());
        }
        rows(heading).iter().for_each(|row| assert!(root.join(row).exists(), "there is no {row}"));
    }
}

#[test]
fn the_orchestrator_imports_only_downwards() {
    let files = rust("orchestrator");
    // main.rs gives the modules of these folders short paths, as in `crate::files`.
    let folder_of = |module: String| {
        let has =
            |folder: &&str| [".rs", "/mod.rs"].iter().any(|end| files.contains_key(&format!("{folder}/{module}{end}")));
        ["plumbing", "model", "workspace"].into_iter().find(has).map_or(module.clone(), str::to_owned)
    };
    let uses = files.iter().flat_map(|(name, code)| imports(code).map(|module| (top(name), folder_of(module))));
    assert_layered(&rows("The orchestrator"), uses);
}

#[test]
fn the_modules_of_plumbing_and_model_form_no_circle() {
    let mut graph = Graph::new();
    for (name, code) in rust("orchestrator/plumbing").into_iter().chain(rust("orchestrator/model")) {
        graph.entry(top(&name)).or_default().extend(imports(&code));
    }
    assert_eq!(in_circles(graph.clone()), Graph::new());

    graph.get_mut("ui").unwrap().insert("files".to_owned());
    assert!(in_circles(graph).contains_key("files"), "a circle goes unseen");
}

#[test]
fn the_orchestrator_keeps_the_network_renames_and_sfml_in_their_places() {
    let files = rust("orchestrator");
    assert_only_in(&files, &["reqwest", "git2", "std::net"], &["plumbing/", "release/", "sources/"]);
    assert_only_in(&files, &["fs::rename", "fs::remove_", "fs_err::rename", "fs_err::remove_"], &["plumbing/files/"]);
    for folder in ["orchestrator/cmake", "orchestrator/plumbing"] {
        assert_only_in(&rust(folder), &["SFML", "sfml"], &[]);
    }
}

#[test]
fn the_generator_imports_only_downwards() {
    let files = rust("generator");
    let modules = BTreeSet::from_iter(files.keys().map(|name| top(name)));
    let uses = files.iter().flat_map(|(name, code)| imports(code).map(|module| (top(name), module)));
    // The other names are the plain input types in lib.rs, such as `Job`.
    assert_layered(&rows("The generator"), uses.filter(|(_, used)| modules.contains(used)));
}

#[test]
fn the_generator_keeps_libclang_selectors_and_files_in_their_places() {
    let files = rust("generator");
    assert_only_in(&files, &["clang_sys", "CXCursor", "CXType"], &["parse/"]);
    assert_only_in(&files, &["Selector", "selector::"], &["rules/"]);
    assert_only_in(&files, &["fs_err", "std::fs"], &["config/", "parse/"]);
    let writing =
        ["::write(", "::create_dir", "::remove_file", "::remove_dir", "::rename(", "File::create", "File::options"];
    assert_only_in(&files, &writing, &[]);
    assert_only_in(&files, &["reqwest", "git2", "std::net"], &[]);
    assert_only_in(&files, &["std::process", "duct::", "xshell"], &["parse/"]);
    assert_only_in(&files, &["SFML", "\"sf::"], &[]);
}

#[test]
fn luaglue_includes_only_downwards() {
    let layers = rows("The runtime").into_iter().filter_map(|row| Some(row.strip_prefix("LuaGlue/src/")?.to_owned()));
    let files = cpp("runtime/LuaGlue/src");
    let uses = files.iter().flat_map(|(name, code)| {
        includes(code).filter(|header| files.contains_key(*header)).map(|header| (top(name), top(header)))
    });
    assert_layered(&Vec::from_iter(layers), uses);
    assert_only_in(&cpp("runtime/LuaGlue"), &["#include \"../"], &[]);
}

#[test]
fn the_runtimes_headers_form_no_circle() {
    let roots = ["LuaGlue/include", "LuaGlue/src", "LuaSF/include", "LuaSF/src", "runner"];
    let files = BTreeMap::from_iter(roots.iter().flat_map(|root| cpp(&format!("runtime/{root}"))));
    let resolve = |name: &str, header: &str| {
        let beside = name.rsplit_once('/').map(|(folder, _)| format!("{folder}/{header}"));
        beside.filter(|path| files.contains_key(path)).unwrap_or(header.to_owned())
    };
    let edges = |(name, code): (&String, &String)| (name.clone(), includes(code).map(|it| resolve(name, it)).collect());
    let mut graph = Graph::from_iter(files.iter().map(edges));
    assert_eq!(in_circles(graph.clone()), Graph::new());

    graph.get_mut("LuaGlue/Lua.hpp").unwrap().insert("LuaGlue/LuaGlue.hpp".to_owned());
    assert!(in_circles(graph).contains_key("LuaGlue/Lua.hpp"), "a circle goes unseen");
}

#[test]
fn the_runtime_keeps_sfml_and_system_headers_in_their_places() {
    assert_only_in(&cpp("runtime/LuaGlue"), &["SFML", "sf::", "LuaSF"], &[]);

    let mut files = cpp("runtime");
    for code in files.values_mut() {
        let is_system = |header: &&str| header.ends_with(".h") && !["lua.h", "lauxlib.h", "lualib.h"].contains(header);
        *code = String::from_iter(includes(code).filter(is_system));
    }
    assert_only_in(&files, &[".h"], &["LuaSF/src/checks/Window.cpp", "runner/system/"]);
}

#[test]
fn the_runner_and_the_bindings_use_only_the_headers_meant_for_them() {
    let private = BTreeSet::from_iter(
        ["LuaGlue", "LuaSF"].map(|it| cpp(&format!("runtime/{it}/src"))).into_iter().flatten().map(|(name, _)| name),
    );
    for (name, code) in cpp("runtime/runner") {
        assert_eq!(includes(&code).find(|it| private.contains(*it) || it.starts_with("../")), None, "in {name}");
    }
    // The host API is slow to compile, and every generated source includes these.
    assert_only_in(&rust("generator"), &["LuaGlue/LuaGlue.hpp"], &[]);
    assert_only_in(&cpp("runtime/LuaSF/include"), &["LuaGlue/LuaGlue.hpp"], &[]);
}

//! The shape of the orchestrator's source.

use std::collections::{BTreeMap, BTreeSet};

use crate::support::{files_under, in_checkout};

/// The folders whose files main.rs gives short paths, and which so count as modules of their own.
const GROUPS: [&str; 2] = ["plumbing", "model"];

type Imports = BTreeMap<String, BTreeSet<String>>;

/// The first word of each path that follows `crate::`.
fn imported(source: &str) -> impl Iterator<Item = String> {
    source.split("crate::").skip(1).flat_map(|rest| {
        let paths =
            rest.strip_prefix('{').map_or(vec![rest], |list| list.split(';').next().unwrap().split(',').collect());
        paths.into_iter().map(|path| path.trim().chars().take_while(|it| it.is_alphanumeric() || *it == '_').collect())
    })
}

/// The modules that are in a circle, or that import one.
fn entangled(mut imports: Imports) -> Imports {
    loop {
        let before = imports.clone();
        imports.retain(|module, used| {
            used.retain(|other| other != module && before.contains_key(other));
            !used.is_empty()
        });
        if imports.len() == before.len() {
            return imports;
        }
    }
}

#[test]
fn no_modules_import_each_other_in_a_circle() {
    let (root, mut imports) = (in_checkout("orchestrator"), Imports::new());
    for file in files_under(&root).iter().filter(|file| file.extension().is_some_and(|it| it == "rs")) {
        let module = file.iter().map(|part| part.to_str().unwrap()).find(|part| !GROUPS.contains(part)).unwrap();
        let source = fs_err::read_to_string(root.join(file)).unwrap();
        let used = imported(&source).map(|name| name.replace("assets", "workspace"));
        imports.entry(module.trim_end_matches(".rs").to_owned()).or_default().extend(used);
    }
    assert_eq!(entangled(imports.clone()), Imports::new());

    imports.get_mut("files").unwrap().insert("commands".to_owned());
    assert!(entangled(imports).contains_key("files"), "a circle goes unseen");
}

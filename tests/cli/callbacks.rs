//! Callbacks and interfaces of a library other than SFML, and the manifest of SFML's special codecs.

use fs_err as fs;
use serde_json::{Value, json};

use crate::support::tiny::{Tiny, fixture};
use crate::support::{Context, real};

#[test]
fn callbacks_and_interfaces_of_another_library_run() {
    let tiny = Tiny::new();
    tiny.write("variants/SFML-callbacks.yaml", fs::read(fixture("hooks/rules.yaml")).unwrap());
    tiny.run(&["init"]).succeeds();
    assert!(!tiny.run(&["build"]).succeeds().stderr.contains("warning:"));
    assert_eq!(tiny.run(&["run", &fixture("hooks/check.lua")]).succeeds().stdout, "all hooks ran\n");
}

fn keys(object: &Value) -> String {
    let mut keys: Vec<_> = object.as_object().unwrap().keys().map(String::as_str).collect();
    keys.sort_unstable();
    keys.join(" ")
}

/// Summarizes each datum as `name?*:role/unit`, where `?` means nullable and `*` means readWrite.
fn summary(data: &Value, expected_keys: &str) -> String {
    let describe = |datum: &Value| {
        assert_eq!(keys(datum), expected_keys);
        let text = |key: &str| datum[key].as_str().unwrap_or("read");
        let nullable = if datum["nullable"].as_bool().unwrap() { "?" } else { "" };
        let access = text("access").replace("readWrite", "*").replace("read", "");
        format!("{}{nullable}{access}:{}/{}", text("name"), text("role"), text("unit"))
    };
    data.as_array().unwrap().iter().map(describe).collect::<Vec<_>>().join(" ")
}

fn alias_types<'a>(node: &'a Value, name: &Value, found: &mut Vec<&'a str>) {
    if node["kind"] == "TYPE_ALIAS_DECL" && node["qualified_name"] == *name {
        found.push(node["type"]["canonical"].as_str().unwrap());
    }
    for list in ["files", "declarations", "children"] {
        node[list].as_array().into_iter().flatten().for_each(|child| alias_types(child, name, found));
    }
}

#[test]
fn sfmls_manifest_has_schema_1_and_agrees_with_its_declarations() {
    let context = Context::new();
    let [sfml, lua] = [real::sfml(), real::lua()].map(|folder| folder.display().to_string());
    context.run(&["generate", "--sfml-prefix", &sfml, "--lua-root", &lua]).succeeds();
    let read = |name| serde_json::from_str::<Value>(&context.read(&format!("output/LuaSF/{name}.json"))).unwrap();
    let (manifest, api) = (read("callback_codecs"), read("sfml_api"));
    assert_eq!((keys(&manifest).as_str(), &manifest["schemaVersion"]), ("callbacks schemaVersion", &json!(1)));

    let mut lines = Vec::new();
    for entry in manifest["callbacks"].as_array().unwrap() {
        assert_eq!(
            keys(entry),
            "allowNil canonicalType clearSetterOnQuiesce codec directions luaSignature luaType name parameters returns \
             selector threadPolicy"
        );
        let (selector, canonical) = (&entry["selector"], entry["canonicalType"].as_str().unwrap());
        if selector["kind"] == "alias" {
            let mut types = Vec::new();
            alias_types(&api, &selector["cppName"], &mut types);
            assert_eq!(types, [canonical]);
        } else {
            assert_eq!(canonical, format!("std::function<{}>", selector["callableSignature"].as_str().unwrap()));
            assert_eq!(entry["luaType"], entry["luaSignature"]);
        }
        let shown = [
            "name",
            "selector",
            "canonicalType",
            "codec",
            "luaType",
            "allowNil",
            "threadPolicy",
            "directions",
            "clearSetterOnQuiesce",
        ];
        lines.extend(shown.map(|key| format!("{key}: {}", entry[key])));
        lines.push(format!("takes {}", summary(&entry["parameters"], "access name nullable role unit")));
        lines.push(format!("returns [{}]\n", summary(&entry["returns"], "name nullable role unit")));
    }
    // No test may query a real name server, so the generated code is the only evidence that these calls leave the VM.
    let network = fs_err::read_dir(context.path("output/LuaSF/src/bindings"))
        .unwrap()
        .map(|source| fs_err::read_to_string(source.unwrap().path()).unwrap())
        .collect::<String>();
    let queries: Vec<_> =
        network.lines().filter(|line| line.contains(" sf::Dns::") && line.contains("auto result = ")).collect();
    assert!(queries.len() > 5 && queries.iter().all(|line| line.contains("call.waiting(")), "{queries:#?}");
    insta::assert_snapshot!(lines.join("\n"));
}

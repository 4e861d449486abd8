//! SFML's rules, applied to Debian's headers as they are and with their parameters renamed.

use std::collections::{BTreeMap, BTreeSet};

use fs_err as fs;
use serde_json::Value;

use crate::support::real::sysroot;
use crate::support::tiny::Tiny;
use crate::support::{Context, files_under, in_checkout, write};

const SUFFIX: &str = "Renamed";

/// Generates from the SFML in `prefix`, and expects no warning.
fn generate(prefix: &str) -> Context {
    generate_in(Context::new(), prefix)
}

fn generate_in(context: Context, prefix: &str) -> Context {
    let lua = sysroot().join("usr/src/lua").display().to_string();
    let log = context.run(&["generate", "--sfml-prefix", prefix, "--lua-root", &lua]).succeeds().stderr;
    assert!(!log.contains("warning:"), "{log}");
    context
}

fn upstream() -> Context {
    with_rules(&[])
}

/// Generates from Debian's SFML, with these files in variants/.
fn with_rules(files: &[(&str, String)]) -> Context {
    let context = Context::new();
    files.iter().for_each(|(name, text)| context.write(&format!("variants/{name}.yaml"), text));
    generate_in(context, &sysroot().join("usr").display().to_string())
}

/// All of the generated C++.
fn sources(context: &Context) -> String {
    let folder = context.path("output/LuaSF/src/bindings");
    files_under(&folder).iter().map(|it| fs::read_to_string(folder.join(it)).unwrap()).collect()
}

fn json(context: &Context, name: &str) -> Value {
    serde_json::from_str(&context.read(&format!("output/LuaSF/{name}"))).unwrap()
}

#[test]
fn a_header_that_includes_one_header_of_sfml_can_use_its_type() {
    let context = Context::new();
    for name in files_under(&sysroot().join("usr/include/SFML")) {
        write(
            &context.path("include/SFML").join(&name),
            fs::read(sysroot().join("usr/include/SFML").join(name)).unwrap(),
        );
    }
    let lua = format!("-I{}", sysroot().join("usr/src/lua/src").display());
    for (header, name, option) in [("System/Vector2", "Vector2f", "-I"), ("Graphics/Color", "Color", "-isystem")] {
        context.write(
            "Part.hpp",
            format!("#include <SFML/{header}.hpp>\nnamespace game {{ struct Part {{ sf::{name} value; }}; }}"),
        );
        let bind = ["bind", "Part.hpp", "--namespace", "game", "--module", "game", "--strict", "--out", "out"];
        context.run(&[&bind[..], &["--", option, "include", &lua]].concat()).succeeds();
        assert!(context.read("out/game.d.lua").contains(&format!("@field value sf.{name}")));
    }
}

#[test]
fn the_shipped_signatures_are_those_that_the_rules_depend_on() {
    let shipped = fs::read_to_string(in_checkout("variants/SFML-signatures.yaml")).unwrap();
    let shipped: BTreeSet<_> = shipped.lines().filter_map(|line| line.strip_prefix("  - ")).collect();
    let coverage = json(&upstream(), "coverage.json");
    let guarded: BTreeSet<_> = coverage["guarded"].as_array().unwrap().iter().filter_map(Value::as_str).collect();
    let (missing, surplus): (Vec<_>, Vec<_>) =
        (guarded.difference(&shipped).collect(), shipped.difference(&guarded).collect());
    assert!(missing.is_empty() && surplus.is_empty(), "add {missing:#?} and remove {surplus:#?}");
}

#[test]
fn the_checks_on_drawing_leave_it_on_the_fast_path() {
    let sources = sources(&upstream());
    let draws =
        Vec::from_iter(sources.lines().filter(|line| line.trim_start().starts_with("{sf_RenderTarget_draw_body")));
    assert!(!draws.is_empty() && draws.iter().all(|line| line.contains("Overload::Simple")), "{draws:#?}");
}

/// Adds the line and the name of each parameter below `node`.
fn add_parameters<'a>(node: &'a Value, found: &mut BTreeSet<(u64, &'a str)>) {
    let list = |key: &str| node[key].as_array().into_iter().flatten();
    found.extend(list("parameters").map(|it| (it["line"].as_u64().unwrap(), it["name"].as_str().unwrap())));
    list("declarations").chain(list("children")).for_each(|child| add_parameters(child, found));
}

/// `line` with `SUFFIX` after the parameter `name`.
fn rename(line: &str, name: &str) -> String {
    let is_parameter = |start: &usize| {
        let rest = line[start + name.len()..].trim_start();
        line[..*start].ends_with(' ') && rest.starts_with([',', ')', '='])
    };
    let start = line.match_indices(name).map(|(start, _)| start).find(is_parameter);
    start.map_or(line.to_owned(), |start| format!("{}{name}{SUFFIX}{}", &line[..start], &line[start + name.len()..]))
}

/// The generated code of each overload, by name, with `SUFFIX` removed.
fn bodies(context: &Context) -> BTreeMap<String, String> {
    let sources = sources(context);
    // Generated code has its own `result` variable, so a parameter of that name gets an underscore.
    let plain = |text: &str| text.replace(&format!("result{SUFFIX}"), "result_").replace(SUFFIX, "");
    let definitions = sources.split("\n\n").filter(|text| text.starts_with("int sf_"));
    definitions.map(|text| (text.lines().next().unwrap().to_owned(), plain(text))).collect()
}

#[test]
fn a_workspace_adds_rules_or_edits_released_copies_and_loses_no_other_check() {
    let built_in = bodies(&upstream());
    let changed = |files: &[_]| {
        let bodies = bodies(&with_rules(files));
        assert!(bodies.keys().eq(built_in.keys()));
        Vec::from_iter(bodies.into_iter().filter(|(name, body)| built_in[name] != *body).map(|(_, body)| body))
    };
    let addition = "rules:\n  sf::Vector2<float>::projectedOnto: {requires: axis.x < 77}";
    let [body] = &changed(&[("SFML-safety", addition.into())])[..] else { panic!("one function should change") };
    assert!(body.contains("axis.x < 77") && body.contains("an axis that is not zero"), "{body}");

    let released = |name| fs::read_to_string(in_checkout(&format!("variants/released/0.1.0/{name}.yaml"))).unwrap();
    let mut copies = ["SFML", "SFML-safety", "SFML-callbacks"].map(|name| (name, released(name)));
    assert_eq!(changed(&copies), [""; 0]);

    copies[0].1 = copies[0].1.replace("getMatrix: {count: \"16\"}", "getMatrix: {count: 4 + 8}");
    copies[1].1 = copies[1].1.replace("an axis that is not zero", "a real axis");
    copies[1].1 = copies[1].1.replace("  sf::Vector2<float>::angleTo:", "  # sf::Vector2<float>::angleTo:");
    let edited = changed(&copies);
    let count = |text| edited.iter().filter(|body| body.contains(text)).count();
    assert_eq!([edited.len(), count("4 + 8"), count("a real axis"), count("angleTo(")], [4, 2, 1, 1], "{edited:#?}");
    assert_eq!([count("an axis that is not zero"), count("a target that is not zero")], [0, 0]);
}

#[test]
fn a_released_copy_keeps_the_functions_that_a_user_added_to_its_code() {
    let released = fs::read_to_string(in_checkout("variants/released/0.1.0/SFML.yaml")).unwrap();
    let end = "  }  // namespace lua_sf::extensions\n";
    for edit in [format!("  int mine();\n{end}"), format!("{end}  namespace sf {{ int mine(); }}\n")] {
        let stub = with_rules(&[("SFML", released.replace(end, &edit))]).read("output/LuaSF/LuaSF.d.lua");
        assert!(stub.contains("function sf.mine()") && stub.contains("function sf.Vector2i:toVector2f()"), "{edit}");
    }
}

#[test]
fn a_guard_that_would_do_nothing_is_reported_on_every_run() {
    let tiny = Tiny::new();
    tiny.run(&["init"]).succeeds();
    let guard = "rules:\n  sf::scael: {requires: value > 0}";
    tiny.write("variants/mine.yaml", guard);
    (0..2).for_each(|_| drop(tiny.run(&["generate"]).succeeds().says("variants/mine.yaml is not read")));
    tiny.write("variants/SFML-safety.yaml", guard);
    let error = "variants/SFML-safety.yaml:2: `sf::scael` matches no declaration; did you mean `sf::scale`?";
    (0..2).for_each(|_| drop(tiny.run(&["generate"]).fails().says(error)));
}

#[test]
fn every_guard_survives_the_renaming_of_every_parameter() {
    let upstream = upstream();
    let (headers, prefix) = (sysroot().join("usr/include"), upstream.outside("renamed"));
    let manifest = json(&upstream, "sfml_api.json");
    for name in files_under(&headers.join("SFML")).iter().map(|name| format!("SFML/{}", name.display())) {
        let mut parameters = BTreeSet::new();
        let described = manifest["files"].as_array().unwrap().iter().filter(|file| file["path"] == name);
        // The .inl files hold definitions, whose bodies use the names.
        described.filter(|_| name.ends_with(".hpp")).for_each(|file| add_parameters(file, &mut parameters));
        let mut lines: Vec<_> = fs::read_to_string(headers.join(&name)).unwrap().lines().map(str::to_owned).collect();
        for (line, parameter) in parameters {
            lines[line as usize - 1] = rename(&lines[line as usize - 1], parameter);
        }
        write(&prefix.join("include").join(name), lines.join("\n"));
    }

    let renamed = generate(&prefix.display().to_string());
    assert!(renamed.read("output/LuaSF/LuaSF.d.lua").matches(SUFFIX).count() > 1000);
    let (before, after) = (bodies(&upstream), bodies(&renamed));
    assert!(before.len() > 1000 && before.keys().eq(after.keys()));
    before.values().zip(after.values()).for_each(|(before, after)| assert_eq!(before, after));
}

//! The manifest of declarations.

use insta::assert_snapshot;

use crate::support::{Fixture, bind};

#[test]
fn it_gives_the_headers_declarations_and_not_the_rules_own() {
    let header = "namespace demo {\nusing Id = unsigned;\nclass Door {\nint secret;\npublic:\n\
                  /// Opens it.\nbool open(const Id& key = 1) const;\n};\n}\n";
    let bindings = Fixture::of_files(header, "manifest: api.json\ncode: namespace demo { void extra(); }").bind();
    assert_snapshot!(bindings.0.files["api.json"]);
}

#[test]
fn there_is_none_unless_the_rules_name_one() {
    assert!(bind("void f();", "").0.files.values().all(|text| !text.contains("schema_version")));
}

#[test]
fn its_name_cannot_leave_the_folder_or_replace_another_file() {
    let error = |name| Fixture::of_files("namespace demo {}", &format!("manifest: {name}")).error();
    assert_eq!(error("../api.json"), "demo.yaml:1: bad `manifest`: it must be like NAME.json");
    assert_eq!(error("coverage.json"), "the manifest cannot be named coverage.json");
}

#[test]
fn all_output_is_the_same_for_every_platform() {
    let header = "namespace demo {
        #ifdef _WIN32
        using Handle = unsigned long long;
        #else
        using Handle = int;
        #endif
        void attach(Handle handle);
        class Port {
        #ifdef _WIN32
            int event;
            friend bool operator<(const Port& left, const Port& right);
        #else
            friend bool operator<(const Port& left, const Port& right);
        #endif
        };
        /// Orders ports.
        bool operator<(const Port& left, const Port& right);
        }";
    let files = |target: &str| {
        let mut fixture = Fixture::of_files(header, "manifest: api.json\nrules: {'demo::Handle': {opaque: true}}");
        fixture.job.clang_args.push(format!("--target={target}"));
        fixture.bind().0.files
    };
    let linux = files("x86_64-linux-gnu");
    assert_eq!(linux, files("x86_64-pc-windows-msvc"));
    let manifest = &linux["api.json"];
    assert!(manifest.contains(r#""canonical": "demo::Handle""#) && manifest.contains("Orders ports."));
}

#[test]
fn it_does_not_hide_a_stale_rule() {
    let rules = "manifest: api.json\nrules: {'other::f': {exclude: it is internal}}";
    let warnings =
        Fixture::of_files("namespace other { void f(); }\nnamespace demo { void g(); }", rules).bind().0.warnings;
    assert_eq!(warnings, ["demo.yaml:2: `other::f` matches no public declaration inside the bound namespaces"]);
}

//! Headers and rules that are wrong, or saved in another way.

use insta::assert_snapshot;

use crate::support::Fixture;

#[test]
fn a_parse_error_names_the_file_and_line() {
    let error = Fixture::new("void fine();\n\nUnknown broken();", "").error();
    assert_eq!(error, "demo.hpp:3: unknown type name 'Unknown'");
}

#[test]
fn a_missing_header_is_fatal() {
    let error = Fixture::new("#include <absent.hpp>\nstruct Holder { absent::List items; };", "").error();
    assert_eq!(error, "demo.hpp:1: 'absent.hpp' file not found");
}

#[test]
fn missing_builtin_headers_are_named_with_the_fix() {
    let mut fixture = Fixture::new("#include <stddef.h>\nsize_t size();", "");
    fixture.job.clang_args.push("-nostdinc".into());
    let error = fixture.error();
    assert!(error.contains("'stddef.h' file not found") && error.contains("LIBCLANG_PATH"), "{error}");
}

const STALE: &str = "demo::renamed: {exclude: it is internal}\ndemo::keep: {borrows: cont}";

#[test]
fn stale_rules_are_warnings() {
    assert_snapshot!(Fixture::new("void keep(int count);", STALE).bind().0.warnings.join("\n"));
}

#[test]
fn a_strict_job_fails_on_stale_rules_and_skipped_declarations() {
    let mut fixture = Fixture::new("void keep(int count);\nvoid raw(int** grid);", STALE);
    fixture.job.strict = true;
    assert_snapshot!(fixture.error());
}

#[test]
fn what_a_stale_safety_rule_guarded_is_not_bound() {
    let bindings = Fixture::new("int at(int position);", "demo::at(index): {requires: index < 4}").bind();
    assert_eq!(bindings.coverage("bound"), "");
    assert_snapshot!(bindings.0.warnings.join("\n"));
}

#[test]
fn a_misspelt_rule_key_gets_a_suggestion() {
    let error = Fixture::new("void f();", "demo::f: {exlude: why}").error();
    assert!(error.contains("demo.yaml:2") && error.contains("`exclude`"), "{error}");
}

#[test]
fn crlf_and_a_byte_order_mark_change_nothing() {
    let header = "namespace demo {\n/// One\n/// two\n///\n/// Three\nint twice(int count = 1 +\n 1);\n\
                  enum Side {\n/** Near\n * by */\nLeft };\n}\n";
    let rules =
        "manifest: api.json\ncode: |\n  namespace demo {\n  void more();\n  }\nrules:\n  demo::twice: {as: two}\n";
    let windows = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let clean = Fixture::of_files(header, rules).bind();
    assert_eq!(clean.0.files, Fixture::of_files(windows(header), &windows(rules)).bind().0.files);
    assert!(clean.stub().contains("--- One two\n---\n--- Three\n"));
}

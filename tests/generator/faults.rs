//! Headers that are wrong, or saved in another way.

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

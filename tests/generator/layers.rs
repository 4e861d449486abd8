//! A user's rules file over a built-in one, which has changed since its last release.

use luasf::RulesFile;

use crate::support::{Bindings, Fixture};

const HEADER: &str = "namespace demo { void a(int n); void b(int n); void c(int n); void d(int n); void e(int n); }";

const RELEASED: &str = "\
code: |
  namespace demo {
  void first();
  }
rules:
  demo::a: {requires: n < 1}
  demo::b: {requires: n < 2}
  demo::c: {requires: n < 3}
  demo::e: {exclude: it is internal}
";

/// Has a new function, a new guard and a changed one.
fn current() -> String {
    RELEASED.replace("();\n", "();\n  void second();\n").replace("n < 3", "n < 30") + "  demo::d: {requires: n < 4}\n"
}

fn fixture(own: &str) -> Fixture {
    let mut fixture = Fixture::of_files(HEADER, "");
    let built_in = vec![current(), RELEASED.into()];
    fixture.job.rules = vec![RulesFile { name: "demo.yaml".into(), text: own.into(), built_in }];
    fixture
}

/// Each bound function, with the limits that its body checks.
fn limits(bindings: &Bindings) -> String {
    let coverage = bindings.coverage("bound");
    let mut names = Vec::from_iter(coverage.lines().filter_map(|line| Some(line.rsplit_once("demo.")?.1)));
    names.sort_unstable();
    let describe = |name: &str| {
        let body = bindings.bodies(&[name]);
        let mut limits = Vec::from_iter(body.split("n < ").skip(1).filter_map(|it| it.split(['"', ',']).next()));
        limits.dedup();
        format!("{name}{}", limits.join("+"))
    };
    Vec::from_iter(names.into_iter().map(describe)).join(" ")
}

#[test]
fn an_unedited_copy_of_any_version_changes_nothing() {
    let alone = fixture("").bind();
    assert_eq!(limits(&alone), "a1 b2 c30 d4 first second");
    for own in [RELEASED, &current(), "{}", "# Nothing yet.", "rules: {demo::a: {requires: n < 1}}"] {
        assert!(fixture(own).bind().0.files == alone.0.files, "{own}");
    }
}

#[test]
fn an_addition_keeps_every_built_in_check_even_under_the_same_selector() {
    let own = "code: namespace demo { void mine(); }\nrules: {demo::a: {requires: n < 9}}";
    assert_eq!(limits(&fixture(own).bind()), "a1+9 b2 c30 d4 first mine second");
}

#[test]
fn the_edits_of_a_copy_are_carried_over_to_the_current_file() {
    for (old, new, expected) in [
        ("n < 1", "n < 10", "a10 b2 c30 d4 first second"),
        ("n < 3", "n < 33", "a1 b2 c33 d4 first second"),
        ("  demo::b: {requires: n < 2}\n", "", "a1 b c30 d4 first second"),
        ("  demo::e: {exclude: it is internal}\n", "", "a1 b2 c30 d4 e first second"),
        ("  demo::b:", "  demo::{a,b}: {requires: n < 7}\n  demo::b:", "a1+7 b7+2 c30 d4 first second"),
        ("  }\n", "  void mine();\n  }\n", "a1 b2 c30 d4 first mine second"),
    ] {
        assert_eq!(limits(&fixture(&RELEASED.replace(old, new)).bind()), expected, "{old} -> {new}");
    }
    assert_eq!(limits(&fixture(&current().replace("n < 4", "n < 40")).bind()), "a1 b2 c30 d40 first second");
}

#[test]
fn one_file_can_turn_all_built_in_files_off() {
    let mut fixture = fixture("rules: {demo::a: {requires: n < 9}}");
    fixture.job.rules.push(RulesFile { name: "later.yaml".into(), text: "built_in: false".into(), built_in: vec![] });
    assert_eq!(limits(&fixture.bind()), "a9 b c d e");
}

#[test]
fn a_stale_guard_is_an_error_only_if_the_user_wrote_it() {
    let error = fixture(&RELEASED.replace("demo::b", "demo::bb")).error();
    assert!(error.contains("demo.yaml:7: `demo::bb` matches no declaration"), "{error}");

    let mut on_other_headers = Fixture::of_files(HEADER.replace("void b(int n);", ""), "");
    for own in [RELEASED, ""] {
        on_other_headers.job.rules = fixture(own).job.rules;
        let warnings = on_other_headers.bind().0.warnings;
        assert!(warnings[0].starts_with("built-in demo.yaml:8: `demo::b` matches no declaration"), "{warnings:?}");
    }
}

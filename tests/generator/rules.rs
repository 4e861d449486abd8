//! Rules files that are wrong, or typed in another way.

use insta::assert_snapshot;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::support::Fixture;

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
fn the_rules_for_members_of_an_excluded_class_are_not_stale() {
    let header = "struct Ftp { struct Reply { int at(int index); }; void send(int size); }; void keep();";
    let mut fixture = Fixture::new(header, "demo::Ftp: {exclude: it is not for scripts}");
    let built_in =
        "rules:\n  demo::Ftp::Reply::at: {requires: index < 4}\n  demo::Ftp::send(size): {requires: size > 0}\n";
    fixture.job.rules[0].built_in.push(built_in.to_owned());
    fixture.job.strict = true;
    assert_eq!(fixture.bind().0.warnings, [""; 0]);
    fixture.job.rules[0].built_in[0] += "  demo::Ftp::gone: {requires: 'true'}\n";
    assert!(fixture.error().contains("`demo::Ftp::gone` matches no declaration"));
}

#[test]
fn what_a_stale_safety_rule_guarded_is_not_bound() {
    let mut fixture = Fixture::new("int at(int position);", "demo::at(index): {requires: index < 4}");
    let rules = &mut fixture.job.rules[0];
    rules.built_in.push(std::mem::take(&mut rules.text));
    let bindings = fixture.bind();
    assert_eq!(bindings.coverage("bound"), "");
    assert_snapshot!(bindings.0.warnings.join("\n"));
}

#[test]
fn a_guard_of_the_users_that_matches_nothing_is_an_error() {
    for guard in ["requires: index < 4", "checks: check(index)", "before: check();", "through: safe", "retains: {a: b}"]
    {
        let error = Fixture::new("int fetch(int index);", &format!("demo::fecth: {{{guard}}}")).error();
        let cause = "demo.yaml:2: `demo::fecth` matches no declaration; did you mean `demo::fetch`?";
        assert_eq!(error, format!("a guard protects nothing:\n{cause}"));
    }
}

#[test]
fn a_key_that_does_not_apply_to_what_it_matched_is_an_error() {
    let header = "struct Dice { int sides; int roll(); }; void plain(int x); template <class T> struct Box {};";
    for (rule, message) in [
        ("demo::Dice: {requires: 'false'}", "`requires`, which does not apply to demo::Dice: it is a class"),
        ("demo::plain: {flags: true}", "`flags`, which does not apply to demo::plain: it is a function"),
        ("demo::Dice::{sides,roll}: {waits: true}", "`waits`, which does not apply to demo::Dice::sides"),
        ("demo::Dice::*: {inline: true}", "`inline`, which does not apply to demo::Dice::roll"),
        ("demo::Box: {components: true}", "it is a template, whose instances are `NAME<*>`"),
    ] {
        let error = Fixture::new(header, rule).error();
        assert!(error.starts_with("demo.yaml:2: ") && error.contains(message), "{error}");
    }
    assert!(Fixture::new(header, "demo::Dice::*: {waits: true}").bind().bodies(&["Dice.roll"]).contains("waiting"));
    let marked = Fixture::new("[[clang::annotate(\"luaglue implement\")]] void f();", "").error();
    assert!(marked.ends_with("`implement` does not apply to a function"), "{marked}");
}

#[test]
fn the_keys_of_the_first_release_mean_what_their_new_names_do() {
    let header =
        "#include <functional>\nnamespace demo { struct S { void on(std::function<void()>); void a(); void b(); }; }";
    let files = |[scope, runs, busy]: [&str; 3]| {
        let rules = format!("{scope}: linked\nrules: {{demo::S::a: {{{runs}: true}}, demo::S::b: {{{busy}: true}}}}");
        Fixture::of_files(header, &rules).bind().0.files
    };
    let new = files(["callback_scope", "runs_callbacks", "allows_busy"]);
    assert!(new == files(["reentry", "reenters", "reentrant"]) && new != Fixture::of_files(header, "").bind().0.files);
}

const POOL: &str = "namespace demo { struct Pool { int get(int index); void put(const char* text, unsigned size); }; }";

#[test]
fn a_mistake_gets_its_line_and_its_cause() {
    for (rule, message) in [
        ("demo::f: {exlude: why}", "unknown field `exlude`; did you mean `exclude`?"),
        ("demo::f: {Exclude: why}", "did you mean `exclude`?"),
        ("demo::f: exclude", "expected keys with values, such as {exclude: it is internal}"),
        ("demo::f: {exclude: false}", "`exclude` takes the reason"),
        ("demo::f: {exclude: }", "`exclude` takes the reason"),
        ("demo::f: {prefer: yes}", "write `true` or `false`"),
        ("demo::f: {valid: !failed }", "C++ that starts with `!` or `&` needs quotes"),
        ("demo::f: {requires: !failed }", "needs quotes"),
        ("demo::f: {through: }", "`through` is empty"),
        ("demo::f: {fallback: }", "`fallback` is empty"),
        ("demo::f: {waits: }", "waits"),
        ("demo::f: {retains: }", "the key has no value"),
        ("*::f: {exclude: why}", "needs quotes"),
        ("demo::f: {by_policy: \"fun()\\nos.exit()\"}", "`by_policy` must be a Lua type of one line"),
    ] {
        let error = Fixture::of_files(POOL, &format!("rules:\n  demo::find: {{as: seek}}\n  {rule}\n")).error();
        assert!(error.starts_with("demo.yaml:3: ") && error.contains(message), "{error}");
    }
    for (line, message) in [
        ("callback_scope: Linkd", "did you mean `linked`?"),
        ("manifest: api.txt", "it must be like NAME.json"),
        ("headers: <demo.hpp>", "write the header <demo.hpp> without what encloses it"),
        (
            "callbacks: [{name: a, signature: b, codec: c, lua: \"d\\ne\"}]",
            "the `lua` of `a` must be a type of one line",
        ),
    ] {
        let error = Fixture::of_files(POOL, &format!("# Rules.\n{line}\n")).error();
        assert!(error.starts_with("demo.yaml:2: ") && error.contains(message), "{error}");
    }
}

#[test]
fn a_misspelt_name_gets_a_suggestion_and_leaves_nothing_unguarded() {
    for (rule, warning, is_bound) in [
        ("demo::pool::put: {as: add}", "matches no declaration; did you mean `demo::Pool::put`?", true),
        ("demo::Pool::put: {buffers: {text: sise}}", "has no parameter `sise`; did you mean `size`?", false),
        ("demo::Pool::put: {retains: {txet: slot}}", "has no parameter `txet`; did you mean `text`?", false),
    ] {
        let bindings = Fixture::of_files(POOL, &format!("rules:\n  {rule}\n")).bind();
        let first = &bindings.0.warnings[0];
        assert!(first.starts_with("demo.yaml:2: ") && first.ends_with(warning), "{first}");
        assert_eq!(bindings.coverage("bound").contains("put"), is_bound, "{rule}");
    }
}

proptest! {
    #![proptest_config(Config { cases: 16, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_way_of_typing_gives_the_same_files_and_the_true_line(
        mark in "\u{feff}?",
        end in "( *| # demo::Pool::ge: \\[)(\n|\r\n|\r)",
        quote in "['\"]?",
        gap in " {0,2}",
        indent in " {1,4}",
        blank in 0..3usize,
    ) {
        let lines = [
            "rules_:",
            "\t~demo::Pool::get(_index_)~_: _{_requires: ~index < 4~_,_as: ~at~}",
            "\t~demo::Pool::put~_:",
            "\t\tbuffers: {~text~: _size}",
            "\t~demo::Pool::ge~_: {exclude: it is stale}",
        ];
        let typed = lines.map(|line| line.replace('_', &gap).replace('~', &quote).replace('\t', &indent));
        let typed = Fixture::of_files(POOL, &(mark + &typed.join(&end.repeat(1 + blank)))).bind().0;
        let clean = Fixture::of_files(POOL, &lines.join("\n").replace(['_', '~'], "").replace('\t', "  ")).bind().0;
        prop_assert!(typed.files == clean.files);
        prop_assert_eq!(typed.warnings, [clean.warnings[0].replace("yaml:5", &format!("yaml:{}", 5 + 4 * blank))]);
    }
}

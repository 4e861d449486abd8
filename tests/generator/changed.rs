//! Functions whose defaults, result or name have changed, and changed functions that a later rule binds again.

use crate::support::{Bindings, Fixture};

const RULES: &str = "\
rules:
  demo::Shape::{get,set}Point: {checks: requireIndex(index)}
  demo::Shape::*(..., count): {requires: count < 99}
  demo::Shape::update(x, y): {checks: 'requireInside(x, y)'}
  demo::Shape::open(stream): {before: const Source source(stream);, passes: {stream: source.get()}}
  demo::Shape::open: {after: source.keep();}
  demo::Shape::bytes: {count: '4'}
  demo::Shape::copy: {through: checkedCopy}
  demo::Shape::setClip: {requires: clip < 1}
  demo::Shape::attach: {retains: {other: other}}
expects:
  - demo::Shape::Shape(int count = ...)
  - demo::Shape::attach(const demo::Shape* other)
  - demo::Shape::bytes() -> const unsigned char*
  - demo::Shape::copy(int from) -> bool
  - demo::Shape::getPoint(int index)
  - demo::Shape::open(int stream)
  - demo::Shape::resize(int count)
  - demo::Shape::setClip(float clip)
  - demo::Shape::setPoint(int index, int value)
  - demo::Shape::update()
  - demo::Shape::update(int x, int y)
";

const HEADER: &str = "namespace demo {
struct Shape {
    explicit Shape(int count = 3);
    virtual int getPoint(int index);
    void setPoint(int index, int value);
    void resize(int count);
    void update();
    void update(int x, int y);
    void open(int stream);
    const unsigned char* bytes();
    bool copy(int from);
    void setClip(float clip);
    void attach(const Shape* other);
};
struct Star : Shape { Star(); };
}";

fn bind_changed(old: &str, new: &str, later_rules: &str) -> Bindings {
    assert!(HEADER.contains(old), "{old}");
    Fixture::of_files(HEADER.replacen(old, new, 1), RULES).with_later_rules(later_rules).bind()
}

fn warnings_with<'a>(bindings: &'a Bindings, text: &str) -> Vec<&'a String> {
    bindings.0.warnings.iter().filter(|warning| warning.contains(text)).collect()
}

#[test]
fn coverage_lists_the_defaults_and_results_that_rules_depend_on() {
    let bindings = bind_changed("", "", "");
    let listed = Vec::from_iter(RULES.lines().filter_map(|line| line.strip_prefix("  - ")));
    let guarded = bindings.json("coverage.json")["guarded"].as_array().unwrap().clone();
    assert!(listed.iter().all(|item| guarded.contains(&(*item).into())), "{guarded:#?}");
    assert_eq!(bindings.0.warnings, [""; 0]);
    assert!(bindings.bodies(&["Shape.new"]).contains("demo::Shape()"));
}

#[test]
fn a_new_default_gives_no_call_that_skips_a_guard() {
    for (old, new, path, parameter, guard) in [
        ("int y)", "int y = 0)", "Shape.update", "y", "requireInside(x, y)"),
        ("resize(int count", "resize(int n = 0", "Shape.resize", "n", "n < 99"),
        ("int from", "int from = 0", "Shape.copy", "from", "checkedCopy(self, from)"),
        ("Star();", "Star(); int getPoint(int tip = 0) override;", "Star.getPoint", "tip", "requireIndex(tip)"),
    ] {
        let bindings = bind_changed(old, new, "");
        let [warning] = &bindings.0.warnings[..] else { panic!("{new}: {:#?}", bindings.0.warnings) };
        assert!(warning.contains(&format!("cannot be called without `{parameter}`")), "{warning}");
        let bodies = bindings.bodies(&[path]);
        let unguarded = bodies.split(path).skip(1).filter(|body| !body.contains(guard) && !body.contains("update()"));
        assert!(bodies.contains(guard) && unguarded.count() == 0, "{bodies}");
    }
}

#[test]
fn a_new_default_is_taken_if_no_rule_reads_it_or_a_later_file_expects_it() {
    let unread = bind_changed("int value", "int value = 0", "");
    assert!(unread.0.warnings.is_empty() && unread.bodies(&["Shape.setPoint"]).contains("setPoint(index);"));
    let listed = bind_changed("resize(int count", "resize(int n = 0", "expects: demo::Shape::resize(int n = 0)");
    let bodies = listed.bodies(&["Shape.resize"]);
    assert!(listed.0.warnings.is_empty() && bodies.contains("resize();") && bodies.contains("n < 99"), "{bodies}");
}

#[test]
fn a_function_with_another_result_is_not_bound() {
    for (old, new) in [("const unsigned char* bytes", "const int* bytes"), ("bool copy", "int copy")] {
        let bindings = bind_changed(old, new, "");
        assert_eq!(warnings_with(&bindings, "were written for another result").len(), 1, "{:#?}", bindings.0.warnings);
        assert_eq!(bindings.coverage("skipped").lines().count(), 1);
    }
    let rebound = |rule| bind_changed("unsigned char*", "int*", &format!("rules:\n  demo::Shape::bytes(): {rule}"));
    assert!(rebound("{}").coverage("skipped").contains("bytes()"));
    assert!(rebound("{count: '1'}").bodies(&["Shape.bytes"]).contains("copyOf(result, 1)"));
}

#[test]
fn a_function_that_is_bound_again_names_its_lost_guards_until_its_rule_answers_for_them() {
    // The old text, the new, the changed function, what it has lost, and what its body must not use.
    for (old, new, function, lost, undeclared) in [
        ("resize(int count", "resize(int n, int fill", "Shape::resize(int n, int fill)", "`count < 99`", "count"),
        ("int x, int y", "int y, int x", "Shape::update(int y, int x)", "`requireInside(x, y)`", "requireInside"),
        ("Star();", "Star(); void resize(int n);", "Star::resize(int n)", "`count < 99` (demo.yaml:3)", "count"),
        ("index, int value", "i, int a, int b", "Shape::setPoint(int i, int a, int b)", "`requireIndex", "index"),
        ("int stream", "int in, bool seeks", "Shape::open(int in, bool seeks)", "`source.keep();`", "source"),
        ("int from", "int from, int to", "Shape::copy(int from, int to)", "`checkedCopy`", "checkedCopy"),
        ("Shape* other", "Shape* to, int at", "Shape::attach(const demo::Shape* to, int at)", "`other` alive", "other"),
    ] {
        let (name, parameters) = function.split_once('(').unwrap();
        let any = vec!["_"; parameters.split(',').count()].join(", ");
        let rule = |rule: &str| format!("rules:\n  demo::{name}({any}): {rule}");
        for (later, is_reported) in [
            (rule("{}"), true),
            (format!("expects: demo::{function}"), true),
            (rule("{checks: mine()}"), false),
            (rule("{unguarded: it checks for itself}"), false),
        ] {
            let bindings = bind_changed(old, new, &later);
            let reports = warnings_with(&bindings, " is bound without ");
            assert_eq!(reports.len(), usize::from(is_reported), "{later}: {:#?}", bindings.0.warnings);
            assert!(reports.iter().all(|it| it.contains(function) && it.contains(lost)), "{later}: {reports:#?}");
            assert_eq!(bindings.coverage("skipped"), "", "{later}");
            let bodies = bindings.bodies(&[&name.replace("::", ".")]);
            assert!(!bodies.contains(undeclared), "{later}: {bodies}");
        }
    }
}

#[test]
fn an_added_overload_keeps_the_guards_that_it_can_use_and_names_the_others() {
    let added = |parameters: &str| {
        let new = format!("void setPoint({parameters}, int a, int b); void resize(");
        bind_changed("void resize(", &new, "rules:\n  demo::Shape::setPoint(_, _, _): {}")
    };
    let kept = added("int index");
    assert_eq!(kept.0.warnings, [""; 0]);
    assert_eq!(kept.bodies(&["Shape.setPoint"]).matches("requireIndex(index)").count(), 2);
    let lost = added("int i");
    assert_eq!(warnings_with(&lost, "is bound without `requireIndex(index)`").len(), 1, "{:#?}", lost.0.warnings);
    assert_eq!(lost.bodies(&["Shape.setPoint"]).matches("requireIndex(index)").count(), 1);
}

#[test]
fn an_unchanged_overload_stays_bound_beside_a_changed_one() {
    let skipped = bind_changed("int x, int y", "int y, int x", "").coverage("skipped");
    assert!(skipped.lines().count() == 1 && skipped.contains("update(int y, int x)"), "{skipped}");
}

#[test]
fn a_missing_function_is_reported_with_what_it_may_have_become() {
    let bindings = bind_changed("setClip(", "setScissor(", "");
    let report = "no longer declare demo::Shape::setClip(float clip); if it is now `setScissor`, its rules have not";
    assert_eq!(warnings_with(&bindings, report).len(), 1, "{:#?}", bindings.0.warnings);
}

//! Rules on other headers than those that they were written for.

use crate::support::{Bindings, Fixture};

const RULES: &str = "
rules:
  demo::{Font,Text}::*(..., size): {requires: size < 99}
  demo::Text::set(name, font): {retains: {font: '{name}'}}
  demo::Font::load*: {through: demo::checkedLoad}
  demo::Font::read: {before: 'const int source = offset;'}
expects:
  - demo::Font::glyph(int code, int size)
  - demo::Font::loadFile(int file) -> void
  - demo::Font::read(int offset)
  - demo::Text::Text(int size)
  - demo::Text::set(int name, const demo::Font* font)
  - demo::Text::width
";

const HEADER: &str = "namespace demo {
struct Base { virtual ~Base(); };
struct Font : Base { int glyph(int code, int size); void loadFile(int file); void read(int offset); };
struct Text : Base { explicit Text(int size); void set(int name, const Font* font); int width; };
struct Label : Text { Label(); };
}";

/// Each text of the header, with what replaces it.
type Changes<'a> = &'a [(&'a str, &'a str)];

fn bind_changed(changes: Changes, later_rules: &str) -> Bindings {
    let header = changes.iter().fold(HEADER.to_owned(), |header, (old, new)| header.replacen(old, new, 1));
    Fixture::of_files(header, RULES).with_later_rules(later_rules).bind()
}

#[test]
fn coverage_lists_what_to_expect() {
    let bindings = bind_changed(&[], "");
    let listed: Vec<_> = RULES.lines().filter_map(|line| line.strip_prefix("  - ")).collect();
    assert_eq!(bindings.json("coverage.json")["guarded"], serde_json::json!(listed[..5]));
    assert_eq!(bindings.0.warnings, [""; 0]);
}

#[test]
fn rules_follow_a_renamed_parameter_and_may_use_either_name() {
    let changes = [("Text(int size)", "Text(int points)"), ("int name, const Font* font", "int key, const Font* face")];
    let bindings = bind_changed(&changes, "rules:\n  demo::Text::Text(points): {requires: points > 0}");
    assert_eq!(bindings.0.warnings, [""; 0]);
    let bodies = bindings.bodies(&["Text.new", "Text.set"]);
    for code in ["require(points < 99,", "require(points > 0,", "slotFor(static_cast<lua_Integer>(key)), 3)"] {
        assert!(bodies.contains(code), "{code} is not in {bodies}");
    }
}

#[test]
fn a_function_that_may_have_lost_its_guard_is_reported_and_not_bound() {
    let other_parameters = "were written for other parameters";
    let cases: &[(Changes, &str, &str)] = &[
        (&[("Text(int size)", "Text(float points)")], "Text(float points)", other_parameters),
        (&[("int code, int size", "int code, int size, bool bold")], "bool bold)", other_parameters),
        (&[("int code, int size", "int size, int code")], "glyph(int size, int code)", other_parameters),
        (&[("int width;", "int width; Text(int a, int b);")], "Text(int a, int b)", other_parameters),
        (&[("Text(int size)", "Text(int call)")], "Text(int call)", other_parameters),
        (&[("int offset", "int source")], "read(int source)", "uses `source`, its parameter's name, for something"),
        (&[("void read(", "void loadAll(); void read(")], "loadAll()", "demo.yaml:5 was written for other functions"),
        (&[("void read(", "void fit(Base& size); void read(")], "Base& size)", "was written for other functions"),
        (&[("Label();", "Label(); void set(int a);")], "Label::set(int a)", "takes the place of demo::Text::set"),
        (
            &[("int glyph(int code, int size);", ""), ("~Base();", "~Base(); int glyph(int code, int size);")],
            "Base::glyph(int code, int size)",
            "takes the place of demo::Font::glyph",
        ),
    ];
    for (changes, function, reason) in cases {
        let bindings = bind_changed(changes, "");
        let warnings = &bindings.0.warnings;
        let is_report = |it: &String| it.contains(&format!("{function} is not bound: ")) && it.contains(reason);
        assert!(warnings.iter().any(is_report), "{function}: {warnings:#?}");
        assert_eq!(bindings.coverage("skipped").lines().count(), 1, "{function}: {warnings:#?}");
    }
}

#[test]
fn a_new_function_is_bound_with_the_guards_that_suit_it() {
    let bindings = bind_changed(&[("void read(", "int ascent(int size); void clear(); void read(")], "");
    assert_eq!(bindings.0.warnings, [""; 0]);
    assert!(bindings.bodies(&["Font.ascent", "Font.clear"]).contains("require(size < 99,"));
}

#[test]
fn a_later_file_can_take_charge_of_a_new_overload() {
    let overload = [("int width;", "int width; Text(int a, int b);")];
    let listed = "rules:\n  demo::Text::Text: {unguarded: any size will do}\nexpects: demo::Text::Text(int a, int b)";
    for later in ["rules:\n  demo::Text::Text(a, b): {requires: a < b}", listed] {
        let bindings = bind_changed(&overload, later);
        assert!(bindings.0.warnings.is_empty() && bindings.coverage("bound").contains("(int a, int b)"), "{later}");
    }
    let unaware = bind_changed(&overload, "rules:\n  demo::Text::Text: {allows_busy: true}");
    assert!(unaware.coverage("skipped").contains("(int a, int b)"));
}

#[test]
fn what_is_missing_is_reported_unless_its_class_is_left_out() {
    let changes = [("int glyph(int code, int size);", ""), ("int width;", "")];
    let missing = |text| format!("demo.yaml: the headers no longer declare demo::{text}");
    assert_eq!(bind_changed(&changes, "").0.warnings, ["Font::glyph(int code, int size)", "Text::width"].map(missing));
    let without_font = bind_changed(&[], "rules:\n  demo::Font: {exclude: it is unused}").0.warnings;
    assert!(without_font.iter().all(|warning| !warning.contains("no longer declare")), "{without_font:#?}");
}

#[test]
fn an_overrider_that_names_a_parameter_otherwise_keeps_the_guard() {
    let header = "struct List { virtual int at(int index); };\nstruct Ring : List { int at(int turn) override; };";
    let bodies = Fixture::new(header, "demo::List::at(index): {requires: index < 4}").bind().bodies(&["Ring.at"]);
    assert!(bodies.contains("require(turn < 4,"), "{bodies}");
}

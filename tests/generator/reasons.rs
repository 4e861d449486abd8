//! What is left out is reported, and the report has the rule that binds it.

use crate::support::{Fixture, bind};

#[test]
fn the_rule_in_a_reason_binds_the_declaration() {
    let prelude = "#include <span>\n#include <vector>\nstruct Point { int x; };\n";
    for (declaration, placeholders) in [
        ("void draw(const Point* corners);", &[][..]),
        ("void scale(float* values);", &[]),
        ("void load(const float* values);", &[("NUMBER", "4")]),
        ("const float* samples();", &[("NUMBER", "4")]),
        ("void write(const char* text, std::size_t n);", &[]),
        ("void sort(std::vector<int>& all);", &[]),
        ("int sum(int first, ...);", &[("EXPRESSION", "\"demo::sum(first, 0)\"")]),
        ("void run(void (*task)(int), int times);", &[("VALUE", "nullptr")]),
        ("void start(void (*done)() = nullptr, int delay = 0);", &[]),
        ("struct Row { float operator[](int column) const; };", &[("NUMBER", "3")]),
        ("struct Row { int operator->*(int) const; };", &[("NAME", "pick")]),
        ("class View { std::span<int> kept; public: void show(std::span<int> all); };", &[]),
        ("template <class T> T twice(T value) { return value + value; }", &[("NAME", "twice"), ("TYPE", "int")]),
    ] {
        let header = format!("{prelude}{declaration}");
        let warnings = Fixture::new(&header, "").bind().0.warnings;
        let [warning] = &warnings[..] else { panic!("{declaration}: {warnings:#?}") };
        let offered = warning.split_once("; rule: ").unwrap_or_else(|| panic!("{warning}")).1;
        let rule = offered.split(" for one, ").next().unwrap().split(" if it is").next().unwrap();
        let rule = placeholders.iter().fold(rule.to_owned(), |rule, (name, value)| rule.replace(name, value));
        assert_eq!(bind(&header, &rule).0.warnings, [""; 0], "{rule}");
    }
}

#[test]
fn a_parameter_that_a_script_cannot_give_is_reported_and_those_after_it_can_be_given() {
    let bindings = bind("int begin(const char* name, int** open = nullptr, int flags = 0);", "");
    let [warning] = &bindings.0.warnings[..] else { panic!("{:#?}", bindings.0.warnings) };
    assert!(warning.contains("is bound without `open`"), "{warning}");
    assert!(bindings.bodies(&["begin"]).contains("static_cast<int**>(nullptr), flags)"));

    let hidden =
        bind("class Menu { static int** none; public: void open(int** a = none, int b = 0); };", "").0.warnings;
    assert!(hidden.len() == 2 && hidden[1].ends_with("is bound without `b`: it follows `a`"), "{hidden:#?}");
}

#[test]
fn a_precondition_makes_an_argument_required_if_its_default_is_private() {
    let header = "class Pool { static constexpr int few = 2; public: int at(int index, int copies = few); };";
    let bodies = bind(header, "demo::Pool::at: {requires: index < copies}").bodies(&["Pool.at"]);
    assert!(bodies.contains("require(index < copies") && !bodies.contains("at(index)"), "{bodies}");
}

#[test]
fn a_member_that_does_not_compile_for_an_instance_is_reported() {
    let header = "template <class T> T rest(T a) { return a % 2; }
        template <class T> struct Box { T n; T odd() const { return rest(n); } T even() const { return 1 - rest(n); } };
        using Whole = Box<int>; using Real = Box<float>;";
    let bindings = bind(header, "");
    let skipped =
        Vec::from_iter(bindings.0.warnings.iter().filter(|it| it.contains("does not compile for this instance")));
    assert!(skipped.len() == 2 && skipped.iter().all(|it| it.contains("Box<float>")), "{skipped:#?}");
    assert!(bindings.coverage("bound").contains("demo.Whole.even"));
}

#[test]
fn a_function_that_its_library_does_not_define_is_reported() {
    let header = r#"extern "C" { void there(); void gone(); extern int lost; } inline void own() {}"#;
    let skipped = |defined: &[&str]| {
        let mut fixture = Fixture::new(header, "");
        fixture.job.defined_symbols = defined.iter().flat_map(|it| [it.to_string(), format!("_{it}")]).collect();
        fixture.bind().coverage("skipped")
    };
    let reason = "=> the library does not export it";
    assert_eq!(skipped(&["there"]), format!("1: demo::gone() {reason}\n1: demo::lost {reason}\n"));
    assert_eq!(skipped(&["of_another_library"]), "");
}

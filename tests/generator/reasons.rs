//! What is left out is reported, and the report has the rule that binds it.

use crate::support::{Fixture, bind};

#[test]
fn the_rule_in_a_reason_binds_the_declaration() {
    let prelude =
        "#include <memory>\n#include <random>\n#include <span>\n#include <vector>\nstruct Point { int x; };\n";
    let cases = [
        ("void draw(const Point* corners);", &[][..]),
        ("void scale(float* values);", &[]),
        ("void load(const float* values);", &[("NUMBER", "4")]),
        ("const float* samples();", &[("NUMBER", "4")]),
        ("void write(const char* text, std::size_t n);", &[]),
        ("void sort(std::vector<std::shared_ptr<Point>>& all);", &[]),
        ("class Label { const std::vector<int>& all; public: Label(const std::vector<int>& all); };", &[]),
        ("class Slider { float* target; public: void bind(float* value); };", &[]),
        ("void seed(std::mt19937& engine, int times);", &[("VALUE", "\"*new std::mt19937\"")]),
        ("std::mt19937 engine();", &[]),
        ("struct Row { int take() &&; };", &[("EXPRESSION", "\"std::move(self).take()\"")]),
        ("consteval int half(int n) { return n / 2; }", &[("EXPRESSION", "n / 2")]),
        ("struct Row { bool operator!=(Row) const; };", &[("NAME", "differs")]),
        ("void put(int count); void put(char letter);", &[("NAME", "putLetter")]),
        ("struct Heap { ~Heap(); Point* top; }; void pass(Heap heap);", &[]),
        (
            "template <class T> struct Box { T n; T odd() { return n % 2; } }; using Real = Box<float>;",
            &[("EXPRESSION", "self.n")],
        ),
        ("int sum(int first, ...);", &[("EXPRESSION", "\"demo::sum(first, 0)\"")]),
        ("void run(void (*task)(int), int times);", &[("VALUE", "nullptr")]),
        ("void start(void (*done)() = nullptr, int delay = 0);", &[]),
        ("struct Row { float operator[](int column) const; };", &[("NUMBER", "3")]),
        ("struct Row { int operator->*(int) const; };", &[("NAME", "pick")]),
        ("class View { std::span<int> kept; public: void show(std::span<int> all); };", &[]),
        ("template <class T> T twice(T value) { return value + value; }", &[("NAME", "twice"), ("TYPE", "int")]),
    ];
    let check = |&(declaration, placeholders): &(&str, &[(&str, &str)])| {
        let header = format!("{prelude}{declaration}");
        let warnings = Fixture::new(&header, "").bind().0.warnings;
        let [warning] = &warnings[..] else { panic!("{declaration}: {warnings:#?}") };
        let offered = warning.split_once("; rule: ").unwrap_or_else(|| panic!("{warning}")).1;
        let rule = offered.split(" for one, ").next().unwrap().split(" if ").next().unwrap();
        let rule = placeholders.iter().fold(rule.to_owned(), |rule, (name, value)| rule.replace(name, value));
        assert_eq!(bind(&header, &rule).0.warnings, [""; 0], "{rule}");
    };
    // On one thread, these cases would take longer than all the other tests together.
    std::thread::scope(|scope| cases.chunks(6).for_each(|cases| drop(scope.spawn(|| cases.iter().for_each(check)))));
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
    let (reason, rule) = ("=> the library does not export it", r#"rule: "demo::gone()": {call: EXPRESSION}"#);
    assert_eq!(skipped(&["there"]), format!("1: demo::gone() {reason}; {rule}\n1: demo::lost {reason}\n"));
    assert_eq!(skipped(&["of_another_library"]), "");
}

#[test]
fn the_rules_file_in_a_reason_binds_the_type() {
    for (header, placeholder) in [
        ("namespace demo { template <class T> struct Box { T n; }; }", "int"),
        ("template <class T, int N> struct Box { T n; }; namespace demo { struct Bag { Box<int, 2> box; }; }", ""),
        ("namespace other { struct Key { int n; }; } namespace demo { void press(other::Key key); }", ""),
    ] {
        let warnings = Fixture::of_files(header, "").bind().0.warnings;
        let [warning] = &warnings[..] else { panic!("{header}: {warnings:#?}") };
        let file = warning.split_once("; rules file: ").unwrap_or_else(|| panic!("{warning}")).1;
        let file = file.replace("NAME", "Named").replace("TYPE", placeholder);
        assert_eq!(Fixture::of_files(header, &file).bind().compiled().0.warnings, [""; 0], "{file}");
    }
}

#[test]
fn a_vector_or_a_function_pointer_that_a_script_could_not_use_safely_is_reported() {
    let header = "template <class T> class List { T* all; public: int size() const; const T& operator[](int) const;
            void push_back(const T&); void reserve(int); };
        template <class T> class Few { T all[2]; public: int size() const; const T& operator[](int) const;
            void push_back(const T&); void reserve(int); };
        struct Edge { int step; const Edge* next() const; };
        using Hook = void (*)(int);
        void plain(List<int>); void fixed(Few<int>); void linked(List<Edge>); void hook(Hook);";
    let bindings = bind(header, "");
    let has = |status, name| bindings.coverage(status).contains(&format!(": demo::{name}("));
    assert!(has("bound", "plain") && ["fixed", "linked", "hook"].into_iter().all(|name| has("skipped", name)));
}

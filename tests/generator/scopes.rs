//! Namespaces, enums and variables.

use insta::assert_snapshot;

use crate::support::{Fixture, bind};

#[test]
fn enums_are_tables_of_integers() {
    let header = "enum class Side { Left = -1, Right = 1 };
        enum Level { Low, High };
        enum { Unnamed = 7 };
        using Hand = Side;
        Level lean(Hand side);";
    assert_snapshot!(bind(header, "").summary(&[]));
}

#[test]
fn flags_combine_and_a_shifted_enum_overloads_with_integers() {
    let header = "enum Style { Bold = 1, Thin = 2 };
        enum class Mode { Fast, Slow };
        Style restyle(Style style);
        void run(int steps);
        void run(Mode mode);";
    assert_snapshot!(bind(header, "demo::Style: {flags: true}\ndemo::Mode: {offset: 256}").summary(&[]));
}

#[test]
fn namespaces_are_tables_unless_inline() {
    let header = "namespace outer::inner { void deep(); }
        inline namespace v2 { void current(); }
        namespace flat { void lifted(); }
        namespace detail { void secret(); }
        namespace outer { const int answer = 42; }";
    let rules = "demo::flat: {inline: true}\ndemo::detail: {exclude: it is internal}";
    assert_snapshot!(bind(header, rules).summary(&["lifted"]));
}

#[test]
fn other_namespaces_are_left_alone() {
    let bindings = Fixture::of_files("namespace other { void f(); }\nnamespace demo { void g(); }\n", "").bind();
    assert_eq!(bindings.coverage("bound"), "2: demo::g() => demo.g\n");
}

//! Signatures: overloads, defaults, buffers and out-parameters.

use insta::assert_snapshot;

use crate::support::bind;

#[test]
fn overloads_that_lua_can_tell_apart_are_all_bound() {
    let header = "void set(float number); void set(int count); void set(bool flag); void set(int x, int y);";
    assert_snapshot!(bind(header, "").summary(&["set"]));
}

const AMBIGUOUS: &str = "void set(int count);\nvoid set(long amount);";

#[test]
fn an_ambiguous_overload_gets_its_own_name() {
    assert_snapshot!(bind("void set(char letter);\nvoid set(int count);", "").summary(&[]));
}

#[test]
fn a_number_picks_the_widest_overload_in_any_order() {
    let types = ["Kind", "char", "short", "unsigned", "long long", "float", "double"];
    for start in 0..types.len() {
        let declared = types.iter().cycle().skip(start).take(types.len()).map(|ty| format!("void emit({ty} value);"));
        let bindings = bind(&format!("enum Kind {{ Null }}; {}", String::from_iter(declared)), "");
        let bound = bindings.coverage("bound");
        let name = |ty| bound.lines().find(|it| it.contains(&format!("{ty} value) => "))).unwrap().rsplit('.').next();
        let names =
            ["Kind", "char", "short", "unsigned int", "long long", "float", "double"].map(name).map(Option::unwrap);
        assert_eq!(names, ["emit_Kind", "emit_char", "emit_short", "emit_unsigned_int", "emit", "emit_float", "emit"]);
        let mut reported = Vec::from_iter(
            bindings.0.warnings.iter().filter_map(|it| it.split(" is bound as demo.").nth(1)?.split(':').next()),
        );
        reported.sort_unstable();
        assert_eq!(reported, ["emit_Kind", "emit_char"]);
    }
}

#[test]
fn a_rule_settles_an_ambiguity() {
    let preferred = bind(AMBIGUOUS, "demo::set(long): {prefer: true}");
    let renamed = bind(AMBIGUOUS, "demo::set(amount): {as: setAmount}");
    assert_snapshot!(preferred.summary(&["set"]) + &renamed.summary(&[]));
}

#[test]
fn defaults_are_left_to_the_compiler() {
    let header = "int next();\nvoid wait(int turns, float scale = 1.5f, int id = next());";
    assert_snapshot!(bind(header, "").summary(&["wait"]));
}

#[test]
fn out_parameters_follow_the_result() {
    assert_snapshot!(bind("bool divide(int by, int& quotient, float& rest);", "").summary(&["divide"]));
}

#[test]
fn an_input_buffer_loses_its_size() {
    let header = "void send(const void* data, unsigned size);
        void blend(const float* weights);
        void unexplained(const float* what);";
    let rules = "demo::send: {buffers: {data: size}}\ndemo::blend: {needs: {weights: '4'}}";
    assert_snapshot!(bind(header, rules).summary(&["send", "blend"]));
}

#[test]
fn an_output_buffer_comes_as_a_table_or_a_string() {
    let rules = "demo::fetch: {fills: {data: size}, count: result}";
    let bindings = bind("unsigned fetch(void* data, unsigned size);", rules);
    assert_snapshot!(bindings.summary(&["fetch", "fetchAsString"]));
}

#[test]
fn a_precondition_is_checked_before_the_call() {
    let bindings = bind("int share(int total, int parts);", "demo::share: {requires: parts > 0}");
    assert_snapshot!(bindings.bodies(&["share"]));
}

#[test]
fn every_declaration_is_accounted_for() {
    let header = "void plain();
        void hidden();
        void removed() = delete;
        void print(const char* format, ...);
        template <class T> void generic(T value);
        void raw(int** grid);";
    let bindings = bind(header, "demo::hidden: {exclude: it is internal}");
    let sections =
        ["bound", "excluded", "skipped"].map(|status| format!("==== {status}\n{}", bindings.coverage(status)));
    assert_snapshot!(sections.concat());
    assert_eq!(bindings.0.warnings.len(), bindings.coverage("skipped").lines().count());
}

#[test]
fn only_a_class_has_methods() {
    let stub = bind("struct Unit { ~Unit(); }; void heal(Unit& self); int twice(int self);", "").stub();
    assert!(stub.contains("function demo.heal(self) end") && stub.contains("function demo.twice(self) end"), "{stub}");
}

#[test]
fn the_parameters_of_a_function_type_in_the_result_are_not_the_functions_own() {
    let header = "#include <functional>
        std::function<int(long other)> leading(bool own);
        auto trailing(bool own) -> std::function<int(long other)>;
        template <class T> struct Box { auto member(T own) -> std::function<int(long other)>; };
        using Flag = Box<bool>;
        template <class T> auto generic(T own) -> std::function<int(long other)>;";
    let bound = bind(header, "demo::generic: {instances: {generic: bool}}").coverage("bound");
    assert!(bound.matches("(bool own)").count() == 4 && !bound.contains("other"), "{bound}");
}

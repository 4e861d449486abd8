//! Which callbacks and interfaces are bound, and how a special codec is selected.

use luasf::Generated;

use crate::support::Fixture;

const EFFECTS: &str = "
    using Effect = std::function<void(const float*, unsigned&)>;
    using Unrelated = std::function<void(const float*, unsigned&)>;
    using Renamed = Effect;
    using Ping = std::function<void(int)>;
    void setEffect(Effect effect);
    void setRenamed(const Renamed& effect);
    void setUnrelated(Unrelated effect);
    void fill(std::function<bool(void*)> source);
    void twice(std::function<bool(void*)> source);
    void twice(std::function<bool(void*)> source, int times);
    void setPing(Ping ping);
    void setPings(std::vector<Ping> pings);";
const EFFECT: &str = "alias: demo::Effect, signature: 'void(const float*, unsigned int&)'";
const FILL: &str = "function: demo::fill, parameter: source, signature: bool(void*)";

fn fixture(declarations: &str, rules: &str) -> Fixture {
    Fixture::of_files(format!("#include <functional>\n#include <vector>\nnamespace demo {{ {declarations} }}\n"), rules)
}

fn with_codecs(selectors: &[&str]) -> Fixture {
    let codec = |(selector, n)| format!("{{name: c{n}, codec: Codec{n}, lua: fun(), {selector}}}");
    let codecs: Vec<_> = selectors.iter().zip(1..).map(codec).collect();
    fixture(EFFECTS, &format!("callbacks: [{}]", codecs.join(", ")))
}

/// Why the declaration of this name is not bound.
fn reason<'a>(generated: &'a Generated, name: &str) -> Option<&'a str> {
    let warning = generated.warnings.iter().find(|warning| warning.contains(name))?;
    warning.split_once(" is not bound: ").map(|(_, reason)| reason)
}

#[test]
fn the_generic_bridge_refuses_what_types_cannot_make_safe() {
    let signatures =
        ["void(int*)", "void(int&)", "void(Thing&)", "void(Thing&&)", "int*()", "const int&()", "const char*()"];
    let functions =
        signatures.iter().zip(0..).map(|(signature, n)| format!("void take{n}(std::function<{signature}> f);"));
    let others =
        "struct Thing { int x; }; void safe(std::function<Thing(const Thing&)> f); std::function<int&()> give();";
    let generated = fixture(&(others.to_owned() + &functions.collect::<String>()), "").bind().0;
    for (signature, n) in signatures.iter().zip(0..) {
        let reason = reason(&generated, &format!("demo::take{n}("));
        assert!(reason.is_some_and(|reason| reason.contains("needs a special codec")), "{signature}: {reason:?}");
    }
    assert_eq!(reason(&generated, "demo::safe("), None);
    assert!(reason(&generated, "demo::give(").is_some());
}

#[test]
fn plain_callbacks_neither_lend_writable_objects_nor_come_back() {
    let header = "struct Actor { virtual ~Actor(); };
        void point(std::function<void(Actor*)> f); void write(std::function<void(Actor&)> f);
        void look(std::function<void(const Actor&)> f); std::function<int()> give();";
    let (open, plain) = (fixture(header, "").bind().0, fixture(header, "plain_callbacks: true").bind().0);
    for name in ["demo::point(", "demo::write(", "demo::give("] {
        assert_eq!(reason(&open, name), None, "{name}");
        assert!(reason(&plain, name).is_some(), "{name}");
    }
    assert_eq!(reason(&plain, "demo::look("), None);
}

#[test]
fn a_codec_serves_its_alias_or_site_and_nothing_with_the_same_signature() {
    let generated = with_codecs(&[EFFECT, FILL, "alias: demo::Ping, signature: void(int)"]).bind().0;
    let code = &generated.files["src/bindings/part1.bind.cpp"];
    for used in
        ["Coded<demo::Effect, Codec1>", "Coded<demo::Renamed, Codec1>", "Coded<std::function<bool(void*)>, Codec2>"]
    {
        assert!(code.contains(used), "{used}");
    }
    for name in ["demo::setUnrelated(", "demo::twice("] {
        assert!(reason(&generated, name).unwrap().contains("needs a special codec"), "{name}");
    }
    assert!(code.contains("Coded<demo::Ping, Codec3>"));
    assert!(reason(&generated, "demo::setPings(").unwrap().contains("`c3` serves only parameters"));
    assert!(generated.files["demo.d.lua"].contains("---@alias demo.Effect fun()"));
}

#[test]
fn zero_or_several_matches_fail_even_when_stale_rules_do_not() {
    let at_effect = "function: demo::setEffect, parameter: effect, signature: 'void(const float*, unsigned int&)'";
    let cases: [(&[&str], &str); 9] = [
        (
            &["alias: demo::Gone, signature: void(int)"],
            "demo.yaml: the callback codec `c1` cannot be used: the headers have no alias demo::Gone",
        ),
        (&["alias: demo::Effect, signature: void(int)"], "no alias demo::Effect that is a std::function<void(int)>"),
        (&["function: demo::fill, parameter: sink, signature: bool(void*)"], "no parameter `sink` of demo::fill"),
        (&["function: demo::fill, parameter: source, signature: bool(int*)"], "no parameter `source` of demo::fill"),
        (
            &["function: demo::twice, parameter: source, signature: bool(void*)"],
            "is ambiguous: it is in demo.hpp:12 and in demo.hpp:13",
        ),
        (&["function: demo::fill, signature: bool(void*)"], "either `alias`, or both"),
        (&[EFFECT, EFFECT], "`c1` selects the same alias"),
        (&[FILL, FILL], "`c1` and `c2` both select `source` of demo::fill"),
        (&[EFFECT, at_effect], "demo.hpp:8: the callback codecs `c1` and `c2` both select `effect`"),
    ];
    for (selectors, expected) in cases {
        let error = with_codecs(selectors).error();
        assert!(error.contains(expected), "{expected}: {error}");
    }
}

#[test]
fn an_interface_that_lua_cannot_implement_is_reported() {
    let header = "struct Raw { virtual void take(void* data) = 0; };
                  struct Plain { int x; };
                  struct Taken { virtual void run() = 0; }; struct LuaTaken {};";
    let generated = fixture(header, "rules: {'demo::{Raw,Plain,Taken}': {implement: true}}").bind().0;
    let reason = |name| reason(&generated, &format!("the Lua implementation of demo::{name}")).unwrap();
    assert!(reason("Raw").starts_with("demo::Raw::take(void* data): "));
    assert!(reason("Plain").contains("no virtual function"));
    assert_eq!(reason("Taken"), "demo::LuaTaken already exists");
}

#[test]
fn an_interface_gets_a_subclass_and_a_table_of_methods() {
    let header = "struct Listener { virtual void hear(int sound) = 0; virtual bool isAwake() const noexcept; };";
    let bindings = fixture(header, "rules: {demo::Listener: {implement: true}}").bind();
    let code = &bindings.0.files["src/bindings/part1.bind.cpp"];
    let subclass = &code[code.find("class LuaListener").unwrap()..code.find("namespace lua_glue {").unwrap()];
    let methods =
        bindings.0.files["demo.d.lua"].lines().filter(|line| line.contains("LuaListener") || line.contains("@field"));
    insta::assert_snapshot!(subclass.to_owned() + &methods.collect::<Vec<_>>().join("\n"));
}

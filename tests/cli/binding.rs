//! `luasf bind` and `luasf new`, up to but not including linking. tests/runtime/engine and ci/ run the results.

mod declarations;
#[cfg(target_os = "linux")]
mod rebuilds;
#[cfg(target_os = "linux")]
mod sfml;
mod text;

use std::process::Command;

use fs_err as fs;

use crate::support::binaries::llvm;
use crate::support::{Context, Outcome, files_under, in_checkout, real};

const MARKS: &str = "#include <LuaGlue/Annotations.hpp>\n";

/// Binds `declarations`, which start on line 2 of game.hpp, into the folder `out`.
fn bind(context: &Context, declarations: &str, more: &[&str]) -> Outcome {
    context.write("game.hpp", format!("{MARKS}{declarations}\n"));
    context.run(&[&["bind", "game.hpp", "--module", "game", "--out", "out"], more].concat())
}

fn refuses(declarations: &str, more: &[&str], message: &str) {
    let context = Context::new();
    bind(&context, declarations, more).fails().says(message);
    assert!(!context.path("out").exists());
}

/// Checks the syntax of the first generated source in `out` with the real compiler.
fn compile(context: &Context) -> Outcome {
    let mut compiler = if cfg!(windows) { llvm("clang++", &context.workspace) } else { Command::new("c++") };
    compiler.args(["-std=c++20", "-fsyntax-only", "-Wall", "-Wextra", "-Werror"]);
    compiler.arg("-I").arg(in_checkout("runtime/LuaGlue/include")).arg("-I").arg(real::lua().join("src"));
    compiler.arg(context.path("out/src/bindings/part1.bind.cpp")).output().unwrap().into()
}

fn bound_names(context: &Context, folder: &str) -> Vec<String> {
    let coverage: serde_json::Value = serde_json::from_str(&context.read(&format!("{folder}/coverage.json"))).unwrap();
    coverage["bound"].as_array().unwrap().iter().map(|entry| entry["lua"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn only_what_is_marked_is_bound() {
    let context = Context::new();
    let header = "LUAGLUE_BIND int f(int);\nint f(bool);\nstruct Hidden {};\n\
                  namespace outer::inner { struct LUAGLUE_BIND Shown {\nLUAGLUE_NAME(\"b\") void a();\n\
                  LUAGLUE_SKIP void c();\nvoid d(int**);\nvoid e(void* data = nullptr); }; }";
    bind(&context, header, &[]).succeeds().says("warning: game.hpp:8: outer::inner::Shown::d(int** arg1) is not bound");
    assert_eq!(
        bound_names(&context, "out"),
        ["game.f", "game.inner.Shown", "game.inner.Shown.b", "game.inner.Shown.e"]
    );
    bind(&context, header, &["--strict"]).fails().says("game.hpp:8");
}

#[test]
fn a_mark_counts_on_any_declaration() {
    let context = Context::new();
    let header = "int late(); LUAGLUE_BIND int late(); int late();\n\
                  extern int count; LUAGLUE_BIND extern int count;\n\
                  LUAGLUE_BIND LUAGLUE_NAME(\"once\") int twice(); LUAGLUE_NAME(\"once\") int twice();\n\
                  struct LUAGLUE_BIND Early; struct Early { void a(Early* other); };\n\
                  LUAGLUE_NAME(\"b\") inline void Early::a(LUAGLUE_NULLABLE Early* renamed) {}\n\
                  inline void unmarked() {} [[deprecated]] [[gnu::cold]] void unmarked();";
    bind(&context, header, &["--strict", "--", "-Wall", "-Werror"]).succeeds();
    let mut names = bound_names(&context, "out");
    names.sort();
    assert_eq!(names, ["game.Early", "game.Early.b", "game.count", "game.late", "game.once"]);
    assert!(context.read("out/game.d.lua").contains("---@param other game.Early|nil"));
}

#[test]
fn the_global_namespace_is_that_of_the_named_headers_and_their_library() {
    let context = Context::new();
    context.write("parts/other.hpp", "int included();");
    context.write("vendor/foreign.hpp", "int foreign();");
    context.write("system/host.h", "int host();");
    let header = "#include \"parts/other.hpp\"\n#include <foreign.hpp>\n#include <host.h>\n#include <cstdio>\n\
                  typedef struct { int x; } Point;\nnamespace tools { int g(Point); }";
    bind(&context, header, &["--namespace", "::", "--", "-I.", "-Ivendor", "-isystem", "system"]).succeeds();
    assert_eq!(
        bound_names(&context, "out"),
        ["game.Point", "game.Point.x", "game.Point", "game.tools.g", "game.included"]
    );

    // A header in the C library's folder brings only the headers that it includes with quotes into the binding.
    context.write("system/stdio.h", "#include_next <stdio.h>");
    context.write("system/zip.h", "#include <host.h>\n#include \"zipconf.h\"\nint zip();");
    context.write("system/zipconf.h", "int level();");
    context
        .run(&["bind", "zip.h", "--module", "z", "--out", "z", "--namespace", "::", "--", "-isystem", "system"])
        .succeeds();
    assert_eq!(bound_names(&context, "z"), ["z.zip", "z.level"]);
}

#[test]
fn a_mark_that_cannot_be_honoured_is_an_error() {
    for (declarations, message) in [
        ("LUAGLUE_BIND void f(int** p);", "game.hpp:2: f(int** p) cannot be bound: no rule says what `p`"),
        ("enum E {};\nLUAGLUE_BIND E f();", "game.hpp:3: f() cannot be bound: E has no Lua form; bind it too"),
        ("struct S { LUAGLUE_BIND void f(); };", "S::f() cannot be bound: its class is not bound"),
        ("class LUAGLUE_BIND C { LUAGLUE_BIND void f(); };", "C::f() cannot be bound: it is not public"),
        ("template <class T> struct LUAGLUE_BIND Box {};", "no alias names an instance"),
        ("struct LUAGLUE_BIND A {};\nnamespace n { struct LUAGLUE_BIND A {}; }", "something else is named game.A"),
        ("struct LUAGLUE_BIND A {};\nnamespace n { LUAGLUE_BIND int A(); }", "something else is named game.A"),
        ("#include <cstddef>\nLUAGLUE_BIND void f(const char* text, size_t n);", "may be the length of `text`"),
        ("LUAGLUE_BIND class C {};", "as in `class LUAGLUE_BIND Player`"),
        ("LUAGLUE_BIND LUAGLUE_RETAIN void f();", "game.hpp:2: bad mark on f()"),
        ("LUAGLUE_BIND LUAGLUE_RULE(\"borows: a\") void f(int a);", "did you mean `borrows`?"),
        ("LUAGLUE_BIND LUAGLUE_RULE(\"borrows: nmae\") void f(int name);", "did you mean `name`?"),
        (
            "namespace lua_glue { template <class> struct Codec; template <> struct Codec<int*> {}; }",
            "`static constexpr",
        ),
        ("union LUAGLUE_BIND U { long bits;\nLUAGLUE_BIND U* next; };", "in a union of more than numbers"),
        (
            "#include <vector>\nstruct LUAGLUE_BIND S { LUAGLUE_BIND S(std::vector<const char*> v); const char* p; };",
            "may keep the text",
        ),
        ("LUAGLUE_BIND consteval int f(int n) { return n; }", "f(int n) cannot be bound: it is consteval"),
        ("inline void f() {}\nLUAGLUE_BIND void f();", "a mark after the definition has no effect"),
        ("struct S {};\nstruct LUAGLUE_BIND S;", "a mark after the definition has no effect"),
        ("int unmarked();", "there is nothing to bind"),
    ] {
        refuses(declarations, &[], message);
    }
    refuses("namespace engine {}", &["--namespace", "enigne"], "no namespace `enigne`; did you mean `engine`?");
}

#[test]
fn names_that_would_not_stay_text_are_refused() {
    refuses("LUAGLUE_BIND LUAGLUE_NAME(\"a() os.exit(\") void f();", &[], "\"a() os.exit(\" is not a name");
    let context = Context::new();
    context.write("game.hpp", "namespace n { int f(); }");
    let run = |module, rules: &str| {
        context.write("r.yaml", format!("namespaces: n\n{rules}"));
        context.run(&["bind", "game.hpp", "--rules", "r.yaml", "--module", module, "--out", "out"]).fails()
    };
    run("../up", "").says("must be a letter, then letters, digits and underscores");
    run("end", "").says("`end` is a Lua keyword");
    run("m", "table: a;b").says("r.yaml:2: bad `table`");
    run("m", "headers: \"a>\\n#error\"").says("r.yaml:2: bad `headers`").says("cannot stand in an `#include`");
    run("m", "includes: a>\"b.hpp").says("cannot stand in an `#include`");
    run("m", "rules:\n  n::f: {as: \"x\\\"\"}").says("r.yaml:3: bad rule for `n::f`");
    run("m", "namspaces: n").says("r.yaml:2: unknown field `namspaces`; did you mean `namespaces`?");
}

#[test]
fn a_second_run_touches_only_what_changed_and_nothing_of_the_users() {
    let context = Context::named("a b#é");
    context.write("out/notes.txt", "mine");
    context.write("part.hpp", "");
    let header = "#include \"part.hpp\"\nLUAGLUE_BIND int f();";
    bind(&context, header, &["--parts", "2", "--depfile", "game.d"]).succeeds();
    assert!(context.read("game.d").contains("a\\ b\\#é/part.hpp"));
    let time = || fs::metadata(context.path("out/src/bindings/Types.hpp")).unwrap().modified().unwrap();
    let before = time();

    bind(&context, &format!("{header}\nLUAGLUE_BIND int g();"), &["--parts", "1"]).succeeds();
    assert_eq!((time(), context.read("out/notes.txt")), (before, "mine".into()));
    assert!(!context.path("out/src/bindings/part2.bind.cpp").exists());

    bind(&context, "broken", &[]).fails();
    assert_eq!(bound_names(&context, "out"), ["game.f", "game.g"]);

    context.write("coverage.json", "mine");
    bind(&context, header, &[]).succeeds();
    context.run(&["bind", "game.hpp", "--module", "game", "--out", "."]).fails().says("luasf did not write it");
    assert_eq!(context.read("coverage.json"), "mine");
}

#[test]
fn an_imported_module_keeps_its_own_declarations() {
    let context = Context::new();
    bind(&context, "#pragma once\nstruct LUAGLUE_BIND Base {};", &[]).succeeds();
    context.write("mod.hpp", "#include \"game.hpp\"\nstruct LUAGLUE_BIND Derived : Base {};");
    context.run(&["bind", "mod.hpp", "--module", "mod", "--out", "mod", "--import", "out"]).succeeds();
    assert_eq!(bound_names(&context, "mod"), ["mod.Derived"]);
    let stub = context.read("mod/mod.d.lua");
    assert!(stub.contains("---@class mod.Derived: game.Base"));
    assert!(stub.starts_with("---@meta mod\n") && stub.ends_with("\nreturn mod\n"), "`require` has no type");
}

#[test]
fn new_replaces_nothing_and_can_be_repeated() {
    let context = Context::new();
    context.write("used/notes.txt", "mine");
    context.run(&["new", "used"]).fails().says("used is not empty");
    assert_eq!(files_under(&context.path("used")).len(), 1);

    context.run(&["--offline", "new", "game"]).fails().says("has its sources, but not LuaSF yet");
    context.write("game/main.lua", "edited");
    fs::remove_file(context.path("game/.luarc.json")).unwrap();
    context.run(&["--offline", "new", "game"]).fails().says("run this command again");
    assert_eq!(context.read("game/main.lua"), "edited");
    assert!(context.read("game/.luarc.json").contains(r#"[".luasf/stub", "stubs"]"#));
}

#[test]
fn the_reference_has_every_key() {
    let reference = fs::read_to_string(in_checkout("docs/rules.md")).unwrap();
    let context = Context::new();
    for rules in ["zzzzzz: 1", "rules: {f: {zzzzzz: 1}}"] {
        context.write("r.yaml", rules);
        let error = bind(&context, "", &["--rules", "r.yaml"]).fails().stderr;
        let keys = error.split_once("expected one of").unwrap().1.split('`').skip(1).step_by(2);
        let missing: Vec<_> = keys.filter(|key| !reference.contains(&format!("`{key}`"))).collect();
        assert!(missing.is_empty(), "docs/rules.md lacks {missing:?}");
    }
}

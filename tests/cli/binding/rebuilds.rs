//! `luasf_add_bindings` in a real CMake project: which flags reach the parser, and what an edit recompiles.

use super::*;

/// Configures a project that compiles the bindings of `headers` and links nothing. `settings` are extra CMake commands.
fn configure(context: &Context, headers: &[&str], settings: &str) {
    let (glue, lua) = (in_checkout("runtime/LuaGlue"), real::lua().join("src"));
    let (glue, lua, headers) = (glue.display(), lua.display(), headers.join(" "));
    let project = format!(
        "cmake_minimum_required(VERSION 3.21)\nproject(Game C CXX)\nset(CMAKE_CXX_STANDARD 20)\n\
         include({glue}/cmake/AddBindings.cmake)\nadd_library(LuaGlue::LuaGlue INTERFACE IMPORTED)\n\
         target_include_directories(LuaGlue::LuaGlue INTERFACE {glue}/include {lua})\n\
         add_library(game OBJECT)\ntarget_include_directories(game PRIVATE .)\n{settings}\n\
         luasf_add_bindings(game MODULE game NAMESPACES game HEADERS {headers} PARTS 16)"
    );
    context.write("CMakeLists.txt", project);
    cmake(context, &["-B", "build", "-GNinja", &format!("-DLUASF_EXECUTABLE={}", env!("CARGO_BIN_EXE_luasf"))]);
}

fn cmake(context: &Context, arguments: &[&str]) -> String {
    let output = Command::new("cmake").args(arguments).current_dir(&context.workspace).output();
    Outcome::from(output.unwrap()).succeeds().stdout
}

/// Builds, and returns how many source files were compiled.
fn build(context: &Context) -> usize {
    cmake(context, &["--build", "build"]).matches("Building CXX object").count()
}

/// A class with enough methods for a source file of its own.
fn large_class(name: &str, more: &str) -> String {
    let methods = String::from_iter((0..256).map(|number| format!("void step{number}() {{}}\n")));
    format!("#pragma once\nnamespace game {{ class {name} {{ public:\n{methods}{more}\n}}; }}\n")
}

#[test]
fn an_edit_compiles_only_the_files_that_need_the_header() {
    let context = Context::new();
    for (name, more) in [("One", "enum Kind { A };"), ("Two", "static int count();"), ("Three", "")] {
        context.write(&format!("{name}.hpp"), format!("#include <string>\n{}", large_class(name, more)));
    }
    configure(&context, &["One.hpp", "Two.hpp", "Three.hpp"], "");
    build(&context);
    for (name, addition) in [("One", "/// Names Two in a comment.\nvoid added() {}"), ("Two", "std::string name();")] {
        let header = format!("{name}.hpp");
        context.write(&header, context.read(&header).replace("public:", &format!("public:\n{addition}")));
        assert_eq!(build(&context), 1, "{header}");
    }
}

#[test]
fn a_header_may_depend_on_any_header_before_it() {
    let context = Context::new();
    let earlier = [
        ("Macro.hpp", "#ifndef MACRO_HPP\n#define MACRO_HPP\n#define NDEBUG\n#endif"),
        ("Standard.hpp", "#include <complex>\n#include <cassert>"),
        ("Forward.hpp", "namespace game { struct Late; }"),
        ("Helper.hpp", "namespace hidden { struct Piece { int size; }; inline int twice(int n) { return 2 * n; } }"),
        ("Operator.hpp", "namespace hidden { inline int operator-(Piece part) { return -part.size; } }"),
        ("Head.hpp", "#pragma once\nnamespace hidden { struct Head {}; }\n#include \"Tail.hpp\""),
        ("Tail.hpp", "#pragma once\n#include \"Head.hpp\"\nnamespace hidden { struct Tail : Head {}; }"),
        ("Unused.hpp", "namespace game { struct Unused { int size; }; }"),
    ];
    earlier.iter().for_each(|(name, text)| context.write(name, format!("{text}\n")));
    // The parser skips these function bodies, so only their identifiers show which headers they need.
    let uses = "int total() { assert(does not compile); return hidden::twice(-hidden::Piece{}) + sizeof(hidden::Tail); }\n\
                float root() { return std::abs(std::complex<float>(3, 4)); }\nLate* late();";
    context.write("User.hpp", large_class("User", uses));
    context.write("Late.hpp", "namespace game { struct Late { int size; }; }\n");
    context.write("Other.hpp", large_class("Other", ""));
    let headers = Vec::from_iter(earlier.iter().map(|(name, _)| *name).chain(["User.hpp", "Late.hpp", "Other.hpp"]));
    configure(&context, &headers, "");
    build(&context);

    let parts = (1..=16).map(|part| context.read(&format!("build/luasf/game/game/src/bindings/part{part}.bind.cpp")));
    let other =
        parts.into_iter().find(|part| part.contains("Other::step0") || part.contains("game.Other.step0")).unwrap();
    assert!(!other.contains("<User.hpp>") && !other.contains("<Helper.hpp>"), "{}", &other[..1500]);
}

#[test]
fn precompiled_and_forced_includes_reach_the_parser() {
    let context = Context::new();
    for (name, text) in
        [("common", "using Count = int;"), ("forced", "using Size = long;"), ("shell", "using Id = char;")]
    {
        context.write(&format!("{name} header.hpp"), text);
    }
    context.write("game.hpp", "namespace game { std::vector<Count> list(Size size, Id id, ONLY_CPP flag); }");
    let settings = "target_precompile_headers(game PRIVATE \"$<$<COMPILE_LANGUAGE:CXX>:<vector$<ANGLE-R>>\" \"common header.hpp\")\n\
                    target_compile_options(game PRIVATE -Wall -include \"forced header.hpp\" \"SHELL:-include 'shell header.hpp'\")\n\
                    target_compile_definitions(game PRIVATE $<$<COMPILE_LANGUAGE:CXX>:ONLY_CPP=bool>)";
    configure(&context, &["game.hpp"], settings);
    build(&context);
    assert_eq!(bound_names(&context, "build/luasf/game/game"), ["game.list"]);
    cmake(&context, &["build"]);
    assert_eq!(build(&context), 0);
}

#[test]
fn a_function_that_a_vendored_library_lacks_is_left_out_wherever_the_library_is_linked() {
    let context = Context::new();
    context.write("vendor/CMakeLists.txt", "project(Vendor CXX)\nadd_library(vendor STATIC vendor.cpp)");
    context.write("vendor/vendor.hpp", "namespace game { void there(); void gone(); }");
    context.write("vendor/vendor.cpp", "namespace game { void there() {} }");
    context.write("own.hpp", "namespace game { void own(); }");
    configure(&context, &["vendor/vendor.hpp", "own.hpp"], "add_subdirectory(vendor)");
    let project = context.read("CMakeLists.txt");
    context.write("CMakeLists.txt", project + "\ntarget_link_libraries(game PRIVATE $<BUILD_INTERFACE:vendor>)");
    build(&context);
    assert_eq!(bound_names(&context, "build/luasf/game/game"), ["game.own", "game.there"]);
}

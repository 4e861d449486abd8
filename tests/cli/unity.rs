//! The settings that shorten a build: those that KnownSfml.cmake gives a source of SFML, and GCC's optimization levels.

use fs_err as fs;

use crate::support::tiny::{Tiny, fixture};
use crate::support::{files_under, sha256};

/// The digest of the C++ files in the tiny library's repository.
fn digest(tiny: &Tiny) -> String {
    let root = &tiny.repository.path;
    let mut listing = String::new();
    for folder in ["extlibs/headers", "include/SFML", "src/SFML/System"] {
        for file in files_under(&root.join(folder)) {
            let hash = sha256(fs::read(root.join(folder).join(&file)).unwrap());
            listing += &format!("{hash} {folder}/{}\n", file.display());
        }
    }
    sha256(listing)
}

#[test]
fn only_a_known_source_is_joined_and_loses_its_tables() {
    let tiny = Tiny::new();
    let project = fs::read_to_string(fixture("tiny-sfml/CMakeLists.txt")).unwrap()
        + "file(GLOB more src/SFML/System/*.cpp)\ntarget_sources(sfml-system PRIVATE ${more})\n\
           target_include_directories(sfml-system PRIVATE src)\n\
           target_include_directories(sfml-system SYSTEM PRIVATE extlibs/headers)\n";
    // Each probe exports a symbol whose name says whether it was compiled after B, in a unit with the macro UNIT.
    let probe = |name| format!("#if defined(B) && defined(UNIT)\nint joined{name};\n#else\nint alone{name};\n#endif\n");
    let table = "#include <string>\nconst std::string table = {\n\"tableEntry\"\n};\n";
    let files = [
        ("CMakeLists.txt", project.as_str()),
        ("extlibs/headers/tables.h", table),
        ("src/SFML/System/A.cpp", &probe("A")),
        ("src/SFML/System/B.cpp", "#define B\n#include <tables.h>\n"),
        ("src/SFML/System/C.cpp", &probe("C")),
    ];
    tiny.repository.release("SFML", &files);
    let shortcuts =
        "luasf_join_sfml(EXCEPT System/C LAST System/A DEFINE UNIT)\nluasf_omit_sfml_tables(System tables.h)";
    let known = format!("if(digest STREQUAL \"{}\")\n{shortcuts}\nendif()", digest(&tiny));
    tiny.write("runtime/LuaSF/cmake/KnownSfml.cmake", known);

    let symbols = || {
        for command in ["pin", "init", "build"] {
            tiny.run(&[command]).succeeds();
        }
        let library = tiny.path("output/build/upstream/host-Release/bin/Release/embedded/libsfml-system.so");
        let library = String::from_utf8_lossy(&fs::read(library).unwrap()).into_owned();
        let names = ["joinedA", "aloneA", "joinedC", "aloneC", "tableEntry"];
        Vec::from_iter(names.into_iter().filter(|name| library.contains(name)))
    };
    assert_eq!(symbols(), ["joinedA", "aloneC"]);
    tiny.repository.release("SFML", &[("extlibs/headers/tables.h", &format!("// Edited\n{table}"))]);
    assert_eq!(symbols(), ["aloneA", "aloneC", "tableEntry"]);
}

#[cfg(target_os = "linux")]
#[test]
fn gcc_optimizes_less_only_in_a_release_build_with_the_default_flags() {
    let tiny = Tiny::new();
    tiny.run(&["init"]).succeeds();
    tiny.run(&["generate"]).succeeds();
    let root =
        |name: &str| format!("-DLUASF_{}_ROOT={}", name.to_uppercase(), tiny.path("third_party").join(name).display());

    // The last level on a command line is the one that counts.
    let levels = |argument: &str| {
        let mut cmake = std::process::Command::new("cmake");
        cmake.current_dir(&tiny.workspace).env("CC", "gcc").env("CXX", "g++");
        cmake.args(["--fresh", "-Soutput/LuaSF", "-Bbuild", "-GNinja", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON"]);
        crate::support::binaries::run(cmake.args([argument, &root("SFML"), &root("Lua")]));
        let units: Vec<std::collections::HashMap<String, String>> =
            serde_json::from_str(&tiny.read("build/compile_commands.json")).unwrap();
        [".bind.cpp", "/LuaGlue.cpp", "/Lua.c"].map(|file| {
            let command = &units.iter().find(|unit| unit["file"].ends_with(file)).unwrap()["command"];
            command.split(' ').rfind(|word| word.starts_with("-O")).unwrap_or_default().to_owned()
        })
    };
    assert_eq!(levels("-DCMAKE_BUILD_TYPE=Release"), ["-O1", "-O2", "-O2"]);
    assert_eq!(levels("-DCMAKE_BUILD_TYPE=Debug"), ["", "", ""]);
    assert_eq!(levels("-DCMAKE_CXX_FLAGS_RELEASE=-O3"), ["-O3", "-O3", "-O3"]);
}

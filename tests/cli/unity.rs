//! SFML is compiled as a unity build only if KnownSfml.cmake lists its source.

use fs_err as fs;

use crate::support::tiny::{Tiny, fixture};
use crate::support::{files_under, sha256};

/// The digest of the C++ files in the tiny library's repository.
fn digest(tiny: &Tiny) -> String {
    let root = &tiny.repository.path;
    let mut listing = String::new();
    for folder in ["include/SFML", "src/SFML/System"] {
        for file in files_under(&root.join(folder)) {
            let hash = sha256(fs::read(root.join(folder).join(&file)).unwrap());
            listing += &format!("{hash} {folder}/{}\n", file.display());
        }
    }
    sha256(listing)
}

#[test]
fn only_a_known_source_is_joined_and_without_its_exceptions() {
    let tiny = Tiny::new();
    let project = fs::read_to_string(fixture("tiny-sfml/CMakeLists.txt")).unwrap()
        + "file(GLOB more src/SFML/System/*.cpp)\ntarget_sources(sfml-system PRIVATE ${more})\n\
           target_include_directories(sfml-system PRIVATE src)\n";
    // B and C each export a symbol whose name says whether they were compiled together with A.
    let probe = |name| format!("#ifdef A\nint joined{name};\n#else\nint alone{name};\n#endif\n");
    let files = [
        ("CMakeLists.txt", project.as_str()),
        ("src/SFML/System/A.cpp", "#define A\n"),
        ("src/SFML/System/B.cpp", &probe("B")),
        ("src/SFML/System/C.cpp", &probe("C")),
    ];
    tiny.repository.release("SFML", &files);
    let known = format!("if(digest STREQUAL \"{}\")\nluasf_join_sfml(EXCEPT System/C)\nendif()", digest(&tiny));
    tiny.write("runtime/LuaSF/cmake/KnownSfml.cmake", known);

    let symbols = || {
        for command in ["pin", "init", "build"] {
            tiny.run(&[command]).succeeds();
        }
        let library = tiny.path("output/build/upstream/host-Release/bin/Release/embedded/libsfml-system.so");
        let library = String::from_utf8_lossy(&fs::read(library).unwrap()).into_owned();
        Vec::from_iter(["joinedB", "aloneB", "joinedC", "aloneC"].into_iter().filter(|name| library.contains(name)))
    };
    assert_eq!(symbols(), ["joinedB", "aloneC"]);
    tiny.repository.release("SFML", &[("src/SFML/System/A.cpp", "#define A 1\n")]);
    assert_eq!(symbols(), ["aloneB", "aloneC"]);
}

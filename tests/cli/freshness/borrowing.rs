//! A second variant takes the objects of SFML's dependencies from the first, unless compiling would give other bytes.

use super::*;
use crate::support::git::Repository;

/// Like SFML's own dependencies, it has a configured header and a unity file, and includes a system header.
const CODEC: &str = "enable_language(C)\nconfigure_file(level.h.in level.h)\nadd_library(codec OBJECT codec.c)\n\
                     target_include_directories(codec PRIVATE first ${CMAKE_CURRENT_BINARY_DIR})\n\
                     target_compile_definitions(codec PRIVATE MODE=\"${MODE}\")\n\
                     set_target_properties(codec PROPERTIES UNITY_BUILD ON)";
const CODEC_SOURCE: &str = "#include <level.h>\n#include <system.h>\nconst char mark[] = \"mark:\" MODE LEVEL SYSTEM;";

struct Variants {
    tiny: Tiny,
    codec: Repository,
}

impl Variants {
    fn new() -> Self {
        let tiny = Tiny::new();
        let codec = Repository::init(&tiny.outside("codec"));
        let level = ("level.h.in", "#define LEVEL \"@LEVEL@\"");
        codec.release("v1", &[("CMakeLists.txt", CODEC), ("codec.c", CODEC_SOURCE), level]);
        write(&tiny.outside("system/system.h"), "#define SYSTEM \"s1\"");
        let launcher = tiny.outside("launcher");
        let note = format!("case \"$*\" in *codec.dir*) touch '{}';; esac", tiny.outside("compiled").display());
        write(&launcher, format!("#!/bin/sh\n{note}\nexec ccache \"$@\""));
        fs::set_permissions(&launcher, PermissionsExt::from_mode(0o755)).unwrap();
        let variants = Self { tiny, codec };
        for variant in ["upstream", "ME", "ME-OH"] {
            variants.release(variant, "");
        }
        variants
    }

    /// Gives a variant a new commit that uses the codec, with `settings` before it is added.
    fn release(&self, variant: &str, settings: &str) {
        let project = fs::read_to_string(fixture("tiny-sfml/CMakeLists.txt")).unwrap();
        let project = format!(
            "{project}set(MODE m1)\nset(LEVEL l1)\n{settings}\ninclude(FetchContent)\n\
             FetchContent_Declare(codec GIT_REPOSITORY {} GIT_TAG v1\n\
             PATCH_COMMAND ${{CMAKE_COMMAND}} -E true ${{PATCH}})\nFetchContent_MakeAvailable(codec)\n\
             target_sources(sfml-system PRIVATE $<TARGET_OBJECTS:codec>)",
            self.codec.path.display()
        );
        let tag = format!("SFML_{variant}").replace("_upstream", "").replace('-', "_");
        self.tiny.repository.release(&tag, &[("CMakeLists.txt", &project), ("first/level.h", "#define LEVEL \"l3\"")]);
        self.tiny.run(&["pin", variant]).succeeds();
    }

    /// Builds a variant, checks the codec's mark in its library, and returns whether the codec was compiled.
    #[track_caller]
    fn compiles(&self, variant: &str, mark: &str) -> bool {
        let tiny = &self.tiny;
        tiny.run(&["init", variant]).succeeds();
        let mut build = tiny.command(&["build", variant]);
        build.env("CMAKE_C_COMPILER_LAUNCHER", tiny.outside("launcher")).env("CMAKE_GENERATOR", "Ninja");
        Outcome::from(build.env("C_INCLUDE_PATH", tiny.outside("system")).output().unwrap()).succeeds();
        let library = fs::read(tiny.path(&BIN.replace("upstream", variant)).join("libsfml-system.so")).unwrap();
        assert!(memchr::memmem::find(&library, format!("mark:{mark}").as_bytes()).is_some(), "no {mark} in {variant}");
        fs::remove_file(tiny.outside("compiled")).is_ok()
    }

    fn damage_object(&self, variant: &str) {
        let folder = self.tiny.path(&BUILD.replace("upstream", variant)).join("_deps");
        let object = files_under(&folder).into_iter().find(|file| file.ends_with("unity_0_c.c.o")).unwrap();
        write_old(&folder.join(object), "damaged");
    }
}

#[test]
fn three_variants_compile_a_dependency_once_and_never_keep_a_stale_one() {
    let variants = Variants::new();
    let (tiny, libraries) = (&variants.tiny, BIN.replace("upstream", "ME"));
    assert!(variants.compiles("upstream", "m1l1s1"));
    assert!(!variants.compiles("ME-OH", "m1l1s1"));
    assert!(!variants.compiles("ME", "m1l1s1"));
    let borrowed = tiny.contents(&libraries);

    variants.damage_object("ME");
    assert!(!variants.compiles("ME", "m1l1s1"));
    variants.damage_object("ME");
    variants.damage_object("upstream");
    assert!(variants.compiles("ME", "m1l1s1"));
    assert!(tiny.contents(&libraries) == borrowed);

    write_old(&tiny.outside("system/system.h"), "#define SYSTEM \"s2\"");
    assert!(variants.compiles("ME-OH", "m1l1s2"));
    assert!(!variants.compiles("ME", "m1l1s2"));

    let shadow = "set(PATCH COMMAND ${CMAKE_COMMAND} -E copy_directory ${PROJECT_SOURCE_DIR}/first first)";
    for (settings, mark) in [("set(MODE m2)", "m2l1s2"), ("set(LEVEL l2)", "m1l2s2"), (shadow, "m1l3s2")] {
        variants.release("ME", settings);
        assert!(variants.compiles("ME", mark));
    }
}

//! A workspace that pins tests/fixtures/tiny-sfml and the real Lua, and so builds in seconds.

use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::process::Command;

use fs_err as fs;

use super::git::Repository;
use super::{Contents, Context, Outcome, contents, files_under, in_checkout, sha256, write};

/// Optimizing would only make the tests slow.
const QUICK: [&str; 3] = [
    "-DCMAKE_C_FLAGS_RELEASE=-DNDEBUG",
    "-DCMAKE_CXX_FLAGS_RELEASE=-DNDEBUG",
    "-DCMAKE_INTERPROCEDURAL_OPTIMIZATION=OFF",
];

/// The header in which both forks differ from upstream.
const FORK_EXTRAS: &str = "#pragma once\nnamespace sf {\n\
                           inline int scale(int value, int factor) { return factor * value; }\n\
                           inline bool onlyForks() { return true; }\n}\n";

pub fn fixture(name: &str) -> String {
    in_checkout("tests/fixtures").join(name).display().to_string()
}

/// Where ci/sysroot.sh has put SFML and Lua.
pub fn sysroot() -> PathBuf {
    std::env::var_os("LUASF_TEST_SYSROOT").map_or_else(|| in_checkout("target/tools/sysroot-amd64"), PathBuf::from)
}

/// The lines of versions.conf that pin the Lua of ci/sysroot.sh.
fn lua_pins() -> String {
    let sysroot = sysroot();
    let archive = sysroot.join("lua.tar.gz");
    let sha256 = sha256(fs::read(&archive).expect("run these tests through ci/test.sh"));
    let header = fs::read_to_string(sysroot.join("usr/src/lua/src/lua.h")).unwrap();
    let release = header.lines().find_map(|line| line.strip_prefix("#define LUA_VERSION_RELEASE_N")).unwrap().trim();
    format!("LUA_VERSION=5.5.{release}\nLUA_SHA256={sha256}\nLUA_URL=file://{}\n", archive.display())
}

pub struct Tiny {
    context: Context,
    pub repository: Repository,
}

impl Deref for Tiny {
    type Target = Context;
    fn deref(&self) -> &Context {
        &self.context
    }
}

impl Tiny {
    pub fn new() -> Self {
        Self::named("workspace")
    }

    pub fn named(name: &str) -> Self {
        let context = Context::named(name);
        let repository = Repository::init(&context.outside("sfml"));
        let source = PathBuf::from(fixture("tiny-sfml"));
        for file in files_under(&source) {
            write(&repository.path.join(&file), fs::read(source.join(&file)).unwrap());
        }
        let mut pins = lua_pins() + "SFML_VERSION=3.1.0\n";
        for key in ["SFML", "SFML_ME", "SFML_ME_OH"] {
            let changes: &[_] = if key == "SFML" { &[] } else { &[("include/SFML/Extras.hpp", FORK_EXTRAS)] };
            let (path, commit) = (repository.path.display(), repository.release(key, changes));
            pins += &format!("{key}_REPOSITORY={path}\n{key}_TAG={key}\n{key}_COMMIT={commit}\n");
        }
        context.write("versions.conf", pins);

        // The rules and the hand-written conversions are for the real SFML.
        context.write("variants/SFML.yaml", fs::read(fixture("tiny-rules.yaml")).unwrap());
        context.write("variants/SFML-callbacks.yaml", "{}");
        context.write("variants/SFML-safety.yaml", "{}");
        context.write("variants/ME.yaml", "{}");
        context.write("variants/ME-OH.yaml", "{}");
        context.write("runtime/consumer/check.lua", fs::read(fixture("tiny.lua")).unwrap());
        // The runner needs the effect codec, which uses nothing of SFML's.
        for file in files_under(&in_checkout("runtime/LuaSF/src")).iter().filter(|file| !file.starts_with("effect")) {
            write(&context.path("runtime/LuaSF/src").join(file), "");
        }
        Self { context, repository }
    }

    /// Like `Context::command`, with one compiler cache for all tests.
    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = self.context.command(args);
        if matches!(args.first(), Some(&"build" | &"all")) {
            command.args((!args.contains(&"--")).then_some("--")).args(QUICK);
        }
        command.env("CCACHE_DIR", Path::new(env!("CARGO_TARGET_TMPDIR")).join("ccache"));
        command.env("CCACHE_BASEDIR", self.outside("")).env("CCACHE_NOHASHDIR", "1");
        command
    }

    pub fn run(&self, args: &[&str]) -> Outcome {
        self.command(args).output().unwrap().into()
    }

    /// Runs Lua code on the last build.
    pub fn lua(&self, code: &str) -> Outcome {
        self.write("script.lua", code);
        self.run(&["run", "script.lua"])
    }

    /// The contents of every file under a folder of the workspace.
    pub fn contents(&self, folder: &str) -> Contents {
        contents(&self.path(folder))
    }

    /// When each file under a folder of the workspace was written, apart from logs and stamps.
    pub fn times(&self, folder: &str) -> Vec<(PathBuf, std::time::SystemTime)> {
        let folder = self.path(folder);
        let is_note = |part: &str| part == "luasf" || part.starts_with('.') || part.starts_with("install_manifest");
        let products =
            files_under(&folder).into_iter().filter(|file| !file.iter().flat_map(|it| it.to_str()).any(is_note));
        products.map(|file| (file.clone(), fs::metadata(folder.join(file)).unwrap().modified().unwrap())).collect()
    }
}

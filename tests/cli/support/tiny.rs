//! A workspace that pins tests/fixtures/tiny-sfml and the real Lua, and so builds in seconds.

use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use flate2::Compression;
use flate2::write::GzEncoder;
use fs_err as fs;

use super::git::Repository;
use super::{Contents, Context, Outcome, contents, files_under, in_checkout, real, sha256, write};

/// CMake options that turn optimization off, which would only slow the tests down.
pub const QUICK: [&str; 3] = [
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

/// Packs the real Lua as a release, and returns the lines of versions.conf that pin it.
fn pin_lua(archive: &Path) -> String {
    static RELEASE: LazyLock<(Vec<u8>, String)> = LazyLock::new(|| {
        let mut builder = tar::Builder::new(GzEncoder::new(Vec::new(), Compression::none()));
        builder.append_dir_all("lua/src", real::lua().join("src")).expect("run these tests through ci/test.sh");
        let bytes = builder.into_inner().unwrap().finish().unwrap();
        let digest = sha256(&bytes);
        (bytes, digest)
    });
    let (bytes, sha256) = &*RELEASE;
    write(archive, bytes);
    let header = fs::read_to_string(real::lua().join("src/lua.h")).unwrap();
    let release = header.lines().find_map(|line| line.strip_prefix("#define LUA_VERSION_RELEASE_N")).unwrap().trim();
    let url = reqwest::Url::from_file_path(archive).unwrap();
    format!("LUA_VERSION=5.5.{release}\nLUA_SHA256={sha256}\nLUA_URL={url}\n")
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
        let mut pins = pin_lua(&context.outside("lua.tar.gz")) + "SFML_VERSION=3.1.0\n";
        for key in ["SFML", "SFML_ME", "SFML_ME_OH"] {
            let changes: &[_] = if key == "SFML" { &[] } else { &[("include/SFML/Extras.hpp", FORK_EXTRAS)] };
            let (path, commit) = (repository.path.display(), repository.release(key, changes));
            pins += &format!("{key}_REPOSITORY={path}\n{key}_TAG={key}\n{key}_COMMIT={commit}\n");
        }
        context.write("versions.conf", pins);

        context.write("variants/SFML.yaml", fs::read(fixture("tiny-rules.yaml")).unwrap());
        context.write("runtime/consumer/check.lua", fs::read(fixture("tiny.lua")).unwrap());
        // The hand-written conversions need the real SFML, so they are blanked, except for the files that the runner
        // needs.
        let is_needed = |file: &Path| file.starts_with("effect") || file.ends_with("PeriodicTask.cpp");
        for file in files_under(&in_checkout("runtime/LuaSF/src")).iter().filter(|file| !is_needed(file)) {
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
        let is_msbuilds = |part: &str| [".tlog", ".recipe", ".stamp"].iter().any(|end| part.ends_with(end));
        let is_note = |part: &str| {
            part == "luasf" || part.starts_with('.') || part.starts_with("install_manifest") || is_msbuilds(part)
        };
        let products =
            files_under(&folder).into_iter().filter(|file| !file.iter().flat_map(|it| it.to_str()).any(is_note));
        products.map(|file| (file.clone(), fs::metadata(folder.join(file)).unwrap().modified().unwrap())).collect()
    }
}

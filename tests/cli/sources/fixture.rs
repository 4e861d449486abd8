//! A workspace that pins a small SFML with two forks, and a small Lua.

use std::ops::Deref;

use crate::support::git::Repository;
use crate::support::{Contents, Context, contents, remove, sha256, write};

pub const HEADER: &str = "third_party/SFML/include/SFML/Config.hpp";

pub fn tar_gz(files: &[(&str, &str)]) -> Vec<u8> {
    let mut builder = tar::Builder::new(flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::none()));
    for (name, text) in files {
        let mut header = tar::Header::new_gnu();
        header.set_mode(0o644);
        header.set_size(text.len() as u64);
        builder.append_data(&mut header, name, text.as_bytes()).unwrap();
    }
    builder.into_inner().unwrap().finish().unwrap()
}

pub fn lua_archive() -> Vec<u8> {
    let header = "#define LUA_VERSION_MAJOR_N\t5\n#define LUA_VERSION_MINOR_N\t5\n#define LUA_VERSION_RELEASE_N\t0\n";
    tar_gz(&[("lua-5.5.0/src/lua.h", header), ("lua-5.5.0/src/lapi.c", &"int api;\n".repeat(1000))])
}

pub struct Pinned {
    context: Context,
    pub sfml: Repository,
    /// The commit of upstream's tag, `3.1.0`. The forks' tags are `me` and `me-oh`.
    pub commit: String,
}

impl Deref for Pinned {
    type Target = Context;
    fn deref(&self) -> &Context {
        &self.context
    }
}

impl Pinned {
    pub fn new() -> Self {
        Self::named("workspace")
    }

    pub fn named(name: &str) -> Self {
        let context = Context::named(name);
        let sfml = Repository::init(&context.outside("served/SFML"));
        sfml.commit(&[(".gitignore", "build/\n"), ("CMakeLists.txt", "project(SFML NONE)\n")]);
        let [commit, me, me_oh] = ["3.1.0", "me", "me-oh"]
            .map(|tag| sfml.release(tag, &[("include/SFML/Config.hpp", &format!("// {tag}\n"))]));
        write(&context.outside("served/lua.tar.gz"), lua_archive());
        let text = format!(
            "# Pins\nSFML_REPOSITORY=../served/SFML\nSFML_TAG=3.1.0\nSFML_COMMIT={commit}\n\n\
             SFML_ME_REPOSITORY=../served/SFML\nSFML_ME_TAG=me\nSFML_ME_COMMIT={me}\n\
             SFML_ME_OH_REPOSITORY=../served/SFML\nSFML_ME_OH_TAG=me-oh\nSFML_ME_OH_COMMIT={me_oh}\n\
             LUA_VERSION=5.5.0\nLUA_URL=../served/lua.tar.gz\nLUA_SHA256={}\n",
            sha256(lua_archive())
        );
        context.write("versions.conf", text);
        Self { context, sfml, commit }
    }

    pub fn initialized() -> Self {
        let pinned = Self::new();
        pinned.run(&["init"]).succeeds();
        pinned
    }

    /// Replaces a value of versions.conf.
    pub fn set(&self, key: &str, value: &str) {
        let (text, start) = (self.read("versions.conf"), format!("{key}="));
        let edit =
            |line: &str| if line.starts_with(&start) { format!("{start}{value}\n") } else { format!("{line}\n") };
        self.write("versions.conf", text.lines().map(edit).collect::<String>());
    }

    pub fn checkout(&self) -> Repository {
        Repository { path: self.path("third_party/SFML") }
    }

    pub fn third_party(&self) -> Contents {
        contents(&self.path("third_party"))
    }

    /// Deletes a folder beside the workspace, or inside it if `name` starts with `workspace/`.
    pub fn delete(&self, name: &str) {
        remove(&self.outside(name));
    }
}

//! A workspace in the state that `generate` and `collect` leave, with tiny real libraries. It takes milliseconds to
//! create.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use fs_err as fs;
use serde_json::{Value, json};

use super::binaries::{Library, run, tar};
use super::{Context, Outcome, sha256, write};

pub struct Platform {
    /// The platform's part of an archive's name.
    pub name: &'static str,
    pub triple: &'static str,
    target: &'static str,
    libraries: [&'static str; 3],
    /// The libraries that LuaSF's library loads: one from the package, and one from the system.
    needs: [&'static str; 2],
    built: OnceLock<[Vec<u8>; 2]>,
}

/// An unknown target keeps `check` from building a consumer of the tiny libraries, even on their own system.
const NO_SUCH_TARGET: &str = "stand-in";

pub static WINDOWS: Platform = Platform {
    name: "Windows-x64-MSVC",
    triple: "x86_64-pc-windows-msvc",
    target: NO_SUCH_TARGET,
    libraries: ["LuaSF.dll", "LuaGlue.dll", "lua.dll"],
    needs: ["LUA.DLL", "KERNEL32.dll"],
    built: OnceLock::new(),
};

pub static MACOS: Platform = Platform {
    name: "macOS-ARM64-clang",
    triple: "arm64-apple-macos13",
    target: NO_SUCH_TARGET,
    libraries: ["LuaSF.dylib", "libLuaGlue.dylib", "liblua.dylib"],
    needs: ["@rpath/liblua.dylib", "/usr/lib/libSystem.B.dylib"],
    built: OnceLock::new(),
};

/// No test machine has this processor, so no consumer is built.
pub static LINUX: Platform = Platform {
    name: "Linux-x86-clang",
    triple: "i686-linux-gnu",
    target: "host",
    libraries: ["LuaSF.so", "libLuaGlue.so", "liblua.so"],
    needs: ["liblua.so", "libX11.so.6"],
    built: OnceLock::new(),
};

impl Platform {
    pub fn library(&self) -> Library<'_> {
        Library { triple: self.triple, name: self.libraries[0], ..Library::default() }
    }
}

pub const STUB: &str =
    "---@meta\nsf = sf or {}\n\n--- Makes a time.\n---@param amount number\nfunction sf.seconds(amount) end\n";

const SOURCE_FILES: &str = "LuaGlue/CMakeLists.txt LuaSF/CMakeLists.txt LuaSF/LICENSE LuaSF/LuaSF.cpp \
    LuaSF/callback_codecs.json LuaSF/include/LuaSF.hpp LuaSF/sfml_api.json";
const PACKAGE_FILES: &str = "CMakeLists.txt README.md callback_codecs.json cmake/LuaSFTargets.cmake \
    include/LuaGlue/Lifecycle.hpp include/LuaSF.hpp include/SFML/Config.hpp include/lauxlib.h include/lua.h \
    licenses/LuaSF/LICENSE licenses/SFML/license.md sfml_api.json";

pub struct Fixture {
    pub context: Context,
    /// build-info.json, which `seal` writes.
    pub info: Value,
    platform: &'static Platform,
}

fn shipped_pin(key: &str) -> &'static str {
    include_str!("../../../versions.conf").lines().find_map(|line| line.strip_prefix(key)).unwrap()
}

/// What a build records of the built-in rules, in a workspace that has none of its own.
fn rules_sha256(variant: &str) -> String {
    let forks = ["ME", "ME-OH"].into_iter().filter(|fork| variant.starts_with(fork));
    let names = ["SFML", "SFML-callbacks", "SFML-safety", "SFML-sprites", "SFML-signatures"].into_iter().chain(forks);
    let read = |name| fs::read_to_string(format!("{}/variants/{name}.yaml", env!("CARGO_MANIFEST_DIR"))).unwrap();
    sha256(json!(Vec::from_iter(names.map(|name| (read(name).replace("\r\n", "\n"), "")))).to_string())
}

impl Fixture {
    pub fn new(platform: &'static Platform, variant: &str) -> Self {
        Self::within(Context::new(), platform, variant)
    }

    pub fn within(context: Context, platform: &'static Platform, variant: &str) -> Self {
        let [os, arch, compiler] = platform.name.split('-').collect::<Vec<_>>()[..] else { unreachable!() };
        let made_up = sha256(variant);
        let commit = if variant == "upstream" { shipped_pin("SFML_COMMIT=") } else { &made_up[..40] };
        let info = json!({
            "origin": {
                "variant": variant, "sfml_commit": commit, "sfml_pinned": true, "rules_sha256": rules_sha256(variant),
            },
            "platform": { "os": os, "arch": arch, "compiler": compiler, "compiler_version": "19", "linkage": "shared" },
            "sfml_version": "3.1.0", "lua_version": "5.5.0", "lua_sha256": shipped_pin("LUA_SHA256="),
            "target": platform.target, "config": "Release", "cmake_version": "3.31",
        });
        let fixture = Self { context, info, platform };
        SOURCE_FILES.split_whitespace().for_each(|name| fixture.put_source(name, name));
        PACKAGE_FILES.split_whitespace().for_each(|name| fixture.put(name, name));
        fixture.put_stub(STUB);
        let sbom = json!({ "metadata": { "component": { "name": "LuaSF" } }, "components": [{ "name": "SFML" }] });
        fixture.put("sbom.cdx.json", sbom.to_string());

        let build = || platform.needs.map(|needs| Library { needs: Some(needs), ..platform.library() }.build());
        let [needs_lua, needs_system] = platform.built.get_or_init(build);
        fixture.put_library(needs_lua);
        platform.libraries[1..].iter().for_each(|name| fixture.put(&format!("bin/{name}"), needs_system));
        let luac = if os == "Windows" { "tools/luac.exe" } else { "tools/luac" };
        fixture.put(luac, needs_system);
        #[cfg(unix)]
        fixture.set_mode(luac, 0o755);
        fixture.seal();
        fixture
    }

    /// A path in the embedded package.
    pub fn path(&self, name: &str) -> PathBuf {
        self.context.path("output/result/embedded").join(name)
    }

    pub fn put(&self, name: &str, bytes: impl AsRef<[u8]>) {
        write(&self.path(name), bytes);
    }

    pub fn put_source(&self, name: &str, bytes: impl AsRef<[u8]>) {
        self.context.write(&format!("output/{name}"), bytes);
    }

    pub fn put_stub(&self, stub: &str) {
        self.put("stub/LuaSF.d.lua", stub);
        self.put_source("LuaSF/LuaSF.d.lua", stub);
    }

    /// Replaces LuaSF's own library.
    pub fn put_library(&self, bytes: impl AsRef<[u8]>) {
        self.put(&format!("bin/{}", self.platform.libraries[0]), bytes);
    }

    #[cfg(unix)]
    pub fn set_mode(&self, name: &str, mode: u32) {
        fs::set_permissions(self.path(name), std::os::unix::fs::PermissionsExt::from_mode(mode)).unwrap();
    }

    /// Makes the manifests agree with the files as they are now.
    pub fn seal(&self) {
        // Step records without inputs, which are always up to date.
        [".luasf/published.json", ".luasf/collected.json"].iter().for_each(|name| self.context.write(name, "{}"));
        self.put("build-info.json", self.info.to_string());
        self.put_source("LuaSF/origin.json", self.info["origin"].to_string());
        self.put("manifest.txt", manifest(&self.path(""), &[""]));
        self.put_source("LuaSF/manifest.txt", manifest(&self.context.path("output"), &["LuaGlue", "LuaSF"]));
    }

    pub fn stem(&self) -> String {
        let variant = self.info["origin"]["variant"].as_str().unwrap();
        format!("LuaSF-embedded-{variant}-{}", self.platform.name).replace("upstream-", "")
    }

    /// Seals, packs and checks.
    pub fn check(&self) -> Outcome {
        self.seal();
        self.context.run(&["pack"]).succeeds();
        self.context.run(&["check"])
    }

    /// Checks the embedded folder as it is, packed by the system's tar with `top` as its folder.
    pub fn check_as_is(&self, top: &str) -> Outcome {
        let archive = format!("{}.tar.gz", self.stem());
        // The folder is deep enough that a `top` with `..` stays inside this test's folders.
        let folder = self.context.outside("1/2/3/4/5/6");
        fs::create_dir_all(&folder).unwrap();
        fs::rename(self.context.path("output/result/embedded"), folder.join(top)).unwrap();
        run(tar(&folder).args(["-czPf", "packed", top]));
        fs::rename(folder.join(top), self.context.path("output/result/embedded")).unwrap();
        fs::rename(folder.join("packed"), self.context.path(&archive)).unwrap();
        self.context.run(&["check", &archive])
    }
}

fn manifest(root: &Path, folders: &[&str]) -> String {
    let entries = folders.iter().flat_map(|folder| walkdir::WalkDir::new(root.join(folder)).sort_by_file_name());
    let files = entries.flatten().filter(|entry| !entry.file_type().is_dir() && entry.file_name() != "manifest.txt");
    let line = |path: &Path| {
        let name = path.strip_prefix(root).unwrap().to_str().unwrap().replace(std::path::MAIN_SEPARATOR, "/");
        match fs::read_link(path) {
            Ok(target) => format!("#\t{name}\t-> {}\n", target.display()),
            Err(_) => format!("{}  {name}\n", sha256(fs::read(path).unwrap())),
        }
    };
    files.map(|entry| line(entry.path())).collect()
}

//! The JSON files that describe generated sources, a build folder and a package.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::cmake::Config;
use crate::platform::{Arch, Compiler, System};

use crate::variant::Variant;

pub fn read_json<T: DeserializeOwned>(path: &Path) -> Result<T> {
    serde_json::from_slice(&fs_err::read(path)?).with_context(|| format!("cannot read {}", path.display()))
}

pub fn to_json(value: &impl Serialize) -> Result<Vec<u8>> {
    Ok((serde_json::to_string_pretty(value)? + "\n").into_bytes())
}

/// The SFML and the rules that bindings were generated from. An installed SFML has no repository, tag or commit.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Origin {
    pub variant: Variant,
    pub sfml_repository: Option<String>,
    pub sfml_tag: Option<String>,
    pub sfml_commit: Option<String>,
    pub sfml_pinned: bool,
    pub rules_sha256: Option<String>,
}

impl Origin {
    /// The file's name in output/LuaSF.
    pub const FILE: &str = "origin.json";

    pub fn read(folder: &Path) -> Result<Self> {
        read_json(&folder.join(Self::FILE))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Linkage {
    Shared,
    Static,
}

/// The system and compiler that CMake detected for a build.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Platform {
    pub os: System,
    pub arch: Arch,
    pub compiler: Compiler,
    pub compiler_version: String,
    pub linkage: Linkage,
}

impl Platform {
    pub fn is_host(&self) -> bool {
        self.os.is_host() && self.arch.is_host()
    }

    /// Whether this machine can run the platform's programs through the `emulator` command, or directly if that is
    /// empty.
    pub fn runs_with(&self, emulator: &[String]) -> bool {
        match emulator {
            [] => self.is_host(),
            // qemu needs the target's C library from the `-L` folder.
            [_, option, folder] if option == "-L" && !Path::new(folder).is_dir() => false,
            [program, ..] => which::which(program).is_ok(),
        }
    }
}

/// What an embedded package was built from and with. It contains no path of the machine that built it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PackageInfo {
    pub origin: Origin,
    pub sfml_version: String,
    pub lua_version: String,
    /// `None` with `--lua-root`.
    pub lua_sha256: Option<String>,
    pub target: String,
    pub config: Config,
    pub platform: Platform,
    pub cmake_version: String,
    /// The lowest version of each symbol family (`GLIBC`, `GLIBCXX`, `CXXABI`) that can load a Linux package.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub needs: BTreeMap<String, String>,
}

impl PackageInfo {
    /// The file's name in the package.
    pub const FILE: &str = "build-info.json";

    pub fn read(package: &Path) -> Result<Self> {
        read_json(&package.join(Self::FILE))
    }

    pub fn pinned(&self) -> bool {
        self.origin.sfml_pinned && self.lua_sha256.is_some()
    }
}

/// The description of a build folder that runtime/LuaSF/cmake/BuildInfo.cmake writes.
#[derive(Clone, Debug, Deserialize)]
pub struct BuildInfo {
    pub platform: Platform,
    pub cmake_version: String,
    pub sfml_version: String,
    /// CMake's `CMAKE_CROSSCOMPILING`, which most toolchain files turn on.
    pub cross: bool,
    pub sysroot: Option<PathBuf>,
    /// The command that runs the target's programs on this machine. Empty if there is none.
    pub emulator: Vec<String>,
    /// The path of `luasf-run`. Mobile builds have none.
    pub runner: Option<PathBuf>,
    /// The libraries and tools that go into the package, LuaSF first.
    pub artifacts: Vec<PathBuf>,
    /// The compiler's own DLLs that go into the package.
    pub compiler_runtime: Vec<PathBuf>,
    /// zig's lib/ folder, which has the sources and licences of the runtime libraries that zig links in.
    pub zig_library: Option<PathBuf>,
    pub sfml_root: PathBuf,
    /// The source folders of the dependencies that were compiled into SFML.
    pub dependency_dirs: Vec<PathBuf>,
}

impl BuildInfo {
    pub fn read(build_folder: &Path, config: Config) -> Result<Self> {
        read_json(&build_folder.join(format!("build-info-{config}.json")))
    }

    /// Whether this machine can start the target's programs.
    pub fn runs_here(&self) -> bool {
        self.platform.runs_with(&self.emulator)
    }
}

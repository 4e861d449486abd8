//! Lists every component that an embedded package redistributes, with its licence.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::licences::{self, Texts};
use crate::assets;
use crate::info::{BuildInfo, PackageInfo, Platform};
use crate::platform::{Compiler, System};
use crate::sources::{self, Dependency, Pin};
use crate::workspace::Workspace;

/// SPDX licence expressions by lower-case component name. An unlisted component still ships with its licence texts.
const KNOWN_LICENCES: [(&str, &str); 25] = [
    ("luasf", "MIT"),
    ("lua", "MIT"),
    ("sfml", "Zlib"),
    ("cpp-unicodelib", "MIT"),
    ("dr_mp3", "Unlicense OR MIT-0"),
    ("flac", "BSD-3-Clause"),
    ("freetype", "FTL OR GPL-2.0-or-later"),
    ("glad", "(WTFPL OR CC0-1.0) AND Apache-2.0"),
    ("harfbuzz", "MIT-Modern-Variant"),
    ("libssh2", "BSD-3-Clause"),
    ("mbedtls", "Apache-2.0 OR GPL-2.0-or-later"),
    ("mingw", "LGPL-2.1-or-later"),
    ("miniaudio", "Unlicense OR MIT-0"),
    ("ogg", "BSD-3-Clause"),
    ("qoi", "MIT"),
    ("sheenbidi", "Apache-2.0"),
    ("stb_image", "MIT OR Unlicense"),
    ("vorbis", "BSD-3-Clause"),
    ("vulkan", "Apache-2.0"),
    ("wepoll", "BSD-2-Clause"),
    ("gcc-runtime", "(GPL-3.0-or-later WITH GCC-exception-3.1) AND MIT AND BSD-3-Clause"),
    ("clang-runtime", "Apache-2.0 WITH LLVM-exception"),
    ("zig-runtime", "MIT AND (Apache-2.0 WITH LLVM-exception)"),
    ("mingw-w64", "ZPL-2.1 AND MIT AND BSD-3-Clause"),
    ("glibc-startup", "LGPL-2.1-or-later"),
];

/// The folders in which an SFML keeps its licence: those of SFML itself, then those of Linux distributions.
const SFML_LICENCE_FOLDERS: [&str; 4] = ["", "share/doc/SFML", "share/doc/libsfml-dev", "share/licenses/sfml"];
/// The licence folders of MinGW's runtime DLLs, relative to the installation prefix: MSYS2's, then Debian's.
const RUNTIME_LICENCE_FOLDERS: [&str; 6] = [
    "share/licenses/gcc-libs",
    "share/licenses/libwinpthread",
    "share/licenses/libc++",
    "share/licenses/libunwind",
    "share/doc/gcc-mingw-w64-base",
    "share/doc/mingw-w64-common",
];
/// The single copy of the GPL that Debian's copyright files refer to.
const DEBIAN_GPL: &str = "share/common-licenses/GPL-3";
const MSVC_NOTICE: &str = "The Microsoft Visual C++ runtime libraries in bin/ are Microsoft's. They are shipped \
    unmodified, as Distributable Code under the licence terms of Visual Studio.\n";
/// zig's copyright notice, since not every installation of zig includes its licence file.
const ZIG_NOTICE: &str = "The MIT License (Expat)\n\nCopyright (c) Zig contributors\n";

#[derive(Default)]
pub struct Component {
    pub name: String,
    pub version: Option<String>,
    pub url: Option<String>,
    pub pin: Option<Pin>,
    pub texts: Texts,
}

impl Component {
    fn new(name: &str, version: Option<&str>, texts: Texts) -> Self {
        Self { name: name.to_owned(), version: version.map(str::to_owned), texts, ..Self::default() }
    }

    /// Describes a folder of sources by its licence files or, if it has none, by the notices in its sources.
    fn of_folder(name: &str, folder: &Path) -> Result<Self> {
        let files = licences::files_in(folder)?;
        let mut component =
            Self::new(name, None, if files.is_empty() { licences::comments_in(folder)? } else { files });
        if component.spdx() == Some("MIT") {
            component.texts.values_mut().for_each(complete_mit_notice);
        }
        Ok(component)
    }

    pub fn spdx(&self) -> Option<&'static str> {
        KNOWN_LICENCES.iter().find(|(name, _)| name.eq_ignore_ascii_case(&self.name)).map(|(_, spdx)| *spdx)
    }
}

/// LuaSF itself, LuaGlue included.
pub fn own() -> Component {
    Component::new("LuaSF", Some(env!("CARGO_PKG_VERSION")), Texts::from([("LICENSE".into(), assets::LICENSE.into())]))
}

pub fn third_party(
    workspace: &Workspace,
    stage: &Path,
    info: &PackageInfo,
    build: &BuildInfo,
    fetched: &[Dependency],
) -> Result<Vec<Component>> {
    let lua_notice = licences::comments_in(&stage.join("include/lua.h"))?;
    let lua = Component::new("Lua", Some(&info.lua_version), lua_notice);
    let mut components =
        vec![Component { pin: info.lua_sha256.clone().map(Pin::Sha256), ..lua }, sfml(workspace, info, build)?];

    for folder in &build.dependency_dirs {
        let name = licences::name_of(folder);
        let mut component = Component::of_folder(name.trim_end_matches("-src"), folder)?;
        if let Some(dependency) = fetched.iter().find(|it| it.name.eq_ignore_ascii_case(&component.name)) {
            let Dependency { name, version, url, pin } = dependency.clone();
            component = Component { name, version: Some(version), url: Some(url), pin: Some(pin), ..component };
        }
        components.push(component);
    }
    for folder in subfolders(&build.sfml_root.join("extlibs/headers")) {
        let name = licences::name_of(&folder);
        if is_compiled_for(&info.platform, &name) {
            components.push(Component::of_folder(&name, &folder)?);
        }
    }
    if !build.compiler_runtime.is_empty() {
        components.push(compiler_runtime(info, build)?);
    }
    if let Some(library) = &build.zig_library {
        components.extend(zig_runtimes(&info.platform, library)?);
    }
    Ok(components)
}

/// The files and folders of SFML from which `third_party` reads licences.
pub fn licence_sources(build: &BuildInfo) -> Result<Vec<PathBuf>> {
    let at_top = licences::files_in(&build.sfml_root)?.into_keys();
    let folders = SFML_LICENCE_FOLDERS[1..].iter().chain(&["extlibs/headers"]).map(ToString::to_string);
    Ok(at_top.chain(folders).map(|name| build.sfml_root.join(name)).collect())
}

/// Whether SFML compiles a folder of its extlibs/headers on the platform. A folder that a fork adds is assumed to be
/// used.
fn is_compiled_for(platform: &Platform, folder: &str) -> bool {
    match folder {
        // This folder has DirectInput's headers, which some MinGW versions lack.
        "mingw" => platform.os == System::Windows && platform.compiler != Compiler::Msvc,
        "wepoll" => platform.os == System::Windows,
        "vulkan" => platform.os.has_vulkan(),
        _ => true,
    }
}

fn sfml(workspace: &Workspace, info: &PackageInfo, build: &BuildInfo) -> Result<Component> {
    let mut texts = Texts::new();
    for folder in SFML_LICENCE_FOLDERS {
        texts.extend(licences::files_in(&build.sfml_root.join(folder))?);
    }
    if texts.is_empty() {
        texts = licences::comments_in(&build.sfml_root.join("include/SFML/Config.hpp"))?;
    }
    let origin = info.origin.clone();
    let component = Component::new("SFML", Some(origin.sfml_tag.as_ref().unwrap_or(&info.sfml_version)), texts);
    let url = origin.sfml_repository.map(|repository| sources::repository_url(&repository, workspace.root()));
    Ok(Component { url, pin: origin.sfml_commit.map(Pin::Commit), ..component })
}

fn compiler_runtime(info: &PackageInfo, build: &BuildInfo) -> Result<Component> {
    let mut texts = Texts::new();
    if info.platform.compiler == Compiler::Msvc {
        texts.insert("NOTICE.txt".into(), MSVC_NOTICE.into());
    }
    for prefix in build.compiler_runtime.iter().flat_map(|library| library.ancestors()) {
        texts.extend(fs_err::read(prefix.join(DEBIAN_GPL)).map(|text| ("GPL-3".to_owned(), text)));
        for folder in RUNTIME_LICENCE_FOLDERS.map(|folder| prefix.join(folder)) {
            let owner = licences::name_of(&folder);
            texts
                .extend(licences::files_in(&folder)?.into_iter().map(|(name, text)| (format!("{owner}-{name}"), text)));
        }
    }
    let name = format!("{}-runtime", info.platform.compiler);
    Ok(Component::new(&name, Some(&info.platform.compiler_version), texts))
}

/// The components that zig links into every program from its `library` folder: its own support code, LLVM's C++
/// runtime, and the static part of the C library.
fn zig_runtimes(platform: &Platform, library: &Path) -> Result<Vec<Component>> {
    let mut texts = Texts::from([("NOTICE.txt".to_owned(), ZIG_NOTICE.into())]);
    texts.values_mut().for_each(complete_mit_notice);
    for folder in ["libcxx", "libcxxabi", "libunwind"] {
        let files = licences::files_in(&library.join(folder))?;
        texts.extend(files.into_iter().map(|(name, text)| (format!("{folder}-{name}"), text)));
    }
    let mut components = vec![Component::new("zig-runtime", Some(&platform.compiler_version), texts)];
    match platform.os {
        System::Windows => components.push(Component::of_folder("mingw-w64", &library.join("libc/mingw"))?),
        // The notices in these files include the exception that lets any program link them.
        System::Linux => components.push(Component::of_folder("glibc-startup", &library.join("libc/glibc/csu"))?),
        _ => {}
    }
    Ok(components)
}

/// Appends the MIT licence's terms to a notice that only names the licence, which requires its full text to be passed
/// on.
fn complete_mit_notice(notice: &mut Vec<u8>) {
    const TERMS: &str = "Permission is hereby granted";
    if let Some(start) = assets::LICENSE.find(TERMS).filter(|_| !String::from_utf8_lossy(notice).contains(TERMS)) {
        notice.extend(format!("\n{}", &assets::LICENSE[start..]).bytes());
    }
}

fn subfolders(folder: &Path) -> impl Iterator<Item = PathBuf> {
    let entries = walkdir::WalkDir::new(folder).min_depth(1).max_depth(1).sort_by_file_name().into_iter().flatten();
    entries.filter(|entry| entry.file_type().is_dir()).map(walkdir::DirEntry::into_path)
}

#[cfg(test)]
mod tests {
    use serde_json::{from_value, json};

    use super::*;
    use crate::files;

    #[test]
    fn fetched_vendored_and_runtime_code_each_bring_their_licence() -> Result<()> {
        let scratch = tempfile::tempdir()?;
        let at = |name: &str| scratch.path().join(name);
        for (name, text) in [
            ("stage/include/lua.h", "/* Copyright Lua */"),
            ("sfml/include/SFML/Config.hpp", "// Copyright SFML"),
            ("sfml/extlibs/headers/qoi/qoi.h", "// SPDX-License-Identifier: MIT\nint qoi;"),
            ("sfml/extlibs/headers/mingw/dinput.h", "// Copyright Wine"),
            ("sfml/extlibs/headers/vulkan/vulkan.h", "// Copyright Khronos"),
            ("sfml/extlibs/headers/wepoll/LICENSE", "The terms"),
            ("deps/freetype-src/LICENSE.TXT", "See docs"),
            ("deps/freetype-src/docs/FTL.TXT", "The terms"),
            ("deps/bare-src/bare.c", "int bare;"),
            ("mingw/share/licenses/gcc-libs/COPYING3", "The GPL"),
        ] {
            files::write(&at(name), text)?;
        }
        let facts = json!({
            "origin": { "variant": "ME", "sfml_repository": "fork/SFML", "sfml_commit": "abc", "sfml_pinned": true },
            "platform": { "os": "Windows", "arch": "x64", "compiler": "gcc", "compiler_version": "12", "linkage": "shared" },
            "sfml_version": "3.1.0", "lua_version": "5.5.0", "target": "host", "config": "Release", "cmake_version": "3",
            "cross": true, "emulator": [], "artifacts": [], "sfml_root": at("sfml"),
            "dependency_dirs": [at("deps/bare-src"), at("deps/freetype-src")],
            "compiler_runtime": [at("mingw/bin/libstdc++-6.dll")],
        });
        let (name, version, url) = ("Freetype".into(), "VER-2".into(), "/mirror/freetype".into());
        let fetched = [Dependency { name, version, url, pin: Pin::Commit("def".into()) }];
        let workspace = Workspace::open(Some(scratch.path()))?;
        let built_with = |os: &str, compiler: &str| {
            let mut facts = facts.clone();
            (facts["platform"]["os"], facts["platform"]["compiler"]) = (json!(os), json!(compiler));
            third_party(&workspace, &at("stage"), &from_value(facts.clone())?, &from_value(facts)?, &fetched)
        };
        for (os, compiler, expected) in [
            ("Windows", "MSVC", "qoi vulkan wepoll MSVC-runtime"),
            ("Linux", "gcc", "qoi vulkan gcc-runtime"),
            ("macOS", "clang", "qoi clang-runtime"),
        ] {
            let vendored = built_with(os, compiler)?.into_iter().skip(4).map(|component| component.name);
            assert_eq!(Vec::from_iter(vendored).join(" "), expected);
        }
        let found = built_with("Windows", "gcc")?;

        let listed = Vec::from_iter(found.iter().map(|it| format!("{} {:?}", it.name, it.texts.keys())));
        let expected = [
            r#"Lua ["NOTICE.txt"]"#,
            r#"SFML ["NOTICE.txt"]"#,
            "bare []",
            r#"Freetype ["LICENSE.TXT", "docs/FTL.TXT"]"#,
            r#"mingw ["NOTICE.txt"]"#,
            r#"qoi ["NOTICE.txt"]"#,
            r#"vulkan ["NOTICE.txt"]"#,
            r#"wepoll ["LICENSE"]"#,
            r#"gcc-runtime ["gcc-libs-COPYING3"]"#,
        ];
        assert_eq!(listed, expected);
        assert!(String::from_utf8_lossy(&found[5].texts["NOTICE.txt"]).contains("Permission is hereby granted"));

        let sbom = super::super::sbom::render(&own(), &found, &[]);
        assert!(sbom.contains("pkg:github/fork/sfml@abc") && sbom.contains("FTL OR GPL-2.0-or-later"), "{sbom}");
        assert!(sbom.contains("\"uid\": \"def\"") && !sbom.contains("/mirror"), "{sbom}");
        Ok(())
    }
}

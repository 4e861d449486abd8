//! Checks that an extracted archive has all the required files, and no others.

use std::path::Path;

use anyhow::Result;

use crate::files;
use crate::files::manifest::{MANIFEST, Manifest, SOURCE_MANIFEST};
use crate::info::Linkage::{Shared, Static};
use crate::info::PackageInfo;
use crate::platform::{Compiler, ObjectFormat};
use crate::provenance::{LICENCES, sbom};
use crate::targets::PACKAGED_TOOLCHAIN;

const SOURCE_FILES: [&str; 8] = [
    "LuaGlue/CMakeLists.txt",
    "LuaSF/CMakeLists.txt",
    "LuaSF/LICENSE",
    "LuaSF/LuaSF.cpp",
    "LuaSF/LuaSF.d.lua",
    "LuaSF/callback_codecs.json",
    "LuaSF/include/LuaSF.hpp",
    "LuaSF/sfml_api.json",
];

const EMBEDDED_FILES: [&str; 11] = [
    "CMakeLists.txt",
    "README.md",
    "callback_codecs.json",
    "cmake/LuaSFTargets.cmake",
    "include/LuaGlue/Lifecycle.hpp",
    "include/LuaSF.hpp",
    "include/SFML/Config.hpp",
    "include/lauxlib.h",
    "include/lua.h",
    "sfml_api.json",
    "stub/LuaSF.d.lua",
];

const LUA_FILES: [&str; 8] = ["lua.h", "luaconf.h", "lauxlib.h", "lualib.h", "lapi.c", "lvm.c", "lua.c", "luac.c"];

pub fn of_source(root: &Path) -> Result<Vec<String>> {
    let names = files::list(root)?;
    let mut problems = missing(root, &SOURCE_FILES);
    for name in &names {
        if !name.starts_with("LuaSF/") && !name.starts_with("LuaGlue/") {
            problems.push(format!("{name} is outside LuaSF/ and LuaGlue/"));
        } else if is_third_party(name) {
            problems.push(format!("{name} is part of SFML or Lua, which a source archive leaves out"));
        }
    }
    problems.extend(against_manifest(root, SOURCE_MANIFEST, &names)?);
    Ok(problems)
}

fn is_third_party(name: &str) -> bool {
    let (folders, file) = name.rsplit_once('/').unwrap_or_default();
    let library = file.strip_prefix("lib").unwrap_or(file);
    folders.split('/').any(|folder| matches!(folder, "SFML" | "third_party"))
        || LUA_FILES.contains(&file)
        || library.starts_with("sfml-")
        || ["lua.so", "lua.dll", "lua.dylib", "lua.a", "lua.lib"].iter().any(|lua| library.starts_with(lua))
}

pub fn of_embedded(root: &Path, info: &PackageInfo) -> Result<Vec<String>> {
    let mut problems = missing(root, &EMBEDDED_FILES);
    problems.extend(missing(root, &libraries(info)));
    if info.platform.compiler == Compiler::Zig {
        problems.extend(missing(root, &[PACKAGED_TOOLCHAIN]));
    }
    match ["tools/luac", "tools/luac.exe"].into_iter().find(|name| root.join(name).is_file()) {
        None => problems.push("tools/luac is missing".to_owned()),
        Some(name @ "tools/luac") if cfg!(unix) && !files::is_executable(&fs_err::metadata(root.join(name))?) => {
            problems.push(format!("{name} is not executable"));
        }
        Some(_) => {}
    }
    for component in sbom::component_names(root)? {
        if files::list(&root.join(LICENCES).join(&component))?.is_empty() {
            problems.push(format!("{component} is redistributed, but {LICENCES}/{component} holds no licence"));
        }
    }
    problems.extend(against_manifest(root, MANIFEST, &files::list(root)?)?);
    Ok(problems)
}

/// The paths of the LuaSF, LuaGlue and Lua libraries on the package's platform.
fn libraries(info: &PackageInfo) -> [&'static str; 3] {
    match (info.platform.linkage, info.platform.os.object_format()) {
        (Static, _) if info.platform.compiler == Compiler::Msvc => ["lib/LuaSF.lib", "lib/LuaGlue.lib", "lib/lua.lib"],
        (Static, _) => ["lib/libLuaSF.a", "lib/libLuaGlue.a", "lib/liblua.a"],
        (Shared, ObjectFormat::Pe) => ["bin/LuaSF.dll", "bin/LuaGlue.dll", "bin/lua.dll"],
        (Shared, ObjectFormat::MachO) => ["bin/LuaSF.dylib", "bin/libLuaGlue.dylib", "bin/liblua.dylib"],
        (Shared, ObjectFormat::Elf) => ["bin/LuaSF.so", "bin/libLuaGlue.so", "bin/liblua.so"],
    }
}

fn missing(root: &Path, required: &[&str]) -> Vec<String> {
    required.iter().filter(|name| !root.join(name).is_file()).map(|name| format!("{name} is missing")).collect()
}

fn against_manifest(root: &Path, manifest_name: &str, names: &[String]) -> Result<Vec<String>> {
    let manifest = Manifest::read(&root.join(manifest_name))?;
    let mut problems = manifest.differences(root);
    for name in names {
        if name != manifest_name && !manifest.items.contains_key(name) {
            problems.push(format!("{name} is not in {MANIFEST}"));
        } else if !root.join(name).exists() {
            problems.push(format!("{name} is a link to nothing"));
        }
    }
    Ok(problems)
}

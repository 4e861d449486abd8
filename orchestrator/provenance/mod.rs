//! The provenance of a package: its manifest, its software bill of materials (SBOM), and its components' licences.

mod components;
mod licences;
pub mod runtimes;
pub mod sbom;

use std::path::Path;

use anyhow::Result;

pub use self::components::licence_sources;
use crate::files::manifest::{Item, MANIFEST, Manifest, SOURCE_MANIFEST};
use crate::files::{self, Tree};
use crate::hash;
use crate::info::{BuildInfo, Origin, PackageInfo, Platform};
use crate::sources::Dependency;
use crate::workspace::Workspace;

/// The package's folder that has one subfolder of licence texts for each component of the SBOM.
pub const LICENCES: &str = "licenses";
const CONTENTS_ID_TEXT: &str = "This file's name identifies this copy of LuaSF. See Replacement.cmake.\n";

/// Adds the licences, the SBOM and the manifest to a staged package. No file may be added afterwards.
pub fn describe(
    workspace: &Workspace,
    stage: &Path,
    info: &PackageInfo,
    build: &BuildInfo,
    fetched: &[Dependency],
) -> Result<()> {
    let own = components::own();
    let third_party = components::third_party(workspace, stage, info, build, fetched)?;
    for component in third_party.iter().chain([&own]) {
        for (name, text) in &component.texts {
            files::write(&stage.join(LICENCES).join(&component.name).join(name), text)?;
        }
    }
    let facts = package_facts(info);
    files::write(&stage.join(sbom::SBOM), sbom::render(&own, &third_party, &facts))?;
    let mut manifest = Manifest::of_files(stage, &files::list(stage)?, facts)?;
    files::write(&stage.join(add_contents_id(&mut manifest, "")), CONTENTS_ID_TEXT)?;
    files::write(&stage.join(MANIFEST), manifest.to_string())
}

/// Adds the manifest to the files of the generated projects.
pub fn describe_sources(origin: &Origin, tree: &mut Tree) -> Result<()> {
    let mut manifest = Manifest::of_tree(tree, origin_facts(origin))?;
    tree.insert(add_contents_id(&mut manifest, "LuaSF/"), CONTENTS_ID_TEXT.into());
    tree.insert(SOURCE_MANIFEST.to_owned(), manifest.to_string().into_bytes());
    Ok(())
}

/// Adds a file that is named after the hash of all the others, and returns its name. See
/// runtime/LuaSF/cmake/Replacement.cmake.
fn add_contents_id(manifest: &mut Manifest, project: &str) -> String {
    let name = format!("{project}cmake/contents-{}.id", &hash::sha256(manifest.to_string())[..12]);
    manifest.items.insert(name.clone(), Item::File { sha256: hash::sha256(CONTENTS_ID_TEXT) });
    name
}

fn origin_facts(origin: &Origin) -> Vec<(String, String)> {
    let known = [("sfml-tag", &origin.sfml_tag), ("sfml-commit", &origin.sfml_commit)];
    let known = known.into_iter().filter_map(|(key, value)| Some(fact(key, value.as_ref()?)));
    [fact("luasf", env!("CARGO_PKG_VERSION")), fact("variant", origin.variant)].into_iter().chain(known).collect()
}

fn package_facts(info: &PackageInfo) -> Vec<(String, String)> {
    let Platform { os, arch, compiler, compiler_version, .. } = &info.platform;
    let mut facts = origin_facts(&info.origin);
    facts.extend([fact("sfml-version", &info.sfml_version), fact("lua-version", &info.lua_version)]);
    facts.extend(info.lua_sha256.iter().map(|sha256| fact("lua-sha256", sha256)));
    facts.extend([fact("pinned", info.pinned()), fact("target", &info.target), fact("config", info.config)]);
    facts.push(fact("platform", format!("{os} {arch}")));
    facts.extend([fact("compiler", format!("{compiler} {compiler_version}")), fact("cmake", &info.cmake_version)]);
    facts.extend(info.needs.iter().map(|(family, version)| fact(&format!("needs-{}", family.to_lowercase()), version)));
    facts
}

fn fact(key: &str, value: impl ToString) -> (String, String) {
    (key.to_owned(), value.to_string())
}

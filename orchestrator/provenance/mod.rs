//! The provenance of a package: its manifest, its software bill of materials (SBOM), and its components' licences.

mod components;
mod licences;
pub mod runtimes;
pub mod sbom;

use std::path::Path;

use anyhow::Result;

pub use self::components::licence_sources;
use crate::files::manifest::{Item, MANIFEST, Manifest};
use crate::files::{self, Tree};
use crate::hash;
use crate::info::{BuildInfo, Origin, PackageInfo, Platform};
use crate::sources::Dependency;
use crate::workspace::Workspace;

/// The package's folder that has one subfolder of licence texts for each component of the SBOM.
pub const LICENCES: &str = "licenses";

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
    let manifest = Manifest::of_files(stage, &files::list(stage)?, facts)?;
    with_contents_id(manifest, "").into_iter().try_for_each(|(name, bytes)| files::write(&stage.join(name), bytes))
}

/// Adds the manifest to the files of the generated projects.
pub fn describe_sources(origin: &Origin, tree: &mut Tree) -> Result<()> {
    tree.extend(with_contents_id(Manifest::of_tree(tree, origin_facts(origin))?, "LuaSF/"));
    Ok(())
}

/// The manifest's file, after a copy of it that is named after its hash. runtime/LuaSF/cmake/Replacement.cmake reads both.
fn with_contents_id(mut manifest: Manifest, project: &str) -> [(String, Vec<u8>); 2] {
    let (copy, sha256) = (manifest.to_string(), hash::sha256(manifest.to_string()));
    let name = format!("{project}cmake/contents-{}.id", &sha256[..12]);
    manifest.items.insert(name.clone(), Item::File { sha256 });
    [(name, copy.into()), (format!("{project}{MANIFEST}"), manifest.to_string().into())]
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

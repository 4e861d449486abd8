//! What a package says about itself: its manifest, its bill of materials, and the licences of all that it holds.

mod components;
mod licences;
pub mod manifest;
pub mod runtimes;
pub mod sbom;

use std::path::Path;

use anyhow::Result;

use self::manifest::{Item, MANIFEST, Manifest, SOURCE_MANIFEST};
use crate::files::{self, Tree};
use crate::hash;
use crate::info::{BuildInfo, Origin, PackageInfo};
use crate::sources::Dependency;
use crate::workspace::Workspace;

/// Holds one folder for each component of the SBOM.
pub const LICENCES: &str = "licenses";

/// Completes a staged embedded package. Nothing may be added to it afterwards.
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
    files::write(&stage.join(MANIFEST), Manifest::of_folder(stage, facts)?.to_string())
}

/// Adds its manifest to the tree of both generated projects.
pub fn describe_sources(origin: &Origin, tree: &mut Tree) -> Result<()> {
    let mut manifest = Manifest { facts: origin_facts(origin), ..Manifest::default() };
    for (name, bytes) in &*tree {
        manifest.add(name, Item::File { sha256: hash::sha256(bytes) })?;
    }
    tree.insert(SOURCE_MANIFEST.to_owned(), manifest.to_string().into_bytes());
    Ok(())
}

fn origin_facts(origin: &Origin) -> Vec<(String, String)> {
    known([
        ("luasf", Some(env!("CARGO_PKG_VERSION").to_owned())),
        ("variant", Some(origin.variant.to_string())),
        ("sfml-tag", origin.sfml_tag.clone()),
        ("sfml-commit", origin.sfml_commit.clone()),
    ])
}

fn package_facts(info: &PackageInfo) -> Vec<(String, String)> {
    let platform = &info.platform;
    let mut facts = origin_facts(&info.origin);
    facts.extend(known([
        ("sfml-version", Some(info.sfml_version.clone())),
        ("lua-version", Some(info.lua_version.clone())),
        ("lua-sha256", info.lua_sha256.clone()),
        ("pinned", Some(info.pinned().to_string())),
        ("target", Some(info.target.clone())),
        ("config", Some(info.config.clone())),
        ("platform", Some(format!("{} {}", platform.os, platform.arch))),
        ("compiler", Some(format!("{} {}", platform.compiler, platform.compiler_version))),
        ("cmake", Some(info.cmake_version.clone())),
    ]));
    facts.extend(
        info.needs.iter().map(|(family, version)| (format!("needs-{}", family.to_lowercase()), version.clone())),
    );
    facts
}

fn known<const N: usize>(facts: [(&str, Option<String>); N]) -> Vec<(String, String)> {
    facts.into_iter().filter_map(|(key, value)| Some((key.to_owned(), value?))).collect()
}

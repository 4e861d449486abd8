//! Writes the SBOM in CycloneDX format. It has no timestamp or serial number, so that packages are reproducible.

use std::path::Path;

use anyhow::{Context, Result};
use serde_json::{Value, json};

use super::components::Component;
use crate::info;
use crate::sources::Pin;

pub const SBOM: &str = "sbom.cdx.json";

pub fn render(own: &Component, third_party: &[Component], facts: &[(String, String)]) -> String {
    let properties = facts.iter().map(|(key, value)| json!({ "name": format!("luasf:{key}"), "value": value }));
    let names = third_party.iter().map(|component| &component.name);
    let bom = json!({
        "bomFormat": "CycloneDX",
        "specVersion": "1.6",
        "version": 1,
        "metadata": {
            "component": describe(own),
            "tools": { "components": [{ "type": "application", "name": "luasf", "version": env!("CARGO_PKG_VERSION") }] },
            "properties": Vec::from_iter(properties),
        },
        "components": Vec::from_iter(third_party.iter().map(describe)),
        "dependencies": [{ "ref": own.name, "dependsOn": Vec::from_iter(names) }],
    });
    format!("{bom:#}\n")
}

fn describe(component: &Component) -> Value {
    let mut described = json!({ "type": "library", "bom-ref": component.name, "name": component.name });
    if let Some(version) = &component.version {
        described["version"] = json!(version);
    }
    if let Some(spdx) = component.spdx() {
        described["licenses"] = json!([{ "expression": spdx }]);
    }
    // A local path is omitted, since it would name a folder on the build machine.
    let url = component.url.as_deref().filter(|url| url.contains("://") && !url.starts_with("file:"));
    match &component.pin {
        Some(Pin::Sha256(sha256)) => described["hashes"] = json!([{ "alg": "SHA-256", "content": sha256 }]),
        Some(Pin::Commit(commit)) => {
            described["pedigree"] = json!({ "commits": [{ "uid": commit }] });
            if let Some(repository) = url.and_then(|url| url.strip_prefix("https://github.com/")) {
                described["purl"] =
                    json!(format!("pkg:github/{}@{commit}", repository.trim_end_matches(".git").to_lowercase()));
            }
        }
        None => {}
    }
    if let Some(url) = url {
        let kind = if matches!(component.pin, Some(Pin::Commit(_))) { "vcs" } else { "distribution" };
        described["externalReferences"] = json!([{ "type": kind, "url": url }]);
    }
    described
}

/// The names of the components in a package's SBOM, with LuaSF first.
pub fn component_names(package: &Path) -> Result<Vec<String>> {
    let bom: Value = info::read_json(&package.join(SBOM))?;
    let damaged = || format!("{SBOM} is damaged");
    let third_party = bom["components"].as_array().with_context(damaged)?;
    let all = std::iter::once(&bom["metadata"]["component"]).chain(third_party);
    all.map(|component| component["name"].as_str().map(str::to_owned).with_context(damaged)).collect()
}

//! The data files that are embedded in `luasf`. A workspace's file of the same name overrides the embedded one, except
//! that a rules file adds to it.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Context, Result, bail};
use include_dir::{Dir, include_dir};
use luasf::{RulesFile, config};

use super::Workspace;
use crate::files::{self, Tree};
use crate::ui;

pub const LICENSE: &str = include_str!("../../LICENSE");

static FILES: [(&str, &str); 2] =
    [("versions.conf", include_str!("../../versions.conf")), ("matrix.yaml", include_str!("../../matrix.yaml"))];

static FOLDERS: [(&str, Dir); 3] = [
    ("runtime/", include_dir!("$CARGO_MANIFEST_DIR/runtime")),
    ("toolchains/", include_dir!("$CARGO_MANIFEST_DIR/toolchains")),
    ("variants/", include_dir!("$CARGO_MANIFEST_DIR/variants")),
];

fn embedded(name: &str) -> Option<&'static str> {
    let in_folder = || FOLDERS.iter().find_map(|(top, dir)| dir.get_file(name.strip_prefix(top)?)?.contents_utf8());
    FILES.iter().find(|(file, _)| *file == name).map(|(_, text)| *text).or_else(in_folder)
}

fn embedded_names(top: &str, dir: &Dir, names: &mut Vec<String>) {
    names.extend(dir.files().map(|file| format!("{top}{}", files::slashed(file.path()))));
    dir.dirs().for_each(|child| embedded_names(top, child, names));
}

/// The text of a file such as `toolchains/host.yaml`, with LF line ends however it was checked out.
pub fn text(workspace: &Workspace, name: &str) -> Result<String> {
    let own = workspace.root().join(name);
    if own.is_file() {
        return config::read_text(&own);
    }
    require_no_misnamed(&own)?;
    embedded(name).map(config::normalize).with_context(|| format!("there is no {name}"))
}

/// Fails if the YAML file `path` is missing, and a file beside it was surely meant to have that name.
pub fn require_no_misnamed(path: &Path) -> Result<()> {
    let others = ["yml", "YML", "YAML", "yaml.txt", "yml.txt"].map(|extension| path.with_extension(extension));
    match others.iter().find(|other| files::has_extension(path, &["yaml"]) && !path.exists() && other.is_file()) {
        Some(other) => bail!("{} is not read; rename it to {}", other.display(), path.display()),
        None => Ok(()),
    }
}

/// The rules file `variants/FILE`: the workspace's text, if any, and the embedded versions, with the current one first.
/// The released versions show which of the workspace's rules are unedited copies.
pub fn rules(workspace: &Workspace, file: &str) -> Result<RulesFile> {
    let name = format!("variants/{file}");
    let mut versions = Vec::from_iter(built_in_names("variants"));
    versions.retain(|version| Path::new(version).ends_with(file));
    versions.sort_by_key(|version| version != file);
    let built_in =
        versions.iter().filter_map(|it| embedded(&format!("variants/{it}")).map(config::normalize)).collect();
    let text = if workspace.root().join(&name).is_file() { text(workspace, &name)? } else { String::new() };
    Ok(RulesFile { name, text, built_in })
}

/// Warns of YAML files in the workspace's variants/ that are never read, because no embedded file has their name.
pub fn warn_of_unread_rules(workspace: &Workspace) -> Result<()> {
    let is_yaml = |name: &&String| !name.contains('/') && (name.ends_with(".yaml") || name.ends_with(".yml"));
    for name in names(workspace, "variants")?.difference(&built_in_names("variants")).filter(is_yaml) {
        ui::warning(format_args!("variants/{name} is not read; put its rules in variants/SFML.yaml"));
    }
    Ok(())
}

/// The names of the embedded files under a folder such as `runtime/LuaGlue`, relative to that folder.
pub fn built_in_names(folder: &str) -> BTreeSet<String> {
    let mut all = Vec::new();
    FOLDERS.iter().for_each(|(top, dir)| embedded_names(top, dir, &mut all));
    let prefix = format!("{folder}/");
    all.iter().filter_map(|name| name.strip_prefix(&prefix)).map(str::to_owned).collect()
}

/// The names of the embedded files and the workspace's files under `folder`, without strays.
pub fn names(workspace: &Workspace, folder: &str) -> Result<BTreeSet<String>> {
    let all = built_in_names(folder).into_iter().chain(files::list(&workspace.root().join(folder))?);
    Ok(all.filter(|name| !name.split('/').any(files::is_stray)).collect())
}

/// The contents of the files that `names` lists.
pub fn tree(workspace: &Workspace, folder: &str) -> Result<Tree> {
    names(workspace, folder)?
        .into_iter()
        .map(|name| Ok((name.clone(), text(workspace, &format!("{folder}/{name}"))?.into_bytes())))
        .collect()
}

/// The public headers of LuaGlue and LuaSF, by the names that include them.
pub fn runtime_headers(workspace: &Workspace) -> Result<Tree> {
    let [glue, own] = ["LuaGlue", "LuaSF"].map(|project| tree(workspace, &format!("runtime/{project}/include")));
    Ok(glue?.into_iter().chain(own?).collect())
}

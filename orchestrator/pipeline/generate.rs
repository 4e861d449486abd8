//! Runs the generator on SFML's headers, and writes output/LuaSF and output/LuaGlue.

use std::path::{Path, PathBuf};

use anyhow::Result;
use luasf::{Job, RulesFile};

use super::Layout;
use crate::assets;
use crate::files::{self, Tree, swap};
use crate::hash::Fingerprint;
use crate::info::{self, Origin};
use crate::provenance;
use crate::provenance::manifest::{Manifest, SOURCE_MANIFEST};
use crate::sources::{self, Sources};
use crate::ui::{self, Task};
use crate::variant::Variant;
use crate::workspace::{Locked, Workspace};

const PROJECTS: [&str; 2] = ["LuaSF", "LuaGlue"];

/// Returns the two projects' folders.
pub fn generate(workspace: &Locked, sources: &Sources) -> Result<[PathBuf; 2]> {
    let layout = Layout::new(workspace, sources.variant);
    let job = job(workspace, sources, &layout)?;
    let runtime = runtime(workspace, sources)?;

    let mut settings = Fingerprint::of_this_program()?;
    settings.bytes(format!("{:?}", (&job.include_dirs, job.strict, std::env::var_os("LIBCLANG_PATH"))));
    for rules in &job.rules {
        settings.bytes(&rules.text);
    }
    for (name, bytes) in &runtime {
        settings.bytes(name).bytes(bytes);
    }
    let (stamp, inputs_file) = (layout.state("generated"), layout.state("headers.json"));
    let fingerprint = |headers: &[PathBuf]| -> Result<Fingerprint> {
        let mut fingerprint = settings.clone();
        headers
            .iter()
            .fold(&mut fingerprint, |fingerprint, header| fingerprint.file(header))
            .tree(&layout.generated())?;
        Ok(fingerprint)
    };

    let headers: Vec<PathBuf> = info::read_json(&inputs_file).unwrap_or_default();
    if !fingerprint(&headers)?.matches(&stamp) {
        let step = Task::start("Generating", format_args!("bindings for {} SFML", sources.variant));
        let generated = luasf::generate(&job)?;
        generated.warnings.iter().for_each(ui::warning);
        let mut tree = runtime;
        tree.extend(generated.files.into_iter().map(|(name, text)| (format!("LuaSF/{name}"), text.into_bytes())));
        provenance::describe_sources(&Origin::of(sources), &mut tree)?;
        files::remove(&stamp)?;
        swap::mirror(&layout.generated(), &tree)?;
        files::write(&inputs_file, info::to_json(&generated.inputs)?)?;
        fingerprint(&generated.inputs)?.record(&stamp)?;
        step.finish("Generated", format_args!("{} files", tree.len()));
    }

    // LuaSF says which variant is current and which files of both are ours, so it is restored first and replaced last.
    files::recover(&workspace.output().join("LuaSF"))?;
    PROJECTS.iter().rev().try_for_each(|project| publish(workspace, &layout, project))?;
    Ok(PROJECTS.map(|project| workspace.output().join(project)))
}

/// The rules files of a variant, in order.
pub fn sfml_rules(workspace: &Workspace, variant: Variant) -> Result<Vec<RulesFile>> {
    assets::warn_of_unread_rules(workspace)?;
    let names = ["SFML", "SFML-callbacks", "SFML-safety", "SFML-signatures"].iter().chain(variant.forks());
    names.map(|name| assets::rules(workspace, &format!("{name}.yaml"))).collect()
}

fn job(workspace: &Workspace, sources: &Sources, layout: &Layout) -> Result<Job> {
    let mut include_dir = sources.sfml.include_dir.clone();
    if sources.sfml.revision.is_none() {
        // A prefix may hold another system's C library too, which must not hide this machine's from the parser.
        let alone = layout.state("include");
        swap::mirror(&alone.join("SFML"), &read_tree(&include_dir.join("SFML"))?)?;
        include_dir = alone;
    }

    Ok(Job {
        module: "LuaSF".to_owned(),
        include_dirs: vec![include_dir],
        rules: sfml_rules(workspace, sources.variant)?,
        strict: sources.sfml.revision.as_ref().is_some_and(|revision| sources::is_shipped_pin(&revision.commit)),
        ..Job::default()
    })
}

/// The two projects, less what the generator adds.
fn runtime(workspace: &Workspace, sources: &Sources) -> Result<Tree> {
    let mut tree = Tree::new();
    for (folder, place) in [("LuaSF", "LuaSF"), ("runner", "LuaSF/runner"), ("LuaGlue", "LuaGlue")] {
        let files = assets::tree(workspace, &format!("runtime/{folder}"))?;
        tree.extend(files.into_iter().map(|(name, bytes)| (format!("{place}/{name}"), bytes)));
    }
    tree.extend(PROJECTS.map(|project| (format!("{project}/LICENSE"), assets::LICENSE.into())));
    tree.insert(format!("LuaSF/{}", Origin::FILE), info::to_json(&Origin::of(sources))?);
    Ok(tree)
}

fn publish(workspace: &Workspace, layout: &Layout, project: &str) -> Result<()> {
    let (from, to) = (layout.generated().join(project), workspace.output().join(project));
    let stamp = workspace.state(format!("{project}.published"));
    let fingerprint = || Ok::<_, anyhow::Error>(Fingerprint::default().tree(&from)?.tree(&to)?.clone());
    if !fingerprint()?.matches(&stamp) {
        let (listed, prefix) = (Manifest::names_in(&workspace.output(), SOURCE_MANIFEST), format!("{project}/"));
        let ours = listed.iter().filter_map(|name| name.strip_prefix(&prefix)).map(str::to_owned).collect();
        swap::put_tree(&to, &read_tree(&from)?, &ours)?;
        fingerprint()?.record(&stamp)?;
    }
    Ok(())
}

fn read_tree(folder: &Path) -> Result<Tree> {
    files::list(folder)?.into_iter().map(|name| Ok((name.clone(), fs_err::read(folder.join(name))?))).collect()
}

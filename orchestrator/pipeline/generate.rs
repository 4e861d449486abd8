//! Runs the generator on SFML's headers, and writes output/LuaSF and output/LuaGlue.

use std::path::{Path, PathBuf};

use anyhow::Result;
use luasf::{Job, RulesFile};

use super::Layout;
use super::build::with_choices;
use super::step::{LUASF, Role, Step};
use crate::error::Hint;
use crate::files::manifest::{self, SOURCE_MANIFEST};
use crate::files::{self, Tree, swap};
use crate::info::{self, Origin};
use crate::sources::{self, Sources};
use crate::ui::Task;
use crate::variant::Variant;
use crate::workspace::{Choices, Locked, Workspace};
use crate::{assets, hash, provenance};

const PARSER_ENVIRONMENT: [&str; 5] = ["LIBCLANG_PATH", "CPATH", "CPLUS_INCLUDE_PATH", "SDKROOT", "INCLUDE"];
/// Each folder of runtime/ that is copied into the generated projects, with its destination.
const RUNTIME: [(&str, &str); 3] = [("LuaSF", "LuaSF"), ("runner", "LuaSF/runner"), ("LuaGlue", "LuaGlue")];
const PROJECTS: [&str; 2] = ["LuaSF", "LuaGlue"];

/// Generates the LuaSF and LuaGlue CMake projects, and returns their folders.
pub fn generate(workspace: &Locked, sources: &Sources) -> Result<[PathBuf; 2]> {
    let layout = Layout::new(workspace, sources.variant);
    let prefix = sources.sfml.revision.is_none().then_some(&sources.sfml.root);
    let headers = sources.sfml.include_dir.join("SFML");
    let step = Step::new(workspace, layout.generated_record(), format!("set of bindings for {} SFML", sources.variant));
    let step = PARSER_ENVIRONMENT.iter().fold(step, |step, name| step.value(name, std::env::var_os(name)));
    let step = step
        .value("--sfml-prefix", prefix)
        .reads(Role::Tool, [LUASF])
        .reads(Role::Setting, ["versions.conf", "variants"].map(|name| workspace.root().join(name)))
        .reads(Role::Setting, RUNTIME.map(|(folder, _)| workspace.root().join("runtime").join(folder)))
        .reads(Role::Source, [&headers]);
    assets::warn_of_unread_rules(workspace)?;
    step.run(workspace, |report| {
        let task = Task::start("Generating", format_args!("bindings for {} SFML", sources.variant));
        // The parser reads a copy of SFML's headers, because a prefix may also hold another system's C library headers,
        // which would shadow this machine's.
        let copy = layout.state("include");
        if prefix.is_some() {
            swap::mirror(&copy.join("SFML"), &read_tree(&headers)?)?;
        }
        let include_dir = if prefix.is_some() { &copy } else { &sources.sfml.include_dir };
        let additions = layout.state("additions");
        swap::mirror(&additions, &assets::tree(workspace, "runtime/LuaSF/include")?)?;
        let generated = luasf::generate(&Job {
            module: "LuaSF".to_owned(),
            include_dirs: vec![include_dir.clone(), additions.clone()],
            clang_args: crate::targets::parser_arguments(workspace)?,
            rules: sfml_rules(workspace, sources.variant)?,
            trusts_instances: true,
            strict: sources.sfml.revision.as_ref().is_some_and(|revision| sources::is_shipped_pin(&revision.commit)),
            ..Job::default()
        })?;
        let origin = sources.origin(sfml_rules_sha256(workspace, sources.variant)?);
        let mut tree = runtime(workspace, &origin)?;
        tree.extend(generated.files.into_iter().map(|(name, text)| (format!("LuaSF/{name}"), text.into_bytes())));
        provenance::describe_sources(&origin, &mut tree)?;
        swap::mirror(&layout.generated(), &tree)?;

        // Any header outside these folders is a system header, so it is recorded as part of the tools.
        let real_copy = dunce::canonicalize(&copy).unwrap_or_else(|_| copy.clone());
        let is_outside =
            |path: &&PathBuf| [&copy, &real_copy, &headers, &additions].iter().all(|ours| !path.starts_with(ours));
        report.paths.add(Role::Tool, generated.inputs.iter().filter(is_outside));
        report.paths.add(Role::Output, [layout.generated()]);
        report.warnings = generated.warnings;
        task.finish("Generated", format_args!("{} files", tree.len()));
        Ok(())
    })?;
    publish(workspace, &layout)?;
    Ok(PROJECTS.map(|project| workspace.output().join(project)))
}

/// Fails unless output/LuaSF and output/LuaGlue are what `generate` would write now.
pub fn require_generated(workspace: &Workspace, choices: &Choices) -> Result<()> {
    let variant = Layout::current(workspace).map(|layout| layout.variant).unwrap_or_default();
    with_choices(publish_step(workspace), choices).require(None).hint(format!("run `{}`", variant.command("generate")))
}

/// The rules files of a variant, in the order in which they apply.
pub fn sfml_rules(workspace: &Workspace, variant: Variant) -> Result<Vec<RulesFile>> {
    let names =
        ["SFML", "SFML-callbacks", "SFML-safety", "SFML-sprites", "SFML-signatures"].iter().chain(variant.forks());
    names.map(|name| assets::rules(workspace, &format!("{name}.yaml"))).collect()
}

/// Identifies the rules of a variant. The hash does not depend on line ends, so it is the same in every checkout.
pub fn sfml_rules_sha256(workspace: &Workspace, variant: Variant) -> Result<String> {
    let files = sfml_rules(workspace, variant)?;
    let texts = Vec::from_iter(files.iter().map(|file| (file.built_in.first(), &file.text)));
    Ok(hash::sha256(serde_json::to_vec(&texts)?))
}

/// The hand-written files of the LuaSF and LuaGlue projects.
fn runtime(workspace: &Workspace, origin: &Origin) -> Result<Tree> {
    let mut tree = Tree::new();
    for (folder, place) in RUNTIME {
        let files = assets::tree(workspace, &format!("runtime/{folder}"))?;
        tree.extend(files.into_iter().map(|(name, bytes)| (format!("{place}/{name}"), bytes)));
    }
    tree.extend(PROJECTS.map(|project| (format!("{project}/LICENSE"), assets::LICENSE.into())));
    tree.insert(format!("LuaSF/{}", Origin::FILE), info::to_json(origin)?);
    Ok(tree)
}

fn publish_step(workspace: &Workspace) -> Step<'_> {
    Step::new(workspace, workspace.state("published.json"), "generated source in output/")
}

/// Copies a variant's generated projects to output/.
fn publish(workspace: &Locked, layout: &Layout) -> Result<()> {
    publish_step(workspace).after(layout.generated_record())?.run(workspace, |report| {
        let output = workspace.output();
        // output/LuaSF names the current variant and holds the manifest of both projects, so it is recovered first and
        // replaced last.
        files::recover(&output.join("LuaSF"))?;
        let listed = manifest::listed(&output, SOURCE_MANIFEST);
        for project in PROJECTS.iter().rev() {
            let ours = listed.iter().filter_map(|name| name.strip_prefix(&format!("{project}/"))).map(String::from);
            swap::put_tree(&output.join(project), &read_tree(&layout.generated().join(project))?, &ours.collect())?;
        }
        report.paths.add(Role::Output, manifest::listed(&output, SOURCE_MANIFEST).iter().map(|name| output.join(name)));
        Ok(())
    })
}

fn read_tree(folder: &Path) -> Result<Tree> {
    let names = files::list(folder)?.into_iter().filter(|name| !name.split('/').any(files::is_stray));
    names.map(|name| Ok((name.clone(), fs_err::read(folder.join(name))?))).collect()
}

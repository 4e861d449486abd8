//! `luasf release`: uploads the planned archives to a draft release on GitHub. It never publishes the draft.

mod assets;
mod draft;
mod github;
mod http;
mod notes;
mod rate_limit;

use std::path::Path;

use anyhow::{Result, anyhow, ensure};

use self::draft::Draft;
use self::github::GitHub;
use crate::error::Hint;
use crate::host::variable;
use crate::retry::Retry;
use crate::ui;
use crate::workspace::{Locked, Settings, Workspace};

const DEFAULT_API_URL: &str = "https://api.github.com";
const ATTEMPTS: u32 = 6;

pub fn release(workspace: &Locked, settings: &Settings, tag: &str, folder: &Path, dry_run: bool) -> Result<()> {
    let is_tag = !tag.starts_with("refs/") && git2::Reference::is_valid_name(&format!("refs/tags/{tag}"));
    ensure!(is_tag, "{tag:?} cannot be the name of a tag");
    let stays_local = dry_run && (settings.fetching.offline || variable("GITHUB_TOKEN").is_none());
    ensure!(stays_local || !settings.fetching.offline, "a release cannot be made with --offline");
    let github = if stays_local { None } else { Some(connect()?) };

    let assets = assets::gather(workspace, &settings.choices, folder)?;
    if dry_run {
        assets.iter().try_for_each(|asset| ui::data(format_args!("{}  {}", asset.sha256, asset.name)))?;
    }
    let Some(github) = &github else {
        ui::status("Would draft", format_args!("{tag} with {} assets; GitHub was not asked", assets.len()));
        return Ok(());
    };

    // GitHub rejects a workflow's token for any commit whose workflows differ from the default branch's, even if the
    // tag exists and the commit is unused. So the commit is sent only if the tag is missing.
    let retry = Retry::from_env_or(ATTEMPTS)?;
    let is_tagged = retry.run(|| github.has_tag(tag))?;
    let commit = commit_of(workspace, tag).filter(|_| !is_tagged);
    let draft = Draft { github, retry, tag, commit: commit.as_deref(), assets: &assets };
    if dry_run {
        let verb = if draft.exists()? { "Would finish" } else { "Would draft" };
        ui::status(verb, format_args!("{tag} with {} assets", assets.len()));
        return Ok(());
    }
    if !is_tagged && commit.is_none() {
        ui::warning(format_args!("{tag} is not on GitHub and no commit is known: publishing tags the default branch"));
    }
    let release = draft.finish()?;
    ui::status("Drafted", format_args!("{tag} with {} verified assets; review it, then publish it", assets.len()));
    ui::data(release.html_url)
}

fn connect() -> Result<GitHub> {
    let required = |name, hint| variable(name).ok_or_else(|| anyhow!("{name} is not set").hint(hint));
    let token = required("GITHUB_TOKEN", "set it to a token that may write the repository's contents")?;
    let repository = required("GITHUB_REPOSITORY", "set it to OWNER/NAME")?;
    GitHub::new(variable("GITHUB_API_URL").as_deref().unwrap_or(DEFAULT_API_URL), &repository, token)
}

/// The commit to release: GITHUB_SHA, or else the workspace's commit for `tag`, or else its HEAD.
fn commit_of(workspace: &Workspace, tag: &str) -> Option<String> {
    variable("GITHUB_SHA").or_else(|| {
        let repository = git2::Repository::open(workspace.root()).ok()?;
        let reference = repository.find_reference(&format!("refs/tags/{tag}")).or_else(|_| repository.head()).ok()?;
        Some(reference.peel_to_commit().ok()?.id().to_string())
    })
}

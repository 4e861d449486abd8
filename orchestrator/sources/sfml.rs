//! Manages third_party/SFML, the checkout of the current variant. The checkouts of other variants are moved to
//! third_party/.parked, which preserves their modification times.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use fs_err as fs;
use serde::{Deserialize, Serialize};

use super::declarations::{self, Declaration};
use super::location::without_password;
use super::pins::{self, SfmlPin};
use super::seal::{Edit, Seal, announce_discard, refuse_edits};
use super::snapshot::{self, Snapshot};
use super::{Revision, Sfml};
use crate::error::Hint;
use crate::files::{self, ChangeKind, Stage};
use crate::ui;
use crate::variant::Variant;
use crate::workspace::{Locked, Workspace};

const LOWEST_VERSION: (u32, u32) = (3, 1);
const CONFIG_HEADER: &str = "include/SFML/Config.hpp";

#[derive(Serialize, Deserialize)]
struct Checkout {
    variant: Variant,
    tag: String,
    commit: String,
}

impl Checkout {
    fn is(&self, variant: Variant, pin: &SfmlPin) -> bool {
        self.variant == variant && self.tag == pin.tag && pin.commit.as_ref().is_none_or(|it| *it == self.commit)
    }

    fn write_markers(&self, folder: &Path) -> Result<()> {
        fs::write(folder.join(".luasf-sfml-tag"), &self.tag)?;
        Ok(fs::write(folder.join(".luasf-sfml-variant"), self.variant.fork().unwrap_or(""))?)
    }
}

/// The name of a checkout in messages: `SFML 3.1.0` or `SFML-ME <tag>`.
pub fn title(variant: Variant, tag: &str) -> String {
    format!("{} {tag}", pins::prefix(variant).replace('_', "-"))
}

fn folder(workspace: &Workspace) -> PathBuf {
    workspace.third_party().join("SFML")
}

fn parking(workspace: &Workspace, variant: Variant) -> PathBuf {
    workspace.third_party().join(".parked").join(variant.name())
}

/// The two folders that may hold a checkout of `variant`: the current one and the parked one.
pub fn places(workspace: &Workspace, variant: Variant) -> [PathBuf; 2] {
    [folder(workspace), parking(workspace, variant)]
}

/// What `init` will do to third_party/SFML. Without `force`, planning fails if a local edit would be lost.
pub struct Plan {
    variant: Variant,
    /// An existing checkout of the pinned commit, current or parked, with the dependencies that it declares.
    pub reusable: Option<(PathBuf, Vec<Declaration>)>,
    /// The variant that third_party/SFML holds now, if its checkout is to be parked.
    park: Option<Variant>,
    /// The edits to discard from each checkout. The seal is present if the checkout is restored instead of deleted.
    losses: Vec<(PathBuf, Vec<Edit>, Option<Seal<Checkout>>)>,
}

impl Plan {
    pub fn new(workspace: &Workspace, variant: Variant, pin: &SfmlPin, force: bool) -> Result<Self> {
        let mut plan = Self { variant, reusable: None, park: None, losses: Vec::new() };
        for place in places(workspace, variant) {
            let Some(mut seal) = Seal::<Checkout>::read(&place)? else { continue };
            let (other, commit) = (seal.source.variant != variant, git2::Oid::from_str(&seal.source.commit)?);
            let mut edits = seal.edits(false)?;
            let can_be_clean = edits.is_empty() || !force || snapshot::check(&place.join(".git"), commit).is_ok();
            let stays = can_be_clean && (other || seal.source.is(variant, pin));
            if !stays {
                edits = all_work(&place, &mut seal)?;
            }
            if !force {
                refuse_edits(&workspace.show(&place), &edits, &variant.command("init"))?;
            }
            if stays && other {
                plan.park = Some(seal.source.variant);
            } else if stays && edits.is_empty() {
                plan.reusable = Some((place.clone(), declared(&place, &seal)?));
            } else if stays {
                let scripts = snapshot::read(&git2::Repository::open(&place)?, commit, declarations::is_script)?;
                plan.reusable = Some((place.clone(), declarations::scan(&scripts)));
            }
            plan.losses.extend((!edits.is_empty()).then(|| (place, edits, stays.then_some(seal))));
            if plan.reusable.is_some() {
                break;
            }
        }
        Ok(plan)
    }

    /// Checks `snapshot` out into a staging folder beside third_party/SFML.
    pub fn stage(&self, workspace: &Locked, snapshot: &Snapshot, tag: &str) -> Result<Stage> {
        let stage = Stage::beside(&folder(workspace))?;
        snapshot.check_out(stage.path(), tag).context("cannot check SFML out")?;
        let checkout = Checkout { variant: self.variant, tag: tag.to_owned(), commit: snapshot.commit() };
        checkout.write_markers(stage.path())?;
        Seal::create(stage.path(), checkout)?;
        Ok(stage)
    }

    /// Discards the edits, then moves the `fresh` checkout, or else the reusable one, to third_party/SFML.
    pub fn install(self, workspace: &Locked, fresh: Option<Stage>) -> Result<()> {
        let (place, parked) = (folder(workspace), parking(workspace, self.variant));
        for (checkout, edits, seal) in self.losses {
            announce_discard(&workspace.show(&checkout), &edits);
            seal.map(|seal| undo_edits(workspace, &checkout, seal, edits)).transpose()?;
        }
        if let Some(other) = self.park {
            let spot = parking(workspace, other);
            files::discard(&spot)?;
            files::create_parent(&spot)?;
            files::rename(&place, &spot)?;
        }
        if let Some(stage) = fresh {
            files::discard(&parked)?;
            stage.commit()?;
        } else if self.reusable.is_some_and(|(reusable, _)| reusable == parked) {
            files::discard(&place)?;
            files::rename(&parked, &place)?;
            ui::status("Switched", format_args!("{} to {}", workspace.show(&place), self.variant));
        }
        Ok(())
    }
}

/// Reverts the edits in place, which preserves branches, stashes and ignored files.
fn undo_edits(workspace: &Locked, place: &Path, mut seal: Seal<Checkout>, edits: Vec<Edit>) -> Result<()> {
    let remove = |edits: Vec<Edit>| {
        edits.into_iter().try_for_each(|edit| match edit {
            Edit::File(ChangeKind::Changed | ChangeKind::Added, name) => files::remove(&place.join(name)),
            _ => Ok(()),
        })
    };
    remove(edits)?;
    let (clone, commit) = (git2::Repository::open(place)?, git2::Oid::from_str(&seal.source.commit)?);
    snapshot::force_checkout(&clone, commit)?;
    clone.reset(&clone.find_object(commit, None)?, git2::ResetType::Mixed, None)?;
    seal.source.write_markers(place)?;

    // An edited .gitignore may have hidden added files.
    let hidden = seal.edits(false)?;
    announce_discard(&workspace.show(place), &hidden);
    remove(hidden)
}

/// Everything that deleting the checkout would lose: edits, ignored files, branches and stashes.
fn all_work(place: &Path, seal: &mut Seal<Checkout>) -> Result<Vec<Edit>> {
    let mut work = seal.edits(true)?;
    if let Ok(repository) = git2::Repository::open(place) {
        for reference in repository.references()?.flatten() {
            if reference.target().is_some_and(|target| target.to_string() != seal.source.commit) {
                work.push(Edit::CommitsOn(reference.name()?.to_owned()));
            }
        }
    }
    Ok(work)
}

fn declared(place: &Path, seal: &Seal<Checkout>) -> Result<Vec<Declaration>> {
    let scripts = seal.names().filter(|name| declarations::is_script(name) && place.join(name).is_file());
    let read = |name: &str| Ok((name.to_owned(), fs::read(place.join(name))?));
    Ok(declarations::scan(&scripts.map(read).collect::<Result<_>>()?))
}

/// Verifies that third_party/SFML is the variant's pinned commit, unedited.
pub fn verify(workspace: &Locked, variant: Variant, pin: &SfmlPin) -> Result<(Sfml, Vec<Declaration>)> {
    let root = folder(workspace);
    let (shown, init) = (workspace.show(&root), variant.command("init"));
    let seal = Seal::<Checkout>::read(&root)?;
    let mut seal = seal.with_context(|| format!("{shown} is missing")).hint(format!("run `{init}`"))?;
    let Checkout { variant: present, tag, commit } = &seal.source;
    if *present != variant {
        return Err(anyhow!("{shown} holds the {present} variant, not {variant}")
            .hint(format!("run `{init}` to switch, or `{}` to keep it", present.command("build"))));
    }
    if !seal.source.is(variant, pin) {
        let pinned = format!("{} {}", pin.tag, pin.commit.as_deref().unwrap_or(""));
        return Err(anyhow!(
            "{shown} is not what versions.conf pins\n    expected {pinned}\n    actual   {tag} {commit}"
        )
        .hint(format!("run `{init}`")));
    }
    let revision = Revision { repository: without_password(&pin.repository), tag: tag.clone(), commit: commit.clone() };
    refuse_edits(&shown, &seal.edits(false)?, &init)?;
    seal.refresh(workspace);
    check_folder_version(&shown, &root)?;
    let declarations = declared(&root, &seal)?;
    let include_dir = root.join("include");
    Ok((Sfml { root, include_dir, revision: Some(revision), pinned: pin.commit.is_some() }, declarations))
}

/// Rejects a version of SFML that the runtime does not support. `config` is its Config.hpp, and messages call it
/// `place`.
fn check_version(place: &str, config: &[u8]) -> Result<()> {
    let config = String::from_utf8_lossy(config);
    let part = |name| super::defined(&config, name).and_then(|text| text.parse::<u32>().ok());
    let Some(major) = part("SFML_VERSION_MAJOR") else { return Ok(()) };
    let (minor, (least_major, least_minor)) = (part("SFML_VERSION_MINOR").unwrap_or_default(), LOWEST_VERSION);
    ensure!(
        major == least_major && minor >= least_minor,
        "{place} holds SFML {major}.{minor}, but LuaSF needs SFML {least_major}.{least_minor} or a later {least_major}.x"
    );
    Ok(())
}

fn check_folder_version(place: &str, root: &Path) -> Result<()> {
    check_version(place, &fs::read(root.join(CONFIG_HEADER)).unwrap_or_default())
}

/// Checks the SFML version of a fetched commit, before anything is written to the workspace.
pub fn check_snapshot_version(variant: Variant, pin: &SfmlPin, snapshot: &Snapshot) -> Result<()> {
    let config = snapshot.read(|path| path == CONFIG_HEADER)?.into_values().next().unwrap_or_default();
    check_version(&format!("the tag {} of {}", pin.tag, without_password(&pin.repository)), &config)
        .hint(format!("set {}_TAG in versions.conf to a later one", pins::prefix(variant)))
}

/// Validates the folder given with `--sfml-prefix`.
pub fn installed(prefix: &Path) -> Result<Sfml> {
    let include_dir = prefix.join("include");
    ensure!(include_dir.join("SFML").is_dir(), "--sfml-prefix {} has no include/SFML", prefix.display());
    check_folder_version(&format!("--sfml-prefix {}", prefix.display()), prefix)?;
    Ok(Sfml { root: prefix.to_owned(), include_dir, revision: None, pinned: false })
}

//! The three operations on sources: fetch, verify and pin.

use anyhow::Result;

use super::declarations::{self, Declaration};
use super::fetcher::Fetcher;
use super::pins::{self, LuaPin, Pins, SfmlPin};
use super::seal::{announce_discard, refuse_edits};
use super::snapshot::Snapshot;
use super::{Sources, dependencies, lua, sfml};
use crate::error::Hint;
use crate::variant::Variant;
use crate::workspace::{Fetching, Locked, Settings, Workspace};
use crate::{files, ui};

const CHOSEN_HINT: &str = "give the flag again with another folder, or use --reset to go back to the pinned sources";

fn sfml_pin(fetching: Fetching, pins: &Pins, variant: Variant) -> Result<SfmlPin> {
    let pin = pins.sfml(variant)?;
    pins::require_if_locked(fetching, variant, &pins::commit_key(variant), pin.commit.as_deref())?;
    Ok(pin)
}

fn lua_pin(fetching: Fetching, pins: &Pins, variant: Variant) -> Result<LuaPin> {
    let pin = pins.lua()?;
    pins::require_if_locked(fetching, variant, pins::LUA_SHA256, pin.sha256.as_deref())?;
    Ok(pin)
}

fn declared(snapshot: &Snapshot) -> Result<Vec<Declaration>> {
    Ok(declarations::scan(&snapshot.read(declarations::is_script)?))
}

/// Fetches the missing sources, then verifies all of them. `force` discards local edits.
///
/// third_party/ is changed last, by renames, after everything that goes into it has been fetched and checked.
pub fn init(workspace: &Locked, settings: &Settings, variant: Variant, force: bool) -> Result<Sources> {
    let mut pins = Pins::load(workspace)?;
    settings.choices.sfml_prefix.as_deref().map(sfml::installed).transpose().hint(CHOSEN_HINT)?;
    let lua_folder = lua::folder(workspace);
    sfml::places(workspace, variant).iter().chain([&lua_folder]).try_for_each(|place| files::recover(place))?;

    let lua_pin =
        settings.choices.lua_root.is_none().then(|| lua_pin(settings.fetching, &pins, variant)).transpose()?;
    let lua_edits = lua_pin.as_ref().map(|pin| lua::replacement(workspace, pin)).transpose()?.flatten();
    if let Some(edits) = lua_edits.as_ref().filter(|_| !force) {
        refuse_edits(&workspace.show(&lua_folder), edits, &variant.command("init"))?;
    }
    let fetcher = Fetcher::new(workspace, settings.fetching, variant, &pins)?;
    let sfml = settings.choices.sfml_prefix.is_none().then(|| fetch_sfml(&fetcher, &mut pins, force)).transpose()?;

    let mut lua_stage = None;
    if let Some(pin) = &lua_pin.filter(|_| lua_edits.is_some()) {
        let archive = fetcher.lua(pin)?;
        lua_stage = Some(lua::stage(&lua_folder, pin, &archive)?);
        pins.set(pins::LUA_SHA256, &archive.sha256)?;
    }
    if let Some((plan, snapshot)) = sfml {
        let tag = pins.sfml(variant)?.tag;
        let fresh = snapshot.map(|snapshot| plan.stage(workspace, &snapshot, &tag)).transpose()?;
        pins.save(workspace)?;
        plan.install(workspace, fresh)?;
    }
    pins.save(workspace)?;
    announce_discard(&workspace.show(&lua_folder), &lua_edits.unwrap_or_default());
    lua_stage.map(|stage| stage.commit()).transpose()?;

    let sources = verify(workspace, settings, variant)?;
    sources.offer_dependencies(workspace)?;
    report(workspace, &sources);
    Ok(sources)
}

/// Fetches SFML's dependencies, and SFML itself unless a checkout can be reused.
fn fetch_sfml(fetcher: &Fetcher, pins: &mut Pins, force: bool) -> Result<(sfml::Plan, Option<Snapshot>)> {
    let Fetcher { workspace, fetching, variant, .. } = *fetcher;
    let mut pin = sfml_pin(fetching, pins, variant)?;
    let mut resolved = None;
    if pin.commit.is_none() {
        let commit = resolved.insert(fetcher.sfml(&pin)?).commit();
        pins.set(&pins::commit_key(variant), &commit)?;
        pin.commit = Some(commit);
    }
    let plan = sfml::Plan::new(workspace, variant, &pin, force)?;
    let (declarations, snapshot) = match &plan.reusable {
        Some((_, declarations)) => (declarations.clone(), None),
        None => {
            let snapshot = resolved.map_or_else(|| fetcher.sfml(&pin), Ok)?;
            (declared(&snapshot)?, Some(snapshot))
        }
    };
    dependencies::fetch(fetcher, pins, &declarations, false)?;
    Ok((plan, snapshot))
}

fn report(workspace: &Workspace, Sources { variant, sfml, lua, .. }: &Sources) {
    let (sfml_root, lua_root) = (workspace.show(&sfml.root), workspace.show(&lua.root));
    match &sfml.revision {
        Some(it) => {
            let (title, commit) = (sfml::title(*variant, &it.tag), it.commit.get(..12).unwrap_or_default());
            ui::status("Verified", format_args!("{title} ({commit}) in {sfml_root}"));
        }
        None => ui::status("Using", format_args!("the SFML in {sfml_root} as the {variant} variant, unpinned")),
    }
    match lua.sha256 {
        Some(_) => ui::status("Verified", format_args!("Lua {} in {lua_root}", lua.version)),
        None => ui::status("Using", format_args!("Lua {} in {lua_root}, unpinned", lua.version)),
    }
}

/// Checks third_party/ against the pins, without the network or the cache.
pub fn verify(workspace: &Locked, settings: &Settings, variant: Variant) -> Result<Sources> {
    let pins = Pins::load(workspace)?;
    let (sfml, declarations) = match &settings.choices.sfml_prefix {
        Some(prefix) => (sfml::installed(prefix).hint(CHOSEN_HINT)?, Vec::new()),
        None => sfml::verify(workspace, variant, &sfml_pin(settings.fetching, &pins, variant)?)?,
    };
    let lua = match &settings.choices.lua_root {
        Some(root) => lua::local(root).hint(CHOSEN_HINT)?,
        None => lua::verify(workspace, &lua_pin(settings.fetching, &pins, variant)?, &variant.command("init"))?,
    };
    let (dependencies, provider) = match &sfml.revision {
        Some(revision) => {
            dependencies::provide(workspace, settings.fetching, &pins, variant, &declarations, &revision.commit)?
        }
        None => Default::default(),
    };
    Ok(Sources { variant, sfml, lua, dependencies, provider })
}

/// Pins the tags of the variant and its dependencies to their current commits. Also pins Lua if its hash is empty.
pub fn pin(workspace: &Locked, fetching: Fetching, variant: Variant) -> Result<()> {
    let mut pins = Pins::load(workspace)?;
    let fetcher = Fetcher::new(workspace, Fetching { pins_required: false, ..fetching }, variant, &pins)?;

    let snapshot = fetcher.sfml(&SfmlPin { commit: None, ..pins.sfml(variant)? })?;
    pins.set(&pins::commit_key(variant), &snapshot.commit())?;
    dependencies::fetch(&fetcher, &mut pins, &declared(&snapshot)?, true)?;
    let lua = pins.lua()?;
    if lua.sha256.is_none() {
        let archive = fetcher.lua(&lua)?;
        // Unpacking detects a truncated download, whose hash must not become the pin.
        drop(lua::stage(&workspace.state("lua"), &lua, &archive)?);
        pins.set(pins::LUA_SHA256, &archive.sha256)?;
    }
    if !pins.save(workspace)? {
        ui::status("Checked", format_args!("the pins of {variant}: no tag has moved"));
    }
    Ok(())
}

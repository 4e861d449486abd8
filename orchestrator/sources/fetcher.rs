//! Gets a source from the cache, or else from its mirror or its own URL.

use anyhow::{Context, Result};

use super::download::{self, Archive};
use super::location::repository_url;
use super::mirrors::Mirrors;
use super::network::Network;
use super::pins::{self, LuaPin, Pins, SfmlPin};
use super::snapshot::Snapshot;
use super::{git, sfml};
use crate::variant::Variant;
use crate::workspace::{Fetching, Locked};

const LUA: &str = "LUA";

pub struct Fetcher<'a> {
    pub workspace: &'a Locked<'a>,
    pub fetching: Fetching,
    pub variant: Variant,
    network: Network,
    mirrors: Mirrors,
}

impl<'a> Fetcher<'a> {
    pub fn new(workspace: &'a Locked, fetching: Fetching, variant: Variant, pins: &Pins) -> Result<Self> {
        let mirrors = Mirrors::load(workspace)?;
        let others = pins.dependency_names().chain([LUA]).map(str::to_owned);
        mirrors.warn_of_misspellings(&Vec::from_iter(Variant::ALL.map(pins::prefix).into_iter().chain(others)));
        Ok(Self { workspace, fetching, variant, network: Network::new(fetching.offline)?, mirrors })
    }

    pub fn sfml(&self, pin: &SfmlPin) -> Result<Snapshot> {
        let (name, title) = (pins::prefix(self.variant), sfml::title(self.variant, &pin.tag));
        let url = repository_url(&pin.repository, self.workspace.root());
        let snapshot = self.commit(&name, &title, &url, &pin.tag, pin.commit.as_deref())?;
        sfml::check_snapshot_version(self.variant, pin, &snapshot)?;
        Ok(snapshot)
    }

    pub fn lua(&self, pin: &LuaPin) -> Result<Archive> {
        self.archive(LUA, &format!("Lua {}", pin.version), &pin.url, pin.sha256.as_deref())
    }

    /// Fetches a git commit. `name` is the source's key in mirrors.conf, and messages call the source `title`.
    pub fn commit(&self, name: &str, title: &str, url: &str, tag: &str, commit: Option<&str>) -> Result<Snapshot> {
        let location = &self.mirrors.locate(name, url, self.workspace.root())?;
        git::fetch(&self.network, &git::Request { title, location, tag, commit, variant: self.variant })
            .with_context(|| format!("cannot fetch {title}"))
    }

    pub fn archive(&self, name: &str, title: &str, url: &str, sha256: Option<&str>) -> Result<Archive> {
        let location = self.mirrors.locate(name, url, self.workspace.root())?;
        download::fetch(&self.network, title, &location, sha256).with_context(|| format!("cannot fetch {title}"))
    }
}

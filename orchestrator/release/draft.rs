//! Brings a draft release to the planned state, from wherever an earlier run stopped.

use anyhow::{Result, anyhow};
use reqwest::StatusCode;

use super::assets::Asset;
use super::github::{GitHub, Release, RemoteAsset};
use super::http::{Failure, persist};
use super::notes::{self, Progress};
use crate::error::Hint;
use crate::ui;

pub struct Draft<'a> {
    pub github: &'a GitHub,
    pub tag: &'a str,
    /// Where GitHub puts the tag if it does not exist when the draft is published.
    pub commit: Option<&'a str>,
    pub assets: &'a [Asset],
}

impl Draft<'_> {
    /// Only reads. Fails where `finish` would refuse to go on.
    pub fn existing(&self) -> Result<Option<Release>> {
        Ok(persist(|| self.own_drafts())?.into_iter().next())
    }

    pub fn finish(&self) -> Result<Release> {
        let id = persist(|| self.find_or_create())?;
        persist(|| self.announce(id))?;
        for asset in self.assets {
            persist(|| self.upload(id, asset))?;
        }
        persist(|| self.verify(id))
    }

    fn own_drafts(&self) -> Result<Vec<Release>, Failure> {
        let releases = self.github.releases_of(self.tag)?;
        releases.iter().try_for_each(|release| self.require_ours(release))?;
        Ok(releases)
    }

    fn require_ours(&self, release: &Release) -> Result<()> {
        let Release { html_url, .. } = release;
        if !release.draft {
            return Err(anyhow!("{} is already published: {html_url}", self.tag))
                .hint("luasf never changes a published release; use a new tag");
        }
        if !notes::is_ours(release.text()) {
            return Err(anyhow!("{} has a draft that luasf did not make: {html_url}", self.tag))
                .hint("delete that draft, or use another tag");
        }
        Ok(())
    }

    /// The draft as it is now. Someone may have published it since the last write.
    fn reopen(&self, id: u64) -> Result<Release, Failure> {
        let release = self.github.release(id)?;
        self.require_ours(&release)?;
        Ok(release)
    }

    fn find_or_create(&self) -> Result<u64, Failure> {
        let drafts = self.own_drafts()?;
        let Some((oldest, duplicates)) = drafts.split_first() else {
            ui::status("Drafting", self.tag);
            let text = notes::updated("", self.assets, Progress::Uploading);
            return Ok(self.github.create_draft(self.tag, self.commit, &text)?.id);
        };
        // A create that seemed to fail can show up late. Such a draft is empty.
        let mut in_use = Vec::new();
        for draft in &drafts {
            if !duplicates.is_empty() && !self.github.assets(draft)?.is_empty() {
                in_use.push(draft);
            }
        }
        if let [first, second, ..] = in_use[..] {
            let both = anyhow!("{} has two drafts with assets: {} and {}", self.tag, first.html_url, second.html_url);
            Err(both).hint("delete one of them")?;
        }
        let kept = in_use.first().unwrap_or(&oldest).id;
        drafts.iter().filter(|draft| draft.id != kept).try_for_each(|draft| self.github.delete_release(draft))?;
        ui::status("Resuming", format!("the draft of {}", self.tag));
        Ok(kept)
    }

    /// Lists the planned assets in the text, unless an earlier run has finished with the same ones.
    fn announce(&self, id: u64) -> Result<(), Failure> {
        let release = self.reopen(id)?;
        if notes::updated(release.text(), self.assets, Progress::Verified) == release.text() {
            return Ok(());
        }
        // The old text is the only record of what an earlier run uploaded, so that goes first.
        for remote in self.github.assets(&release)? {
            if !self.plans(&remote) && notes::lists(release.text(), &remote.name) {
                self.github.delete_asset(&remote)?;
            }
        }
        self.describe(release, Progress::Uploading).map(drop)
    }

    fn describe(&self, release: Release, progress: Progress) -> Result<Release, Failure> {
        let text = notes::updated(release.text(), self.assets, progress);
        if text == release.text() { Ok(release) } else { self.github.set_text(&release, self.commit, &text) }
    }

    fn upload(&self, id: u64, asset: &Asset) -> Result<(), Failure> {
        let release = self.reopen(id)?;
        if let Some(remote) = self.github.assets(&release)?.iter().find(|remote| remote.name == asset.name) {
            if self.is_whole(remote, asset)? {
                return Ok(());
            }
            self.github.delete_asset(remote)?;
        }
        ui::status("Uploading", &asset.name);
        match self.github.upload(&release, &asset.name, asset.format.media_type(), &asset.path) {
            Ok(remote) if self.is_whole(&remote, asset)? => Ok(()),
            Ok(_) => Err(Failure::Passing(anyhow!("GitHub stored other bytes than those of {}", asset.name))),
            // The name is taken by an upload that was not listed yet.
            Err(Failure::Refused(StatusCode::UNPROCESSABLE_ENTITY, error)) => Err(Failure::Passing(error)),
            Err(failure) => Err(failure),
        }
    }

    fn verify(&self, id: u64) -> Result<Release, Failure> {
        let release = self.reopen(id)?;
        if release.tag_name != self.tag {
            return Err(anyhow!("the draft's tag has changed to {}: {}", release.tag_name, release.html_url).into());
        }
        let remotes = self.github.assets(&release)?;
        for asset in self.assets {
            match remotes.iter().find(|remote| remote.name == asset.name) {
                Some(remote) if self.is_whole(remote, asset)? => {}
                _ => return Err(Failure::Passing(anyhow!("the draft lacks a whole {}", asset.name))),
            }
        }
        for remote in remotes.iter().filter(|remote| !self.plans(remote)) {
            ui::warning(format!("the draft also has {}, which luasf did not upload", remote.name));
        }
        self.describe(release, Progress::Verified)
    }

    fn plans(&self, remote: &RemoteAsset) -> bool {
        self.assets.iter().any(|asset| asset.name == remote.name)
    }

    fn is_whole(&self, remote: &RemoteAsset, asset: &Asset) -> Result<bool, Failure> {
        Ok(remote.state == "uploaded" && remote.size == asset.size && self.github.sha256(remote)? == asset.sha256)
    }
}

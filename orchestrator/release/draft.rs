//! Creates or completes a draft release. Every operation is idempotent, so a run resumes wherever an earlier one
//! stopped.

use std::cmp::Reverse;

use anyhow::{Result, anyhow};
use reqwest::StatusCode;

use super::assets::Asset;
use super::github::{GitHub, Release, RemoteAsset};
use super::notes::{self, Progress};
use crate::error::Hint;
use crate::retry::{Failure, Retry};
use crate::ui;

pub struct Draft<'a> {
    pub github: &'a GitHub,
    pub retry: Retry,
    pub tag: &'a str,
    /// The commit on which publishing creates the tag, if the tag does not exist yet.
    pub commit: Option<&'a str>,
    pub assets: &'a [Asset],
}

impl Draft<'_> {
    /// Whether the tag has a draft. Writes nothing, and fails wherever `finish` would refuse to continue.
    pub fn exists(&self) -> Result<bool> {
        Ok(!self.retry.run(|| self.ranked_drafts())?.is_empty())
    }

    pub fn finish(&self) -> Result<Release> {
        let id = self.retry.run(|| self.find_or_create())?;
        self.retry.run(|| self.announce(id))?;
        for asset in self.assets {
            self.retry.run(|| self.upload(id, asset))?;
        }
        self.retry.run(|| self.verify(id))
    }

    /// The tag's drafts: first the one to finish, then duplicates that nobody has edited.
    ///
    /// A duplicate arises when a create request seems to fail, but takes effect later.
    fn ranked_drafts(&self) -> Result<Vec<Release>, Failure> {
        let drafts = self.github.releases_of(self.tag)?;
        drafts.iter().try_for_each(|draft| self.require_ours(draft))?;
        if drafts.len() < 2 {
            return Ok(drafts);
        }
        let mut ranked = Vec::new();
        for draft in drafts {
            let remotes = self.github.assets(&draft)?;
            ranked.push((self.is_untouched(&draft, &remotes)?, Reverse(remotes.len()), draft));
        }
        ranked.sort_by_key(|(is_untouched, uploads, _)| (*is_untouched, *uploads));
        if let [(false, _, first), (false, _, second), ..] = &ranked[..] {
            let (first, second) = (&first.html_url, &second.html_url);
            let both = anyhow!("{} has two drafts that people have edited: {first} and {second}", self.tag);
            Err(both).hint("keep what you need in one of them, and delete the other")?;
        }
        Ok(ranked.into_iter().map(|(.., draft)| draft).collect())
    }

    /// Whether the title, the text and every asset are exactly what `luasf` wrote.
    fn is_untouched(&self, draft: &Release, remotes: &[RemoteAsset]) -> Result<bool, Failure> {
        for remote in remotes {
            let Some(listed) = notes::listed_sha256(draft.text(), &remote.name) else { return Ok(false) };
            if remote.state == "uploaded" && self.github.sha256(remote)? != listed {
                return Ok(false);
            }
        }
        Ok(draft.name.as_deref() == Some(self.tag) && notes::is_untouched(draft.text()))
    }

    fn require_ours(&self, release: &Release) -> Result<()> {
        let Release { html_url, .. } = release;
        if !release.draft {
            return Err(anyhow!("{} is already published: {html_url}", self.tag))
                .hint("luasf never changes a published release; use a new tag");
        }
        if !notes::has_markers(release.text()) {
            return Err(anyhow!("{} has a draft that luasf did not make: {html_url}", self.tag))
                .hint("delete that draft, or use another tag");
        }
        if notes::is_section_edited(release.text()) {
            return Err(anyhow!(
                "someone has edited the list that luasf writes in the draft of {}: {html_url}",
                self.tag
            ))
            .hint("move your text out from between the `start` and `end` comments, and delete the rest there");
        }
        Ok(())
    }

    /// Fetches the draft again, and checks that nobody has published or edited it since the last write.
    fn reopen(&self, id: u64) -> Result<Release, Failure> {
        let release = self.github.release(id)?;
        self.require_ours(&release)?;
        Ok(release)
    }

    fn find_or_create(&self) -> Result<u64, Failure> {
        let drafts = self.ranked_drafts()?;
        let Some((kept, duplicates)) = drafts.split_first() else {
            ui::status("Drafting", self.tag);
            return Ok(self.github.create_draft(self.tag, self.commit, &notes::fresh(self.assets))?.id);
        };
        duplicates.iter().try_for_each(|draft| self.github.delete_release(draft))?;
        ui::status("Resuming", format!("the draft of {}", self.tag));
        Ok(kept.id)
    }

    /// Lists the planned assets in the draft's text, unless an earlier run finished with the same assets.
    fn announce(&self, id: u64) -> Result<(), Failure> {
        let release = self.reopen(id)?;
        if notes::updated(release.text(), self.assets, Progress::Verified) == release.text() {
            return Ok(());
        }
        // Assets that are no longer planned are deleted first, because only the old text shows that `luasf` uploaded
        // them.
        for remote in self.github.assets(&release)? {
            if !self.is_planned(&remote) && notes::listed_sha256(release.text(), &remote.name).is_some() {
                self.github.delete_asset(&remote)?;
            }
        }
        self.describe(id, Progress::Uploading).map(drop)
    }

    /// Updates the list in the draft's text. The text is fetched right before the write, to keep any recent edit.
    fn describe(&self, id: u64, progress: Progress) -> Result<Release, Failure> {
        let release = self.reopen(id)?;
        if release.tag_name != self.tag {
            return Err(anyhow!("the draft's tag has changed to {}: {}", release.tag_name, release.html_url).into());
        }
        let text = notes::updated(release.text(), self.assets, progress);
        if text == release.text() { Ok(release) } else { self.github.set_text(&release, self.commit, &text) }
    }

    fn upload(&self, id: u64, asset: &Asset) -> Result<(), Failure> {
        let release = self.reopen(id)?;
        if let Some(remote) = self.github.assets(&release)?.iter().find(|remote| remote.name == asset.name) {
            if self.is_complete(remote, asset)? {
                return Ok(());
            }
            self.github.delete_asset(remote)?;
        }
        ui::status("Uploading", &asset.name);
        match self.github.upload(&release, &asset.name, asset.format.media_type(), &asset.path) {
            Ok(remote) if self.is_complete(&remote, asset)? => Ok(()),
            Ok(_) => Err(Failure::Transient(anyhow!("GitHub stored other bytes than those of {}", asset.name))),
            // An earlier upload, which the list did not show yet, has taken the name.
            Err(Failure::Refused(StatusCode::UNPROCESSABLE_ENTITY, error)) => Err(Failure::Transient(error)),
            Err(failure) => Err(failure),
        }
    }

    fn verify(&self, id: u64) -> Result<Release, Failure> {
        let release = self.reopen(id)?;
        let remotes = self.github.assets(&release)?;
        for asset in self.assets {
            match remotes.iter().find(|remote| remote.name == asset.name) {
                Some(remote) if self.is_complete(remote, asset)? => {}
                _ => return Err(Failure::Transient(anyhow!("the draft lacks a whole {}", asset.name))),
            }
        }
        for remote in remotes.iter().filter(|remote| !self.is_planned(remote)) {
            ui::warning(format!("the draft also has {}, which luasf did not upload", remote.name));
        }
        self.describe(id, Progress::Verified)
    }

    fn is_planned(&self, remote: &RemoteAsset) -> bool {
        self.assets.iter().any(|asset| asset.name == remote.name)
    }

    fn is_complete(&self, remote: &RemoteAsset, asset: &Asset) -> Result<bool, Failure> {
        Ok(remote.state == "uploaded" && remote.size == asset.size && self.github.sha256(remote)? == asset.sha256)
    }
}

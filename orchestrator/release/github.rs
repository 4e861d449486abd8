//! GitHub's API for one repository's releases and their assets. Each method makes a single attempt.

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use reqwest::blocking::Body;
use reqwest::header::{ACCEPT, CONTENT_TYPE};
use reqwest::{Method, StatusCode, Url};
use serde::Deserialize;
use serde_json::json;

use super::http::{Http, json};
use crate::hash;
use crate::retry::Failure;

/// An upload that is slower than this counts as stalled. The client can only set a time-out for the whole upload.
const MIN_BYTES_PER_SECOND: u64 = 16 << 10;

#[derive(Deserialize)]
pub struct Release {
    pub id: u64,
    pub tag_name: String,
    /// The release's title.
    pub name: Option<String>,
    pub draft: bool,
    pub body: Option<String>,
    #[serde(default)]
    pub html_url: String,
    upload_url: String,
}

impl Release {
    pub fn text(&self) -> &str {
        self.body.as_deref().unwrap_or_default()
    }
}

#[derive(Deserialize)]
pub struct RemoteAsset {
    pub id: u64,
    pub name: String,
    /// `uploaded` for a complete asset. It is a string because GitHub uses more states than it documents.
    pub state: String,
    pub size: u64,
    digest: Option<String>,
}

pub struct GitHub {
    http: Http,
    repository: Url,
}

impl GitHub {
    pub fn new(api: &str, repository: &str, token: String) -> Result<Self> {
        let api = Url::parse(api).ok().filter(|url| url.has_host()).context("GITHUB_API_URL is not a URL")?;
        let is_name = |name: &str| {
            !matches!(name, "" | "." | "..") && name.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
        };
        let Some((owner, name)) = repository.split_once('/').filter(|(owner, name)| is_name(owner) && is_name(name))
        else {
            bail!("GITHUB_REPOSITORY must be OWNER/NAME");
        };
        Ok(Self { repository: below(&api, &format!("repos/{owner}/{name}")), http: Http::new(api, token)? })
    }

    /// A URL under the repository's releases.
    fn url(&self, path: &str) -> Url {
        below(&self.repository, &format!("releases/{path}"))
    }

    pub fn has_tag(&self, tag: &str) -> Result<bool, Failure> {
        was_found(self.http.send(Method::GET, &below(&self.repository, &format!("git/ref/tags/{tag}")), Ok))
    }

    /// The releases with `tag`. GitHub's lookup by tag would miss drafts, and several drafts can share a tag.
    pub fn releases_of(&self, tag: &str) -> Result<Vec<Release>, Failure> {
        let mut releases: Vec<Release> = self.http.list(below(&self.repository, "releases"))?;
        releases.retain(|release| release.tag_name == tag);
        releases.sort_by_key(|release| release.id);
        releases.dedup_by_key(|release| release.id);
        Ok(releases)
    }

    pub fn release(&self, id: u64) -> Result<Release, Failure> {
        json(self.http.send(Method::GET, &self.url(&id.to_string()), Ok)?)
    }

    pub fn create_draft(&self, tag: &str, commit: Option<&str>, text: &str) -> Result<Release, Failure> {
        let mut fields = json!({ "tag_name": tag, "name": tag, "body": text, "draft": true });
        if let Some(commit) = commit {
            fields["target_commitish"] = commit.into();
        }
        json(self.http.send(Method::POST, &below(&self.repository, "releases"), |request| Ok(request.json(&fields)))?)
    }

    pub fn set_text(&self, release: &Release, commit: Option<&str>, text: &str) -> Result<Release, Failure> {
        // An update that omits the tag removes it from a draft.
        let mut fields = json!({ "tag_name": release.tag_name, "body": text });
        if let Some(commit) = commit {
            fields["target_commitish"] = commit.into();
        }
        json(self.http.send(Method::PATCH, &self.url(&release.id.to_string()), |request| Ok(request.json(&fields)))?)
    }

    pub fn delete_release(&self, release: &Release) -> Result<(), Failure> {
        self.delete(&release.id.to_string())
    }

    pub fn assets(&self, release: &Release) -> Result<Vec<RemoteAsset>, Failure> {
        self.http.list(self.url(&format!("{}/assets", release.id)))
    }

    pub fn upload(&self, release: &Release, name: &str, media_type: &str, file: &Path) -> Result<RemoteAsset, Failure> {
        let template = &release.upload_url;
        let mut url = Url::parse(template.split_once('{').map_or(template, |(url, _)| url))
            .context("the release's upload_url is not a URL")?;
        url.query_pairs_mut().append_pair("name", name);
        json(self.http.send(Method::POST, &url, |request| {
            let file = fs_err::File::open(file)?;
            let size = file.metadata()?.len();
            let limit = self.http.timeouts.stall + Duration::from_secs(size / MIN_BYTES_PER_SECOND);
            Ok(request.header(CONTENT_TYPE, media_type).timeout(limit).body(Body::sized(file, size)))
        })?)
    }

    /// The SHA-256 of the stored asset. If GitHub reports no digest, the asset is downloaded and hashed.
    pub fn sha256(&self, asset: &RemoteAsset) -> Result<String, Failure> {
        if let Some(digest) = asset.digest.as_ref().and_then(|digest| digest.strip_prefix("sha256:")) {
            return Ok(digest.to_lowercase());
        }
        let response = self.http.send(Method::GET, &self.url(&format!("assets/{}", asset.id)), |request| {
            Ok(request.header(ACCEPT, "application/octet-stream"))
        })?;
        hash::sha256_reader(response)
            .map_err(|error| Failure::Transient(error.context(format!("cannot download {}", asset.name))))
    }

    pub fn delete_asset(&self, asset: &RemoteAsset) -> Result<(), Failure> {
        self.delete(&format!("assets/{}", asset.id))
    }

    fn delete(&self, path: &str) -> Result<(), Failure> {
        was_found(self.http.send(Method::DELETE, &self.url(path), Ok)).map(drop)
    }
}

/// Appends `path` to `base`, escaping each segment, since a tag may contain `#` or `%`.
fn below(base: &Url, path: &str) -> Url {
    let mut url = base.clone();
    url.path_segments_mut().expect("the API's URL has a host").pop_if_empty().extend(path.split('/'));
    url
}

fn was_found<T>(outcome: Result<T, Failure>) -> Result<bool, Failure> {
    match outcome {
        Ok(_) => Ok(true),
        Err(Failure::Refused(StatusCode::NOT_FOUND, _)) => Ok(false),
        Err(failure) => Err(failure),
    }
}

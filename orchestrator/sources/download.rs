//! Downloads archives into the cache, where each is named by its SHA-256.

use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use fs_err as fs;
use reqwest::StatusCode;

use super::location::Location;
use super::network::{Network, check_download_size};
use crate::files::{self, Lock, Stage};
use crate::retry::Failure;
use crate::{hash, ui};

const BUCKET: &str = "archives-v1";

pub struct Archive {
    pub path: PathBuf,
    pub sha256: String,
}

/// Gets the archive with the `expected` SHA-256 from the cache or from `location`. Without a hash, always downloads.
pub fn fetch(network: &Network, title: &str, location: &Location, expected: Option<&str>) -> Result<Archive> {
    let slot = expected.map_or_else(|| hash::sha256(location.to_string()), str::to_owned);
    let _lock = Lock::acquire(&network.cached(BUCKET, &format!("{slot}.lock")), &format!("the cache of {title}"))?;
    let entry = network.cached(BUCKET, &slot);
    if expected.is_some() && entry.exists() {
        if hash::sha256_file(&entry).is_ok_and(|actual| actual == slot) {
            return Ok(Archive { path: entry, sha256: slot });
        }
        ui::warning(format_args!("the cached {title} is damaged; fetching it again"));
        files::remove(&entry)?;
    }

    let stage = Stage::beside(&entry)?;
    let incoming = stage.path().join("archive");
    let (sha256, task) = network.retry(("Downloading", title), location, |task| {
        let length = transfer(network, location, &incoming, task)?;
        let actual = hash::sha256_file(&incoming)?;
        if let Some(expected) = expected.filter(|expected| *expected != actual) {
            let mismatch = anyhow!("its SHA-256 is wrong\n    expected {expected}\n    actual   {actual}");
            // Without a Content-Length, a truncated download looks complete, so it is worth another attempt.
            return Err(if length.is_some() { Failure::Final(mismatch) } else { Failure::Transient(mismatch) });
        }
        Ok(actual)
    })?;
    task.finish("Downloaded", format_args!("{title} ({})", ui::size(fs::metadata(&incoming)?.len())));
    let path = network.cached(BUCKET, &sha256);
    files::rename(&incoming, &path)?;
    Ok(Archive { path, sha256 })
}

/// Copies `location` to the file `into`, and returns the length that the server announced, if any.
fn transfer(network: &Network, location: &Location, into: &Path, task: &ui::Task) -> Result<Option<u64>, Failure> {
    let (mut source, length): (Box<dyn Read>, _) = match location {
        Location::Local(path) if path.is_dir() => return Err(anyhow!("it is a folder, not an archive").into()),
        Location::Local(path) => (Box::new(fs::File::open(path)?), Some(fs::metadata(path)?.len())),
        Location::Remote(url) => {
            let response = request(network, url)?;
            let length = response.content_length();
            (Box::new(response), length)
        }
    };
    check_download_size(length.unwrap_or(0))?;
    let mut file = fs::File::create(into)?;
    let (mut buffer, mut done) = (vec![0; 1 << 16], 0);
    loop {
        let broke = |error| Failure::Transient(anyhow::Error::new(error).context("the download broke off"));
        let count = source.read(&mut buffer).map_err(broke)?;
        if count == 0 {
            return Ok(length);
        }
        done += count as u64;
        check_download_size(done)?;
        file.write_all(&buffer[..count])?;
        task.progress(done, length.unwrap_or(0), ui::size(done));
    }
}

fn request(network: &Network, url: &reqwest::Url) -> Result<reqwest::blocking::Response, Failure> {
    let client = network.timeouts.client().build()?;
    let response = client.get(url.clone()).send().map_err(|error| Failure::Unreachable(error.without_url().into()))?;
    let status = response.status();
    let refusal = anyhow!("the server answered {status}");
    match status {
        _ if status.is_success() => Ok(response),
        StatusCode::REQUEST_TIMEOUT | StatusCode::TOO_MANY_REQUESTS => Err(Failure::Transient(refusal)),
        _ if status.is_server_error() => Err(Failure::Transient(refusal)),
        _ => Err(Failure::Final(refusal)),
    }
}

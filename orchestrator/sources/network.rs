//! What git fetches and downloads share: the cache folder, `--offline`, time-outs and retries.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, anyhow, ensure};

use super::location::Location;
use crate::error::Hint;
use crate::http::Timeouts;
use crate::retry::{Failure, Retry};
use crate::ui;

const MAX_DOWNLOAD_BYTES: u64 = 1 << 30;
const CONNECT_SECONDS: u64 = 5;
const STALL_SECONDS: u64 = 20;
const ATTEMPTS: u32 = 4;

pub struct Network {
    cache: PathBuf,
    offline: bool,
    retry: Retry,
    pub timeouts: Timeouts,
}

/// Marks an error as a network problem, as opposed to a source that is wrong or does not exist.
#[derive(Debug, derive_more::Display)]
pub struct Unavailable(String);

pub fn check_download_size(bytes: u64) -> Result<()> {
    ensure!(bytes <= MAX_DOWNLOAD_BYTES, "it is larger than the limit of {} GiB", MAX_DOWNLOAD_BYTES >> 30);
    Ok(())
}

impl Network {
    /// Must be called before any thread uses libgit2, because it sets libgit2's global time-outs.
    pub fn new(offline: bool) -> Result<Self> {
        let timeouts = Timeouts::from_env_or(CONNECT_SECONDS, STALL_SECONDS)?;
        let milliseconds = |timeout: Duration| i32::try_from(timeout.as_millis()).unwrap_or(i32::MAX);
        // SAFETY: no other thread is using libgit2.
        unsafe {
            git2::opts::set_server_connect_timeout_in_milliseconds(milliseconds(timeouts.connect))?;
            git2::opts::set_server_timeout_in_milliseconds(milliseconds(timeouts.stall))?;
            #[cfg(windows)]
            super::git_http::register(timeouts)?;
        }
        Ok(Self { cache: crate::workspace::cache_dir()?, offline, retry: Retry::from_env_or(ATTEMPTS)?, timeouts })
    }

    /// The path of a cache entry. A bucket's name ends in the version of its layout.
    pub fn cached(&self, bucket: &str, name: &str) -> PathBuf {
        self.cache.join(bucket).join(name)
    }

    /// Repeats `attempt` until it succeeds or fails for good, under a progress line "Verb title from location".
    pub fn retry<T>(
        &self,
        (verb, title): (&str, &str),
        location: &Location,
        mut attempt: impl FnMut(&ui::Task) -> Result<T, Failure>,
    ) -> Result<(T, ui::Task)> {
        if self.offline && matches!(location, Location::Remote(_)) {
            return Err(anyhow!("it needs {location}")
                .hint("run the command once without --offline, or name a local copy in mirrors.conf")
                .context(Unavailable("it is not in the cache, and luasf is offline".into())));
        }
        let task = ui::Task::start(verb, format_args!("{title} from {location}"));
        let explain = |error: anyhow::Error, is_unreachable: bool| {
            if !is_unreachable {
                return error.context(format!("cannot get {location}"));
            }
            // ci/quickstart.sh looks for the words "cannot reach".
            error
                .hint("check the network and the proxy variables, or name another place in mirrors.conf")
                .context(Unavailable(format!("cannot reach {location}")))
        };
        Ok((self.retry.run_explaining(|| attempt(&task), explain)?, task))
    }
}

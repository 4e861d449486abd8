//! The time-outs and the HTTP client that all network access shares.

use std::time::Duration;

use anyhow::{Context, Result};
use reqwest::blocking::{Client, ClientBuilder};

const MAX_SECONDS: f64 = 86_400.0;

#[derive(Clone, Copy)]
pub struct Timeouts {
    pub connect: Duration,
    /// How long to wait for a response to start, and then for each further part of it.
    pub stall: Duration,
}

impl Timeouts {
    /// The given defaults, unless LUASF_TIMEOUT overrides both.
    pub fn from_env_or(connect_seconds: u64, stall_seconds: u64) -> Result<Self> {
        let chosen = crate::host::variable("LUASF_TIMEOUT").map(|text| seconds(&text)).transpose()?;
        let or_default = |seconds| chosen.unwrap_or(Duration::from_secs(seconds));
        Ok(Self { connect: or_default(connect_seconds), stall: or_default(stall_seconds) })
    }

    /// The blocking client applies its time-out to each read, so a slow but steady download does not time out.
    pub fn client(self) -> ClientBuilder {
        let named = Client::builder().user_agent(concat!("luasf/", env!("CARGO_PKG_VERSION")));
        named.connect_timeout(self.connect).timeout(self.stall)
    }
}

fn seconds(text: &str) -> Result<Duration> {
    let seconds = text.parse().ok().filter(|seconds| *seconds >= 0.001);
    seconds
        .map(|seconds| Duration::from_secs_f64(f64::min(seconds, MAX_SECONDS)))
        .with_context(|| format!("LUASF_TIMEOUT must be a number of seconds above 0, not `{text}`"))
}

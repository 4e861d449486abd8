//! What every use of the network shares: how long to wait, and the HTTP client.

use std::time::Duration;

use anyhow::{Context, Result};
use reqwest::blocking::{Client, ClientBuilder};

const LONGEST_SECONDS: f64 = 86_400.0;

#[derive(Clone, Copy)]
pub struct Timeouts {
    pub connect: Duration,
    /// For an answer to start, and then for each part of it.
    pub stall: Duration,
}

impl Timeouts {
    /// LUASF_TIMEOUT takes the place of both defaults.
    pub fn chosen(connect_seconds: u64, stall_seconds: u64) -> Result<Self> {
        let chosen = crate::host::variable("LUASF_TIMEOUT").map(|text| seconds(&text)).transpose()?;
        let or_default = |seconds| chosen.unwrap_or(Duration::from_secs(seconds));
        Ok(Self { connect: or_default(connect_seconds), stall: or_default(stall_seconds) })
    }

    /// The blocking client applies its time-out to each read, so a slow but steady download goes on.
    pub fn client(self) -> ClientBuilder {
        let named = Client::builder().user_agent(concat!("luasf/", env!("CARGO_PKG_VERSION")));
        named.connect_timeout(self.connect).timeout(self.stall)
    }
}

fn seconds(text: &str) -> Result<Duration> {
    let seconds = text.parse().ok().filter(|seconds| *seconds >= 0.001);
    seconds
        .map(|seconds| Duration::from_secs_f64(f64::min(seconds, LONGEST_SECONDS)))
        .with_context(|| format!("LUASF_TIMEOUT must be a number of seconds above 0, not `{text}`"))
}

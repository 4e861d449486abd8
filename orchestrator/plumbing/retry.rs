//! Retries failed network operations, with exponential backoff.

use std::time::Duration;

use anyhow::{Context, Result};
use reqwest::StatusCode;

use crate::ui;

const FIRST_PAUSE: Duration = Duration::from_millis(250);
const MAX_PAUSE: Duration = Duration::from_secs(30);
/// The first pause after a rate limit that does not say how long to wait.
const FIRST_LIMIT_PAUSE: Duration = Duration::from_secs(60);
/// GitHub's rate limits reset every hour.
const MAX_LIMIT_PAUSE: Duration = Duration::from_secs(65 * 60);

/// Why one attempt failed. `Unreachable`, `Transient` and `Limited` are retried.
pub enum Failure {
    /// The host refused the connection, or did not answer in time.
    Unreachable(anyhow::Error),
    /// The transfer broke off, or the server had an internal error. The request may still have taken effect.
    Transient(anyhow::Error),
    /// A rate limit, with the pause that the server asks for.
    Limited(Option<Duration>, anyhow::Error),
    /// The server rejected the request with this status.
    Refused(StatusCode, anyhow::Error),
    Final(anyhow::Error),
}

impl<E: Into<anyhow::Error>> From<E> for Failure {
    fn from(error: E) -> Self {
        Self::Final(error.into())
    }
}

impl Failure {
    /// The pause before the next attempt, given that `earlier` attempts failed before this one. `None` means to give
    /// up.
    fn pause(&self, earlier: u32) -> Option<Duration> {
        let doubled = |first: Duration| first.saturating_mul(2_u32.saturating_pow(earlier));
        match self {
            Self::Unreachable(_) | Self::Transient(_) => Some(doubled(FIRST_PAUSE).min(MAX_PAUSE)),
            Self::Limited(asked, _) => {
                Some(asked.unwrap_or(doubled(FIRST_LIMIT_PAUSE))).filter(|pause| *pause <= MAX_LIMIT_PAUSE)
            }
            Self::Refused(..) | Self::Final(_) => None,
        }
    }

    fn into_error(self) -> anyhow::Error {
        let (Self::Unreachable(error)
        | Self::Transient(error)
        | Self::Limited(_, error)
        | Self::Refused(_, error)
        | Self::Final(error)) = self;
        error
    }
}

#[derive(Clone, Copy)]
pub struct Retry {
    attempts: u32,
}

impl Retry {
    /// The `default` number of attempts, unless LUASF_ATTEMPTS overrides it.
    pub fn from_env_or(default: u32) -> Result<Self> {
        let Some(text) = crate::host::variable("LUASF_ATTEMPTS") else { return Ok(Self { attempts: default }) };
        let attempts = text.parse().ok().filter(|attempts| *attempts > 0);
        Ok(Self { attempts: attempts.with_context(|| format!("LUASF_ATTEMPTS must be 1 or more, not `{text}`"))? })
    }

    /// Runs `attempt` until it succeeds or fails for good. An attempt that writes must first check whether an earlier
    /// one took effect.
    pub fn run<T>(self, attempt: impl FnMut() -> Result<T, Failure>) -> Result<T> {
        self.run_explaining(attempt, |error, _| error)
    }

    /// Like `run`. `explain` adds context to each error, and is told whether the host was unreachable.
    pub fn run_explaining<T>(
        self,
        mut attempt: impl FnMut() -> Result<T, Failure>,
        explain: impl Fn(anyhow::Error, bool) -> anyhow::Error,
    ) -> Result<T> {
        let mut failures = 0;
        loop {
            let failure = match attempt() {
                Ok(value) => return Ok(value),
                Err(failure) => failure,
            };
            let pause = failure.pause(failures).filter(|_| failures + 1 < self.attempts);
            let is_unreachable = matches!(failure, Failure::Unreachable(_));
            let error = explain(failure.into_error(), is_unreachable);
            let Some(pause) = pause else { return Err(error) };
            ui::warning(format_args!("{error:#}; trying again in {pause:?}"));
            std::thread::sleep(pause);
            failures += 1;
        }
    }
}

#[cfg(test)]
mod tests {
    use anyhow::anyhow;

    use super::*;

    #[test]
    fn pauses_double_up_to_a_limit_and_refusals_get_none() {
        let seconds = |failure: Failure| [0, 2, 6, 40].map(|earlier| Some(failure.pause(earlier)?.as_secs()));
        assert_eq!(seconds(Failure::Unreachable(anyhow!(""))), [Some(0), Some(1), Some(16), Some(30)]);
        assert_eq!(seconds(Failure::Limited(None, anyhow!(""))), [Some(60), Some(240), Some(3840), None]);
        assert_eq!(seconds(Failure::Limited(Some(Duration::from_secs(7)), anyhow!(""))), [Some(7); 4]);
        assert_eq!(seconds(Failure::Refused(StatusCode::FORBIDDEN, anyhow!(""))), [None; 4]);
    }
}

//! Recognizes a rate limit in a response from GitHub.

use std::time::Duration;

use reqwest::StatusCode;
use reqwest::header::HeaderMap;

pub struct RateLimit {
    /// How long GitHub asks the client to wait, if it says.
    pub pause: Option<Duration>,
}

/// Returns the rate limit that a response reports, if any. `now` is in Unix seconds.
pub fn find(status: StatusCode, headers: &HeaderMap, message: &str, now: u64) -> Option<RateLimit> {
    if !matches!(status, StatusCode::FORBIDDEN | StatusCode::TOO_MANY_REQUESTS) {
        return None;
    }
    let number = |name: &str| headers.get(name)?.to_str().ok()?.trim().parse::<u64>().ok();
    let seconds = match (number("retry-after"), number("x-ratelimit-remaining"), number("x-ratelimit-reset")) {
        (Some(seconds), ..) => Some(seconds),
        (None, Some(0), Some(reset)) => Some(reset.saturating_sub(now).max(1)),
        // GitHub also answers 403 to a token that lacks a permission, which waiting does not fix.
        _ if status == StatusCode::FORBIDDEN && !message.to_lowercase().contains("rate limit") => return None,
        _ => None,
    };
    Some(RateLimit { pause: seconds.map(Duration::from_secs) })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn limit(status: u16, headers: &[(&'static str, &str)], message: &str) -> Option<Option<u64>> {
        let headers = headers.iter().map(|(name, value)| (name.parse().unwrap(), value.parse().unwrap())).collect();
        let limit = find(StatusCode::from_u16(status).unwrap(), &headers, message, 1000)?;
        Some(limit.pause.map(|pause| pause.as_secs()))
    }

    #[test]
    fn retry_after_comes_first_then_the_reset_time() {
        let spent = [("x-ratelimit-remaining", "0"), ("x-ratelimit-reset", "1300")];
        assert_eq!(limit(403, &[("retry-after", "7"), spent[0], spent[1]], ""), Some(Some(7)));
        assert_eq!(limit(403, &spent, ""), Some(Some(300)));
        assert_eq!(limit(429, &[("x-ratelimit-remaining", "12"), spent[1]], ""), Some(None));
        assert_eq!(limit(403, &[], "You have exceeded a secondary rate limit"), Some(None));
    }

    #[test]
    fn other_refusals_are_not_rate_limits() {
        assert_eq!(limit(403, &[("x-ratelimit-remaining", "12")], "Resource not accessible by integration"), None);
        assert_eq!(limit(404, &[("retry-after", "7")], ""), None);
    }
}

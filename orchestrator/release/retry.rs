//! When GitHub's answer means "try again", and how long to wait first.

use std::time::Duration;

use reqwest::StatusCode;
use reqwest::header::HeaderMap;

pub const ATTEMPTS: u32 = 6;

/// The pause after a dropped connection or a server's error. Attempts count from 0.
pub fn backoff(attempt: u32) -> Duration {
    Duration::from_millis(250 << attempt)
}

/// The pause that a rate limit asks for, or nothing if the answer is not about one. `now` is in Unix seconds.
pub fn rate_limit(status: StatusCode, headers: &HeaderMap, message: &str, attempt: u32, now: u64) -> Option<Duration> {
    if !matches!(status, StatusCode::FORBIDDEN | StatusCode::TOO_MANY_REQUESTS) {
        return None;
    }
    let number = |name: &str| headers.get(name)?.to_str().ok()?.trim().parse::<u64>().ok();
    let seconds = match (number("retry-after"), number("x-ratelimit-remaining"), number("x-ratelimit-reset")) {
        (Some(seconds), ..) => seconds,
        (None, Some(0), Some(reset)) => reset.saturating_sub(now).max(1),
        // A 403 is also the answer to a token that lacks a permission, and waiting does not cure that.
        _ if status == StatusCode::FORBIDDEN && !message.to_lowercase().contains("rate limit") => return None,
        _ => 60 << attempt,
    };
    Some(Duration::from_secs(seconds))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn wait(status: u16, headers: &[(&'static str, &str)], message: &str, attempt: u32) -> Option<u64> {
        let headers = headers.iter().map(|(name, value)| (name.parse().unwrap(), value.parse().unwrap())).collect();
        rate_limit(StatusCode::from_u16(status).unwrap(), &headers, message, attempt, 1000).map(|wait| wait.as_secs())
    }

    #[test]
    fn retry_after_comes_first_then_the_reset_time_then_growing_minutes() {
        let spent = [("x-ratelimit-remaining", "0"), ("x-ratelimit-reset", "1300")];
        assert_eq!(wait(403, &[("retry-after", "7"), spent[0], spent[1]], "", 0), Some(7));
        assert_eq!(wait(403, &spent, "", 0), Some(300));
        assert_eq!(wait(429, &[("x-ratelimit-remaining", "12"), spent[1]], "", 0), Some(60));
        assert_eq!(wait(403, &[], "You have exceeded a secondary rate limit", 2), Some(240));
    }

    #[test]
    fn other_refusals_are_not_waited_out() {
        assert_eq!(wait(403, &[("x-ratelimit-remaining", "12")], "Resource not accessible by integration", 0), None);
        assert_eq!(wait(404, &[("retry-after", "7")], "", 0), None);
    }
}

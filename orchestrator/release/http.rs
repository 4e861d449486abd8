//! Sends requests to GitHub's REST API, and handles the token, pagination, rate limits and transient failures.

use std::time::SystemTime;

use anyhow::{Context, Result, anyhow, bail, ensure};
use reqwest::blocking::{Client, RequestBuilder, Response};
use reqwest::header::{ACCEPT, AUTHORIZATION, HeaderMap, HeaderValue, LINK};
use reqwest::{Method, Url};
use serde::de::DeserializeOwned;

use super::rate_limit;
use crate::http::Timeouts;
use crate::retry::Failure;

/// The API version that every GitHub Enterprise Server also supports.
const API_VERSION: &str = "2022-11-28";
const CONNECT_SECONDS: u64 = 15;
const STALL_SECONDS: u64 = 60;
const MAX_PAGES: usize = 1000;

pub struct Http {
    client: Client,
    pub timeouts: Timeouts,
    api: Url,
    token: String,
    authorization: HeaderValue,
}

impl Http {
    pub fn new(api: Url, token: String) -> Result<Self> {
        let mut authorization = HeaderValue::try_from(format!("Bearer {token}"))
            .context("GITHUB_TOKEN holds characters that no token has")?;
        authorization.set_sensitive(true);
        let mut headers = HeaderMap::new();
        headers.insert(ACCEPT, HeaderValue::from_static("application/vnd.github+json"));
        headers.insert("x-github-api-version", HeaderValue::from_static(API_VERSION));
        let timeouts = Timeouts::from_env_or(CONNECT_SECONDS, STALL_SECONDS)?;
        Ok(Self { client: timeouts.client().default_headers(headers).build()?, timeouts, api, token, authorization })
    }

    /// Sends one request. `complete` adds its body and any further headers.
    pub fn send(
        &self,
        method: Method,
        url: &Url,
        complete: impl FnOnce(RequestBuilder) -> Result<RequestBuilder>,
    ) -> Result<Response, Failure> {
        require_secure(url)?;
        let what = format!("{method} {}", url.path());
        let request = self.client.request(method, url.clone()).header(AUTHORIZATION, &self.authorization);
        let response = complete(request)?
            .send()
            .map_err(|error| Failure::Transient(anyhow!(error.without_url()).context(format!("{what} failed"))))?;
        let status = response.status();
        if status.is_success() {
            return Ok(response);
        }
        let headers = response.headers().clone();
        let message = self.error_message(response);
        let error = anyhow!("{what} answered {status}{message}");
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs();
        Err(match rate_limit::find(status, &headers, &message, now) {
            Some(limit) => Failure::Limited(limit.pause, error.context("GitHub's rate limit is reached")),
            None if status.is_server_error() => Failure::Transient(error),
            None => Failure::Refused(status, error),
        })
    }

    /// Reads every page of a list.
    pub fn list<T: DeserializeOwned>(&self, mut url: Url) -> Result<Vec<T>, Failure> {
        url.query_pairs_mut().append_pair("per_page", "100");
        let mut items = Vec::new();
        for _ in 0..MAX_PAGES {
            let response = self.send(Method::GET, &url, Ok)?;
            let next = self.next_page(response.headers())?;
            items.extend(json::<Vec<T>>(response)?);
            match next {
                Some(next) => url = next,
                None => return Ok(items),
            }
        }
        Err(anyhow!("{} has more than {MAX_PAGES} pages", url.path()).into())
    }

    fn next_page(&self, headers: &HeaderMap) -> Result<Option<Url>> {
        let links = headers.get(LINK).and_then(|links| links.to_str().ok()).unwrap_or_default();
        let mut links = links.split('<').filter_map(|link| link.split_once('>'));
        let Some((next, _)) = links.find(|(_, parameters)| parameters.contains("rel=\"next\"")) else {
            return Ok(None);
        };
        let next = self.api.join(next)?;
        ensure!(next.origin() == self.api.origin(), "the next page is on another host, which must not get the token");
        Ok(Some(next))
    }

    /// The error message in a JSON response, with the token masked, since some proxies echo the request's headers.
    /// Empty for any other response.
    fn error_message(&self, response: Response) -> String {
        let body: serde_json::Value = response.json().unwrap_or_default();
        let details =
            body["errors"].as_array().into_iter().flatten().flat_map(|error| [&error["field"], &error["code"]]);
        let words = std::iter::once(&body["message"]).chain(details).filter_map(serde_json::Value::as_str);
        words.fold(String::new(), |text, word| text + ": " + word).replace(&self.token, "***")
    }
}

/// Parses a response's body. A truncated one is a transient failure.
pub fn json<T: DeserializeOwned>(response: Response) -> Result<T, Failure> {
    let what = format!("cannot read the answer from {}", response.url().path());
    response.json().map_err(|error| Failure::Transient(anyhow!(error.without_url()).context(what)))
}

/// Refuses to send the token except over https or to the loopback interface.
fn require_secure(url: &Url) -> Result<()> {
    match (url.scheme(), url.host_str()) {
        ("https", _) | ("http", Some("localhost" | "127.0.0.1" | "[::1]")) => Ok(()),
        _ => bail!("refusing to send the token to {}, which is not https", url.origin().ascii_serialization()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_https_and_loopback_urls_count_as_secure() {
        let secure = |url: &str| require_secure(&url.parse().unwrap()).is_ok();
        assert!(secure("https://github.invalid/api/v3") && secure("http://127.0.0.1:8080"));
        assert!(!secure("http://github.invalid") && !secure("http://localhost.invalid"));
    }
}

//! A transport for git's smart HTTP protocol, which replaces libgit2's own on Windows.
//!
//! libgit2 uses WinHTTP there, without a time-out, so a stalled fetch would wait for ever.

use std::io::{self, Read, Write};
use std::sync::{Mutex, OnceLock};

use git2::transport::{self, Service, SmartSubtransport, SmartSubtransportStream, Transport};
use git2::{Error, ErrorClass, ErrorCode};
use reqwest::blocking::{Client, RequestBuilder, Response};
use reqwest::header::{ACCEPT, CONTENT_TYPE};
use reqwest::{Proxy, StatusCode, Url};

use crate::http::Timeouts;

/// Some hosts serve git's protocol only if the user agent starts with `git/`.
const USER_AGENT: &str = concat!("git/2.0 (luasf ", env!("CARGO_PKG_VERSION"), ")");

/// Registers this transport for http and https URLs.
///
/// # Safety
/// No other thread may be using libgit2.
pub unsafe fn register(timeouts: Timeouts) -> Result<(), Error> {
    static REGISTERED: OnceLock<()> = OnceLock::new();
    if REGISTERED.set(()).is_err() {
        return Ok(());
    }
    ["http", "https"].into_iter().try_for_each(|scheme| unsafe {
        transport::register(scheme, move |remote| {
            let client = client(timeouts).map_err(to_git_error)?;
            Transport::smart(remote, true, Connection { client, repository: Mutex::default() })
        })
    })
}

/// As in git, the `http.proxy` setting overrides the environment's proxy variables.
fn client(timeouts: Timeouts) -> reqwest::Result<Client> {
    let builder = timeouts.client().user_agent(USER_AGENT);
    match git2::Config::open_default().and_then(|settings| settings.get_string("http.proxy")) {
        Ok(proxy) if proxy.is_empty() => builder.no_proxy(),
        Ok(proxy) => builder.proxy(Proxy::all(proxy)?.no_proxy(reqwest::NoProxy::from_env())),
        Err(_) => builder,
    }
    .build()
}

struct Connection {
    client: Client,
    /// The repository's upload-pack URL after any redirect of the first request. A redirect would turn a POST into a
    /// GET.
    repository: Mutex<Option<Url>>,
}

impl SmartSubtransport for Connection {
    fn action(&self, url: &str, service: Service) -> Result<Box<dyn SmartSubtransportStream>, Error> {
        let mut repository = self.repository.lock().map_err(|_| Error::from_str("an earlier request panicked"))?;
        match (service, repository.as_ref()) {
            (Service::UploadPackLs, _) => {
                let asked = format!("{}/info/refs?service=git-upload-pack", url.trim_end_matches('/'));
                let asked = Url::parse(&asked).map_err(|error| Error::from_str(&error.to_string()))?;
                let response = send(self.client.get(asked.clone()))?;
                // A redirect drops the credentials in the URL. They are restored only for the same origin.
                let mut answered = response.url().clone();
                if answered.origin() == asked.origin() {
                    answered.set_username(asked.username()).and(answered.set_password(asked.password())).ok();
                }
                *repository = answered.join("../git-upload-pack").ok();
                Ok(Box::new(Exchange { request: None, body: Vec::new(), response: Some(response) }))
            }
            (Service::UploadPack, Some(url)) => {
                let request = (self.client.post(url.clone()))
                    .header(CONTENT_TYPE, "application/x-git-upload-pack-request")
                    .header(ACCEPT, "application/x-git-upload-pack-result");
                Ok(Box::new(Exchange { request: Some(request), body: Vec::new(), response: None }))
            }
            _ => Err(Error::from_str("luasf only fetches")),
        }
    }

    fn close(&self) -> Result<(), Error> {
        Ok(())
    }
}

/// One HTTP request. Writes fill its body, and the first read sends it.
struct Exchange {
    request: Option<RequestBuilder>,
    body: Vec<u8>,
    response: Option<Response>,
}

impl Write for Exchange {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.body.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Read for Exchange {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if let Some(request) = self.request.take() {
            let response = send(request.body(std::mem::take(&mut self.body)));
            self.response = Some(response.map_err(|error| io::Error::other(error.message()))?);
        }
        self.response.as_mut().map_or(Ok(0), |response| response.read(buffer))
    }
}

/// Sends `request`. Errors are worded as libgit2's own transport words them, because `git.rs` matches on the text.
fn send(request: RequestBuilder) -> Result<Response, Error> {
    let response = request.send().map_err(to_git_error)?;
    let status = response.status();
    if status.is_success() {
        return Ok(response);
    }
    let code = if status == StatusCode::UNAUTHORIZED { ErrorCode::Auth } else { ErrorCode::GenericError };
    Err(Error::new(code, ErrorClass::Http, format!("unexpected http status code: {}", status.as_u16())))
}

fn to_git_error(error: reqwest::Error) -> Error {
    Error::from_str(&format!("{:#}", anyhow::Error::from(error.without_url())))
}

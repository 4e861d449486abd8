//! A loopback stand-in for GitHub's release API, with its documented quirks and with faults on request.

use std::process::Command;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Instant, SystemTime};

use serde_json::{Value, json};
use tiny_http::{Header, Request, Response, Server};

use super::{Context, Outcome, sha256};

pub const TAG: &str = "v3.1.0.9";
pub const TOKEN: &str = "ghs_standInToken0123456789";
pub const REPOSITORY: &str = "owner/game";
/// Far smaller than GitHub's page size, so that every list is paginated.
const PAGE_SIZE: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Call {
    GetTag,
    ListReleases,
    GetRelease,
    Create,
    Update,
    DeleteRelease,
    ListAssets,
    Upload,
    Download,
    DeleteAsset,
}

#[derive(Clone, Copy, Debug)]
pub enum Fault {
    /// Refuses the request, and echoes its credentials in the message, as some proxies do.
    Refuse(u16),
    /// Carries the request out, but answers 502.
    LoseAnswer,
    /// Carries the request out, but truncates the response.
    CutAnswer,
    RetryAfter,
    QuotaSpent,
    /// Answers 502 and keeps an empty asset.
    LeaveStarter,
    /// Another upload took the name a moment ago.
    NameTaken,
    Corrupt,
    /// Carries the request out, after which someone publishes the draft.
    Publish,
    /// Carries the request out, after which someone adds a line to the draft's text.
    AddNotes,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Asset {
    pub id: u64,
    pub release: u64,
    pub name: String,
    pub state: &'static str,
    pub bytes: Vec<u8>,
}

#[derive(Default)]
pub struct State {
    /// Newest first.
    pub releases: Vec<Value>,
    pub assets: Vec<Asset>,
    pub calls: Vec<(Call, Instant)>,
    /// The tags that have been pushed. Their commits change the workflows, so a workflow's token may not name them.
    pub tags: Vec<String>,
    pub omit_digests: bool,
    /// Where `Link` headers and `upload_url` point.
    pub links_url: String,
    /// Pending faults. Each strikes once, after that many calls of its kind.
    faults: Vec<(Call, usize, Fault)>,
    url: String,
    last_id: u64,
}

struct Answer(u16, Vec<u8>, Vec<(&'static str, String)>);

fn answer(status: u16, body: &Value) -> Answer {
    Answer(status, body.to_string().into_bytes(), Vec::new())
}

pub struct StandIn {
    server: Arc<Server>,
    state: Arc<Mutex<State>>,
    pub url: String,
}

impl StandIn {
    pub fn start() -> Self {
        let server = Arc::new(Server::http("127.0.0.1:0").unwrap());
        let url = format!("http://{}", server.server_addr());
        let state = Arc::new(Mutex::new(State { url: url.clone(), links_url: url.clone(), ..State::default() }));
        let (listener, shared) = (server.clone(), state.clone());
        std::thread::spawn(move || listener.incoming_requests().for_each(|request| serve(&shared, request)));
        Self { server, state, url }
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap()
    }

    /// `luasf release TAG`, pointed at this server.
    pub fn command(&self, context: &Context, arguments: &[&str]) -> Command {
        let mut command = context.command(&[&["release", TAG], arguments].concat());
        command.envs([("GITHUB_API_URL", &*self.url), ("GITHUB_REPOSITORY", REPOSITORY), ("GITHUB_TOKEN", TOKEN)]);
        command
    }

    pub fn release(&self, context: &Context, arguments: &[&str]) -> Outcome {
        let outcome = Outcome::from(self.command(context, arguments).output().unwrap());
        assert!(!format!("{outcome:?}").contains(TOKEN), "the token was printed");
        outcome
    }

    /// Asserts that the tag has one draft, with `count` assets that are those of output/packages, and returns it.
    #[track_caller]
    pub fn assert_finished(&self, context: &Context, count: usize) -> Value {
        let state = self.state();
        let drafts: Vec<&Value> = state.releases.iter().filter(|release| release["tag_name"] == TAG).collect();
        assert_eq!((drafts.len(), state.assets.len()), (1, count));
        assert_eq!(drafts[0]["draft"], true);
        assert!(!is_marked_unfinished(drafts[0]));
        for asset in &state.assets {
            let bytes = fs_err::read(context.path("output/packages").join(&asset.name)).unwrap();
            assert!(
                drafts[0]["id"] == asset.release && asset.state == "uploaded" && asset.bytes == bytes,
                "{}",
                asset.name
            );
            assert!(drafts[0]["body"].as_str().unwrap().contains(&format!("{}  {}\n", sha256(bytes), asset.name)));
        }
        drafts[0].clone()
    }

    /// Asserts that the draft, if there is one, is either complete or marked as unfinished.
    #[track_caller]
    pub fn assert_finished_or_marked(&self, context: &Context, count: usize) {
        if !self.state().releases.iter().all(is_marked_unfinished) {
            self.assert_finished(context, count);
        }
    }

    pub fn forget_all(&self) {
        let mut state = self.state();
        state.releases.clear();
        state.assets.clear();
    }

    /// Makes the `nth` call of a kind from now on fail, counting from 0.
    pub fn inject(&self, call: Call, nth: usize, fault: Fault) {
        let mut state = self.state();
        let when = state.count(call) + nth;
        state.faults.push((call, when, fault));
    }
}

/// Changes a release's text as a person does in GitHub's editor, which saves lines with CRLF.
pub fn edit(release: &mut Value, change: impl FnOnce(&str) -> String) {
    release["body"] = json!(change(&release["body"].as_str().unwrap().replace('\r', "")).replace('\n', "\r\n"));
}

fn is_marked_unfinished(release: &Value) -> bool {
    release["body"].as_str().unwrap().contains("Do not publish")
}

impl Drop for StandIn {
    fn drop(&mut self) {
        self.server.unblock();
    }
}

fn serve(state: &Mutex<State>, mut request: Request) {
    let mut body = Vec::new();
    if request.as_reader().read_to_end(&mut body).is_err() || body.len() != request.body_length().unwrap_or(0) {
        return;
    }
    let Answer(status, body, headers) = state.lock().unwrap().respond(&request, body);
    let mut response = Response::from_data(body).with_status_code(status);
    for (name, value) in headers {
        response.add_header(Header::from_bytes(name, value).unwrap());
    }
    // The client may have been killed.
    let _ = request.respond(response);
}

impl State {
    pub fn count(&self, call: Call) -> usize {
        self.calls.iter().filter(|(made, _)| *made == call).count()
    }

    pub fn writes(&self) -> usize {
        [Call::Create, Call::Update, Call::DeleteRelease, Call::Upload, Call::DeleteAsset]
            .map(|call| self.count(call))
            .iter()
            .sum()
    }

    pub fn add_release(&mut self, mut release: Value) -> Value {
        self.last_id += 1;
        let Self { links_url: url, last_id: id, .. } = &*self;
        release["id"] = json!(id);
        release["html_url"] = json!(format!("{url}/{REPOSITORY}/releases/{id}"));
        release["upload_url"] = json!(format!("{url}/uploads/repos/{REPOSITORY}/releases/{id}/assets{{?name,label}}"));
        self.releases.insert(0, release.clone());
        release
    }

    pub fn add_asset(&mut self, release: u64, name: &str, state: &'static str, bytes: Vec<u8>) -> Value {
        self.last_id += 1;
        self.assets.push(Asset { id: self.last_id, release, name: name.to_owned(), state, bytes });
        self.describe(self.assets.last().unwrap())
    }

    fn describe(&self, asset: &Asset) -> Value {
        let digest = (!self.omit_digests).then(|| format!("sha256:{}", sha256(&asset.bytes)));
        json!({ "id": asset.id, "name": asset.name, "state": asset.state, "size": asset.bytes.len(), "digest": digest })
    }

    fn respond(&mut self, request: &Request, mut body: Vec<u8>) -> Answer {
        let header = |name| request.headers().iter().find(|header| header.field.equiv(name)).map(|h| h.value.as_str());
        let url = reqwest::Url::parse(&format!("{}{}", self.url, request.url())).unwrap();
        let query = |name| url.query_pairs().find(|(key, _)| key == name).map(|(_, value)| value.into_owned());
        let Some((call, id)) = route(request.method().as_str(), url.path()) else {
            return answer(404, &json!({ "message": "Not Found" }));
        };
        let nth = self.count(call);
        self.calls.push((call, Instant::now()));
        if header("Authorization") != Some(&format!("Bearer {TOKEN}")) {
            return answer(401, &json!({ "message": "Bad credentials" }));
        }
        // An older Enterprise Server rejects any other API version.
        if header("X-GitHub-Api-Version") != Some("2022-11-28") {
            return answer(400, &json!({ "message": "Not a supported version" }));
        }
        let fields: Value = serde_json::from_slice(&body).unwrap_or_default();
        if fields.get("target_commitish").is_some() && self.tags.iter().any(|tag| fields["tag_name"] == *tag) {
            return answer(403, &json!({ "message": "Resource not accessible by integration" }));
        }
        if call == Call::Upload && (header("Content-Type").is_none() || header("Content-Length").is_none()) {
            return answer(400, &json!({ "message": "Bad Content-Length or Content-Type" }));
        }
        if call == Call::Download && header("Accept") != Some("application/octet-stream") {
            return answer(200, &json!({ "id": id }));
        }

        let name = query("name").unwrap_or_default();
        let fault = self.faults.iter().find(|fault| (fault.0, fault.1) == (call, nth)).map(|fault| fault.2);
        let limited = |status, headers| Answer(status, br#"{"message":"API rate limit exceeded"}"#.into(), headers);
        match fault {
            Some(Fault::Refuse(status)) => return answer(status, &json!({ "message": format!("No, Bearer {TOKEN}") })),
            Some(Fault::RetryAfter) => return limited(429, vec![("Retry-After", "1".into())]),
            Some(Fault::QuotaSpent) => {
                let reset = SystemTime::UNIX_EPOCH.elapsed().unwrap().as_secs() + 2;
                return limited(
                    403,
                    vec![("X-RateLimit-Remaining", "0".into()), ("X-RateLimit-Reset", reset.to_string())],
                );
            }
            Some(Fault::LeaveStarter | Fault::NameTaken) => drop(self.add_asset(id, &name, "starter", Vec::new())),
            Some(Fault::Corrupt) => body[0] ^= 1,
            _ => {}
        }
        let page = query("page").map_or(1, |page| page.parse().unwrap());
        let mut result = self.perform(call, id, &name, body, (url.path(), page));
        match fault {
            Some(Fault::LoseAnswer | Fault::LeaveStarter) => result = Answer(502, b"<html>".into(), Vec::new()),
            Some(Fault::CutAnswer) => result.1.truncate(result.1.len() / 2),
            Some(Fault::Publish) => self.releases[0]["draft"] = json!(false),
            Some(Fault::AddNotes) => edit(&mut self.releases[0], |text| format!("{text}\nLate notes")),
            _ => {}
        }
        result
    }

    fn perform(&mut self, call: Call, id: u64, name: &str, body: Vec<u8>, page: (&str, usize)) -> Answer {
        let release = self.releases.iter().position(|release| release["id"] == id);
        let asset = self.assets.iter().position(|asset| asset.id == id);
        match (call, release, asset) {
            (Call::GetTag, ..) if self.tags.iter().any(|tag| page.0.ends_with(&format!("/git/ref/tags/{tag}"))) => {
                answer(200, &json!({}))
            }
            (Call::ListReleases, ..) => self.page(&self.releases, page),
            (Call::Create, ..) => answer(201, &self.add_release(serde_json::from_slice(&body).unwrap())),
            (Call::GetRelease, Some(index), _) => answer(200, &self.releases[index]),
            (Call::Update, Some(index), _) => {
                self.releases[index]["tag_name"] = json!("untagged-0123");
                for (key, value) in serde_json::from_slice::<serde_json::Map<_, _>>(&body).unwrap() {
                    self.releases[index][key] = value;
                }
                answer(200, &self.releases[index])
            }
            (Call::DeleteRelease, Some(index), _) => {
                self.releases.remove(index);
                self.assets.retain(|asset| asset.release != id);
                Answer(204, Vec::new(), Vec::new())
            }
            (Call::ListAssets, Some(_), _) => {
                let assets = self.assets.iter().filter(|asset| asset.release == id);
                self.page(&assets.map(|asset| self.describe(asset)).collect::<Vec<_>>(), page)
            }
            (Call::Upload, ..) if self.assets.iter().any(|asset| asset.release == id && asset.name == name) => {
                let errors = json!([{ "field": "name", "code": "already_exists" }]);
                answer(422, &json!({ "message": "Validation Failed", "errors": errors }))
            }
            (Call::Upload, Some(_), _) => answer(201, &self.add_asset(id, name, "uploaded", body)),
            (Call::Download, _, Some(index)) => Answer(200, self.assets[index].bytes.clone(), Vec::new()),
            (Call::DeleteAsset, _, Some(index)) => {
                self.assets.remove(index);
                Answer(204, Vec::new(), Vec::new())
            }
            _ => answer(404, &json!({ "message": "Not Found" })),
        }
    }

    fn page(&self, items: &[Value], (path, page): (&str, usize)) -> Answer {
        let mut result = answer(200, &json!(items.chunks(PAGE_SIZE).nth(page - 1).unwrap_or_default()));
        if items.len() > page * PAGE_SIZE {
            let link = |page, relation| format!("<{}{path}?page={page}>; rel=\"{relation}\"", self.links_url);
            result.2.push(("Link", format!("{}, {}", link(1, "first"), link(page + 1, "next"))));
        }
        result
    }
}

fn route(method: &str, path: &str) -> Option<(Call, u64)> {
    if method == "GET" && path.starts_with(&format!("/repos/{REPOSITORY}/git/ref/tags/")) {
        return Some((Call::GetTag, 0));
    }
    let (service, rest) = path.split_once(&format!("/repos/{REPOSITORY}/releases"))?;
    let parts: Vec<&str> = rest.split('/').skip(1).collect();
    let (call, id) = match (service, method, &parts[..]) {
        ("", "GET", []) => (Call::ListReleases, "0"),
        ("", "POST", []) => (Call::Create, "0"),
        ("", "GET", ["assets", id]) => (Call::Download, *id),
        ("", "DELETE", ["assets", id]) => (Call::DeleteAsset, *id),
        ("", "GET", [id]) => (Call::GetRelease, *id),
        ("", "PATCH", [id]) => (Call::Update, *id),
        ("", "DELETE", [id]) => (Call::DeleteRelease, *id),
        ("", "GET", [id, "assets"]) => (Call::ListAssets, *id),
        ("/uploads", "POST", [id, "assets"]) => (Call::Upload, *id),
        _ => return None,
    };
    Some((call, id.parse().ok()?))
}

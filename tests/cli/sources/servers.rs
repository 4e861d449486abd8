//! Servers on loopback: one that speaks git and serves files, and one that misbehaves.

use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use tiny_http::{Header, Request, Response};

use crate::support::http::Server;

/// Serves the files and repositories under `root`. `tamper` gets each request's URL, and may alter the response.
pub fn serve_with(root: PathBuf, mut tamper: impl FnMut(&str, &mut u16, &mut Vec<u8>) + Send + 'static) -> Server {
    Server::start(move |mut request| {
        let (mut status, kind, mut body) = match answer(&root, &mut request) {
            Some((kind, body)) => (200, kind, body),
            None => (404, "text/plain", Vec::new()),
        };
        tamper(request.url(), &mut status, &mut body);
        let kind = Header::from_bytes("Content-Type", kind).unwrap();
        request.respond(Response::from_data(body).with_status_code(status).with_header(kind)).ok();
    })
}

pub fn serve(root: PathBuf) -> Server {
    serve_with(root, |_, _, _| {})
}

/// Serves `root` to the user `me` with the password `secret`, and redirects `/old/` to `/SFML/`.
pub fn serve_private_and_renamed(root: PathBuf) -> Server {
    Server::start(move |mut request| {
        let is_known = request.headers().iter().any(|header| header.value == "Basic bWU6c2VjcmV0");
        let (status, name, value, body) = match request.url().strip_prefix("/old/") {
            Some(rest) => (301, "Location", format!("/SFML/{rest}"), Vec::new()),
            None if !is_known => (401, "WWW-Authenticate", "Basic realm=\"git\"".to_owned(), Vec::new()),
            None => answer(&root, &mut request).map(|(kind, body)| (200, "Content-Type", kind.into(), body)).unwrap(),
        };
        let header = Header::from_bytes(name, value).unwrap();
        request.respond(Response::from_data(body).with_status_code(status).with_header(header)).ok();
    })
}

/// Answers one request. A proxied request has the host in its URL, which is ignored.
fn answer(root: &Path, request: &mut Request) -> Option<(&'static str, Vec<u8>)> {
    let url = request.url().trim_start_matches("http://").to_owned();
    let (_, path) = url.split_once('/')?;
    if let Some(repository) = path.strip_suffix("/info/refs?service=git-upload-pack") {
        let references = upload_pack(&root.join(repository), &["--advertise-refs"], &[])?;
        let body = [b"001e# service=git-upload-pack\n0000", references.as_slice()].concat();
        Some(("application/x-git-upload-pack-advertisement", body))
    } else if let Some(repository) = path.strip_suffix("/git-upload-pack") {
        let mut wants = Vec::new();
        request.as_reader().read_to_end(&mut wants).ok()?;
        Some(("application/x-git-upload-pack-result", upload_pack(&root.join(repository), &[], &wants)?))
    } else {
        Some(("application/octet-stream", fs_err::read(root.join(path)).ok()?))
    }
}

fn upload_pack(repository: &Path, flags: &[&str], input: &[u8]) -> Option<Vec<u8>> {
    let mut command = Command::new("git");
    command.args(["-c", "uploadpack.allowAnySHA1InWant=true", "upload-pack", "--stateless-rpc"]).args(flags);
    command.arg(repository).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
    let mut child = command.spawn().expect("git must be installed");
    child.stdin.take().unwrap().write_all(input).ok();
    Some(child.wait_with_output().ok()?.stdout).filter(|output| !output.is_empty())
}

/// Answers every request with these bytes, then closes the connection or leaves it hanging. Returns its URL.
pub fn serve_raw(bytes: Vec<u8>, hang: bool) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        let mut hanging: Vec<TcpStream> = Vec::new();
        for mut stream in listener.incoming().flatten() {
            BufReader::new(&stream).lines().map_while(Result::ok).find(String::is_empty);
            stream.write_all(&bytes).ok();
            hanging.extend(hang.then_some(stream));
        }
    });
    url
}

/// A URL that refuses connections. Its port belongs to the client end of the returned connection, so nobody can listen
/// on it.
pub fn refusing() -> (String, (TcpListener, TcpStream)) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let client = TcpStream::connect(listener.local_addr().unwrap()).unwrap();
    (format!("http://{}", client.local_addr().unwrap()), (listener, client))
}

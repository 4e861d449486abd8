//! An HTTP server on loopback.

use std::sync::{Arc, Mutex};

use tiny_http::Request;

/// Serves until it is dropped.
pub struct Server {
    /// `http://127.0.0.1:PORT`
    pub url: String,
    inner: Arc<tiny_http::Server>,
    requests: Arc<Mutex<Vec<String>>>,
}

impl Server {
    /// Calls `handle` for one request after another.
    pub fn start(mut handle: impl FnMut(Request) + Send + 'static) -> Self {
        let inner = Arc::new(tiny_http::Server::http("127.0.0.1:0").unwrap());
        let requests = Arc::new(Mutex::new(Vec::new()));
        let (server, log) = (inner.clone(), requests.clone());
        std::thread::spawn(move || {
            for request in server.incoming_requests() {
                log.lock().unwrap().push(format!("{} {}", request.method(), request.url()));
                handle(request);
            }
        });
        Self { url: format!("http://{}", inner.server_addr()), inner, requests }
    }

    /// Each request so far, as `GET /path`.
    pub fn requests(&self) -> Vec<String> {
        self.requests.lock().unwrap().clone()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.inner.unblock();
    }
}

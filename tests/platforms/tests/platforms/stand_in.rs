//! An HTTP server on loopback that records what it is sent.

use serde_json::Value;
use std::io::Cursor;
use std::sync::{Arc, Mutex};
use tiny_http::Response;

#[derive(Clone, Debug)]
pub struct Seen {
    pub method: String,
    pub path: String,
    pub authorization: String,
    /// The JSON body, or a form's `payload_json`.
    pub json: Value,
    pub raw: String,
}

impl Seen {
    pub fn line(&self) -> String {
        format!("{} {}", self.method, self.path)
    }
}

pub struct StandIn {
    server: Arc<tiny_http::Server>,
    seen: Arc<Mutex<Vec<Seen>>>,
}

impl StandIn {
    /// `answer` gives the status and the body.
    pub fn start(mut answer: impl FnMut(&Seen) -> (u16, String) + Send + 'static) -> Self {
        Self::serve(move |seen| {
            let (status, body) = answer(seen);
            Response::from_string(body).with_status_code(status)
        })
    }

    pub fn serve(
        mut answer: impl FnMut(&Seen) -> Response<Cursor<Vec<u8>>> + Send + 'static,
    ) -> Self {
        let server = Arc::new(tiny_http::Server::http("127.0.0.1:0").unwrap());
        let seen = Arc::new(Mutex::new(Vec::new()));
        let stand_in = Self { server: server.clone(), seen: seen.clone() };
        std::thread::spawn(move || {
            for mut request in server.incoming_requests() {
                let mut raw = String::new();
                request.as_reader().read_to_string(&mut raw).unwrap();
                let payload = raw.split_once("name=\"payload_json\"");
                let payload =
                    payload.and_then(|(_, part)| part.split_once("\r\n\r\n")?.1.lines().next());
                let json = payload.unwrap_or(&raw).parse().unwrap_or_default();
                let (method, path) = (request.method().to_string(), request.url().to_owned());
                let header = request.headers().iter().find(|it| it.field.equiv("authorization"));
                let authorization = header.map(|it| it.value.to_string()).unwrap_or_default();
                let this = Seen { method, path, authorization, json, raw };
                // Locked first, so that a test which sees a request's effect finds the request too.
                let mut seen = seen.lock().unwrap();
                let response = answer(&this);
                seen.push(this);
                drop(seen);
                let _ = request.respond(response);
            }
        });
        stand_in
    }

    pub fn host(&self) -> String {
        self.server.server_addr().to_string()
    }

    pub fn url(&self) -> String {
        format!("http://{}", self.host())
    }

    /// The requests since this was last called.
    pub fn take(&self) -> Vec<Seen> {
        std::mem::take(&mut self.seen.lock().unwrap())
    }
}

impl Drop for StandIn {
    fn drop(&mut self) {
        self.server.unblock();
    }
}

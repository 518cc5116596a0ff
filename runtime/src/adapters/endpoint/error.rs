//! Why an endpoint gave no reply.

use reqwest::StatusCode;
use serde_json::Value;
use std::error::Error;
use std::fmt;

/// How much of an error page is worth reading.
const MAX_SHOWN: usize = 500;

/// Anything shorter is no secret, and hiding it would garble the message.
const MIN_SECRET: usize = 4;

/// Why an [`Endpoint`](super::Endpoint) gave no reply. Its text has the status and the server's
/// own message, and is for the host's log.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct EndpointError {
    status: Option<u16>,
    message: String,
}

impl EndpointError {
    /// The HTTP status, if the server answered.
    pub fn status(&self) -> Option<u16> {
        self.status
    }

    pub(super) fn new(message: impl Into<String>) -> Self {
        Self { status: None, message: message.into() }
    }

    pub(super) fn unreachable(error: reqwest::Error) -> Self {
        let error = error.without_url();
        let causes = std::iter::successors(Some(&error as &dyn Error), |&error| error.source());
        let what =
            if error.is_decode() || error.is_body() { "broke off" } else { "cannot be reached" };
        Self::new(format!("The endpoint {what}: {}", causes.last().unwrap_or(&error)))
    }

    /// As one short line. It is cut last, so that no piece of a secret is left.
    pub(super) fn without<'a>(self, secrets: impl Iterator<Item = &'a str>) -> Self {
        let secrets = secrets.filter(|secret| secret.len() >= MIN_SECRET);
        let text = secrets.fold(self.message, |text, secret| text.replace(secret, "[hidden]"));
        let words =
            text.split(|c: char| c.is_whitespace() || c.is_control()).filter(|it| !it.is_empty());
        let line: String =
            words.flat_map(|word| word.chars().chain([' '])).take(MAX_SHOWN).collect();
        Self { message: line.trim_end().to_owned(), ..self }
    }
}

/// The body of a response, unless it or its status tells of a failure.
pub(super) fn read(status: StatusCode, bytes: &[u8]) -> Result<Value, EndpointError> {
    let failure = |detail: String| EndpointError {
        status: Some(status.as_u16()),
        message: format!("The endpoint answered {status}{detail}"),
    };
    let detail = match serde_json::from_slice::<Value>(bytes) {
        Ok(body)
            if status.is_success()
                && body["error"].is_null()
                && body["choices"][0]["error"].is_null() =>
        {
            return Ok(body);
        }
        Ok(body) => {
            let places = [
                "/error/message",
                "/0/error/message",
                "/choices/0/error/message",
                "/error",
                "/message",
                "/detail",
            ];
            let message = places.iter().find_map(|place| body.pointer(place)?.as_str());
            message.map_or_else(|| body.to_string(), str::to_owned)
        }
        Err(_) if status.is_success() => {
            let text = String::from_utf8_lossy(bytes);
            return Err(failure(format!(
                ", but not in JSON; check its address, and set no field `stream`: {text}"
            )));
        }
        Err(_) => String::from_utf8_lossy(bytes).into_owned(),
    };
    Err(failure(match detail.trim() {
        _ if status.is_redirection() => {
            "; redirects are not followed, so give the address that it leads to.".to_owned()
        }
        "" => ".".to_owned(),
        detail => format!(": {detail}"),
    }))
}

impl fmt::Display for EndpointError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl Error for EndpointError {}

//! One request with its retries, and the response, whole or streamed.

use super::error::{self, EndpointError};
use super::retry::{self, MAX_RETRIES};
use reqwest::{RequestBuilder, Response};
use selfknow::ResponseStream;
use serde_json::Value;
use sse_core::{SseDecoder, SseEvent};
use std::num::NonZeroUsize;
use std::time::Duration;
use tokio::time::Instant;

const MAX_BYTES: usize = 8 << 20;
/// A small JSON value takes many times its size, also in a call's arguments, which are text here.
/// Each needs a comma or a bracket, and no model writes this many tokens in one reply.
const MAX_VALUES: usize = 200_000;

pub(super) type Follow<'a> = &'a mut (dyn FnMut(&str) + Send);

/// Makes the reader for each try, and is told the words.
pub(super) struct Streaming<'a, 'b> {
    pub(super) start: &'a (dyn Fn() -> ResponseStream + Sync),
    pub(super) words: &'a mut Follow<'b>,
}

/// The time that is left until a request fails. A stream that grows starts it anew.
pub(super) struct Patience {
    limit: Duration,
    since: Instant,
    has_grown: bool,
    /// Words that have been handed on cannot be taken back for another try.
    has_spoken: bool,
}

enum Fault {
    /// With the wait before another try.
    Passing(EndpointError, Duration),
    Lasting(EndpointError),
}

impl Patience {
    pub(super) fn new(limit: Duration) -> Self {
        Self { limit, since: Instant::now(), has_grown: false, has_spoken: false }
    }

    fn left(&self) -> Duration {
        self.limit.saturating_sub(self.since.elapsed())
    }

    async fn wait<T>(
        &self,
        attempt: u32,
        step: impl Future<Output = reqwest::Result<T>>,
    ) -> Result<T, Fault> {
        let (left, limit) = (self.left(), self.limit);
        match tokio::time::timeout(left, step).await.ok().filter(|_| !left.is_zero()) {
            Some(Ok(done)) => Ok(done),
            // Where nothing listens, a backup should not be kept waiting.
            Some(Err(cause)) if self.has_spoken || cause.is_connect() || cause.is_builder() => {
                Err(Fault::Lasting(EndpointError::unreachable(cause)))
            }
            Some(Err(cause)) => {
                Err(Fault::Passing(EndpointError::unreachable(cause), retry::usual_wait(attempt)))
            }
            None if self.has_grown => {
                Err(lasting(format!("The endpoint's stream stalled for {limit:?}.")))
            }
            None => Err(lasting(format!("The endpoint gave no reply in {limit:?}."))),
        }
    }
}

pub(super) async fn post(
    request: impl Fn() -> RequestBuilder,
    mut streaming: Option<Streaming<'_, '_>>,
    patience: &mut Patience,
) -> Result<Value, EndpointError> {
    let mut attempt = 0;
    loop {
        match try_once(request(), streaming.as_mut(), patience, attempt).await {
            Ok(body) => return Ok(body),
            Err(Fault::Passing(_, wait)) if attempt < MAX_RETRIES && wait < patience.left() => {
                tokio::time::sleep(wait).await;
            }
            Err(Fault::Passing(error, _) | Fault::Lasting(error)) => return Err(error),
        }
        attempt += 1;
    }
}

async fn try_once(
    request: RequestBuilder,
    streaming: Option<&mut Streaming<'_, '_>>,
    patience: &mut Patience,
    attempt: u32,
) -> Result<Value, Fault> {
    let mut response = patience.wait(attempt, request.send()).await?;
    let status = response.status();
    if let Some(streaming) = streaming.filter(|_| status.is_success()) {
        return read_stream(response, streaming, patience, attempt).await;
    }
    let mut body = Body::default();
    while let Some(chunk) = patience.wait(attempt, response.chunk()).await? {
        body.add(&chunk)?;
    }
    error::read(status, &body.bytes).map_err(|error| {
        match retry::wait(status, response.headers(), &body.bytes, attempt) {
            Some(wait) => Fault::Passing(error, wait),
            None => Fault::Lasting(error),
        }
    })
}

async fn read_stream(
    mut response: Response,
    Streaming { start, words }: &mut Streaming<'_, '_>,
    patience: &mut Patience,
    attempt: u32,
) -> Result<Value, Fault> {
    let mut events = SseDecoder::with_limit(NonZeroUsize::MIN.saturating_add(MAX_BYTES));
    // What no event has taken. That is all of a plain answer, and Gemini's error in mid-stream.
    let (mut stream, mut rest, mut has_events) = (start(), Body::default(), false);
    let mut ending = None;
    while ending.is_none() && !stream.is_over() {
        let next = patience.wait(attempt, response.chunk()).await;
        let chunk = next.as_ref().ok().and_then(Option::as_deref);
        // Some servers leave out the blank line after the last event.
        let mut unread = chunk.unwrap_or(if next.is_ok() { b"\n\n" } else { b"" });
        let (mut untaken, size) = (unread, stream.size());
        while let Some(event) = events.next(&mut unread) {
            if let SseEvent::Message(event) = event.map_err(|_| too_large())? {
                let piece = stream.push(&event.data).map_err(|failure| {
                    let is_passing = ["overloaded_error", "server_error"]
                        .iter()
                        .any(|it| event.data.contains(it));
                    match is_passing && !patience.has_spoken {
                        true => Fault::Passing(
                            EndpointError::new(failure.to_string()),
                            retry::usual_wait(attempt),
                        ),
                        false => lasting(failure),
                    }
                })?;
                patience.has_spoken |= !piece.is_empty();
                words(piece);
                (untaken, rest, has_events) = (unread, Body::default(), true);
            }
        }
        rest.add(untaken)?;
        if stream.size() > size {
            (patience.since, patience.has_grown) = (Instant::now(), true);
        }
        ending = chunk.is_none().then_some(next);
    }
    let read_rest = || error::read(response.status(), &rest.bytes).map_err(Fault::Lasting);
    match (stream.finish(), ending) {
        (Ok(body), _) => Ok(body),
        _ if has_events
            && rest.bytes.trim_ascii_start().starts_with(b"{")
            && read_rest().is_err() =>
        {
            read_rest()
        }
        (_, Some(Err(fault))) => Err(fault),
        _ if !has_events => read_rest(),
        (Err(broken), _) => Err(lasting(broken)),
    }
}

#[derive(Default)]
struct Body {
    bytes: Vec<u8>,
    values: usize,
}

impl Body {
    fn add(&mut self, chunk: &[u8]) -> Result<(), Fault> {
        self.bytes.extend_from_slice(chunk);
        self.values += chunk.iter().filter(|byte| b",[{".contains(byte)).count();
        if self.bytes.len() > MAX_BYTES || self.values > MAX_VALUES {
            Err(too_large())
        } else {
            Ok(())
        }
    }
}

fn too_large() -> Fault {
    lasting(format!(
        "The endpoint's answer is over {} MiB or {MAX_VALUES} values.",
        MAX_BYTES >> 20
    ))
}

fn lasting(message: impl ToString) -> Fault {
    Fault::Lasting(EndpointError::new(message.to_string()))
}

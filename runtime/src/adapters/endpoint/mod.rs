//! A model's API over HTTP.

mod address;
mod error;
mod retry;

pub use error::EndpointError;

use reqwest::header::{AUTHORIZATION, CONTENT_TYPE, HeaderMap, HeaderName, HeaderValue};
use reqwest::{Client, Response, Url, redirect};
use selfknow::{ChatModel, Error, Model, Provider};
use serde_json::Value;
use std::fmt;
use std::time::Duration;
use tokio::time::Instant;

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(120);
const MAX_RETRIES: u32 = 3;
const MAX_RESPONSE_BYTES: usize = 8 << 20;
/// A small JSON value takes many times its size, also in a call's arguments, which are text here.
/// Each needs a comma or a bracket, and no model writes this many tokens in one reply.
const MAX_RESPONSE_VALUES: usize = 200_000;
const ANTHROPIC_VERSION: &str = "2023-06-01";

/// A model at an address, for a [`Chat`](selfknow::Chat) or [`Turn::run`](selfknow::Turn::run). It
/// needs tokio, and is cheap to clone. Its key never appears in an error or in `Debug`, and no redirect is followed.
///
/// ```
/// use selfknow::{Endpoint, Error, Part, View};
///
/// async fn ask(view: &View, endpoint: &Endpoint, question: &str) -> Result<String, Error> {
///     let outcome = view.turn(endpoint.provider()).with_parts([Part::text(question)]).run(endpoint).await?;
///     Ok(outcome.reply().text())
/// }
///
/// let endpoint = Endpoint::new(selfknow::Provider::OpenAiChat, "http://localhost:8080/v1", "NAME");
/// assert!(!format!("{:?}", endpoint.with_key("sk-secret")).contains("secret"));
/// ```
#[derive(Clone)]
pub struct Endpoint {
    provider: Provider,
    url: Result<Url, EndpointError>,
    model: String,
    key: String,
    headers: Vec<(String, String)>,
    timeout: Duration,
    client: Result<Client, EndpointError>,
}

impl Endpoint {
    /// `url` goes up to and includes the API's version, as in `https://HOST/v1`; with only a host,
    /// the provider's usual version is added. There is no default address.
    pub fn new(provider: Provider, url: impl AsRef<str>, model: impl Into<String>) -> Self {
        let model = model.into().trim().to_owned();
        // A redirect would carry the key to an address that the host never named.
        let client = Client::builder().redirect(redirect::Policy::none()).build();
        Self {
            provider,
            url: address::of(provider, url.as_ref(), &model),
            model,
            key: String::new(),
            headers: Vec::new(),
            timeout: DEFAULT_TIMEOUT,
            client: client.map_err(EndpointError::unreachable),
        }
    }

    /// Sets the API key. An empty one is none.
    #[must_use]
    pub fn with_key(self, key: impl AsRef<str>) -> Self {
        Self { key: key.as_ref().trim_start_matches('\u{feff}').trim().to_owned(), ..self }
    }

    /// Sets a header on every request. Its value is kept as secret as the key.
    #[must_use]
    pub fn with_header(mut self, name: impl Into<String>, value: impl Into<String>) -> Self {
        self.headers.push((name.into(), value.into()));
        self
    }

    /// Sets how long one request may take, with all its retries. The default is two minutes.
    #[must_use]
    pub fn with_timeout(self, timeout: Duration) -> Self {
        Self { timeout, ..self }
    }

    /// The format that it speaks.
    pub fn provider(&self) -> Provider {
        self.provider
    }

    /// Finds a malformed address, key or header, with no request. Call it as the bot starts.
    pub fn check(&self) -> Result<(), EndpointError> {
        self.url.clone().and(self.header_map()).map(drop)
    }

    /// Posts one request, with the model's name added, and gives the body of the response.
    ///
    /// Before a retry it waits as `Retry-After` says, or else for half a second, then one, then
    /// two. If the wait would pass the time limit, it fails at once. So does a response of over
    /// 8 MiB or 200,000 values.
    pub async fn send(&self, mut request: Value) -> Result<Value, EndpointError> {
        if let Some(fields) = request.as_object_mut().filter(|_| self.provider != Provider::Gemini)
        {
            fields.entry("model").or_insert_with(|| self.model.as_str().into());
        }
        let late =
            || EndpointError::new(format!("The endpoint gave no reply in {:?}.", self.timeout));
        let sent = tokio::time::timeout(self.timeout, self.post(request.to_string())).await;
        sent.unwrap_or_else(|_| Err(late())).map_err(|error| error.without(self.secrets()))
    }

    async fn post(&self, body: String) -> Result<Value, EndpointError> {
        let (client, url, start) = (self.client.clone()?, self.url.clone()?, Instant::now());
        let mut attempt = 0;
        loop {
            let request = client.post(url.clone()).headers(self.header_map()?).body(body.clone());
            let response = request.send().await.map_err(EndpointError::unreachable)?;
            let (status, wait) = (response.status(), retry::wait(&response, attempt));
            match wait.filter(|it| {
                attempt < MAX_RETRIES && *it < self.timeout.saturating_sub(start.elapsed())
            }) {
                Some(wait) => tokio::time::sleep(wait).await,
                None => return error::read(status, &content(response).await?),
            }
            attempt += 1;
        }
    }

    fn header_map(&self) -> Result<HeaderMap, EndpointError> {
        if !self.key.bytes().all(|byte| byte.is_ascii_graphic()) {
            return Err(EndpointError::new(
                "The key has a space or an odd character in it; copy it again.",
            ));
        }
        let key = match self.provider {
            Provider::Anthropic => ("x-api-key", self.key.clone()),
            Provider::Gemini => ("x-goog-api-key", self.key.clone()),
            _ => (AUTHORIZATION.as_str(), format!("Bearer {}", self.key)),
        };
        let standard = [
            Some((CONTENT_TYPE.as_str(), "application/json")),
            (self.provider == Provider::Anthropic)
                .then_some(("anthropic-version", ANTHROPIC_VERSION)),
            (!self.key.is_empty()).then_some((key.0, &key.1)),
        ];
        let own = self.headers.iter().map(|(name, value)| (name.as_str(), value.trim()));
        let mut headers = HeaderMap::new();
        for (name, value) in standard.into_iter().flatten().chain(own) {
            let (Ok(name), Ok(mut value)) =
                (HeaderName::try_from(name), HeaderValue::try_from(value))
            else {
                return Err(EndpointError::new(
                    "A header has a character that HTTP does not allow; check each `with_header`.",
                ));
            };
            value.set_sensitive(true);
            headers
                .try_insert(name, value)
                .map_err(|_| EndpointError::new("There are too many headers."))?;
        }
        Ok(headers)
    }

    /// What a server may repeat in its error, and a host must not log.
    fn secrets(&self) -> impl Iterator<Item = &str> {
        let headers = self.headers.iter().flat_map(|(_, value)| value.split_whitespace());
        let in_url = self.url.iter().flat_map(|url| {
            let pairs = url.query().into_iter().flat_map(|query| query.split('&'));
            pairs.filter_map(|pair| pair.split('=').next_back()).chain(url.password())
        });
        [self.key.as_str()].into_iter().chain(headers).chain(in_url)
    }
}

async fn content(mut response: Response) -> Result<Vec<u8>, EndpointError> {
    let (mut bytes, mut values) = (Vec::new(), 0);
    while let Some(chunk) = response.chunk().await.map_err(EndpointError::unreachable)? {
        bytes.extend_from_slice(&chunk);
        values += chunk.iter().filter(|byte| b",[{".contains(byte)).count();
        if bytes.len() > MAX_RESPONSE_BYTES || values > MAX_RESPONSE_VALUES {
            let limit = MAX_RESPONSE_BYTES >> 20;
            return Err(EndpointError::new(format!(
                "The endpoint's answer is over {limit} MiB or {MAX_RESPONSE_VALUES} values."
            )));
        }
    }
    Ok(bytes)
}

/// The [`Error`] has the [`EndpointError`] as its source.
impl ChatModel for Endpoint {
    fn provider(&self) -> Provider {
        self.provider
    }

    async fn send(&self, request: Value) -> Result<Value, Error> {
        self.send(request).await.map_err(|cause| match cause.status() {
            Some(400 | 413 | 422) => Error::invalid(&cause).with_source(cause),
            _ => Error::failed(&cause).with_source(cause),
        })
    }
}

impl Model for &Endpoint {
    async fn respond(&mut self, request: Value) -> Result<Value, Error> {
        ChatModel::send(*self, request).await
    }
}

impl fmt::Debug for Endpoint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Endpoint")
            .field("provider", &self.provider)
            .field("host", &self.url.as_ref().ok().and_then(Url::host_str))
            .field("model", &self.model)
            .finish_non_exhaustive()
    }
}

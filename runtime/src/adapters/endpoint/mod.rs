//! A model's API over HTTP.

mod address;
mod audio;
mod error;
mod extras;
mod post;
mod retry;

pub use error::EndpointError;

use address::Addresses;
use post::{Follow, Patience, Streaming, post};
use reqwest::header::{AUTHORIZATION, CONTENT_TYPE, HeaderMap, HeaderName, HeaderValue};
use reqwest::{Client, redirect};
use selfknow::{ChatModel, Error, Fallback, Model, Provider};
use serde_json::Value;
use std::fmt;
use std::sync::{Arc, Mutex};
use std::time::Duration;

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(120);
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
    addresses: Result<Addresses, EndpointError>,
    model: String,
    key: String,
    headers: Vec<(String, String)>,
    timeout: Duration,
    client: Result<Client, EndpointError>,
    refused: Arc<Mutex<extras::Refused>>,
}

impl Endpoint {
    /// `url` goes up to and includes the API's version, as in `https://HOST/v1`; with only a host,
    /// the provider's usual version is added, as it is to any address for Anthropic or Gemini that
    /// has none. There is no default address.
    pub fn new(provider: Provider, url: impl AsRef<str>, model: impl Into<String>) -> Self {
        let model = model.into().trim().to_owned();
        // A redirect would carry the key to an address that the host never named.
        let client = Client::builder().redirect(redirect::Policy::none()).build();
        Self {
            provider,
            addresses: address::of(provider, url.as_ref(), &model),
            model,
            key: String::new(),
            headers: Vec::new(),
            timeout: DEFAULT_TIMEOUT,
            client: client.map_err(EndpointError::unreachable),
            refused: Arc::default(),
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

    /// Sets how long one request may take, with all its retries. The default is two minutes. A
    /// stream may take longer, and fails once it has not grown for this long.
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
        self.addresses.clone().and(self.header_map()).map(drop)
    }

    /// Posts one request, with the model's name added, and gives the body of the response.
    ///
    /// After a dropped connection, 408, 409, 429 or 5xx, it tries up to three times more. It waits as
    /// the server says, or else for half a second, then one, then two. If the wait would pass the time
    /// limit, it fails at once. So does a response of over 8 MiB or 200,000 values.
    ///
    /// Servers disagree on `max_completion_tokens`, so it is sent as `max_tokens` too. If a server
    /// refuses one of the two, `stream` or `stream_options` by name, that is left out from then on.
    pub async fn send(&self, request: Value) -> Result<Value, EndpointError> {
        self.ask(request, None).await
    }

    /// This model, and `backup` for when it fails.
    pub fn or(self, backup: impl Into<Fallback>) -> Fallback {
        Fallback::from(self).or(backup)
    }

    async fn ask(
        &self,
        mut request: Value,
        mut words: Option<Follow<'_>>,
    ) -> Result<Value, EndpointError> {
        let ((client, addresses, headers), provider) = (self.ready()?, self.provider);
        if words.is_some() {
            drop(provider.stream(&mut request));
        }
        let Value::Object(mut fields) = request else {
            return Err(EndpointError::new("A request must be a JSON object."));
        };
        if provider != Provider::Gemini {
            fields.entry("model").or_insert_with(|| self.model.as_str().into());
        }
        let mut fields = extras::written(fields);
        extras::add_old_limit(provider, &mut fields);
        let mut refused = self.refused.lock().map(|it| it.clone()).unwrap_or_default();
        let (mut patience, start) =
            (Patience::new(self.timeout), || provider.stream(&mut Value::Null));
        loop {
            extras::remove(&refused, &mut fields);
            let words = words.as_mut().filter(|_| !refused.contains(&extras::STREAM));
            let streams = words.is_some();
            let url = if streams { &addresses.streamed } else { &addresses.whole };
            let request = || client.post(url.clone()).headers(headers.clone()).body(body(&fields));
            match post(
                request,
                words.map(|words| Streaming { start: &start, words }),
                &mut patience,
            )
            .await
            {
                Err(error) => match extras::blamed(&error, &fields, streams) {
                    Some(field) => refused.push(field),
                    None => return Err(error.without(self.secrets())),
                },
                // Only this shows that the field was at fault.
                Ok(response) => {
                    if let Some(mut known) =
                        self.refused.lock().ok().filter(|_| !refused.is_empty())
                    {
                        *known = refused;
                    }
                    return Ok(response);
                }
            }
        }
    }

    fn ready(&self) -> Result<(Client, Addresses, HeaderMap), EndpointError> {
        Ok((self.client.clone()?, self.addresses.clone()?, self.header_map()?))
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
        let in_url = self.addresses.iter().flat_map(|Addresses { whole: url, .. }| {
            let pairs = url.query().into_iter().flat_map(|query| query.split('&'));
            pairs.filter_map(|pair| pair.split('=').next_back()).chain(url.password())
        });
        [self.key.as_str()].into_iter().chain(headers).chain(in_url)
    }
}

/// The [`Error`] has the [`EndpointError`] as its source.
impl ChatModel for Endpoint {
    fn provider(&self) -> Provider {
        self.provider
    }

    async fn send(&self, request: Value) -> Result<Value, Error> {
        self.ask(request, None).await.map_err(as_error)
    }

    async fn stream(
        &self,
        request: Value,
        words: &mut (dyn FnMut(&str) + Send),
    ) -> Result<Value, Error> {
        self.ask(request, Some(words)).await.map_err(as_error)
    }
}

impl Model for &Endpoint {
    async fn respond(&mut self, request: Value) -> Result<Value, Error> {
        ChatModel::send(*self, request).await
    }

    async fn respond_streaming(
        &mut self,
        request: Value,
        words: &mut (dyn FnMut(&str) + Send),
    ) -> Result<Value, Error> {
        self.stream(request, words).await
    }
}

fn body(fields: &extras::Fields) -> Vec<u8> {
    let size = fields.iter().map(|(name, value)| name.len() + value.get().len() + r#""":,"#.len());
    let mut body = Vec::with_capacity(size.sum::<usize>() + 1);
    // Nothing can fail in writing to memory.
    let _ = serde_json::to_writer(&mut body, fields);
    body
}

fn as_error(cause: EndpointError) -> Error {
    match cause.status() {
        Some(400 | 413 | 422) => Error::invalid(&cause).with_source(cause),
        _ => Error::failed(&cause).with_source(cause),
    }
}

impl fmt::Debug for Endpoint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Endpoint")
            .field("provider", &self.provider)
            .field("host", &self.addresses.as_ref().ok().and_then(|it| it.whole.host_str()))
            .field("model", &self.model)
            .finish_non_exhaustive()
    }
}

//! Slack's Web API. Its payloads stay JSON, so that a field or a block of a new kind breaks nothing.

use super::fault::explained;
use hyper_rustls::{ConfigBuilderExt, HttpsConnectorBuilder};
use reqwest::{Url, redirect};
use rustls::ClientConfig;
use rustls::crypto::{CryptoProvider, ring};
use selfknow::Error;
use serde_json::{Value, json};
use slack_morphism::errors::SlackClientError;
use slack_morphism::prelude::*;
use std::sync::Arc;
use std::time::Duration;
use tokio::time::{sleep, timeout};

pub(super) const TIMEOUT: Duration = Duration::from_secs(30);

const MAX_TRIES: usize = 10;
const WAITS: (Duration, Duration) = (Duration::from_secs(1), Duration::from_secs(3600));
const MAX_REDIRECTS: usize = 5;

pub(super) struct Api {
    client: SlackHyperClient,
    /// For files, which that client cannot download.
    pub(super) http: reqwest::Client,
    pub(super) tls: Arc<ClientConfig>,
    address: Url,
    bot_token: SlackApiToken,
    app_token: SlackApiToken,
}

impl Api {
    pub(super) fn new(address: &str, bot_token: &str, app_token: &str) -> Result<Self, Error> {
        let address = address.trim().trim_end_matches('/');
        let url: Url = address.parse().map_err(|cause| {
            Error::invalid(format_args!("The API's address is no URL: {cause}."))
        })?;
        // rustls panics if it must choose a provider in a program that has two.
        #[allow(
            deprecated,
            reason = "reqwest has built ring already, and a host can install another"
        )]
        let provider = CryptoProvider::get_default()
            .cloned()
            .unwrap_or_else(|| ring::default_provider().into());
        let tls = ClientConfig::builder_with_provider(provider);
        let tls = tls.with_safe_default_protocol_versions().map_err(Error::failed)?;
        let tls = tls.with_webpki_roots().with_no_client_auth();
        let connector = HttpsConnectorBuilder::new().with_tls_config(tls.clone()).https_or_http();
        let connector = SlackClientHyperConnector::from(connector.enable_http1().build());
        let home = url.clone();
        let redirects = redirect::Policy::custom(move |attempt| {
            match is_beside(attempt.url(), &home) && attempt.previous().len() <= MAX_REDIRECTS {
                true => attempt.follow(),
                false => attempt.stop(),
            }
        });
        let http = reqwest::Client::builder()
            .redirect(redirects)
            .read_timeout(TIMEOUT)
            .connect_timeout(TIMEOUT);
        Ok(Self {
            client: SlackClient::new(connector.with_slack_api_url(address)),
            http: http.build().map_err(Error::failed)?,
            tls: Arc::new(tls),
            address: url,
            bot_token: token(bot_token, "bot", "xoxb-", "OAuth & Permissions")?,
            app_token: token(app_token, "app-level", "xapp-", "Basic Information")?,
        })
    }

    pub(super) async fn post(&self, method: &str, body: &Value) -> Result<Value, Error> {
        let session = self.client.open_session(&self.bot_token).http_session_api;
        patiently(method, "bot", || session.http_post(method, body, None)).await
    }

    /// For the methods that take no JSON. Empty values are left out.
    pub(super) async fn get(&self, method: &str, query: &[(&str, &str)]) -> Result<Value, Error> {
        let query =
            Vec::from_iter(query.iter().map(|(key, it)| (*key, (!it.is_empty()).then_some(*it))));
        let session = self.client.open_session(&self.bot_token).http_session_api;
        patiently(method, "bot", || session.http_get(method, &query, None)).await
    }

    /// A new address for a socket.
    pub(super) async fn open_connection(&self) -> Result<Value, Error> {
        let (method, body) = ("apps.connections.open", json!({}));
        let session = self.client.open_session(&self.app_token).http_session_api;
        patiently(method, "app-level", || session.http_post(method, &body, None)).await
    }

    /// Answers a slash command or a click at its `response_url`, which needs no token.
    pub(super) async fn respond(&self, url: &str, body: &Value) -> Result<(), Error> {
        let (url, session) = (self.own(url)?, self.client.open_session(&self.bot_token));
        let context = SlackClientApiCallContext {
            rate_control_params: None,
            token: None,
            tracing_span: &session.http_session_api.span,
            is_sensitive_url: true,
        };
        let send =
            || self.client.http_api.connector.http_post_uri(url.clone(), body, context.clone());
        patiently("a response_url", "bot", send).await.map(drop)
    }

    /// The bot token's scopes, if Slack says. They are in a header, which the client does not give.
    pub(super) async fn scopes(&self) -> Option<String> {
        let url = format!("{}/auth.test", self.address.as_str().trim_end_matches('/'));
        let response = self.signed(&url).ok()?.send().await.ok()?;
        Some(response.headers().get("x-oauth-scopes")?.to_str().ok()?.to_owned())
    }

    /// A request that carries the bot token.
    pub(super) fn signed(&self, url: &str) -> Result<reqwest::RequestBuilder, Error> {
        Ok(self.http.get(self.own(url)?).bearer_auth(&self.bot_token.token_value.0))
    }

    /// A file from another service has that service's address, and anyone can share one.
    pub(super) fn own(&self, url: &str) -> Result<Url, Error> {
        let url = url.parse().ok().filter(|url| is_beside(url, &self.address));
        url.ok_or_else(|| Error::refused("It is not kept on Slack."))
    }
}

/// Whether it is on the API's host or below it, as `files.slack.com` is below `slack.com`.
fn is_beside(url: &Url, api: &Url) -> bool {
    let is_below =
        url.domain().zip(api.domain()).is_some_and(|(own, api)| own.ends_with(&format!(".{api}")));
    (url.host() == api.host() || is_below)
        && url.scheme() == api.scheme()
        && url.port() == api.port()
}

fn token(given: &str, name: &str, mark: &str, page: &str) -> Result<SlackApiToken, Error> {
    let given = given.trim_start_matches('\u{feff}').trim();
    // A token that is rotated has `xoxe.` before its mark.
    let is_marked = given.trim_start_matches("xoxe.").starts_with(mark);
    match is_marked && given.bytes().all(|byte| byte.is_ascii_graphic()) {
        true => Ok(SlackApiToken::new(given.to_owned().into())),
        false => Err(Error::invalid(format_args!(
            "The {name} token must be one word that starts with `{mark}`. Copy it from \"{page}\" in the app's settings."
        ))),
    }
}

/// Waits out each rate limit.
async fn patiently<F>(method: &str, token: &str, send: impl Fn() -> F) -> Result<Value, Error>
where
    F: Future<Output = ClientResult<Value>>,
{
    for _ in 0..MAX_TRIES {
        let late = |_| Error::failed(format_args!("Slack did not answer {method} in time."));
        match timeout(TIMEOUT, send()).await.map_err(late)? {
            Err(SlackClientError::RateLimitError(limit)) => {
                sleep(limit.retry_after.unwrap_or_default().clamp(WAITS.0, WAITS.1)).await;
            }
            answer => return answer.map_err(|cause| explained(method, token, &cause)),
        }
    }
    Err(Error::failed(format_args!("Slack's rate limit for {method} did not end.")))
}

#[test]
fn only_slacks_own_hosts_are_beside_its_api() {
    let is_own =
        |url: &str| is_beside(&url.parse().unwrap(), &"https://slack.com/api".parse().unwrap());
    assert!(["https://slack.com/a", "https://FILES.slack.com:443/a"].into_iter().all(is_own));
    let others = [
        "http://files.slack.com/a",
        "https://files.slack.com:8443/a",
        "https://notslack.com/a",
        "https://slack.com.example/a",
        "https://files.slack.com@example.com/a",
    ];
    assert!(!others.into_iter().any(is_own));
}

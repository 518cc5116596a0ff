//! Where each provider takes its requests.

use super::EndpointError;
use reqwest::Url;
use selfknow::Provider;

const TRANSCRIPTIONS: &str = "/audio/transcriptions";

#[derive(Clone)]
pub(super) struct Addresses {
    pub(super) whole: Url,
    pub(super) streamed: Url,
    pub(super) transcriptions: Url,
}

/// The errors do not repeat the address, which may hold a key, or be one by mistake.
pub(super) fn of(provider: Provider, base: &str, model: &str) -> Result<Addresses, EndpointError> {
    let url = Url::parse(base).ok().filter(|url| ["http", "https"].contains(&url.scheme()));
    let url = url.ok_or_else(|| {
        EndpointError::new(
            "The endpoint's address must be a URL that starts with https:// or http://.",
        )
    })?;
    let (version, ending) = match provider {
        _ if model.is_empty() => return Err(EndpointError::new("The model's name is empty.")),
        Provider::OpenAiResponses => ("/v1", "/responses".to_owned()),
        Provider::Anthropic => ("/v1", "/messages".to_owned()),
        Provider::Gemini => {
            let collection = if model.contains('/') { "" } else { "models/" };
            ("/v1beta", format!("/{collection}{model}:generateContent"))
        }
        _ => ("/v1", "/chat/completions".to_owned()),
    };
    let streamed_ending = ending.replace(":generateContent", ":streamGenerateContent");
    let path = url.path().trim_end_matches('/');
    // People paste the whole address as often as its start.
    let whole = [&ending, &streamed_ending, TRANSCRIPTIONS]
        .into_iter()
        .find_map(|it| path.strip_suffix(it));
    // The SDKs of these add the version themselves, so vendors publish their addresses without it.
    let adds_version = matches!(provider, Provider::Anthropic | Provider::Gemini);
    let start = match whole {
        Some(start) => start.to_owned(),
        None if path.is_empty() || (adds_version && !has_version(provider, path)) => {
            format!("{path}{version}")
        }
        None => path.to_owned(),
    };
    let at = |ending: &str| {
        let mut url = url.clone();
        url.set_path(&format!("{start}{ending}"));
        url
    };
    let mut streamed = at(&streamed_ending);
    if provider == Provider::Gemini && !url.query_pairs().any(|(key, _)| key == "alt") {
        streamed.query_pairs_mut().append_pair("alt", "sse");
    }
    Ok(Addresses { whole: at(&ending), streamed, transcriptions: at(TRANSCRIPTIONS) })
}

/// A gateway may have a version of its own earlier in the path. Vertex has Gemini's there.
fn has_version(provider: Provider, path: &str) -> bool {
    let is_version = |part: &str| {
        part.strip_prefix('v').is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
    };
    let reach = if provider == Provider::Gemini { usize::MAX } else { 1 };
    path.rsplit('/').take(reach).any(is_version)
}

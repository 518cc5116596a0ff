//! Where each provider takes its requests.

use super::EndpointError;
use reqwest::Url;
use selfknow::Provider;

/// The errors do not repeat the address, which may hold a key, or be one by mistake.
pub(super) fn of(provider: Provider, base: &str, model: &str) -> Result<Url, EndpointError> {
    let url = Url::parse(base).ok().filter(|url| ["http", "https"].contains(&url.scheme()));
    let mut url = url.ok_or_else(|| {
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
    // People paste the whole address as often as its start.
    let path = url.path().trim_end_matches('/');
    let start = if path.is_empty() { version } else { path.strip_suffix(&ending).unwrap_or(path) };
    url.set_path(&format!("{start}{ending}"));
    Ok(url)
}

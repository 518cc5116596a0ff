//! Downloads a model's files. The hub's own client would bring a C library with it.

use super::model::FILES;
use crate::text::quoted;
use reqwest::blocking::Client;
use std::error::Error;
use std::path::{Path, PathBuf};
use std::time::Duration;

const HUB: &str = "https://huggingface.co";

/// How long the hub may be silent.
const PATIENCE: Duration = Duration::from_secs(300);

/// The folder that has the model.
pub(super) fn fetch(name: &str) -> Result<PathBuf, String> {
    let (owner, model) =
        name.trim().split_once('/').unwrap_or(("sentence-transformers", name.trim()));
    let is_plain = |part: &str| {
        part.starts_with(|c: char| c.is_ascii_alphanumeric())
            && part.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
    };
    if !is_plain(owner) || !is_plain(model) {
        return Err(format!(
            "{} is not the name of a model; give one such as `sentence-transformers/all-MiniLM-L6-v2`, or load a folder.",
            quoted(name)
        ));
    }
    let cache = dirs::cache_dir()
        .ok_or("This user has no cache folder; download the model, and load its folder.")?;
    let folder = cache.join("selfknow/models").join(owner).join(model);
    let hub = std::env::var("HF_ENDPOINT").unwrap_or_else(|_| HUB.to_owned());
    for file in FILES.iter().filter(|file| !folder.join(file).exists()) {
        let url = format!("{}/{owner}/{model}/resolve/main/{file}", hub.trim_end_matches('/'));
        // The blocking client must not be used on an async runtime's thread.
        let outcome =
            std::thread::scope(|scope| scope.spawn(|| download(&url, &folder.join(file))).join());
        outcome.unwrap_or_else(|_| Err("the download crashed".into())).map_err(|cause| {
            let status = cause.downcast_ref().and_then(reqwest::Error::status);
            let cause =
                std::iter::successors(Some(&*cause as &dyn Error), |&it| it.source()).last();
            let cause = cause.map(ToString::to_string).unwrap_or_default();
            let mend = match status.map(|status| status.as_u16()) {
                Some(401 | 403 | 404) => "check that it names a public sentence-transformers model",
                _ => "try again, or download it another way and load its folder",
            };
            format!(
                "The model `{owner}/{model}` could not be downloaded from {url}: {cause}; {mend}."
            )
        })?;
    }
    Ok(folder)
}

/// The file appears whole, or not at all.
fn download(url: &str, path: &Path) -> Result<(), Box<dyn Error + Send + Sync>> {
    let response = Client::builder().timeout(PATIENCE).build()?.get(url).send()?;
    let mut body = response.error_for_status().map_err(reqwest::Error::without_url)?;
    let folder = path.parent().unwrap_or(path);
    std::fs::create_dir_all(folder)?;
    let mut partial = tempfile::NamedTempFile::new_in(folder)?;
    std::io::copy(&mut body, &mut partial)?;
    partial.persist(path)?;
    Ok(())
}

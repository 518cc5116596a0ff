//! Fetches a file from Discord. serenity's own download has no limit, and takes an error page for
//! the file.

use std::time::Duration;

const TIME_LIMIT: Duration = Duration::from_secs(30);

pub(super) async fn download(limit: u64, url: String) -> Result<Vec<u8>, String> {
    // The URL is signed, so it stays out of messages.
    let cause = |error: reqwest::Error| error.without_url().to_string();
    let client = reqwest::Client::builder().timeout(TIME_LIMIT).build().map_err(cause)?;
    let response = client.get(url).send().await.and_then(reqwest::Response::error_for_status);
    let (mut response, mut bytes) = (response.map_err(cause)?, Vec::new());
    while let Some(chunk) = response.chunk().await.map_err(cause)? {
        bytes.extend_from_slice(&chunk);
        if bytes.len() as u64 > limit {
            return Err(format!("it is over the limit of {limit} bytes"));
        }
    }
    Ok(bytes)
}

//! When to send a request again.

use reqwest::header::RETRY_AFTER;
use reqwest::{Response, StatusCode};
use std::time::{Duration, SystemTime};

const FIRST_WAIT: Duration = Duration::from_millis(500);

/// `None` if another try would not help.
pub(super) fn wait(response: &Response, attempt: u32) -> Option<Duration> {
    let status = response.status();
    if status != StatusCode::TOO_MANY_REQUESTS && !status.is_server_error() {
        return None;
    }
    let stated = response.headers().get(RETRY_AFTER).and_then(|value| value.to_str().ok());
    let stated = stated.and_then(|text| match text.trim().parse() {
        Ok(seconds) => Duration::try_from_secs_f64(seconds).ok(),
        Err(_) => {
            let date = httpdate::parse_http_date(text).ok()?;
            Some(date.duration_since(SystemTime::now()).unwrap_or_default())
        }
    });
    Some(stated.unwrap_or(FIRST_WAIT * 2_u32.pow(attempt.min(5))))
}

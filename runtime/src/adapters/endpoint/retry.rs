//! When to send a request again.

use reqwest::StatusCode;
use reqwest::header::{HeaderMap, RETRY_AFTER};
use serde_json::Value;
use std::time::{Duration, SystemTime};

pub(super) const MAX_RETRIES: u32 = 3;

const FIRST_WAIT: Duration = Duration::from_millis(500);

pub(super) fn usual_wait(attempt: u32) -> Duration {
    FIRST_WAIT * 2_u32.pow(attempt.min(MAX_RETRIES))
}

/// `None` if another try would not help.
pub(super) fn wait(
    status: StatusCode,
    headers: &HeaderMap,
    body: &[u8],
    attempt: u32,
) -> Option<Duration> {
    let header = |name: &str| headers.get(name)?.to_str().ok().map(str::trim);
    let may_help = match header("x-should-retry") {
        Some("true") => true,
        Some("false") => false,
        _ => status.is_server_error() || [408, 409, 429].contains(&status.as_u16()),
    };
    let in_millis = || header("retry-after-ms").and_then(seconds).map(|wait| wait / 1000);
    let in_header = || {
        let text = header(RETRY_AFTER.as_str())?;
        let date = || httpdate::parse_http_date(text).ok();
        seconds(text)
            .or_else(|| Some(date()?.duration_since(SystemTime::now()).unwrap_or_default()))
    };
    let stated = || in_millis().or_else(in_header).or_else(|| in_body(body));
    may_help.then(|| stated().unwrap_or(usual_wait(attempt)))
}

/// Gemini's, which its compatible server wraps in a list.
fn in_body(body: &[u8]) -> Option<Duration> {
    let body: Value = serde_json::from_slice(body).ok()?;
    let details = body.get(0).unwrap_or(&body)["error"]["details"].as_array()?;
    details.iter().find_map(|detail| seconds(detail["retryDelay"].as_str()?.strip_suffix('s')?))
}

fn seconds(text: &str) -> Option<Duration> {
    Duration::try_from_secs_f64(text.parse().ok()?).ok()
}

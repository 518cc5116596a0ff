//! Slack's refusals, in words that say how to mend them.

use super::text;
use selfknow::Error;
use serde_json::Value;
use slack_morphism::errors::SlackClientError;

/// Those that no second try mends.
const BAD_TOKEN: [&str; 7] = [
    "account_inactive",
    "invalid_auth",
    "not_allowed_token_type",
    "not_authed",
    "team_disabled",
    "token_expired",
    "token_revoked",
];

/// A refusal that will last is [`Error::invalid`]. `token` is "bot" or "app-level".
pub(super) fn explained(method: &str, token: &str, cause: &SlackClientError) -> Error {
    let refusal = match cause {
        SlackClientError::ApiError(refusal) => refusal,
        SlackClientError::HttpError(error) => {
            return Error::failed(format_args!(
                "Slack answered {method} with {}.",
                error.status_code
            ));
        }
        other => return Error::failed(format_args!("Slack's {method} failed: {other}")),
    };
    let body: Value =
        refusal.http_response_body.as_deref().and_then(|it| it.parse().ok()).unwrap_or_default();
    match refusal.code.as_str() {
        "missing_scope" => Error::invalid(format_args!(
            "Slack refused {method}, as the {token} token lacks the scope `{}`. {}",
            text(&body["needed"]),
            if token == "bot" { ADD_SCOPES } else { "Make a new token that has it." }
        )),
        code if BAD_TOKEN.contains(&code) => Error::invalid(format_args!(
            "Slack refused the {token} token with `{code}`. Copy it again from the app's settings."
        )),
        code => Error::failed(format_args!("Slack refused {method} with `{code}`.")),
    }
}

pub(super) const ADD_SCOPES: &str =
    "Paste the bot's manifest into the app's settings, and install the app again.";

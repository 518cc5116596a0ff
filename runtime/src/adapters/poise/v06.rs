//! poise 0.6.

use poise06 as poise;
use serenity::all::CreateAutocompleteResponse;

#[path = "version/mod.rs"]
mod version;

/// What an autocomplete callback returns.
type Suggested = Result<CreateAutocompleteResponse, poise::SlashArgError>;

fn suggested(response: CreateAutocompleteResponse) -> Suggested {
    Ok(response)
}

#[cfg(all(feature = "endpoint", feature = "serenity012"))]
use poise::parse_invocation;

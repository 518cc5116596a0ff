//! poise 0.7.

use poise07 as poise;
use serenity::all::CreateAutocompleteResponse;

#[allow(clippy::duplicate_mod, reason = "one implementation serves each version")]
#[path = "version/mod.rs"]
mod version;

/// What an autocomplete callback returns.
type Suggested = CreateAutocompleteResponse;

fn suggested(response: CreateAutocompleteResponse) -> Suggested {
    response
}

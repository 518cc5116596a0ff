//! poise 0.6.

use poise06 as poise;
use poise06::parse_invocation;
use serenity::all::{CreateAutocompleteResponse, Permissions, UserId};

#[path = "version/mod.rs"]
mod version;

/// What an autocomplete callback returns.
type Suggested = Result<CreateAutocompleteResponse, poise::SlashArgError>;

fn suggested(response: CreateAutocompleteResponse) -> Suggested {
    Ok(response)
}

fn granted_in_dm() -> Permissions {
    Permissions::all()
}

fn bot_id<U, E>(framework: poise::FrameworkContext<'_, U, E>) -> UserId {
    framework.bot_id
}

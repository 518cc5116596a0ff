//! poise 0.7.

use poise07 as poise;
use serenity::all::{CreateAutocompleteResponse, Permissions, UserId};

#[allow(clippy::duplicate_mod, reason = "one implementation serves each version")]
#[path = "version/mod.rs"]
mod version;

/// What an autocomplete callback returns.
type Suggested = CreateAutocompleteResponse;

fn suggested(response: CreateAutocompleteResponse) -> Suggested {
    response
}

fn granted_in_dm() -> Permissions {
    Permissions::dm_permissions()
}

fn bot_id<U, E>(framework: poise::FrameworkContext<'_, U, E>) -> UserId {
    framework.bot_id()
}

/// With the parameters that it has in 0.6.
fn parse_invocation<'a, U: Send + Sync, E>(
    framework: poise::FrameworkContext<'a, U, E>,
    _: &serenity::all::Context,
    message: &'a serenity::all::Message,
    trigger: poise::MessageDispatchTrigger,
    data: &'a tokio::sync::Mutex<Box<dyn std::any::Any + Send + Sync>>,
    parents: &'a mut Vec<&'a poise::Command<U, E>>,
) -> impl Future<Output = Result<Option<poise::PrefixContext<'a, U, E>>, poise::FrameworkError<'a, U, E>>>
{
    poise::parse_invocation(framework, message, trigger, data, parents)
}

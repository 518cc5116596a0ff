//! Discord's application commands as plain JSON, for serenity, twilight or any other client.
//!
//! [`commands`] gives the body that registers them. An [`Interaction`] reads what Discord sends,
//! runs the command and words each [`Response`]. Nothing here opens a connection.
//!
//! ```
//! use selfknow::discord::Interaction;
//!
//! /// Check that the bot is awake.
//! #[selfknow::command]
//! fn ping() -> &'static str { "Pong." }
//!
//! # pollster::block_on(async {
//! let bot = selfknow::Bot::builder().include(selfknow::module!()).build()?;
//! let sent = serde_json::json!({
//!     "type": 2, "id": "1", "application_id": "2", "token": "abc",
//!     "user": { "id": "3", "username": "ada" },
//!     "data": { "type": 1, "name": "ping" },
//! });
//! let interaction = Interaction::read(&sent)?.expect("a command");
//! let outcome = interaction.run(&bot.view(interaction.caller())).await;
//! let responses = interaction.respond(outcome);
//! assert_eq!(responses[0].path(), "interactions/1/abc/callback");
//! assert_eq!(responses[0].body()["data"]["content"], "Pong.");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! # }).unwrap();
//! ```

mod arguments;
mod interaction;
mod messages;
mod payload;
mod registration;
mod response;
mod rich;
mod room;

pub use interaction::Interaction;
pub use messages::{UPLOAD_LIMIT, message_bodies};
pub use registration::commands;
pub use response::{DEFER_AFTER, Response};
pub use room::{room_key, room_traits};

/// Discord's numbers for the types of command.
mod command_type {
    pub(super) const SLASH: u8 = 1;
    pub(super) const USER_MENU: u8 = 2;
    pub(super) const MESSAGE_MENU: u8 = 3;
}

/// Discord's numbers for the types of option.
mod option_type {
    use crate::entry::param::ParamKind;

    pub(super) const SUBCOMMAND: u8 = 1;
    pub(super) const GROUP: u8 = 2;

    pub(super) fn of(kind: ParamKind) -> u8 {
        match kind {
            ParamKind::Text | ParamKind::Json => 3,
            ParamKind::Integer => 4,
            ParamKind::Boolean => 5,
            ParamKind::User => 6,
            ParamKind::Channel => 7,
            ParamKind::Role => 8,
            ParamKind::Number => 10,
            ParamKind::File => 11,
        }
    }
}

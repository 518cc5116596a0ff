//! Every client here is pointed at a stand-in on loopback, and at nothing else.

#[path = "../../../../examples/demo-bot/src"]
mod demo {
    pub mod music;

    pub const ENTRIES: selfknow::Module = selfknow::module!();
}
#[path = "../../../../examples/demo-bot/src/shared.rs"]
mod shared;

mod clicks;
mod commands;
mod conversations;
mod crashes;
mod discord_fixtures;
mod discord_interactions;
mod discord_registration;
mod redb_file;
mod several_processes;
mod slack_manifest;
#[allow(dead_code, reason = "the rooms' tests use the rest")]
mod stand_in;
mod telegram_names;
mod with_serenity;
mod with_serenity_chat;
mod with_teloxide;
mod with_twilight;

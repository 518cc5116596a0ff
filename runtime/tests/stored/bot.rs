//! The bot for which the samples were written. Its names and words are in them, so keep them.

use selfknow::{Attachment, Bot, Builder, Button, Caller, Embed, Reply};

/// Keep the club's notes.
#[selfknow::group]
struct Notes;

/// Save a copy of the notes.
#[selfknow::tool]
fn backup() -> Reply {
    Reply::new("Saved.")
        .with_file(Attachment::new("notes.bin", [0, 255]))
        .with_embed(Embed::new().with_title("Backup").with_field("Files", "1"))
        .with_button(Button::new("Help", "/help"))
}

/// Erase old notes.
#[selfknow::command(tool, confirm, guild_only)]
fn erase(
    /// How old they must be.
    #[range(1, 365)]
    days: u32,
) -> String {
    format!("Erased the notes of over {days} days.")
}

/// Replace the notes with a file.
#[selfknow::command(confirm)]
fn restore(
    /// A saved copy.
    file: Attachment,
) -> String {
    format!("Restored {:?} from {}.", file.bytes(), file.name())
}

/// Claim today's points.
#[selfknow::command(cooldown(1, "1d"))]
fn daily() {}

/// Playlists (the first {max_songs} songs)
#[selfknow::attachment(extensions("m3u"))]
fn playlist(
    /// Songs read.
    #[default(9)]
    _max_songs: u8,
) {
}

pub fn builder() -> Builder {
    Bot::builder().include(selfknow::module!())
}

pub fn caller() -> Caller {
    Caller::in_guild("1001", "42").with_channel("7")
}

//! The manifest and the reference. `manifest-v1.json` is a stored format: only add to it.

use crate::{assert_omits, assert_says, builder};

/// Listen together.
///
/// The buttons skip and pause.
#[selfknow::group(guild_only)]
struct Music;

#[derive(serde::Deserialize, schemars::JsonSchema)]
struct Song {
    /// What it is called.
    title: String,
    /// Who plays it.
    artist: Option<String>,
}

/// Set how loud it is.
#[selfknow::command(aliases("vol"), roles("DJ"))]
fn volume(
    /// From silent to full.
    #[range(0, 100)]
    #[default(50)]
    _percent: u8,
) {
}

/// Queue a song.
#[selfknow::tool(agents("reply"))]
fn enqueue(
    /// What to play.
    song: Song,
) -> String {
    song.artist.unwrap_or(song.title)
}

/// Playlists ({max_songs} songs)
#[selfknow::attachment(extensions("m3u"))]
fn playlist(
    /// Songs read.
    #[default(9)]
    _max_songs: u8,
) {
}

/// Nothing happens.
#[selfknow::command(hidden)]
fn xyzzy() {}

/// Some features turn on serde_json's `preserve_order`, so this runs both with it and without.
#[test]
fn the_manifest_is_these_bytes() {
    let manifest = builder(selfknow::module!()).build().unwrap().manifest();
    assert_eq!(manifest, include_str!("manifest-v1.json").replace("\r\n", "\n"));
}

#[test]
fn the_reference_has_all_but_what_is_hidden() {
    let docs = builder(selfknow::module!()).build().unwrap().docs();
    assert_says(&docs, &["## music", "The buttons", "/volume [percent]", "DJ role", "9 songs"]);
    assert_omits(&docs, &["xyzzy", "unavailable"]);
}

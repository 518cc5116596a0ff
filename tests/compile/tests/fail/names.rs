/// Play a song.
#[selfknow::command(name = "Play", aliases("p!"))]
fn play() {}

/// Play a song.
#[selfknow::command(name = "/play")]
fn slashed() {}

/// Play a song.
#[selfknow::command]
fn play_the_song_that_was_asked_for_last() {}

/// Empty the queue.
#[selfknow::command(name = "music queue clear all")]
fn clear() {}

/// Skip a song.
#[selfknow::tool(name = "music.skip")]
fn skip() {}

/// Play a song.
#[selfknow::command(tool)]
fn 播放() {}

/// Find a place.
#[selfknow::tool]
fn find(
    /// How big it is.
    größe: u32,
) -> String {
    größe.to_string()
}

fn main() {}

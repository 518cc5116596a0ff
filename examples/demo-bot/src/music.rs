//! Free functions that take their state by reference.

use crate::shared::{Shared, numbered, say, take};
use schemars::JsonSchema;
use selfknow::{Choice, Context, Embed, Json, Reply, View, command, group, tool};
use serde::Serialize;

/// Listen together.
///
/// The first song in the queue is the one that is playing. `/queue show` lists what is next.
#[group(guild_only, keywords("song", "track", "audio"))]
struct Music;

pub struct Player(Shared<Deck>);

#[derive(Clone, Default, Serialize, JsonSchema)]
struct Deck {
    /// The first is playing.
    songs: Vec<String>,
    paused: bool,
    volume: u8,
    repeat: Repeat,
}

#[derive(Choice, Clone, Copy, Default, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Repeat {
    #[default]
    Off,
    Song,
    Queue,
}

impl Player {
    pub fn with_queue(songs: impl IntoIterator<Item = &'static str>) -> Self {
        let player = Self(Shared::default());
        let songs = songs.into_iter().map(str::to_owned).collect();
        *player.0.lock() = Deck { songs, volume: 50, ..Deck::default() };
        player
    }
}

const LIBRARY: [&str; 5] = ["Blue Train", "Bolero", "Clair de lune", "Maple Leaf Rag", "Naima"];

async fn titles(_: &Context, typed: &str) -> Vec<&'static str> {
    LIBRARY
        .into_iter()
        .filter(|title| title.to_lowercase().contains(&typed.to_lowercase()))
        .collect()
}

/// Play a song, or add it to the queue.
#[command(tool = "play_song", aliases("p"), keywords("播放"))]
#[example("/play blue train")]
fn play(
    player: &Player,
    view: &View,
    /// A link, or words to search for.
    #[length(1, 200)]
    #[autocomplete(titles)]
    query: &str,
    /// Put it at the front of the queue.
    #[default(false)]
    next: bool,
) -> String {
    let (songs, song) = (&mut player.0.lock().songs, query);
    let place = if next { songs.len().min(1) } else { songs.len() };
    songs.insert(place, query.to_owned());
    match place {
        0 => say!(view, "Now playing: {song}", song),
        _ => say!(view, "Queued at place {place}: {song}", place, song),
    }
}

/// Skip the current song.
///
/// The next one in the queue then starts by itself.
#[command(tool = "skip_song", cooldown(3, "1m"))]
fn skip(player: &Player, view: &View) -> Result<String, String> {
    let mut deck = player.0.lock();
    let skipped = take(&mut deck.songs, 1).ok_or_else(|| say!(view, "Nothing is playing."))?;
    match deck.repeat {
        Repeat::Off => {}
        Repeat::Song => deck.songs.insert(0, skipped.clone()),
        Repeat::Queue => deck.songs.push(skipped.clone()),
    }
    Ok(match deck.songs.first() {
        Some(song) => say!(view, "Skipped {skipped}. Now playing: {song}", skipped, song),
        None => say!(view, "Skipped {skipped}. The queue is empty.", skipped),
    })
}

/// Pause the music, or start it again.
#[command(aliases("resume"))]
fn pause(player: &Player, view: &View) -> String {
    let mut deck = player.0.lock();
    deck.paused = !deck.paused;
    if deck.paused { say!(view, "Paused.") } else { say!(view, "Playing again.") }
}

/// Stop the music and empty the queue.
#[command(tool = "stop_music", roles("DJ"), destructive, confirm)]
fn stop(player: &Player, view: &View) -> String {
    let count = std::mem::take(&mut player.0.lock().songs).len();
    say!(view, "Stopped. Songs removed: {count}.", count)
}

/// Set how loud the music is.
#[command(tool = "set_volume", keywords("louder", "quieter", "turn down"))]
fn volume(
    player: &Player,
    view: &View,
    /// From silent to full.
    #[range(0, 100)]
    percent: u8,
) -> String {
    let before = std::mem::replace(&mut player.0.lock().volume, percent);
    say!(view, "Volume is {percent}%, from {before}%.", percent, before)
}

/// Choose what starts again when it ends.
#[command(aliases("loop"))]
fn repeat(
    player: &Player,
    view: &View,
    /// What to repeat.
    #[default(Repeat::Song)]
    mode: Repeat,
) -> String {
    player.0.lock().repeat = mode;
    match mode {
        Repeat::Off => say!(view, "Nothing repeats."),
        Repeat::Song => say!(view, "The song repeats."),
        Repeat::Queue => say!(view, "The queue repeats."),
    }
}

/// List what is playing and what is next.
#[command(name = "queue show")]
fn show_queue(player: &Player, view: &View) -> String {
    match player.0.lock().songs.split_first() {
        Some((song, next)) => {
            let next = numbered(next, &say!(view, "Nothing is next."));
            say!(view, "Now playing: {song}", song) + "\n" + &next
        }
        None => say!(view, "Nothing is playing."),
    }
}

/// Show the player, with its controls.
#[command(buttons("Pause" = "/pause", "Skip" = "/skip", "Stop" = "/stop"))]
fn player(player: &Player, view: &View) -> Reply {
    let deck = player.0.lock();
    let card = Embed::new().with_title(
        deck.songs.first().cloned().unwrap_or_else(|| say!(view, "Nothing is playing")),
    );
    Reply::default().with_embed(card.with_field(say!(view, "Volume"), format!("{}%", deck.volume)))
}

/// Take a song out of the queue.
#[command(name = "queue remove", requires(MANAGE_MESSAGES))]
fn remove(
    player: &Player,
    view: &View,
    /// Its place in the queue.
    #[range(1, 500)]
    position: usize,
) -> Result<String, String> {
    let song = take(&mut player.0.lock().songs, position + 1);
    song.map(|song| say!(view, "Removed {song}.", song))
        .ok_or_else(|| say!(view, "No song is at place {position}; see `/queue show`.", position))
}

/// Get the queue, the volume and whether the music is paused.
#[tool(read_only)]
fn get_queue(player: &Player) -> Json<Deck> {
    Json(player.0.lock().clone())
}

#[test]
fn a_handler_is_an_ordinary_function() {
    let (player, view) = (Player::with_queue(["Air", "Bolero"]), &crate::shared::any_view());
    assert_eq!(play(&player, view, "Canon", true), "Queued at place 1: Canon");
    assert_eq!(skip(&player, view).unwrap(), "Skipped Air. Now playing: Canon");
    assert_eq!(remove(&player, view, 1).unwrap(), "Removed Bolero.");
    assert_eq!(show_queue(&player, view), "Now playing: Canon\nNothing is next.");
}

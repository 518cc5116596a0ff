struct Player;

/// Play some songs.
#[selfknow::command]
fn play(
    /// What to play.
    _songs: Vec<String>,
) {
}

/// Skip a song.
#[selfknow::tool]
fn skip(
    /// Where it is playing.
    _player: Player,
) {
}

fn main() {}

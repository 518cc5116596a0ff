type Maybe<T> = Option<T>;

/// Play a song.
#[selfknow::command]
fn play(
    /// Put it first.
    _next: Maybe<bool>,
    /// What to play.
    _query: String,
) {
}

fn main() {}

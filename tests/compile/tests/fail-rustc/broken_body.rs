/// Play a song.
#[selfknow::command]
fn play(
    /// What to play.
    query: String,
) -> String {
    query.
}

fn main() {}

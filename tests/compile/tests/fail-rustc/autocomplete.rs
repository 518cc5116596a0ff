fn titles(_: &selfknow::Context, _: &str) -> Vec<String> {
    Vec::new()
}

/// Play a song.
#[selfknow::command]
fn play(
    /// Its title.
    #[autocomplete(titles)]
    _title: String,
) {
}

fn main() {}

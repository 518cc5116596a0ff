struct Music;

/// Play a song.
#[selfknow::command(group = Music)]
fn play() {}

fn main() {}

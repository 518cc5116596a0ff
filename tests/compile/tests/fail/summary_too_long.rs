/// Long Long Long Long Long Long Long Long Long Long Long Long Long Long Long Long Long Long Long Long x
#[selfknow::command]
fn play(
    /// Long Long Long Long Long Long Long Long Long Long Long Long Long Long Long Long Long Long Long Long x
    _query: String,
) {
}

#[derive(selfknow::Choice)]
enum Repeat {
    /// Long Long Long Long Long Long Long Long Long Long Long Long Long Long Long Long Long Long Long Long x
    Song,
}

fn main() {}

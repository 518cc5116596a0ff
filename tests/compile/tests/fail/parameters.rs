/// Play a song.
#[selfknow::command]
fn play(
    /// Put it first.
    _next: Option<bool>,
    /// What to play.
    _query: String,
) {
}

/// Roll dice.
#[selfknow::command]
fn roll(
    /// Faces on each.
    #[range(2, 100)]
    #[default(1)]
    _sides: u32,
    /// How many.
    #[range(10, 1)]
    _count: Option<u32>,
    /// What they look like.
    #[choices("red", "blue")]
    #[default("green")]
    _colour: String,
    /// What the roll is for.
    #[range(1, 5)]
    _label: Option<String>,
    /// Added to the sum.
    #[defualt(0)]
    _bonus: i32,
) {
}

fn main() {}

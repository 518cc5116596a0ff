/// Keep a saying.
#[selfknow::command]
fn save(
    /// The saying.
    #[rest]
    _content: String,
    /// What to file it under.
    #[rest]
    _category: String,
) {
}

/// Roll dice.
#[selfknow::command]
fn roll(
    /// How many.
    #[rest]
    _count: u32,
) {
}

fn main() {}

/// Say it again.
#[selfknow::tool]
fn echo<T: ToString>(
    /// What to say.
    value: T,
) -> String {
    value.to_string()
}

/// Say it again.
#[selfknow::command]
fn repeat(
    /// What to say.
    value: impl ToString,
) -> String {
    value.to_string()
}

fn main() {}

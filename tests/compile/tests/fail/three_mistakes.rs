/// TODO
#[selfknow::command(guild_onyl)]
fn play(
    /// What to play.
    #[length(1, 100)]
    query: String,
    next: bool,
) -> String {
    format!("{query} {next}")
}

fn main() {
    // The function survives, so its callers raise nothing more.
    let _: String = play("a".into(), true);
}

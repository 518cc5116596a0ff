type Error = Box<dyn std::error::Error + Send + Sync>;
type Context<'a> = poise::Context<'a, (), Error>;

/// A summary that runs on and on, well past the hundred characters that Discord allows for a slash command.
#[selfknow::poise::command(slash_command, rename = "Play")]
async fn play(
    _ctx: Context<'_>,
    /// A description that runs on and on, well past the hundred characters that Discord allows for an option.
    _query: String,
    /// How loud.
    #[rename = "how loud"]
    #[choices(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26)]
    _volume: u8,
) -> Result<(), Error> {
    Ok(())
}

fn main() {}

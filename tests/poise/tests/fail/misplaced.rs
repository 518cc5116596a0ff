type Error = Box<dyn std::error::Error + Send + Sync>;
type Context<'a> = poise::Context<'a, (), Error>;

/// Play a song.
#[selfknow::poise::command(slash_command)]
pub struct Play(Context<'static>);

/// Skip this song.
#[selfknow::poise::command(slash_command, keywords = "next")]
async fn skip(_ctx: Context<'_>) -> Result<(), Error> {
    Ok(())
}

fn main() {}

type Error = Box<dyn std::error::Error + Send + Sync>;
type Context<'a> = poise::Context<'a, (), Error>;

#[selfknow::poise::command(slash_command)]
async fn play(
    _ctx: Context<'_>,
    _query: String,
    #[description = " "] _next: bool,
    /// TODO
    _volume: u8,
) -> Result<(), Error> {
    Ok(())
}

#[selfknow::poise::command(prefix_command)]
async fn skip(_ctx: Context<'_>, _count: u8) -> Result<(), Error> {
    Ok(())
}

#[doc = concat!("Stop", " playing.")]
#[selfknow::poise::command(prefix_command)]
async fn stop(_ctx: Context<'_>) -> Result<(), Error> {
    Ok(())
}

pub fn callers_still_compile() -> [poise::Command<(), Error>; 3] {
    [play(), skip(), stop()]
}

fn main() {}

//! A poise bot with no list of commands and no help command to keep up.
//!
//! Turn on the Message Content intent in Discord's developer portal, then:
//!
//! ```text
//! DISCORD_TOKEN=.. cargo run -p poise-bot
//! ```

mod notes;

use poise::serenity_prelude as serenity;
use selfknow::{Bot, Problems};

const PREFIX: &str = "?";

struct Data {
    bot: Bot,
    notes: notes::Board,
}

type Error = Box<dyn std::error::Error + Send + Sync>;
type Context<'a> = poise::Context<'a, Data, Error>;

/// Show when an account was made.
#[selfknow::poise::command(slash_command, prefix_command, context_menu_command = "Account Age")]
async fn age(
    ctx: Context<'_>,
    /// Whose account to look at.
    user: serenity::User,
) -> Result<(), Error> {
    ctx.say(format!("Made <t:{}:R>.", user.created_at().unix_timestamp())).await?;
    Ok(())
}

/// Show what a language model would be told about me.
#[selfknow::poise::command(prefix_command, owners_only)]
async fn prompt(ctx: Context<'_>) -> Result<(), Error> {
    let about = ctx.data().bot.poise_view(ctx).await.about();
    for page in selfknow::pages(&about, 2000) {
        ctx.say(page).await?;
    }
    Ok(())
}

fn bot() -> Result<Bot, Problems> {
    Bot::builder().include(selfknow::module!()).poise_prefix(PREFIX).build()
}

#[tokio::main]
async fn main() -> Result<(), Error> {
    let token =
        std::env::var("DISCORD_TOKEN").map_err(|_| "set DISCORD_TOKEN to the bot's token")?;
    let bot = bot()?;
    let options = poise::FrameworkOptions::<Data, Error> {
        commands: bot.poise_commands()?,
        prefix_options: poise::PrefixFrameworkOptions {
            prefix: Some(PREFIX.into()),
            ..Default::default()
        },
        allowed_mentions: Some(serenity::CreateAllowedMentions::new()),
        ..Default::default()
    };
    let framework = poise::Framework::builder().options(options).setup(|ctx, _, framework| {
        Box::pin(async move {
            poise::builtins::register_globally(ctx, &framework.options().commands).await?;
            Ok(Data { bot, notes: notes::Board::default() })
        })
    });
    let intents =
        serenity::GatewayIntents::non_privileged() | serenity::GatewayIntents::MESSAGE_CONTENT;
    let mut client = serenity::Client::builder(token, intents).framework(framework.build()).await?;
    Ok(client.start().await?)
}

#[test]
fn everything_is_described_and_handed_to_poise() -> Result<(), Problems> {
    let bot = bot()?;
    let commands: Vec<poise::Command<Data, Error>> = bot.poise_commands()?;
    assert!(commands.iter().map(|command| &*command.name).eq(["age", "prompt", "note", "help"]));
    bot.check()
}

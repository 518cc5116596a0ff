//! A poise bot with no list of commands and no help command to keep up.
//!
//! It also talks through a model, and remembers in `bot.redb`. Turn on the Message Content intent in
//! Discord's developer portal, then:
//!
//! ```text
//! DISCORD_TOKEN=.. LLM_URL=https://HOST/v1 LLM_MODEL=.. LLM_KEY=.. cargo run -p poise-bot
//! ```

mod notes;

use poise::serenity_prelude as serenity;
use selfknow::{Bot, Builder, Chat, Endpoint, Provider, RedbStore};

const PREFIX: &str = "?";

struct Data {
    bot: Bot,
    chat: Chat,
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

fn builder(chat: Chat) -> Builder {
    Bot::builder().include(selfknow::module!()).poise_prefix(PREFIX).chat(chat)
}

async fn on_event(
    framework: poise::FrameworkContext<'_, Data, Error>,
    event: &serenity::FullEvent,
) -> Result<(), Error> {
    let (ctx, Data { bot, chat, .. }) = (framework.serenity_context, framework.user_data);
    match event {
        serenity::FullEvent::Message { new_message } => {
            bot.poise_converse(ctx, framework, chat, new_message).await?
        }
        serenity::FullEvent::InteractionCreate { interaction } => {
            bot.poise_click(ctx, framework, chat, interaction).await?
        }
        _ => false,
    };
    Ok(())
}

#[tokio::main]
async fn main() -> Result<(), Error> {
    let var = |name| std::env::var(name).map_err(|_| format!("set {name}"));
    let token = var("DISCORD_TOKEN")?;
    let endpoint = Endpoint::new(Provider::OpenAiChat, var("LLM_URL")?, var("LLM_MODEL")?);
    let chat = Chat::new(endpoint.with_key(var("LLM_KEY").unwrap_or_default()));
    let bot = builder(chat.clone()).store(RedbStore::open("bot.redb")?).build()?;
    let options = poise::FrameworkOptions::<Data, Error> {
        commands: bot.poise_commands()?,
        prefix_options: poise::PrefixFrameworkOptions {
            prefix: Some(PREFIX.into()),
            ..Default::default()
        },
        event_handler: |framework, event| Box::pin(on_event(framework, event)),
        allowed_mentions: Some(serenity::CreateAllowedMentions::new()),
        ..Default::default()
    };
    let framework = poise::Framework::builder().options(options).setup(|ctx, _, framework| {
        Box::pin(async move {
            poise::builtins::register_globally(ctx, &framework.options().commands).await?;
            Ok(Data { bot, chat, notes: notes::Board::default() })
        })
    });
    let intents =
        serenity::GatewayIntents::non_privileged() | serenity::GatewayIntents::MESSAGE_CONTENT;
    let mut client = serenity::Client::builder(token, intents).framework(framework.build()).await?;
    Ok(client.start().await?)
}

#[test]
fn everything_is_described_and_handed_to_poise() -> Result<(), selfknow::Problems> {
    let bot = builder(Chat::new(selfknow::Script::new())).build()?;
    let commands: Vec<poise::Command<Data, Error>> = bot.poise_commands()?;
    assert!(
        commands
            .iter()
            .map(|command| &*command.name)
            .eq(["age", "prompt", "note", "help", "reset"])
    );
    bot.check()
}

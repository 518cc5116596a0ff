//! A teloxide bot that keeps its command enum, and gains typed commands, a menu and `/help`.
//!
//! Get a token from Telegram's BotFather, then:
//!
//! ```text
//! TELOXIDE_TOKEN=.. cargo run -p teloxide-bot
//! ```

mod shopping;

use selfknow::teloxide017::{Adapter, entries};
use teloxide::prelude::*;
use teloxide::utils::command::BotCommands;

#[derive(BotCommands, Clone)]
#[command(rename_rule = "snake_case")]
enum Command {
    /// Throw a die.
    Dice,
}

async fn answer(telegram: Bot, message: Message, command: Command) -> ResponseResult<()> {
    match command {
        Command::Dice => telegram.send_dice(message.chat.id).await.map(drop),
    }
}

fn bot() -> Result<selfknow::Bot, selfknow::Problems> {
    selfknow::Bot::builder()
        .entries(entries::<Command>())
        .include(selfknow::module!())
        .state(shopping::Lists::default())
        .build()
}

#[tokio::main]
async fn main() -> Result<(), Box<dyn std::error::Error + Send + Sync>> {
    let telegram = Bot::new(std::env::var("TELOXIDE_TOKEN").map_err(|_| "set TELOXIDE_TOKEN")?);
    let adapter = Adapter::new(&telegram, &bot()?);
    adapter.register().await?;
    let tree = dptree::entry()
        .branch(Update::filter_message().filter_command::<Command>().endpoint(answer))
        .branch(adapter.handler())
        .branch(adapter.fallback());
    Dispatcher::builder(telegram, tree).build().dispatch().await;
    Ok(())
}

#[test]
fn nothing_is_undescribed_or_dangling() {
    let bot = bot().unwrap();
    bot.check().unwrap();
    selfknow::telegram::menus(&bot).unwrap();
}

#![allow(clippy::useless_conversion, reason = "text is `String` in 0.6 and `Cow` in 0.7")]

mod annotated;
mod differential;
mod discord;
mod existing;
mod localised;
mod registered;
mod running;
pub mod talking;
pub mod tools;
mod wire;

use selfknow::{Bot, Caller};

pub type Error = Box<dyn std::error::Error + Send + Sync>;
pub type Context<'a> = poise::Context<'a, (), Error>;
pub type Command = poise::Command<(), Error>;

/// The whole name of each command that the bot hands to poise.
pub fn names(bot: &Bot) -> Vec<String> {
    fn below(command: &Command) -> Vec<String> {
        let name = command.name.to_string();
        let subcommands = command.subcommands.iter().flat_map(below);
        [name.clone()].into_iter().chain(subcommands.map(|rest| format!("{name} {rest}"))).collect()
    }
    bot.poise_commands::<Command>().unwrap().iter().flat_map(below).collect()
}

/// The guide's lines on one command, as a plain member of a server reads them.
#[track_caller]
fn described(bot: &Bot, name: &str) -> String {
    let mut guide = bot.view(&Caller::in_guild("1", "2")).guide_data(name);
    guide.commands.retain(|listing| listing.entry.name() == name);
    assert_eq!(guide.commands.len(), 1, "`{name}` is not in the guide");
    guide.more_commands = 0;
    let text = guide.to_string();
    text.lines().skip(2).collect::<Vec<_>>().join("\n")
}

fn findings(bot: &Bot) -> Vec<String> {
    let found = bot.check().err().into_iter().flatten();
    found.map(|problem| problem.message().to_owned()).collect()
}

#[track_caller]
fn assert_starts(found: &[String], starts: &[&str]) {
    let matches = found.iter().zip(starts).all(|(found, start)| found.starts_with(start));
    assert!(matches && found.len() == starts.len(), "{found:#?}");
}

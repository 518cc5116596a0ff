//! Reads a `BotCommands` enum.

use selfknow::{Entry, Invocation};
use teloxide::utils::command::BotCommands;

/// The commands of a `BotCommands` enum, with their descriptions and aliases, for the guide, the
/// About block and Telegram's menu. Your own handler still answers them. teloxide tells nothing of
/// their arguments or of hidden variants. [`Bot::check`](selfknow::Bot::check) reports each missing
/// description.
///
/// ```
/// use selfknow::{Bot, Builder};
/// use teloxide::utils::command::BotCommands;
///
/// fn builder<Command: BotCommands>() -> Builder {
///     Bot::builder().entries(selfknow::teloxide017::entries::<Command>())
/// }
/// ```
#[track_caller]
pub fn entries<C: BotCommands>() -> Vec<Entry> {
    let help = C::descriptions().to_string();
    let mut entries = Vec::new();
    for command in C::bot_commands() {
        let name = command.command.trim_start_matches(|c: char| !c.is_alphanumeric() && c != '_');
        let prefix = &command.command[..command.command.len() - name.len()];
        // Only the help text has the aliases: "/name, /alias — description".
        let start = format!("{}, ", command.command);
        let aliases = help.lines().find_map(|line| line.strip_prefix(&start)?.split(" — ").next());
        let aliases = aliases.into_iter().flat_map(|aliases| aliases.split(", "));
        // As a text prefix, even "/" is free of Discord's limits.
        let entry = Entry::command(name, &command.description)
            .with_aliases(aliases.filter_map(|alias| alias.strip_prefix(prefix)))
            .with_invocations([Invocation::Prefix(prefix.to_owned())]);
        entries.push(entry.adopted());
    }
    entries
}

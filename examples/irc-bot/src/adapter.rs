//! Joins any selfknow bot to IRC. IRC clients keep `/` for themselves, so people type `!help`.

use futures_util::StreamExt;
use irc::client::data::AccessLevel;
use irc::client::prelude::{Client, Command, Message, Sender};
use selfknow::{Bot, Caller, EntryKind, ErrorKind, Permissions, Reply, View, pages};
use std::error::Error as _;

/// A line has 512 bytes, of which the server needs some to say who sent it.
const LINE_BYTES: usize = 400;
/// Servers slow down or drop a client that floods them.
const MAX_LINES: usize = 20;

/// Answers the bot's commands until the connection ends.
pub async fn serve(mut client: Client, bot: Bot) -> irc::error::Result<()> {
    let mut messages = client.stream()?;
    while let Some(message) = messages.next().await.transpose()? {
        let Command::PRIVMSG(_, text) = &message.command else { continue };
        let (Some(typed), Some(caller)) = (text.strip_prefix('!'), caller(&client, &message))
        else {
            continue;
        };
        let (view, text, sender) = (bot.view(&caller), format!("/{typed}"), client.sender());
        // A slow handler must not keep the client from answering the server's pings.
        tokio::spawn(async move {
            let Some(reply) = answer(&view, &text).await else { return };
            if let Err(error) = send(&sender, view.caller(), &reply) {
                eprintln!("could not answer: {error}");
            }
        });
    }
    Ok(())
}

/// A channel is a guild, and its operators may do anything in it. Nicks are not accounts, so nobody
/// is the bot's owner.
fn caller(client: &Client, message: &Message) -> Option<Caller> {
    let (nick, place) = (message.source_nickname()?, message.response_target()?);
    if place == nick {
        return Some(Caller::in_dm(nick));
    }
    let users = client.list_users(place).unwrap_or_default();
    let mut operators =
        users.iter().filter(|user| user.highest_access_level() >= AccessLevel::Oper);
    let is_operator = operators.any(|user| user.get_nickname() == nick);
    let rights = if is_operator { Permissions::ADMINISTRATOR } else { Permissions::default() };
    Some(Caller::in_guild(nick, place).with_channel(place).with_permissions(rights))
}

/// `None` if there is nothing to say, as for a command of another bot in the channel.
async fn answer(view: &View, text: &str) -> Option<Reply> {
    let found = view.find_command(text);
    let error = match view.run(text).await {
        Ok(guide) if found.as_ref().is_ok_and(|entry| entry.is_guide()) => {
            return Some(Reply::new(respell(view, &guide.text())).ephemeral());
        }
        Ok(reply) => return Some(reply),
        Err(error) => error,
    };
    if let Some(cause) = error.source() {
        eprintln!("{error} ({cause})");
    }
    let is_ours = match error.kind() {
        ErrorKind::NotACommand | ErrorKind::HandledElsewhere => false,
        ErrorKind::Unknown => found.is_ok() || view.caller().guild().is_none(),
        _ => true,
    };
    is_ours.then(|| Reply::new(respell(view, &error.reply().to_string())).ephemeral())
}

/// The library's own texts put each command in backticks.
fn respell(view: &View, text: &str) -> String {
    let commands =
        view.entries().map(|(entry, _)| entry).filter(|it| it.kind() == EntryKind::Command);
    let names = commands.flat_map(|it| it.aliases().iter().map(String::as_str).chain([it.name()]));
    names.fold(text.to_owned(), |text, name| {
        text.replace(&format!("`/{name}"), &format!("`!{name}"))
    })
}

/// Bots answer with notices, to which no other bot may reply.
fn send(sender: &Sender, caller: &Caller, reply: &Reply) -> irc::error::Result<()> {
    let target = caller.channel().filter(|_| !reply.is_ephemeral()).unwrap_or(caller.id());
    // IRC carries no files, so each becomes a note.
    let text = reply.for_chat(usize::MAX, 0).0.concat();
    // A line break or a control character would let a reply speak the protocol.
    let lines = text.lines().map(|line| line.replace(char::is_control, " "));
    let mut lines = lines
        .flat_map(|line| pages(&line, if line.is_ascii() { LINE_BYTES } else { LINE_BYTES / 4 }));
    lines.by_ref().take(MAX_LINES).try_for_each(|line| sender.send_notice(target, line))?;
    lines.next().map_or(Ok(()), |_| sender.send_notice(target, "[The rest was too long to send.]"))
}

//! Joins any selfknow bot to IRC. IRC clients keep `/` for themselves, so people type `!help`.

use futures_util::StreamExt;
use irc::client::data::AccessLevel;
use irc::client::prelude::{Client, Command, Message as Line, Sender};
use selfknow::{
    Audience, Bot, Caller, EntryKind, Error, ErrorKind, Incoming, Message, Permissions, Reply,
    Room, View, pages,
};

/// A line has 512 bytes, of which the server needs some to say who sent it.
const LINE_BYTES: usize = 400;
/// Servers slow down or drop a client that floods them.
const MAX_LINES: usize = 20;

/// Answers commands, private messages and lines that start with the bot's nick, until the
/// connection ends.
pub async fn serve(mut client: Client, bot: Bot) -> irc::error::Result<()> {
    let mut lines = client.stream()?;
    while let Some(line) = lines.next().await.transpose()? {
        let (Command::PRIVMSG(_, text), Some(caller)) = (&line.command, caller(&client, &line))
        else {
            continue;
        };
        let view = bot.view(&caller);
        let Some(incoming) = incoming(&view, text, client.current_nickname()) else { continue };
        let handling =
            view.handle(IrcRoom { sender: client.sender(), view: view.clone() }, incoming);
        // A slow answer must not keep the client from answering the server's pings.
        tokio::spawn(async {
            if let Err(cause) = handling.await {
                eprintln!("could not answer: {cause}");
            }
        });
    }
    Ok(())
}

/// A channel is a guild, and its operators may do anything in it. Anyone may take a nick that is
/// free, so a person is known by their host too, and nobody is the bot's owner.
fn caller(client: &Client, line: &Line) -> Option<Caller> {
    let (nick, place) = (line.source_nickname()?, line.response_target()?);
    let id = line.prefix.as_ref()?.to_string();
    if place == nick {
        return Some(Caller::in_dm(id).with_name(nick));
    }
    let users = client.list_users(place).unwrap_or_default();
    let mut operators =
        users.iter().filter(|user| user.highest_access_level() >= AccessLevel::Oper);
    let is_operator = operators.any(|user| user.get_nickname() == nick);
    let rights = if is_operator { Permissions::ADMINISTRATOR } else { Permissions::default() };
    Some(Caller::in_guild(id, place).with_name(nick).with_channel(place).with_permissions(rights))
}

/// `None` for what one client asks another, such as its version.
fn incoming(view: &View, text: &str, own_nick: &str) -> Option<Incoming> {
    let (message, is_private) =
        (Message::new(view.caller().name(), text), view.caller().guild().is_none());
    if let Some(line) = text.strip_prefix('!').map(|typed| format!("/{typed}")) {
        // In a channel, a command that we lack is another bot's.
        let is_ours = match view.find_command(&line).map_err(|error| error.kind()) {
            Err(ErrorKind::NotACommand) => false,
            Err(ErrorKind::Unknown) => is_private,
            _ => true,
        };
        if is_ours {
            return Some(Incoming::command(message, line));
        }
    }
    let addressee = text.split([':', ',']).next().unwrap_or_default();
    match is_private || addressee.eq_ignore_ascii_case(own_nick) {
        _ if text.starts_with('\x01') => None,
        true => Some(Incoming::addressed(message)),
        false => Some(Incoming::overheard(message)),
    }
}

struct IrcRoom {
    sender: Sender,
    view: View,
}

impl Room for IrcRoom {
    fn key(&self) -> String {
        let caller = self.view.caller();
        format!("irc:{}", caller.channel().unwrap_or(caller.id()).to_lowercase())
    }

    /// Bots answer with notices, to which no other bot may reply.
    async fn post(&self, reply: &Reply, to: Audience) -> Result<Vec<String>, Error> {
        let caller = self.view.caller();
        let target = caller.channel().filter(|_| to == Audience::Everyone).unwrap_or(caller.name());
        // IRC has no buttons, so people type their lines. It carries no files, so each becomes a note.
        let text = reply.for_chat(usize::MAX, 0).0.concat();
        let text = reply
            .buttons()
            .iter()
            .filter_map(|it| it.command())
            .fold(text, |text, line| text.replace(line, &self.respell(line)));
        // A line break or a control character would let a reply speak the protocol.
        let lines = text.lines().map(|line| line.replace(char::is_control, " "));
        let mut lines = lines.flat_map(|line| {
            pages(&line, if line.is_ascii() { LINE_BYTES } else { LINE_BYTES / 4 })
        });
        let send = |line: String| self.sender.send_notice(target, line).map_err(Error::failed);
        lines.by_ref().take(MAX_LINES).try_for_each(send)?;
        if lines.next().is_some() {
            send("[The rest was too long to send.]".to_owned())?;
        }
        Ok(Vec::new())
    }

    fn respell(&self, text: &str) -> String {
        let entries = self.view.entries().map(|(entry, _)| entry);
        let commands = entries.filter(|it| it.kind() == EntryKind::Command);
        let names =
            commands.flat_map(|it| it.aliases().iter().map(String::as_str).chain([it.name()]));
        let first_words = Vec::from_iter(names.filter_map(|name| name.split(' ').next()));
        let respelled = |word: &str| {
            let bare = word.trim_matches(|c: char| !c.is_alphanumeric() && c != '/');
            match bare.strip_prefix('/').is_some_and(|name| first_words.contains(&name)) {
                true => word.replacen('/', "!", 1),
                false => word.to_owned(),
            }
        };
        text.split_inclusive(char::is_whitespace).map(respelled).collect()
    }
}

//! A message's channel as a room.

use super::caller::caller;
use super::download::download;
use super::history::{earlier, me, message as convert};
use super::send::{post, refusal_code, reply_in_channel, traits};
use super::{Failure, failed};
use selfknow::discord::{UPLOAD_LIMIT, room_key};
use selfknow::{
    Attachment, Audience, Bot, Caller, Chat, Error, ErrorKind, Incoming, Reply, Room, Traits, View,
};
use serenity::all::{CacheHttp, Message, MessageType, UserId};

/// [Answers](Chat::handle) a message through a model if it mentions the bot, replies to it or is a
/// direct message, and says whether it did. Other bots and text commands are left alone.
///
/// After a failure the person has been sent a short notice, and the error is the cause. A handler
/// may take `&Message`, if you declare it with [`per_call`](selfknow::Builder::per_call).
///
/// If the bot may not quote the message or upload a file there, the text is sent without that.
///
/// ```
/// use serenity::all::{Context, Message};
///
/// async fn message(bot: &selfknow::Bot, chat: &selfknow::Chat, ctx: Context, message: Message) {
///     if let Err(cause) = selfknow::serenity012::converse(&ctx, bot, chat, &message).await {
///         eprintln!("could not answer: {cause}");
///     }
/// }
/// ```
pub async fn converse(
    discord: impl CacheHttp,
    bot: &Bot,
    chat: &Chat,
    message: &Message,
) -> Result<bool, Failure> {
    converse_with(discord, chat, message, |caller| bot.view(&caller)).await
}

/// Like [`converse`], with a view that you make: to name the bot's owner, or to attach values.
pub async fn converse_with(
    discord: impl CacheHttp,
    chat: &Chat,
    message: &Message,
    view: impl FnOnce(Caller) -> View,
) -> Result<bool, Failure> {
    let is_written = matches!(message.kind, MessageType::Regular | MessageType::InlineReply);
    if message.author.bot || !is_written {
        return Ok(false);
    }
    let me = me(&discord).await?;
    let incoming = match is_addressed(&discord, message, me) {
        true => Incoming::addressed,
        // It may be `/reset`, where Discord's menu lacks that.
        false if message.content.starts_with('/') => Incoming::overheard,
        false => return Ok(false),
    };
    let view = view(caller(&discord, message)).with(message.clone());
    if is_text_command(&view, &message.content) {
        return Ok(false);
    }
    let room = Channel { discord, message, me };
    Ok(chat.handle(&view, room, incoming(convert(message, me))).await?)
}

fn is_addressed(discord: &impl CacheHttp, message: &Message, me: UserId) -> bool {
    let Some(guild) = message.guild_id else { return true };
    // Discord offers the bot's own role under the same name, and people pick either.
    let is_own_role = |role| {
        let guild = discord.cache().and_then(|cache| cache.guild(guild));
        guild.is_some_and(|it| it.roles.get(role).is_some_and(|role| role.tags.bot_id == Some(me)))
    };
    message.mentions_user_id(me)
        || message.referenced_message.as_ref().is_some_and(|original| original.author.id == me)
        || message.mention_roles.iter().any(is_own_role)
}

/// A slash command that arrives as text is run by nobody, so the model may as well explain.
fn is_text_command(view: &View, text: &str) -> bool {
    let found = view.find_command(text).map_err(|error| error.kind());
    !text.trim_start().starts_with('/') && matches!(found, Ok(_) | Err(ErrorKind::Refused))
}

struct Channel<'a, D> {
    discord: D,
    message: &'a Message,
    me: UserId,
}

impl<D: CacheHttp> Channel<'_, D> {
    /// Only an answer to an interaction can be ephemeral.
    async fn send_directly(&self, reply: &Reply) -> serenity::Result<Vec<String>> {
        let channel = self.message.author.id.create_dm_channel(&self.discord).await?;
        post(self.discord.http(), channel.id, None, UPLOAD_LIMIT, &[], reply).await
    }
}

impl<D: CacheHttp> Room for Channel<'_, D> {
    fn key(&self) -> String {
        room_key(self.message.channel_id)
    }

    fn traits(&self) -> Traits {
        traits()
    }

    async fn post(&self, reply: &Reply, to: Audience) -> Result<Vec<String>, Error> {
        if to != Audience::Caller {
            return reply_in_channel(&self.discord, self.message, &[], reply).await.map_err(failed);
        }
        self.send_directly(reply).await.map_err(|error| match refusal_code(&error) {
            Some(_) => Error::refused(
                "That answer is private. Allow direct messages, so that I can send such answers there.",
            ),
            None => failed(error),
        })
    }

    async fn edit(&self, posted: &[String], reply: &Reply) -> Result<Vec<String>, Error> {
        reply_in_channel(&self.discord, self.message, posted, reply).await.map_err(failed)
    }

    async fn show_typing(&self) {
        // The answer matters, and this does not.
        let _ = self.message.channel_id.broadcast_typing(self.discord.http()).await;
    }

    async fn download(&self, file: &Attachment, max_bytes: u64) -> Result<Vec<u8>, Error> {
        download(max_bytes, file.url().unwrap_or_default().to_owned()).await.map_err(Error::failed)
    }

    async fn history(&self, limit: usize, chain: bool) -> Result<Vec<selfknow::Message>, Error> {
        let (http, asked) = (self.discord.http(), self.message);
        let mut messages = earlier(http, asked, None, limit, chain).await.map_err(failed)?;
        // What was written while it waited has taken the place of what came before it.
        let before = messages.iter().filter(|it| it.id <= asked.id).count();
        if !chain && messages.len() == limit && before < limit {
            let end = messages.first().map_or(asked.id, |first| first.id.min(asked.id));
            let missing = limit - before.max(1);
            let mut older =
                earlier(http, asked, Some(end), missing, false).await.map_err(failed)?;
            older.extend((before == 0).then(|| asked.clone()));
            messages.splice(..0, older);
        }
        Ok(messages.iter().map(|it| convert(it, self.me)).collect())
    }
}

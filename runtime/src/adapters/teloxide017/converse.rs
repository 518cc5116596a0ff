//! Answers a mention through a model.

use super::caller::sender;
use super::handler::Adapter;
use super::message::convert;
use selfknow::{Chat, Incoming};
use std::future::ready;
use std::sync::atomic::Ordering;
use teloxide::dispatching::{UpdateFilterExt, UpdateHandler};
use teloxide::prelude::Requester;
use teloxide::types::{Me, Message, MessageEntityKind, Update};

const PRIVACY_MODE: &str = "Privacy mode is on, so Telegram does not send this bot a plain @mention \
    in a group, but only commands and replies to it. Turn it off with BotFather's /setprivacy and \
    add the bot again, or make it an admin there.";

impl Adapter {
    /// A branch that [answers](Chat::handle) through a model: in a private chat, and in a group when
    /// the bot is mentioned or replied to. Commands and all else are let through, and so are edits,
    /// once the memory has them. The chat becomes [the bot's own](selfknow::Bot::set_chat).
    ///
    /// Each turn runs as a task of its own, so the dispatcher never waits for a model. After a
    /// failure the person has been sent a short notice, and [`on_error`](Self::on_error) gets the cause.
    /// That also gets a warning at the start if the bot is in privacy mode.
    ///
    /// The model gets edits, quotes, the addresses of links, forwards, locations, contacts and polls. It does not see
    /// reactions or link previews. An album gets one answer, a second and a half after its last part.
    ///
    /// ```
    /// use teloxide::{dispatching::UpdateHandler, dptree};
    ///
    /// fn tree(adapter: &selfknow::teloxide017::Adapter, chat: selfknow::Chat) -> UpdateHandler<teloxide::RequestError> {
    ///     dptree::entry().branch(adapter.handler()).branch(adapter.converse(chat)).branch(adapter.fallback())
    /// }
    /// ```
    #[track_caller]
    pub fn converse<E: Send + Sync + 'static>(&self, chat: Chat) -> UpdateHandler<E> {
        let commands = self.bot.entries().len();
        self.report(self.bot.set_chat(chat.clone()));
        if tokio::runtime::Handle::try_current().is_ok() {
            self.spawn(self.clone().start_up(self.bot.entries().len() > commands));
        }
        let hear = |is_edit| {
            let (adapter, chat) = (self.clone(), chat.clone());
            move |message: Message, me: Me| {
                let (adapter, chat) = (adapter.clone(), chat.clone());
                async move { adapter.hear(&chat, &message, &me, is_edit).await }
            }
        };
        teloxide::dptree::entry()
            .branch(Update::filter_message().filter_async(hear(false)).endpoint(|| ready(Ok(()))))
            .branch(
                Update::filter_edited_message().filter_async(hear(true)).endpoint(|| ready(Ok(()))),
            )
    }

    async fn start_up(self, has_new_commands: bool) -> Result<(), super::Failure> {
        let me = self.telegram.get_me().await?;
        if me.can_join_groups && !me.can_read_all_group_messages {
            (self.log)(PRIVACY_MODE.into());
        }
        match has_new_commands && self.is_registered.load(Ordering::Relaxed) {
            true => self.register().await,
            false => Ok(()),
        }
    }

    /// Says whether the message was for the bot.
    async fn hear(&self, chat: &Chat, message: &Message, me: &Me, is_edit: bool) -> bool {
        let Some(converted) = convert(&self.bot, me, message) else { return false };
        let is_addressed = !is_edit && is_addressed(message, me);
        let incoming = match (is_edit, is_addressed) {
            (true, _) => Incoming::edited(converted),
            (_, true) => Incoming::addressed(converted),
            _ => Incoming::overheard(converted),
        };
        let album = message.media_group_id().map(|id| id.0.clone());
        let incoming = album.into_iter().fold(incoming, Incoming::in_album);
        // To know someone's rights takes a request.
        let view = match is_addressed || is_command(message) {
            true => self.view_for(message).await,
            false => (self.view)(&self.bot, sender(message)),
        };
        let handling = chat.handle(&view, self.room(me, message), incoming);
        if is_addressed {
            self.spawn(handling);
            return true;
        }
        self.report(handling.await).unwrap_or(false)
    }
}

/// A path such as `/etc/hosts` is none, and neither are someone else's words.
fn is_command(message: &Message) -> bool {
    let word = message.text().or(message.caption()).and_then(|it| it.split_whitespace().next());
    let name =
        word.and_then(|word| word.strip_prefix('/')).filter(|_| message.forward_origin().is_none());
    name.is_some_and(|name| name.starts_with(char::is_alphanumeric) && !name.contains('/'))
}

fn is_addressed(message: &Message, me: &Me) -> bool {
    let is_from_bot =
        message.from.as_ref().is_some_and(|it| it.is_bot && message.sender_chat.is_none());
    if is_command(message) || is_from_bot {
        return false;
    }
    let entities = message.parse_entities().or_else(|| message.parse_caption_entities());
    let is_mentioned = entities.into_iter().flatten().any(|entity| match entity.kind() {
        MessageEntityKind::Mention => {
            me.user.mention().is_some_and(|it| it.eq_ignore_ascii_case(entity.text()))
        }
        MessageEntityKind::TextMention { user } => user.id == me.id,
        _ => false,
    });
    let original = message.reply_to_message().filter(|it| it.forum_topic_created().is_none());
    message.chat.is_private()
        || (is_mentioned && message.forward_origin().is_none())
        || original.and_then(|it| it.from.as_ref()).is_some_and(|author| author.id == me.id)
}

//! Answers a mention through a model.

use super::files::download;
use super::handler::Adapter;
use super::send::keep_typing;
use selfknow::telegram::respell;
use selfknow::{Attachment, Chat, Outcome, Reply};
use teloxide::RequestError;
use teloxide::dispatching::{UpdateFilterExt, UpdateHandler};
use teloxide::types::{FileId, Me, Message, MessageEntityKind, Update};

impl Adapter {
    /// A branch that answers through a model: in a private chat, and in a group when the bot is
    /// mentioned or replied to. It shows "typing…", runs the [`Turn`](selfknow::Turn), and sends
    /// the pages and files. Commands and all else are let through.
    ///
    /// Telegram gives a bot no history, so this remembers the messages that reach it or
    /// [`handler`](Self::handler), for the last 1,000 chats and until the bot stops.
    ///
    /// After a failure the person has been sent a short notice, and the dispatcher gets the cause.
    ///
    /// ```
    /// use teloxide::{dispatching::UpdateHandler, dptree};
    ///
    /// fn tree(adapter: &selfknow::teloxide017::Adapter, chat: selfknow::Chat) -> UpdateHandler<Box<dyn std::error::Error + Send + Sync>> {
    ///     dptree::entry().branch(adapter.handler()).branch(adapter.converse(chat)).branch(adapter.fallback())
    /// }
    /// ```
    pub fn converse<E>(&self, chat: Chat) -> UpdateHandler<E>
    where
        E: From<RequestError> + From<selfknow::Error> + Send + Sync + 'static,
    {
        self.talking.get_or_init(|| (chat.clone(), Default::default()));
        let (listener, adapter) = (self.clone(), self.clone());
        Update::filter_message()
            .filter(move |message: Message, me: Me| {
                listener.remember(&me, &message, None);
                is_addressed(&message, &me)
            })
            .endpoint(move |message: Message, me: Me| {
                let (adapter, chat) = (adapter.clone(), chat.clone());
                async move { adapter.talk(&chat, &message, &me).await }
            })
    }

    async fn talk<E>(&self, chat: &Chat, message: &Message, me: &Me) -> Result<(), E>
    where
        E: From<RequestError> + From<selfknow::Error>,
    {
        let telegram = self.telegram.clone();
        let fetch = move |file: Attachment| {
            let (telegram, id) = (telegram.clone(), file.url().map(|id| FileId(id.to_owned())));
            async move { download(&telegram, id).await }
        };
        let history =
            self.talking.get().map(|(_, memory)| memory.around(message)).unwrap_or_default();
        let mut turn =
            chat.turn(&self.view_for(message).await).with_history(history).with_download(fetch);
        let ran = tokio::select! {
            ran = turn.run(chat.endpoint()) => ran,
            never = keep_typing(&self.telegram, message) => match never {},
        };
        let sent = self.send(me, message, &self.respelled(&turn.outcome())).await;
        ran?;
        Ok(sent?)
    }

    /// The arguments in a question are left as they are.
    pub(super) fn respelled(&self, outcome: &Outcome) -> Reply {
        match outcome.confirmation() {
            Some(_) => outcome.reply().clone(),
            None => outcome.reply().clone().map_text(|text| respell(&self.bot, text)),
        }
    }
}

fn is_addressed(message: &Message, me: &Me) -> bool {
    let text = message.text().or(message.caption());
    let has_content =
        text.is_some() || message.sticker().is_some() || super::files::attached(message).is_some();
    let is_command =
        text.is_some_and(|it| it.starts_with('/')) && message.forward_origin().is_none();
    let is_from_bot =
        message.from.as_ref().is_some_and(|it| it.is_bot && message.sender_chat.is_none());
    if !has_content || is_command || is_from_bot {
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

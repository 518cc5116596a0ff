//! Hands messages to teloxide.

use super::entities::formatted;
use super::mentions::disarmed;
use selfknow::{Attachment, Reply};
use std::collections::VecDeque;
use teloxide::prelude::{Request, Requester};
use teloxide::requests::Output;
use teloxide::types::{
    ChatId, InlineKeyboardButtonKind, InlineKeyboardMarkup, InputFile, Message, MessageEntity,
    MessageId, ReplyParameters, ThreadId,
};
use teloxide::{ApiError, RequestError};

pub(super) const MAX_TEXT: usize = 4096;
/// Telegram passes over the entities after these.
const MAX_ENTITIES: usize = 100;
const MAX_WAITS: usize = 10;
const MAX_FILE_BYTES: u64 = 50 << 20;
const MAX_PHOTO_BYTES: u64 = 10 << 20;

pub(super) const NO_PERSON: &str = "That answer is private, so ask me in a private chat.";
pub(super) const NOT_STARTED: &str =
    "That answer is private. Start a chat with me, so that I can send such answers there.";

/// Answers a message in its chat and topic, in messages of 4,096 characters; past ten, the first is
/// sent with the whole text as `reply.txt`. Buttons stand under the last, and photos and files
/// follow. An empty reply sends nothing.
///
/// Markdown becomes Telegram's formatting, and a `@username` notifies only if the reply
/// [allows it](Reply::allow_pings). What Telegram refuses is sent as plain text.
///
/// An ephemeral reply to a message in a group goes to the sender's private chat, and the group is
/// told only that. Telegram allows it once they have started the bot; until then they are asked to.
pub async fn reply(
    telegram: &teloxide::Bot,
    to: &Message,
    reply: &Reply,
) -> Result<(), RequestError> {
    let send =
        async |place: Destination, reply: &Reply| place.send(telegram, reply, "Choose:").await;
    if to.chat.is_private() || !reply.is_ephemeral() {
        return send(Destination::beside(to), reply).await.map(drop);
    }
    let mut private = reply.clone();
    let buttons = private.take_answer_buttons();
    let notice = match Destination::sender_of(to) {
        None => Reply::new(NO_PERSON),
        Some(sender) => match send(sender, &private).await {
            Ok(sent) if sent.is_empty() => return Ok(()),
            Ok(_) => {
                buttons.into_iter().fold(Reply::new("Answered privately."), Reply::with_button)
            }
            Err(RequestError::Api(_)) => Reply::new(NOT_STARTED),
            Err(error) => return Err(error),
        },
    };
    send(Destination::beside(to), &notice).await.map(drop)
}

pub(super) struct Destination {
    chat: ChatId,
    topic: Option<ThreadId>,
    /// For the first message only.
    quote: Option<ReplyParameters>,
    /// The bot's own messages that the reply takes the place of.
    stale: VecDeque<MessageId>,
}

impl Destination {
    pub(super) fn beside(message: &Message) -> Self {
        let quote = ReplyParameters::new(message.id).allow_sending_without_reply();
        let quote = (!message.chat.is_private()).then_some(quote);
        Self { chat: message.chat.id, topic: topic(message), quote, stale: VecDeque::new() }
    }

    pub(super) fn replacing(self, posted: &[String]) -> Self {
        Self {
            stale: posted.iter().filter_map(|id| id.parse().ok()).map(MessageId).collect(),
            ..self
        }
    }

    /// `None` for those who write as a chat, whose `from` is a stand-in that they all share.
    pub(super) fn sender_of(message: &Message) -> Option<Self> {
        let user = message.from.as_ref().filter(|_| message.sender_chat.is_none())?;
        Some(Self { chat: user.id.into(), topic: None, quote: None, stale: VecDeque::new() })
    }

    /// A keyboard needs a message to stand under, so a reply with no text gets `prompt`.
    pub(super) async fn send(
        mut self,
        telegram: &teloxide::Bot,
        reply: &Reply,
        prompt: &str,
    ) -> Result<Vec<MessageId>, RequestError> {
        let (plain, markup) = selfknow::telegram::keyboard(reply);
        // teloxide refuses a link that it cannot parse.
        let (plain, mut keyboard) = match markup.map(serde_json::from_value).transpose() {
            Ok(keyboard) => (plain, keyboard),
            Err(_) => (reply.to_plain(), None),
        };
        // Nothing in code can be tapped, so a receipt runs no command again.
        let plain = plain.map_receipt(|receipt| format!("`{}`", receipt.replace('`', "")));
        // Each mention may gain a character.
        let room = MAX_TEXT - plain.text().matches('@').count().min(MAX_TEXT / 2);
        let (mut pages, files) = plain.for_chat(room, MAX_FILE_BYTES);
        pages.extend((pages.is_empty() && keyboard.is_some()).then(|| prompt.to_owned()));
        let mut sent = Vec::new();
        for (page, left) in pages.iter().zip((0..pages.len()).rev()) {
            let keyboard = keyboard.take_if(|_| left == 0);
            sent.extend(self.send_page(telegram, page, reply.allows_pings(), keyboard).await?);
            self.quote = None;
        }
        for file in files {
            sent.push(self.send_file(telegram, &file).await?.id);
            self.quote = None;
        }
        for id in self.stale {
            // The reply is out, and must not be sent again for this.
            let _ = send(telegram.delete_message(self.chat, id)).await;
        }
        Ok(sent)
    }

    /// Telegram refuses a whole message for one link or entity that it does not like.
    async fn send_page(
        &mut self,
        telegram: &teloxide::Bot,
        page: &str,
        may_ping: bool,
        mut keyboard: Option<InlineKeyboardMarkup>,
    ) -> Result<Vec<MessageId>, RequestError> {
        let as_plain =
            |text: &str| (if may_ping { text.to_owned() } else { disarmed(text) }, Vec::new());
        let mut content = match formatted(page, may_ping) {
            (text, _) if text.trim().is_empty() => as_plain(page),
            (_, entities) if entities.len() > MAX_ENTITIES && !may_ping => {
                formatted(&disarmed(page), true)
            }
            content => content,
        };
        let mut links = Vec::new();
        let first = loop {
            match self.send_text(telegram, &content, &keyboard).await {
                Err(RequestError::Api(_)) if take_links(&mut keyboard, &mut links) => {}
                Err(RequestError::Api(_)) if !content.1.is_empty() => content = as_plain(page),
                sent => break sent?,
            }
        };
        let mut sent = vec![first];
        for page in selfknow::pages(&links.join("\n"), MAX_TEXT / 2) {
            sent.push(self.send_text(telegram, &as_plain(&page), &None).await?);
        }
        Ok(sent)
    }

    async fn send_text(
        &mut self,
        telegram: &teloxide::Bot,
        (text, entities): &(String, Vec<MessageEntity>),
        keyboard: &Option<InlineKeyboardMarkup>,
    ) -> Result<MessageId, RequestError> {
        let entities = Some(entities.clone()).filter(|it| !it.is_empty());
        while let Some(&id) = self.stale.front() {
            let mut request = telegram.edit_message_text(self.chat, id, text);
            (request.entities, request.reply_markup) = (entities.clone(), keyboard.clone());
            let is_gone = match send(request).await {
                Ok(_) | Err(RequestError::Api(ApiError::MessageNotModified)) => false,
                Err(RequestError::Api(
                    ApiError::MessageToEditNotFound | ApiError::MessageIdInvalid,
                )) => true,
                Err(error) => return Err(error),
            };
            self.stale.pop_front();
            if !is_gone {
                return Ok(id);
            }
        }
        let mut request = telegram.send_message(self.chat, text);
        (request.entities, request.reply_markup) = (entities, keyboard.clone().map(Into::into));
        (request.message_thread_id, request.reply_parameters) = (self.topic, self.quote.clone());
        send(request).await.map(|sent| sent.id)
    }

    /// Telegram refuses a photo that is very large or very narrow, which still goes as a document.
    async fn send_file(
        &self,
        telegram: &teloxide::Bot,
        file: &Attachment,
    ) -> Result<Message, RequestError> {
        let upload = || InputFile::memory(file.bytes().to_vec()).file_name(file.name().to_owned());
        if is_photo(file) {
            let mut request = telegram.send_photo(self.chat, upload());
            (request.message_thread_id, request.reply_parameters) =
                (self.topic, self.quote.clone());
            match send(request).await {
                Err(RequestError::Api(_)) => {}
                sent => return sent,
            }
        }
        let mut request = telegram.send_document(self.chat, upload());
        (request.message_thread_id, request.reply_parameters) = (self.topic, self.quote.clone());
        send(request).await
    }
}

fn is_photo(file: &Attachment) -> bool {
    let extension = file.name().rsplit_once('.').map(|(_, it)| it.to_lowercase());
    let format = file.mime().map_or(extension.as_deref(), |it| it.strip_prefix("image/"));
    file.size() <= MAX_PHOTO_BYTES && matches!(format, Some("png" | "jpeg" | "jpg" | "webp"))
}

/// Moves the keyboard's links to `lines`, and says whether it had any.
fn take_links(keyboard: &mut Option<InlineKeyboardMarkup>, lines: &mut Vec<String>) -> bool {
    let Some(InlineKeyboardMarkup { inline_keyboard: rows }) = keyboard else { return false };
    let before = lines.len();
    rows.retain_mut(|row| {
        row.retain(|key| {
            let InlineKeyboardButtonKind::Url(url) = &key.kind else { return true };
            lines.push(format!("{}: {url}", key.text));
            false
        });
        !row.is_empty()
    });
    keyboard.take_if(|it| it.inline_keyboard.is_empty());
    lines.len() > before
}

/// Waits out the rate limit, which the bot's other messages may use up again meanwhile.
async fn send<R: Request<Err = RequestError>>(request: R) -> Result<Output<R>, RequestError> {
    for _ in 0..MAX_WAITS {
        match request.send_ref().await {
            Err(RequestError::RetryAfter(wait)) => tokio::time::sleep(wait.duration()).await,
            sent => return sent,
        }
    }
    request.send().await
}

/// Outside forums a thread is only a chain of replies, which cannot be sent to.
pub(super) fn topic(message: &Message) -> Option<ThreadId> {
    message.thread_id.filter(|_| message.is_topic_message)
}

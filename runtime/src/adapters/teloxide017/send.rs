//! Hands messages to teloxide.

use selfknow::{Attachment, Reply};
use std::convert::Infallible;
use std::time::Duration;
use teloxide::RequestError;
use teloxide::prelude::{Request, Requester};
use teloxide::requests::Output;
use teloxide::types::{
    ChatAction, ChatId, InlineKeyboardMarkup, InputFile, Message, ReplyParameters, ThreadId,
};

const MAX_TEXT: usize = 4096;
const MAX_FILE_BYTES: u64 = 50 << 20;
const TYPING_AFTER: Duration = Duration::from_secs(1);
/// Telegram shows "typing…" for five seconds.
const TYPING_EVERY: Duration = Duration::from_secs(4);

/// Answers a message in its chat and topic, as plain text in messages of 4,096 characters; past
/// ten, the first is sent with the whole text as `reply.txt`. Buttons stand under the last, and files follow as documents. An empty
/// reply sends nothing.
///
/// An ephemeral reply to a message in a group goes to the sender's private chat, and the group is
/// told only that. Telegram allows it once they have started the bot; until then they are asked to.
/// Nothing keeps a `@username` from notifying.
pub async fn reply(
    telegram: &teloxide::Bot,
    to: &Message,
    reply: &Reply,
) -> Result<(), RequestError> {
    deliver(telegram, to, reply, &str::to_owned).await.map(drop)
}

/// The same, and gives the messages that now stand in that chat.
pub(super) async fn deliver(
    telegram: &teloxide::Bot,
    to: &Message,
    reply: &Reply,
    translate: &(dyn Fn(&str) -> String + Sync),
) -> Result<Vec<Message>, RequestError> {
    let quote = ReplyParameters::new(to.id).allow_sending_without_reply();
    let here = Place {
        chat: to.chat.id,
        topic: topic(to),
        quote: (!to.chat.is_private()).then_some(quote),
    };
    let content = Content::of(reply, translate);
    if to.chat.is_private() || !reply.is_ephemeral() || content == Content::default() {
        return here.deliver(telegram, content).await;
    }
    let mut private = reply.clone();
    let buttons = private.take_answer_buttons();
    let say = |notice| Reply::new(translate(notice));
    // For those who write as a chat, `from` is a stand-in that they all share.
    let notice = match to.from.as_ref().filter(|_| to.sender_chat.is_none()) {
        None => say("That answer is private, so ask me in a private chat."),
        Some(user) => match (Place { chat: user.id.into(), topic: None, quote: None })
            .deliver(telegram, Content::of(&private, translate))
            .await
        {
            Ok(_) if buttons.is_empty() => say("Answered privately."),
            Ok(_) => {
                let notice = say("I have asked you privately. Answer here.");
                buttons.into_iter().fold(notice, Reply::with_button)
            }
            Err(RequestError::Api(_)) => say(
                "That answer is private. Start a chat with me, so that I can send such answers there.",
            ),
            Err(error) => return Err(error),
        },
    };
    here.deliver(telegram, Content::of(&notice, translate)).await
}

#[derive(Default, PartialEq)]
struct Content {
    pages: Vec<String>,
    files: Vec<Attachment>,
    /// For the last page.
    keyboard: Option<InlineKeyboardMarkup>,
}

impl Content {
    fn of(reply: &Reply, translate: &dyn Fn(&str) -> String) -> Self {
        let (plain, markup) = selfknow::telegram::keyboard(reply);
        // teloxide refuses a link that it cannot parse.
        let (plain, keyboard) = match markup.map(serde_json::from_value).transpose() {
            Ok(keyboard) => (plain, keyboard),
            Err(_) => (reply.to_plain(), None),
        };
        let (mut pages, files) = plain.for_chat(MAX_TEXT, MAX_FILE_BYTES);
        // A keyboard needs a message to stand under.
        pages.extend((pages.is_empty() && keyboard.is_some()).then(|| translate("Choose:")));
        Self { pages, files, keyboard }
    }
}

struct Place {
    chat: ChatId,
    topic: Option<ThreadId>,
    /// For the first message only.
    quote: Option<ReplyParameters>,
}

impl Place {
    async fn deliver(
        mut self,
        telegram: &teloxide::Bot,
        Content { pages, files, mut keyboard }: Content,
    ) -> Result<Vec<Message>, RequestError> {
        let mut sent = Vec::new();
        for (page, left) in pages.iter().zip((0..pages.len()).rev()) {
            let mut request = telegram.send_message(self.chat, page);
            request.reply_markup = keyboard.take_if(|_| left == 0).map(Into::into);
            (request.message_thread_id, request.reply_parameters) = (self.topic, self.quote.take());
            sent.push(send(request).await?);
        }
        for file in files {
            let document =
                InputFile::memory(file.bytes().to_vec()).file_name(file.name().to_owned());
            let mut request = telegram.send_document(self.chat, document);
            (request.message_thread_id, request.reply_parameters) = (self.topic, self.quote.take());
            sent.push(send(request).await?);
        }
        Ok(sent)
    }
}

/// Shows "typing…" for as long as it is polled.
pub(super) async fn keep_typing(telegram: &teloxide::Bot, to: &Message) -> Infallible {
    tokio::time::sleep(TYPING_AFTER).await;
    loop {
        let mut request = telegram.send_chat_action(to.chat.id, ChatAction::Typing);
        request.message_thread_id = topic(to);
        // The answer matters, and this does not.
        let _ = request.send().await;
        tokio::time::sleep(TYPING_EVERY).await;
    }
}

/// A run of pages can meet the rate limit, so each waits it out once.
async fn send<R: Request<Err = RequestError>>(request: R) -> Result<Output<R>, RequestError> {
    let wait = match request.send_ref().await {
        Err(RequestError::RetryAfter(wait)) => wait,
        sent => return sent,
    };
    tokio::time::sleep(wait.duration()).await;
    request.send().await
}

/// Outside forums a thread is only a chain of replies, which cannot be sent to.
pub(super) fn topic(message: &Message) -> Option<ThreadId> {
    message.thread_id.filter(|_| message.is_topic_message)
}

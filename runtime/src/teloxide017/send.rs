//! Hands messages to teloxide.

use crate::base::reply::Reply;
use crate::export::outgoing::Outgoing;
use std::convert::Infallible;
use std::time::Duration;
use teloxide::RequestError;
use teloxide::prelude::{Request, Requester};
use teloxide::types::{ChatAction, InputFile, Message, ReplyParameters, ThreadId};

const MAX_TEXT: usize = 4096;
const TYPING_AFTER: Duration = Duration::from_secs(1);
/// Telegram shows "typing…" for five seconds.
const TYPING_EVERY: Duration = Duration::from_secs(4);

/// Answers a message in its chat and topic, as plain text in messages of 4,096 characters; past
/// ten, the first is sent with the whole text as `reply.txt`. Files follow as documents. An empty
/// reply sends nothing.
///
/// Telegram has no ephemeral messages, and no way to keep a `@username` from notifying.
pub async fn reply(
    telegram: &teloxide::Bot,
    to: &Message,
    reply: &Reply,
) -> Result<(), RequestError> {
    let Outgoing { pages, files } = Outgoing::new(reply, MAX_TEXT);
    let quote = ReplyParameters::new(to.id).allow_sending_without_reply();
    let mut quote = (!to.chat.is_private()).then_some(quote);
    for page in pages {
        let mut request = telegram.send_message(to.chat.id, page);
        (request.message_thread_id, request.reply_parameters) = (topic(to), quote.take());
        send(request).await?;
    }
    for file in files {
        let document = InputFile::memory(file.bytes().to_vec()).file_name(file.name().to_owned());
        let mut request = telegram.send_document(to.chat.id, document);
        (request.message_thread_id, request.reply_parameters) = (topic(to), quote.take());
        send(request).await?;
    }
    Ok(())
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
async fn send(request: impl Request<Err = RequestError>) -> Result<(), RequestError> {
    let wait = match request.send_ref().await {
        Err(RequestError::RetryAfter(wait)) => wait,
        sent => return sent.map(drop),
    };
    tokio::time::sleep(wait.duration()).await;
    request.send().await.map(drop)
}

/// Outside forums a thread is only a chain of replies, which cannot be sent to.
fn topic(message: &Message) -> Option<ThreadId> {
    message.thread_id.filter(|_| message.is_topic_message)
}

//! A chat, or one topic of a forum, as a room.

use super::caller::sender;
use super::files::download;
use super::send::{Destination, MAX_TEXT, NO_PERSON, NOT_STARTED, topic};
use selfknow::telegram::respell;
use selfknow::{Attachment, Audience, Bot, Error, Reply, Room, Traits};
use std::sync::{Arc, Mutex};
use std::time::Duration;
use teloxide::RequestError;
use teloxide::payloads::AnswerCallbackQuerySetters;
use teloxide::prelude::Requester;
use teloxide::types::{CallbackQueryId, ChatAction, Me, Message, UserId};

const MAX_ALERT: usize = 200;

/// A chat takes about 20 messages and edits a minute.
const EDIT_GAP: Duration = Duration::from_millis(3500);

#[derive(Clone)]
pub(super) struct TelegramRoom {
    telegram: teloxide::Bot,
    bot: Bot,
    /// For a click, the message that the button is on, as if from whoever clicked.
    message: Arc<Message>,
    /// A private chat has the same ID for every bot.
    me: UserId,
    hears_all: bool,
    /// A click shows as under way until it has had its receipt.
    unanswered: Arc<Mutex<Option<CallbackQueryId>>>,
    is_click: bool,
}

impl TelegramRoom {
    pub(super) fn new(telegram: &teloxide::Bot, bot: &Bot, me: &Me, message: &Message) -> Self {
        Self {
            telegram: telegram.clone(),
            bot: bot.clone(),
            message: Arc::new(message.clone()),
            me: me.id,
            hears_all: message.chat.is_private() || me.can_read_all_group_messages,
            unanswered: Arc::default(),
            is_click: false,
        }
    }

    pub(super) fn clicked(self, query: CallbackQueryId) -> Self {
        Self { unanswered: Arc::new(Mutex::new(Some(query))), is_click: true, ..self }
    }

    async fn send(&self, to: Destination, reply: &Reply) -> Result<Vec<String>, RequestError> {
        let prompt = self.bot.view(&sender(&self.message)).translate("Choose:", &[]);
        let sent = to.send(&self.telegram, reply, &prompt).await?;
        Ok(sent.iter().map(ToString::to_string).collect())
    }

    /// Gives a click its receipt, with an alert that only whoever clicked sees. Says whether it did.
    /// Telegram refuses a receipt that comes late.
    pub(super) async fn acknowledge(&self, alert: Option<String>) -> bool {
        let Some(query) = self.unanswered.lock().ok().and_then(|mut it| it.take()) else {
            return false;
        };
        let receipt = self.telegram.answer_callback_query(query);
        match alert {
            Some(text) => receipt.text(text).show_alert(true).await.is_ok(),
            None => receipt.await.is_ok(),
        }
    }
}

impl Room for TelegramRoom {
    fn key(&self) -> String {
        let topic = topic(&self.message).map(|topic| format!("/{topic}")).unwrap_or_default();
        format!("telegram:{}:{}{topic}", self.me, self.message.chat.id)
    }

    fn traits(&self) -> Traits {
        let traits = Traits::new().with_replies().with_stickers().with_files().with_public_help();
        let traits = traits.with_edits(EDIT_GAP, MAX_TEXT);
        if self.hears_all { traits } else { traits.only_when_addressed() }
    }

    async fn post(&self, reply: &Reply, to: Audience) -> Result<Vec<String>, Error> {
        let fits = reply.buttons().is_empty() && reply.text().encode_utf16().count() <= MAX_ALERT;
        let alert = (to == Audience::Aside && fits).then(|| reply.text().replace('`', ""));
        if self.acknowledge(alert.clone()).await && alert.is_some() {
            return Ok(Vec::new());
        }
        let destination = match to {
            Audience::Caller => {
                Destination::sender_of(&self.message).ok_or(Error::refused(NO_PERSON))?
            }
            _ => Destination::beside(&self.message),
        };
        self.send(destination, reply).await.map_err(|cause| match cause {
            RequestError::Api(_) if to == Audience::Caller => Error::refused(NOT_STARTED),
            cause => failed(cause),
        })
    }

    async fn edit(&self, posted: &[String], reply: &Reply) -> Result<Vec<String>, Error> {
        self.send(Destination::beside(&self.message).replacing(posted), reply).await.map_err(failed)
    }

    async fn show_typing(&self) {
        let mut request = self.telegram.send_chat_action(self.message.chat.id, ChatAction::Typing);
        request.message_thread_id = topic(&self.message);
        // The answer matters, and this does not.
        let _ = request.await;
    }

    async fn download(&self, file: &Attachment, _: u64) -> Result<Vec<u8>, Error> {
        download(&self.telegram, file).await.map_err(Error::failed)
    }

    async fn close_question(&self, answer: &str) -> Result<(), Error> {
        if !self.is_click {
            return Ok(());
        }
        self.acknowledge(None).await;
        let (chat, id) = (self.message.chat.id, self.message.id);
        let text = format!("{}\n{answer}", self.message.text().unwrap_or_default());
        let mut edit = self.telegram.edit_message_text(chat, id, text);
        edit.entities = self.message.entities().map(<[_]>::to_vec);
        match edit.await {
            // With the answer it may be too long.
            Err(RequestError::Api(_)) => self.telegram.edit_message_reply_markup(chat, id).await,
            edited => edited,
        }
        .map(drop)
        .map_err(failed)
    }

    fn respell(&self, text: &str) -> String {
        respell(&self.bot, text)
    }
}

fn failed(cause: RequestError) -> Error {
    Error::failed(&cause).with_source(cause)
}

/// The error that the dispatcher takes.
pub(super) fn as_request_error(error: Error) -> RequestError {
    let own = std::error::Error::source(&error).and_then(|it| it.downcast_ref().cloned());
    own.unwrap_or_else(|| RequestError::Io(std::io::Error::other(error).into()))
}

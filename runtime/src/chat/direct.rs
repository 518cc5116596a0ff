//! A conversation with no platform.

use super::definition::Chat;
use super::incoming::Incoming;
use super::room::{Audience, Room};
use crate::bot::view::View;
use crate::dispatch::lock;
use crate::dispatch::observe::log_cause;
use crate::model::history::message::Message;
use crate::value::error::{Error, ErrorKind};
use crate::value::reply::Reply;
use crate::value::traits::Traits;
use serde_json::json;
use std::sync::Mutex;

impl Chat {
    /// Gives the reply to one line of text, for a test or for a bot that has no platform. A command
    /// runs as a command, so to approve a call, pass the line of its button.
    ///
    /// The conversation is that of the caller's channel or server, or else their own. After a failure
    /// the reply is the notice, and the cause is logged. It is empty if the text is answered together
    /// with a later one. This fails only if the chat cannot join the bot.
    ///
    /// ```
    /// use selfknow::{Bot, Caller, Chat, Script};
    ///
    /// /// Erase the notes.
    /// #[selfknow::tool(destructive)]
    /// fn erase() {}
    ///
    /// # pollster::block_on(async {
    /// let view = Bot::builder().include(selfknow::module!()).build()?.view(&Caller::in_dm("ada"));
    /// let chat = Chat::new(Script::new().calls("erase", "{}").says("They are gone."));
    /// let question = chat.answer(&view, "Erase my notes.").await?;
    /// let approve = question.buttons()[0].command().unwrap();
    /// assert_eq!(chat.answer(&view, approve).await?.text(), "They are gone.");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// # }).unwrap();
    /// ```
    pub async fn answer(&self, view: &View, text: &str) -> Result<Reply, Error> {
        let (view, caller, reply) = (self.take_in(view)?, view.caller(), Mutex::default());
        let person = caller.guild().is_none().then(|| caller.id());
        let key = format!("direct:{}", json!([caller.guild(), caller.channel(), person]));
        let message = Message::new(caller.name(), text).with_author_id(caller.id());
        let incoming = match view.find_command(text).map_err(|error| error.kind()) {
            Ok(_) | Err(ErrorKind::Refused) => Incoming::command(message, text),
            Err(_) => Incoming::addressed(message),
        };
        if let Err(cause) = self.handle(&view, Direct { key, reply: &reply }, incoming).await {
            log_cause("A turn met a failure.", &cause);
        }
        Ok(std::mem::take(&mut lock(&reply)))
    }
}

struct Direct<'a> {
    key: String,
    reply: &'a Mutex<Reply>,
}

impl Room for Direct<'_> {
    fn key(&self) -> String {
        self.key.clone()
    }

    fn traits(&self) -> Traits {
        Traits { is_direct: true, ..Traits::new().with_private_replies() }
    }

    async fn post(&self, reply: &Reply, _: Audience) -> Result<Vec<String>, Error> {
        *lock(self.reply) = reply.clone();
        Ok(Vec::new())
    }
}

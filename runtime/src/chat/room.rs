//! What a platform's adapter supplies.

use crate::model::history::message::Message;
use crate::value::attachment::Attachment;
use crate::value::error::Error;
use crate::value::reply::Reply;
use crate::value::traits::Traits;
use std::future::ready;
use std::pin::Pin;

/// One conversation on one platform, as one incoming message or click meets it. It posts and
/// fetches, and [`Chat::handle`](crate::Chat::handle) does the rest.
///
/// ```
/// use selfknow::{Audience, Bot, Caller, Chat, Error, Incoming, Message, Reply, Room, Script};
///
/// struct Terminal;
///
/// impl Room for Terminal {
///     fn key(&self) -> String {
///         "terminal".to_owned()
///     }
///
///     async fn post(&self, reply: &Reply, _: Audience) -> Result<Vec<String>, Error> {
///         println!("{reply}");
///         Ok(Vec::new())
///     }
/// }
///
/// let view = Bot::builder().build()?.view(&Caller::in_dm("ada"));
/// let chat = Chat::new(Script::new().says("Hello."));
/// let handling = chat.handle(&view, Terminal, Incoming::addressed(Message::new("Ada", "Hi")));
/// assert!(pollster::block_on(handling)?);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub trait Room: Send + Sync {
    /// Names the conversation among all that the bot has, on any platform, as `irc:#club` does. Turns
    /// are ordered and remembered by it, so it must be the same after a restart.
    fn key(&self) -> String;

    /// What it delivers and can do. By default that is text alone.
    fn traits(&self) -> Traits {
        Traits::new()
    }

    /// Sends a reply, and gives the IDs of the messages that now stand in the room, if they have any.
    ///
    /// Where the caller cannot be reached in private, fail with [`Error::refused`]. The room is then
    /// told the error's text, in the caller's language if the bot [has it](crate::View::translate).
    /// At a rate limit, wait; or, if nothing has been sent yet, fail [with the wait](Error::with_retry_after).
    fn post(
        &self,
        reply: &Reply,
        to: Audience,
    ) -> impl Future<Output = Result<Vec<String>, Error>> + Send;

    /// For a room [with edits](Traits::with_edits), puts a reply for everyone in the place of the bot's
    /// messages `posted`, and gives the IDs of those that then hold it. Nobody may be notified.
    ///
    /// Edit them in order, post what does not fit, and delete those that are left over. So with no
    /// messages this posts, and with an empty reply it deletes.
    fn edit(
        &self,
        posted: &[String],
        reply: &Reply,
    ) -> impl Future<Output = Result<Vec<String>, Error>> + Send {
        let _ = (posted, reply);
        ready(Err(Error::failed("This room edits no messages; implement `Room::edit`.")))
    }

    /// Shows that the bot is at work. It is called every four seconds until there is an answer.
    fn show_typing(&self) -> impl Future<Output = ()> + Send {
        ready(())
    }

    /// The content of a [remote file](Attachment::remote). Stop at `max_bytes`.
    fn download(
        &self,
        file: &Attachment,
        max_bytes: u64,
    ) -> impl Future<Output = Result<Vec<u8>, Error>> + Send {
        let _ = (file, max_bytes);
        ready(Err(Error::failed("This room downloads no files.")))
    }

    /// For a room [with history](Traits::with_history), the `limit` messages that end with the incoming
    /// one and any that came since, oldest first and each with its ID. With `chain`, the chain of replies that leads to the incoming message.
    fn history(
        &self,
        limit: usize,
        chain: bool,
    ) -> impl Future<Output = Result<Vec<Message>, Error>> + Send {
        let _ = (limit, chain);
        ready(Ok(Vec::new()))
    }

    /// After a click on Approve or Decline, takes the buttons off that message and adds `answer`.
    fn close_question(&self, answer: &str) -> impl Future<Output = Result<(), Error>> + Send {
        let _ = answer;
        ready(Ok(()))
    }

    /// Writes commands as people type them here. It is given the model's words and the library's,
    /// and never a handler's.
    fn respell(&self, text: &str) -> String {
        text.to_owned()
    }
}

/// Whom a [`Room`] shows a reply to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Audience {
    /// All who are in the room.
    Everyone,
    /// The caller, and nobody else.
    Caller,
    /// A refusal, an error or a question that concerns only the caller, but is no secret. Show it to
    /// them alone where that is easy, and otherwise in the room.
    Aside,
}

pub(super) type Pending<'a, T> = Pin<Box<dyn Future<Output = T> + Send + 'a>>;

/// [`Room`], as a trait object, so that the driver is compiled once.
pub(super) trait AnyRoom: Send + Sync {
    fn post<'a>(
        &'a self,
        reply: &'a Reply,
        to: Audience,
    ) -> Pending<'a, Result<Vec<String>, Error>>;
    fn edit<'a>(
        &'a self,
        posted: &'a [String],
        reply: &'a Reply,
    ) -> Pending<'a, Result<Vec<String>, Error>>;
    fn show_typing(&self) -> Pending<'_, ()>;
    fn download<'a>(
        &'a self,
        file: &'a Attachment,
        max_bytes: u64,
    ) -> Pending<'a, Result<Vec<u8>, Error>>;
    fn history(&self, limit: usize, chain: bool) -> Pending<'_, Result<Vec<Message>, Error>>;
    fn close_question<'a>(&'a self, answer: &'a str) -> Pending<'a, Result<(), Error>>;
    fn respell(&self, text: &str) -> String;
}

impl<R: Room> AnyRoom for R {
    fn post<'a>(
        &'a self,
        reply: &'a Reply,
        to: Audience,
    ) -> Pending<'a, Result<Vec<String>, Error>> {
        Box::pin(Room::post(self, reply, to))
    }

    fn edit<'a>(
        &'a self,
        posted: &'a [String],
        reply: &'a Reply,
    ) -> Pending<'a, Result<Vec<String>, Error>> {
        Box::pin(Room::edit(self, posted, reply))
    }

    fn show_typing(&self) -> Pending<'_, ()> {
        Box::pin(Room::show_typing(self))
    }

    fn download<'a>(
        &'a self,
        file: &'a Attachment,
        max_bytes: u64,
    ) -> Pending<'a, Result<Vec<u8>, Error>> {
        Box::pin(Room::download(self, file, max_bytes))
    }

    fn history(&self, limit: usize, chain: bool) -> Pending<'_, Result<Vec<Message>, Error>> {
        Box::pin(Room::history(self, limit, chain))
    }

    fn close_question<'a>(&'a self, answer: &'a str) -> Pending<'a, Result<(), Error>> {
        Box::pin(Room::close_question(self, answer))
    }

    fn respell(&self, text: &str) -> String {
        Room::respell(self, text)
    }
}

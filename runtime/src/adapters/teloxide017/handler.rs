//! Branches for teloxide's dispatcher.

use super::Failure;
use super::caller::caller;
use super::message::convert;
use super::room::{TelegramRoom, as_request_error};
use selfknow::telegram::{command_text, menus};
use selfknow::{Bot, Caller, Confirmation, Entry, Incoming, Invocation, View};
use std::fmt;
use std::future::ready;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use teloxide::RequestError;
use teloxide::dispatching::{UpdateFilterExt, UpdateHandler};
use teloxide::prelude::Requester;
use teloxide::types::{BotCommand, Me, Message, Update};
use tokio::sync::watch;

/// Joins a bot to Telegram. Cheap to clone.
///
/// A reply's Markdown becomes Telegram's formatting, and a table becomes a code block. If Telegram refuses that,
/// the text is sent as it was written. A PNG, JPEG or WebP picture goes as a photo, and any other file as a
/// document. `/help` is answered in the group, unless the person may read topics that others may not.
///
/// ```no_run
/// use teloxide::prelude::*;
///
/// # async fn serve(bot: selfknow::Bot) -> Result<(), Box<dyn std::error::Error + Send + Sync>> {
/// let telegram = Bot::from_env();
/// let adapter = selfknow::teloxide017::Adapter::new(&telegram, &bot);
/// adapter.register().await?;
/// let tree = dptree::entry().branch(adapter.handler::<teloxide::RequestError>()).branch(adapter.fallback());
/// Dispatcher::builder(telegram, tree).build().dispatch().await;
/// # Ok(())
/// # }
/// ```
#[derive(Clone)]
pub struct Adapter {
    pub(super) telegram: teloxide::Bot,
    pub(super) bot: Bot,
    pub(super) view: Arc<MakeView>,
    pub(super) log: Arc<dyn Fn(Failure) + Send + Sync>,
    pub(super) is_registered: Arc<AtomicBool>,
    /// Each task that is under way holds a receiver.
    tasks: watch::Sender<()>,
}

type MakeView = dyn Fn(&Bot, Caller) -> View + Send + Sync;

/// Gives the command to run for a message's text, or `None` to leave it to later branches.
type Choose = fn(&Bot, &Message, Typed) -> Option<String>;

struct Typed {
    /// As `View::run` takes it.
    text: String,
    names_this_bot: bool,
}

impl Typed {
    fn starts_with(&self, word: &str) -> bool {
        let head: String = self.text.chars().skip(1).take(word.chars().count() + 1).collect();
        let goes_on = |c: char| c.is_alphanumeric() || c == '_' || c == '-';
        head.to_lowercase().strip_prefix(word).is_some_and(|rest| !rest.starts_with(goes_on))
    }

    /// Whether this is the first word of a command of ours that is typed with a slash.
    fn is_for(&self, entry: &Entry) -> bool {
        let has_slash = |way: &Invocation| {
            *way == Invocation::Slash || matches!(way, Invocation::Prefix(prefix) if prefix == "/")
        };
        let names = entry.aliases().iter().map(String::as_str).chain([entry.name()]);
        !entry.is_adopted()
            && entry.invocations().iter().any(has_slash)
            && names.filter_map(|name| name.split(' ').next()).any(|word| self.starts_with(word))
    }
}

impl Adapter {
    /// Replies bring their own formatting, so this takes teloxide's bare `Bot`. If yours is wrapped, as by
    /// `parse_mode`, pass its `inner()`.
    pub fn new(telegram: &teloxide::Bot, bot: &Bot) -> Self {
        Self {
            telegram: telegram.clone(),
            bot: bot.clone(),
            view: Arc::new(|bot, caller| bot.view(&caller)),
            log: Arc::new(|cause| eprintln!("selfknow: {cause}")),
            is_registered: Arc::default(),
            tasks: watch::Sender::new(()),
        }
    }

    /// Sets how a [caller](caller()) gets their view: to name the bot's owner, or to attach values.
    #[must_use]
    pub fn with_view(self, view: impl Fn(&Bot, Caller) -> View + Send + Sync + 'static) -> Self {
        Self { view: Arc::new(view), ..self }
    }

    /// Sets what is done with the cause when a turn fails. By default it goes to standard error.
    /// Call this before you make the branches.
    #[must_use]
    pub fn on_error(self, log: impl Fn(Failure) + Send + Sync + 'static) -> Self {
        Self { log: Arc::new(log), ..self }
    }

    /// Waits until no turn is under way. Call it once the dispatcher has stopped, so that nobody's
    /// answer is cut off.
    pub async fn finished(&self) {
        self.tasks.closed().await;
    }

    /// Replaces Telegram's [menus](selfknow::telegram::menus) with the bot's, one for each language.
    ///
    /// The error is the [`Problems`](selfknow::Problems) that Telegram would refuse them for, in
    /// which case nothing was sent, or a [`RequestError`].
    pub async fn register(&self) -> Result<(), Failure> {
        for menu in menus(&self.bot)? {
            let commands: Vec<BotCommand> = serde_json::from_value(menu["commands"].clone())?;
            let mut request = self.telegram.set_my_commands(commands);
            request.language_code = menu["language_code"].as_str().map(str::to_owned);
            request.await?;
        }
        self.is_registered.store(true, Ordering::Relaxed);
        Ok(())
    }

    /// A branch that answers the bot's commands and buttons, and lets all else through: other updates, forwarded
    /// messages, and commands that are unknown, for another bot, or only described.
    ///
    /// A file parameter takes the file whose caption is the command, or that of the message which
    /// it replies to. A handler may take `&Message` and `&teloxide::Bot`, if you declare them with
    /// [`per_call`](selfknow::Builder::per_call). One that awaits for over a second shows "typing…".
    pub fn handler<E: From<RequestError> + Send + Sync + 'static>(&self) -> UpdateHandler<E> {
        let commands = self.branch(|bot, _, typed| {
            bot.entries().iter().any(|entry| typed.is_for(entry)).then_some(typed.text)
        });
        teloxide::dptree::entry().branch(commands).branch(self.clicks())
    }

    /// A branch to put last. It answers `/start` with `/help`, and an unknown command with the
    /// nearest known one. In a group it speaks only if the command names this bot.
    pub fn fallback<E: From<RequestError> + Send + Sync + 'static>(&self) -> UpdateHandler<E> {
        self.branch(|_, message, typed| {
            let text = if typed.starts_with("start") { "/help".to_owned() } else { typed.text };
            (message.chat.is_private() || typed.names_this_bot).then_some(text)
        })
    }

    fn branch<E: From<RequestError> + Send + Sync + 'static>(
        &self,
        choose: Choose,
    ) -> UpdateHandler<E> {
        let adapter = self.clone();
        Update::filter_message()
            .filter_map_async(move |message: Message, me: Me| {
                let adapter = adapter.clone();
                async move {
                    let line = choose(&adapter.bot, &message, adapter.read(&message, &me)?)?;
                    adapter.answer(&message, &me, line).await
                }
            })
            .endpoint(|sent: Result<(), RequestError>| ready(sent.map_err(E::from)))
    }

    pub(super) fn room(&self, me: &Me, message: &Message) -> TelegramRoom {
        TelegramRoom::new(&self.telegram, &self.bot, me, message)
    }

    /// teloxide hands over one update of a chat at a time, so what waits for a model goes its own way.
    pub(super) fn spawn<T, E: Into<Failure>>(
        &self,
        work: impl Future<Output = Result<T, E>> + Send + 'static,
    ) {
        let (adapter, under_way) = (self.clone(), self.tasks.subscribe());
        tokio::spawn(async move {
            adapter.report(work.await);
            drop(under_way);
        });
    }

    pub(super) fn report<T>(&self, outcome: Result<T, impl Into<Failure>>) -> Option<T> {
        outcome.map_err(|cause| (self.log)(cause.into())).ok()
    }

    pub(super) async fn view_for(&self, message: &Message) -> View {
        let view = (self.view)(&self.bot, caller(&self.telegram, message).await);
        view.with(message.clone()).with(self.telegram.clone())
    }

    fn read(&self, message: &Message, me: &Me) -> Option<Typed> {
        // A forwarded command is someone else's words, and would run with the forwarder's rights.
        let sent =
            message.text().or(message.caption()).filter(|_| message.forward_origin().is_none())?;
        let username = me.user.username.as_deref().unwrap_or_default();
        let first_word = sent.split_whitespace().next()?.to_lowercase();
        Some(Typed {
            text: command_text(&self.bot, sent, username)?,
            names_this_bot: first_word.contains(&format!("@{}", username.to_lowercase())),
        })
    }

    /// `None` if the command is the host's to answer.
    async fn answer(
        &self,
        message: &Message,
        me: &Me,
        line: String,
    ) -> Option<Result<(), RequestError>> {
        let may_resume = Confirmation::is_answer(&line);
        let incoming = Incoming::command(convert(&self.bot, me, message)?, line);
        let handling = self.view_for(message).await.handle(self.room(me, message), incoming);
        if may_resume {
            self.spawn(handling);
            return Some(Ok(()));
        }
        handling.await.map(|is_ours| is_ours.then_some(())).map_err(as_request_error).transpose()
    }
}

impl fmt::Debug for Adapter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Adapter").field("bot", &self.bot).finish_non_exhaustive()
    }
}

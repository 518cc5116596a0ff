//! Branches for teloxide's dispatcher.

use super::caller::{caller, sender};
use super::files::{download, offered};
use super::send::{deliver, keep_typing};
use selfknow::telegram::{command_text, menus, respell};
use selfknow::{Bot, Caller, Entry, Error, ErrorKind, Invocation, Reply, View};
use std::fmt;
use std::sync::Arc;
use teloxide::RequestError;
use teloxide::dispatching::{UpdateFilterExt, UpdateHandler};
use teloxide::prelude::Requester;
use teloxide::types::{BotCommand, Me, Message, Update};

/// Joins a bot to Telegram. Cheap to clone.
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
    view: Arc<MakeView>,
    /// Set once there is a branch that talks.
    #[cfg(feature = "endpoint")]
    pub(super) talking: Arc<std::sync::OnceLock<(selfknow::Chat, super::history::Memory)>>,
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
    /// Replies are plain text, so this takes teloxide's bare `Bot`. If yours is wrapped, as by
    /// `parse_mode`, pass its `inner()`.
    pub fn new(telegram: &teloxide::Bot, bot: &Bot) -> Self {
        Self {
            telegram: telegram.clone(),
            bot: bot.clone(),
            view: Arc::new(|bot, caller| bot.view(&caller)),
            #[cfg(feature = "endpoint")]
            talking: Arc::default(),
        }
    }

    /// Sets how a [caller](caller()) gets their view: to name the bot's owner, or to attach values.
    #[must_use]
    pub fn with_view(self, view: impl Fn(&Bot, Caller) -> View + Send + Sync + 'static) -> Self {
        Self { view: Arc::new(view), ..self }
    }

    /// Replaces Telegram's [menus](selfknow::telegram::menus) with the bot's, one for each language.
    ///
    /// The error is the [`Problems`](selfknow::Problems) that Telegram would refuse them for, in
    /// which case nothing was sent, or a [`RequestError`].
    pub async fn register(&self) -> Result<(), Box<dyn std::error::Error + Send + Sync>> {
        for menu in menus(&self.bot)? {
            let commands: Vec<BotCommand> = serde_json::from_value(menu["commands"].clone())?;
            let mut request = self.telegram.set_my_commands(commands);
            request.language_code = menu["language_code"].as_str().map(str::to_owned);
            request.await?;
        }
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
        let (adapter, answerer) = (self.clone(), self.clone());
        Update::filter_message()
            .filter_map_async(move |message: Message, me: Me| {
                let adapter = adapter.clone();
                async move {
                    let text = choose(&adapter.bot, &message, adapter.read(&message, &me)?)?;
                    tokio::select! {
                        answer = adapter.answer(&message, &text) => answer,
                        never = keep_typing(&adapter.telegram, &message) => match never {},
                    }
                }
            })
            .endpoint(move |message: Message, me: Me, answer: Reply| {
                let adapter = answerer.clone();
                async move {
                    adapter.remember(&me, &message, None);
                    Ok(adapter.send(&me, &message, &answer).await?)
                }
            })
    }

    pub(super) async fn send(
        &self,
        me: &Me,
        to: &Message,
        reply: &Reply,
    ) -> Result<(), RequestError> {
        let translate = |notice: &str| self.bot.view(&sender(to)).translate(notice, &[]);
        let sent = deliver(&self.telegram, to, reply, &translate).await?;
        sent.iter().for_each(|own| self.remember(me, own, Some(to)));
        Ok(())
    }

    #[cfg_attr(not(feature = "endpoint"), expect(unused_variables))]
    pub(super) fn remember(&self, me: &Me, message: &Message, answers: Option<&Message>) {
        #[cfg(feature = "endpoint")]
        self.talking.get().into_iter().for_each(|(_, it)| it.note(&self.bot, me, message, answers));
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
    async fn answer(&self, message: &Message, text: &str) -> Option<Reply> {
        match self.run(&self.view_for(message).await, message, text).await {
            Ok(reply) => Some(reply),
            Err(error) if error.kind() == ErrorKind::HandledElsewhere => None,
            Err(error) => Some(shown(&self.bot, &error)),
        }
    }

    async fn run(&self, view: &View, message: &Message, text: &str) -> Result<Reply, Error> {
        let (id, file) = offered(message).unzip();
        let download = |_| download(&self.telegram, id.clone());
        let reply = view.run_downloading(text, file.into_iter().collect(), download).await?;
        if !view.find_command(text)?.is_guide() {
            return Ok(reply);
        }
        // Help is answered in the group, unless this person may read topics that others may not.
        let topics = |view: &View| view.guide_data("").topics.len();
        let anyone = self.bot.view(&Caller::in_guild("", message.chat.id.to_string()));
        let help = Reply::new(respell(&self.bot, &reply.text()));
        Ok(if topics(view) > topics(&anyone) { help.ephemeral() } else { help })
    }
}

/// A handler's own words, and the arguments in a question, are left as they are.
pub(super) fn shown(bot: &Bot, error: &Error) -> Reply {
    match error.kind() {
        ErrorKind::Failed | ErrorKind::NeedsApproval => error.reply(),
        _ => error.reply().map_text(|text| respell(bot, text)),
    }
}

impl fmt::Debug for Adapter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Adapter").field("bot", &self.bot).finish_non_exhaustive()
    }
}

//! What a host sets up and runs.

use super::api::Api;
use super::envelope::Deliveries;
use super::fault::ADD_SCOPES;
use super::people::People;
use super::{socket, text};
use selfknow::{Bot, Caller, Error, View};
use std::fmt;
use std::sync::Arc;
use tokio::sync::watch;

/// Joins a bot to one Slack workspace over Socket Mode, so that it needs no public address. It runs
/// the bot's commands, and talks if the bot has a [chat](selfknow::Builder::chat). Cheap to clone.
///
/// A socket that Slack is about to close is read until its successor is open. An event that comes twice runs once,
/// and a rate limit is waited out. If a thread cannot be read, or has over 2,000 messages, the model gets what the
/// bot remembers of it, and is told that the rest is missing.
///
/// The bot hears mentions only if it has a chat, or a command that takes a file. An edit is not answered again.
///
/// A caller's name, rights, locale and time zone are looked up again after a minute. Up to 50 new names in mentions
/// are looked up in a minute, and past that an ID is shown. Links get no preview.
///
/// The files of a private reply go to the caller's direct messages, and so do those for a channel that the bot is
/// not in. The tokens go only to `slack.com` and the hosts below it, so a file in another service is not opened.
///
/// ```no_run
/// async fn serve(bot: selfknow::Bot) -> Result<(), Box<dyn std::error::Error>> {
///     let (bot_token, app_token) = (std::env::var("SLACK_BOT_TOKEN")?, std::env::var("SLACK_APP_TOKEN")?);
///     Ok(selfknow::SlackApp::new(&bot, bot_token, app_token).run().await?)
/// }
/// ```
#[derive(Clone)]
pub struct SlackApp {
    pub(super) bot: Bot,
    pub(super) view: Arc<MakeView>,
    pub(super) log: Arc<dyn Fn(Error) + Send + Sync>,
    /// Each task that is under way holds a receiver.
    pub(super) tasks: watch::Sender<()>,
    address: String,
    bot_token: String,
    app_token: String,
}

type MakeView = dyn Fn(&Bot, Caller) -> View + Send + Sync;

/// An app that has signed in.
pub(super) struct Session {
    pub(super) app: SlackApp,
    pub(super) api: Api,
    pub(super) team: String,
    /// The bot has an ID as a user, and one as a bot.
    pub(super) user_id: String,
    pub(super) bot_id: String,
    pub(super) people: People,
    pub(super) deliveries: Deliveries,
}

impl SlackApp {
    /// The bot token starts with `xoxb-`, and the app-level token with `xapp-`.
    pub fn new(bot: &Bot, bot_token: impl Into<String>, app_token: impl Into<String>) -> Self {
        Self {
            bot: bot.clone(),
            view: Arc::new(|bot, caller| bot.view(&caller)),
            log: Arc::new(|cause| eprintln!("selfknow: {cause}")),
            tasks: watch::Sender::new(()),
            address: "https://slack.com/api".to_owned(),
            bot_token: bot_token.into(),
            app_token: app_token.into(),
        }
    }

    /// Sets how a caller gets their view: to name the bot's owner, or to attach values.
    #[must_use]
    pub fn with_view(self, view: impl Fn(&Bot, Caller) -> View + Send + Sync + 'static) -> Self {
        Self { view: Arc::new(view), ..self }
    }

    /// Sets what is done with the cause when something fails and the app goes on. By default it goes
    /// to standard error.
    #[must_use]
    pub fn on_error(self, log: impl Fn(Error) + Send + Sync + 'static) -> Self {
        Self { log: Arc::new(log), ..self }
    }

    /// Sets the Web API's address, for GovSlack or for a test. The tokens go only to that host, and
    /// to those below it.
    #[must_use]
    pub fn with_api_url(self, url: impl Into<String>) -> Self {
        Self { address: url.into(), ..self }
    }

    /// Answers until the future is dropped, and connects again whenever it must. It needs Tokio.
    ///
    /// It fails if Slack cannot be reached at the start, if it refuses a token, or if Socket Mode is
    /// turned off. [`on_error`](Self::on_error) is told at the start of any scope that is missing.
    pub async fn run(&self) -> Result<(), Error> {
        let api = Api::new(&self.address, &self.bot_token, &self.app_token)?;
        let me = api.get("auth.test", &[]).await?;
        if let Some(granted) = api.scopes().await {
            let mut missing = selfknow::slack::scopes(&self.bot);
            missing.retain(|scope| granted.split(',').all(|it| it.trim() != *scope));
            if !missing.is_empty() {
                let missing = missing.join("`, `");
                (self.log)(Error::invalid(format_args!(
                    "The bot token lacks `{missing}`. {ADD_SCOPES}"
                )));
            }
        }
        let [team, user_id, bot_id] =
            ["team_id", "user_id", "bot_id"].map(|key| text(&me[key]).to_owned());
        let (people, deliveries) = Default::default();
        let session =
            Arc::new(Session { app: self.clone(), api, team, user_id, bot_id, people, deliveries });
        let receiver = session.clone();
        let receive = Arc::new(move |envelope| receiver.receive(envelope));
        match socket::listen(&session.api, receive, &*self.log).await? {}
    }

    /// Waits until no turn is under way. Call it once [`run`](Self::run) has been dropped, so that
    /// nobody's answer is cut off.
    pub async fn finished(&self) {
        self.tasks.closed().await;
    }
}

impl Session {
    pub(super) fn report<T>(&self, outcome: Result<T, Error>) -> Option<T> {
        outcome.map_err(&*self.app.log).ok()
    }
}

impl fmt::Debug for SlackApp {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SlackApp").field("bot", &self.bot).finish_non_exhaustive()
    }
}

//! Making a server, and finding the view of each request.

use super::changes::Watchers;
use super::{stdio, tokio_runtime};
use http::request::Parts;
use rmcp::model::{Extensions, Implementation};
use selfknow::{Bot, Caller, View};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::{fmt, io};

/// A bot as an MCP server. It is an [`rmcp::ServerHandler`], so any of rmcp's transports can carry it.
///
/// The instructions are the About block of the [tools alone](View::tools_only). A tool that is
/// refused, fails or is given bad arguments answers with an `isError` result, which the model reads;
/// an unknown one is a protocol error.
///
/// The instructions are shortened to the 2,048 characters that Claude Code reads, but a skill that auto-loads is
/// never cut. Text, pictures and audio in a reply are content of that type, and any other file is an embedded
/// resource. A file for the person has the audience `user`. When a client cancels a call, its future is dropped.
///
/// A resource is served to whoever may call the tool that gives the same text, such as `load_skill`. If that tool
/// has a condition that is checked on each call, the resource is served to nobody. Only a skill's text files are
/// served. The skills extension leaves out a skill that other readers of the format would refuse, or that has over
/// 512 files or 16 MiB.
#[derive(Clone)]
pub struct Server {
    pub(super) bot: Bot,
    callers: Callers,
    set_up: Vec<Arc<dyn Fn(View) -> View + Send + Sync>>,
    pub(super) identity: Implementation,
    pub(super) watchers: Watchers,
}

#[derive(Clone)]
enum Callers {
    One(Caller),
    EachRequest(Arc<Identify>),
}

type Identify = dyn Fn(&Parts) -> Option<Caller> + Send + Sync;

impl Server {
    /// Serves the bot's tools, its guide and its skills, and tells clients when they change. Every
    /// client acts as this caller.
    pub fn for_caller(bot: &Bot, caller: Caller) -> Self {
        Self::of(bot, Callers::One(caller))
    }

    /// The same over HTTP, where `identify` reads the caller from each request. If it gives `None`,
    /// the request is refused. To check a token asynchronously, do so in a layer in front of the
    /// service, and leave the result in the request's `extensions`.
    ///
    /// ```
    /// use selfknow::{Bot, Caller, rmcp3::Server};
    ///
    /// # fn user_of(_: &str) -> Option<String> { None }
    /// let server = Server::per_request(&Bot::builder().build()?, |request| {
    ///     let token = request.headers.get("authorization")?.to_str().ok()?.strip_prefix("Bearer ")?;
    ///     Some(Caller::in_dm(user_of(token)?))
    /// });
    /// # Ok::<(), selfknow::Problems>(())
    /// ```
    pub fn per_request(
        bot: &Bot,
        identify: impl Fn(&Parts) -> Option<Caller> + Send + Sync + 'static,
    ) -> Self {
        Self::of(bot, Callers::EachRequest(Arc::new(identify)))
    }

    fn of(bot: &Bot, callers: Callers) -> Self {
        let program = std::env::current_exe().unwrap_or_default();
        let name = program.file_stem().map_or("bot".into(), |name| name.to_string_lossy());
        let (set_up, watchers) = Default::default();
        Self {
            bot: bot.clone(),
            callers,
            set_up,
            identity: Implementation::new(name, "0.0.0"),
            watchers,
        }
    }

    /// Changes the view of each request: to attach values, or to name an agent.
    #[must_use]
    pub fn with_view(mut self, set_up: impl Fn(View) -> View + Send + Sync + 'static) -> Self {
        self.set_up.push(Arc::new(set_up));
        self
    }

    /// Sets the name and version that clients show, in place of the running program's name.
    #[must_use]
    pub fn with_identity(self, name: impl Into<String>, version: impl Into<String>) -> Self {
        Self { identity: Implementation::new(name, version), ..self }
    }

    /// Serves on standard input and output until the client closes them. Nothing else may print to
    /// standard output meanwhile.
    ///
    /// It runs on the current Tokio runtime or, where there is none, starts its own.
    pub async fn serve_stdio(self) -> io::Result<()> {
        let serving = stdio::serve(self, tokio::io::stdin(), tokio::io::stdout());
        if tokio::runtime::Handle::try_current().is_ok() {
            return serving.await;
        }
        let outcome = tokio_runtime::spawn(serving)?.await;
        outcome.unwrap_or_else(|_| Err(io::Error::other("the MCP server's thread failed")))
    }

    /// `None` if the request has no valid caller.
    pub(super) fn view(&self, request: &Extensions, can_ask: bool) -> Option<View> {
        let view = match &self.callers {
            Callers::One(caller) => self.bot.view(caller),
            Callers::EachRequest(identify) => {
                let parts = request.get::<Parts>()?;
                self.bot.view(&catch_unwind(AssertUnwindSafe(|| identify(parts))).ok()??)
            }
        };
        let view = self.set_up.iter().fold(view, |view, set_up| set_up(view));
        let view = view.tools_only().client_asks();
        Some(if can_ask { view } else { view.unattended() })
    }
}

impl fmt::Debug for Server {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Server").field("identity", &self.identity).finish_non_exhaustive()
    }
}

//! Another server's tools, as a group of a bot.

mod environment;
mod keeper;
mod link;
mod tools;

use super::tokio_runtime;
use keeper::Keeper;
use link::Link;
use rmcp::RoleClient;
use rmcp::transport::IntoTransport;
use selfknow::{Bot, Error};
use std::fmt;
use std::process::{Command, Stdio};
use std::sync::Arc;
use tokio::sync::watch;

/// The tools of another MCP server, as one group of a bot.
///
/// They follow the server's own list. While it is down they are unavailable, with the reason, and
/// they come back by themselves. To describe or restrict them, give the builder a
/// [`Group`](selfknow::Group) of that name. Every call uses the one connection, whoever asked.
///
/// The list is read on each `list_changed`, and every 30 seconds. The pauses between tries to connect grow to 30
/// seconds. A tool that asks its client for input fails.
///
/// As in MCP, a tool that is not read-only is destructive unless it says otherwise, so its calls
/// wait for approval. [`Builder::run_unasked`](selfknow::Builder::run_unasked) lifts that.
///
/// It runs on the current Tokio runtime or, where there is none, starts its own. It goes on when
/// this value is dropped.
///
/// ```no_run
/// use selfknow::{Bot, rmcp3::Mount};
///
/// # async fn mount(bot: Bot) -> Result<(), selfknow::Error> {
/// let mut server = std::process::Command::new("mcp-server-filesystem");
/// server.arg("notes");
/// Mount::program(&bot, "files", "files_", server).await.status()?;
/// # Ok(()) }
/// ```
#[must_use = "its `status` tells whether the server answered"]
pub struct Mount {
    link: Arc<Link>,
    status: watch::Receiver<Option<Result<(), Error>>>,
}

impl Mount {
    /// Starts a server that speaks on its standard input and output, and again whenever it ends.
    /// Its tools go into `group`, each with `prefix` before its name. It returns after the first try.
    ///
    /// Of your environment it gets only what programs need to start, such as `PATH` and `HOME`.
    /// Give it anything else with the command's `env`.
    pub async fn program(bot: &Bot, group: &str, prefix: &str, command: Command) -> Self {
        let mut command = tokio::process::Command::from(environment::minimal(command));
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).kill_on_drop(true);
        let mut running = None;
        let start = move || {
            // Two must never run at once.
            drop(running.take());
            let streams = command.spawn().and_then(|child| {
                let child = running.insert(child);
                child
                    .stdout
                    .take()
                    .zip(child.stdin.take())
                    .ok_or(std::io::ErrorKind::BrokenPipe.into())
            });
            std::future::ready(streams)
        };
        Self::connect(bot, group, prefix, start).await
    }

    /// The same for any of rmcp's transports, such as its HTTP client. `open` makes a new one for
    /// each try.
    pub async fn connect<F, T, Fault, E, A>(
        bot: &Bot,
        group: &str,
        prefix: &str,
        open: impl FnMut() -> F + Send + 'static,
    ) -> Self
    where
        F: Future<Output = Result<T, Fault>> + Send + 'static,
        T: IntoTransport<RoleClient, E, A>,
        Fault: Into<Box<dyn std::error::Error + Send + Sync>> + 'static,
        E: std::error::Error + Send + Sync + 'static,
        A: 'static,
    {
        let (link, (report, mut status)) = (Arc::new(Link::default()), watch::channel(None));
        let refuse = |error| drop(report.send(Some(Err(error))));
        if bot.entries().iter().any(|entry| entry.group() == group) {
            refuse(Error::invalid(format_args!(
                "the group `{group}` has entries already, which the server's would replace; choose \
                 another name"
            )));
        } else {
            // From now on the group is known to be filled from outside, even while it is empty.
            let _ = bot.replace(group, []);
            let keeper = Keeper::new(bot, group, prefix, link.clone(), report.clone());
            if let Err(cause) = tokio_runtime::spawn(keeper.keep(open)) {
                refuse(Error::failed("no thread could be started").with_source(cause));
            }
        }
        drop(report);
        let _ = status.wait_for(Option::is_some).await;
        Self { link, status }
    }

    /// Fails while the server is down, or if some of its tools could not be taken. The error is for
    /// your log, and its `source` is the cause.
    pub fn status(&self) -> Result<(), Error> {
        self.status.borrow().clone().unwrap_or_else(|| Err(Error::failed("the runtime has ended")))
    }

    /// Closes the connection, and takes the tools out of the bot.
    pub async fn unmount(mut self) {
        self.link.stop.notify_one();
        while self.status.changed().await.is_ok() {}
    }
}

impl fmt::Debug for Mount {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Mount").field("status", &self.status()).finish_non_exhaustive()
    }
}

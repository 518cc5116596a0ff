//! Carries a tool's call to poise.
//!
//! A handler must own all that it uses, and poise only lends its framework. So the handler sends a
//! line over a channel to the one who holds the loan, who has poise run it.

#![allow(missing_debug_implementations)]

use super::said::Said;
use crate::access::SkipsChecks;
use crate::{Bot, Caller, View};
use futures_timer::Delay;
use serenity::all::{Context, Message, UserId};
use serenity::futures::StreamExt;
use serenity::futures::channel::{mpsc, oneshot};
use serenity::futures::future::{BoxFuture, Either, join, select};
use std::time::Duration;

/// A command that waits for a click, or plays a song, must not hold up the model's answer.
const MAX_WAIT: Duration = Duration::from_secs(10);

/// What each version of poise must supply.
pub trait Framework: Send + Sync {
    fn standing(&self, user: UserId) -> Standing;

    /// One that the framework takes in any server, if it has one.
    fn sure_prefix(&self) -> Option<String>;

    fn is_command(&self, discord: &Context, message: &Message)
    -> impl Future<Output = bool> + Send;

    /// Runs the message, provided that it leads to the command of this name.
    fn run(
        &self,
        discord: &Context,
        message: &Message,
        name: &str,
    ) -> impl Future<Output = Ran> + Send;
}

#[derive(Clone, Copy)]
pub struct Standing {
    pub(super) is_owner: bool,
    pub(super) skips_checks: bool,
}

impl Standing {
    pub(super) fn view(self, bot: &Bot, caller: Caller) -> View {
        let view = bot.view(&caller.with_owner(self.is_owner));
        if self.skips_checks { view.with(SkipsChecks) } else { view }
    }
}

pub enum Ran {
    Done,
    Begun,
    Failed,
    Refused(&'static str),
    Cooling(Duration),
    /// poise could not parse the arguments, so the command's own code did not run.
    Misread(String),
    OtherCommand,
    Unheard,
}

struct Order {
    prefix: String,
    name: String,
    /// The name and the arguments.
    line: String,
    said: Said,
    outcome: oneshot::Sender<Ran>,
}

/// Attached to a view whose tools poise will run.
#[derive(Clone)]
pub(super) struct Relay(mpsc::UnboundedSender<Order>);

impl Relay {
    /// For a view that only tells a person what they can ask for.
    pub(super) fn for_show() -> Self {
        Self(mpsc::unbounded().0)
    }

    pub(super) async fn run(&self, prefix: &str, name: &str, line: String, said: Said) -> Ran {
        let (outcome, ran) = oneshot::channel();
        let order = Order { prefix: prefix.to_owned(), name: name.to_owned(), line, said, outcome };
        let _ = self.0.unbounded_send(order);
        match select(ran, Delay::new(MAX_WAIT)).await {
            Either::Left((ran, _)) => ran.unwrap_or(Ran::Unheard),
            Either::Right(_) => Ran::Begun,
        }
    }
}

/// The other end of a [`Relay`].
pub(super) struct Runner<'a> {
    relay: Relay,
    /// Boxed, or the compiler could not tell that a host's event handler is `Send`.
    running: BoxFuture<'a, ()>,
}

impl<'a> Runner<'a> {
    /// It has poise run each order as if `message` had said it.
    pub(super) fn new(
        discord: &'a Context,
        framework: &'a impl Framework,
        message: &'a Message,
    ) -> Self {
        let (sender, orders) = mpsc::unbounded();
        let running = orders.for_each_concurrent(None, move |order: Order| async move {
            let mut typed = message.clone();
            typed.content = framework.sure_prefix().unwrap_or(order.prefix) + &order.line;
            let ran = order.said.during(framework.run(discord, &typed, &order.name)).await;
            let _ = order.outcome.send(ran);
        });
        Self { relay: Relay(sender), running: Box::pin(running) }
    }

    pub(super) fn relay(&self) -> Relay {
        self.relay.clone()
    }

    /// Takes orders until `work` ends, and then waits for the commands that it began.
    pub(super) async fn during<T>(self, work: impl Future<Output = T>) -> T {
        let working = async {
            let output = work.await;
            self.relay.0.close_channel();
            output
        };
        join(working, self.running).await.0
    }
}

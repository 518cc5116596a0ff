//! What the builder lays over all of a bot's entries: approval, middleware, observers, the store and
//! the embedder.

use super::builder::Builder;
use super::embedder::Embedder;
use super::meanings::Meanings;
use crate::dispatch::middleware::Next;
use crate::dispatch::observe::Event;
use crate::dispatch::policy::{Layer, Picks};
use crate::dispatch::store::Store;
use crate::entry::Entry;
use crate::entry::call::Call;
use crate::entry::restriction::Restriction;
use crate::value::caller::Caller;
use crate::value::error::Error;
use crate::value::problem::{Code, Location};
use crate::value::reply::Reply;
use crate::value::usage::Usage;
use std::sync::Arc;
use std::time::Duration;

impl Builder {
    /// Lets the `destructive` tools that `picks` chooses run when a model calls them, with no
    /// approval. One that also has `confirm` still asks.
    ///
    /// ```
    /// use selfknow::{Bot, Caller, Entry};
    ///
    /// let tool = |name| Entry::tool(name, "Empty it.").destructive().with_handler(async |_| ());
    /// let builder = Bot::builder().entries([tool("clear_cache"), tool("clear_notes")]);
    /// let bot = builder.run_unasked(|tool| tool.name() == "clear_cache").build()?;
    /// let view = bot.view(&Caller::in_dm("ada"));
    /// assert!(pollster::block_on(view.call("clear_cache", "{}")).is_ok());
    /// assert!(pollster::block_on(view.call("clear_notes", "{}")).unwrap_err().confirmation().is_some());
    /// # Ok::<(), selfknow::Problems>(())
    /// ```
    pub fn run_unasked(mut self, picks: impl Fn(&Entry) -> bool + Send + Sync + 'static) -> Self {
        self.blueprint.policy.unasked.push(Arc::new(picks));
        self
    }

    /// Asks about `destructive` tools in the two places where the default does not: the workspace's
    /// own edits, and the calls of an MCP client.
    pub fn confirm_destructive(self) -> Self {
        self.confirm_tools(Entry::is_destructive)
    }

    /// Has the person approve each call that a model makes to the tools that `picks` chooses, also
    /// to those that are added later. A command that they type themselves still runs at once.
    ///
    /// ```
    /// use selfknow::{Bot, Caller, Entry};
    ///
    /// let deploy = Entry::tool("deploy", "Put the site online.").with_handler(async |_| ());
    /// let bot = Bot::builder().entry(deploy).confirm_tools(|tool| !tool.is_read_only()).build()?;
    /// assert!(bot.view(&Caller::in_dm("ada")).about().contains("asks for approval"));
    /// # Ok::<(), selfknow::Problems>(())
    /// ```
    pub fn confirm_tools(mut self, picks: impl Fn(&Entry) -> bool + Send + Sync + 'static) -> Self {
        self.blueprint.policy.confirmed.push(Arc::new(picks));
        self
    }

    /// Sets how long a call waits for approval. The default is ten minutes.
    #[track_caller]
    pub fn approval_time(mut self, time: Duration) -> Self {
        self.check_time(time);
        self.blueprint.policy.approval_time = time;
        self
    }

    /// Sets how long a model's call or the opening of a file may take, where the entry has no
    /// `timeout`. The default is two minutes. A blocking handler cannot be stopped, so it is left
    /// to finish unseen.
    #[track_caller]
    pub fn call_time(mut self, time: Duration) -> Self {
        self.check_time(time);
        self.blueprint.parts.bounds.call_time = time;
        self
    }

    /// Sets how many calls run in one [`Turn`](crate::Turn), or in one
    /// [`Provider::answer`](crate::Provider::answer). The default is 200.
    pub fn max_calls(mut self, calls: usize) -> Self {
        self.blueprint.parts.bounds.max_calls = calls;
        self
    }

    /// Sets the bytes that the built-in attachment kinds share while they decode. The default is
    /// 640 MiB. A file counts for 160 to 480 MiB, by its header, and waits until there is room.
    /// One that counts for more than all of it is opened alone.
    pub fn memory_for_files(mut self, bytes: u64) -> Self {
        self.blueprint.offload.set_memory(bytes);
        self
    }

    /// Shows people and the model the text of any error from the entries that `picks` chooses.
    /// Otherwise only that of a `&str`, a `String` or an [`Error`] is shown.
    ///
    /// ```
    /// use selfknow::{Bot, Caller, Entry};
    ///
    /// let count = Entry::command("count", "Read a number.").with_handler(async |_| "x".parse::<u8>().map(drop));
    /// let bot = Bot::builder().entry(count).show_error_text(|entry| entry.name() == "count").build()?;
    /// let error = pollster::block_on(bot.view(&Caller::in_dm("ada")).run("/count")).unwrap_err();
    /// assert_eq!(error.to_string(), "invalid digit found in string");
    /// # Ok::<(), selfknow::Problems>(())
    /// ```
    pub fn show_error_text(
        mut self,
        picks: impl Fn(&Entry) -> bool + Send + Sync + 'static,
    ) -> Self {
        self.blueprint.policy.outspoken.push(Arc::new(picks));
        self
    }

    /// Keeps counts, waiting calls and conversations here, and not in this process's memory.
    pub fn store(mut self, store: impl Store) -> Self {
        self.blueprint.policy.store = Arc::new(store);
        self
    }

    /// Lets `/help`, `get_bot_guide`, turns and the `_by_meaning` methods of a [`View`](crate::View) find
    /// paraphrases. The embedder is given the descriptions of all but hidden entries, the topics,
    /// the limitations, and what people ask.
    pub fn embedder(mut self, embedder: impl Embedder) -> Self {
        self.blueprint.meanings = Some(Arc::new(Meanings::new(embedder)));
        self
    }

    /// Wraps every handler. It runs once access, the arguments and the guards have let the call
    /// through. The first that is given is the outermost.
    ///
    /// ```
    /// use selfknow::{Bot, Call, Caller, Next};
    ///
    /// let bot = Bot::builder().middleware(async |call: Call, next: Next| {
    ///     Ok(next.run(call).await?.with_note("This bot is in beta."))
    /// });
    /// let view = bot.build()?.view(&Caller::in_dm("ada"));
    /// assert!(pollster::block_on(view.run("/help"))?.text().ends_with("[This bot is in beta.]"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn middleware<F>(self, middleware: impl Fn(Call, Next) -> F + Send + Sync + 'static) -> Self
    where
        F: Future<Output = Result<Reply, Error>> + Send + 'static,
    {
        self.layer(Arc::new(|_| true), None, middleware)
    }

    /// The same for the entries that `picks` chooses, with the other half of a `#[command(tool)]`.
    /// They are described with `condition`, such as "costs one credit", so use this for middleware
    /// that refuses or changes anything.
    pub fn middleware_for<F>(
        self,
        picks: impl Fn(&Entry) -> bool + Send + Sync + 'static,
        condition: &str,
        middleware: impl Fn(Call, Next) -> F + Send + Sync + 'static,
    ) -> Self
    where
        F: Future<Output = Result<Reply, Error>> + Send + 'static,
    {
        self.layer(Arc::new(picks), Some(Restriction::described(condition)), middleware)
    }

    /// Calls `observer` with the outcome of every command, tool call and attachment: also those
    /// that are unknown, refused, declined, waiting or cut short. It runs on the call's thread, so
    /// keep it quick.
    pub fn observe(mut self, observer: impl Fn(&Event<'_>) + Send + Sync + 'static) -> Self {
        let observers = &mut self.blueprint.policy.observers;
        *observers = observers.iter().cloned().chain([Arc::new(observer) as _]).collect();
        self
    }

    /// Calls `observer` with the tokens of each response of a model, and whom it was for.
    ///
    /// ```
    /// let builder = selfknow::Bot::builder().observe_usage(|caller, usage| println!("{}: {usage}", caller.id()));
    /// ```
    pub fn observe_usage(
        mut self,
        observer: impl Fn(&Caller, Usage) + Send + Sync + 'static,
    ) -> Self {
        self.blueprint.policy.usage_observers.push(Arc::new(observer));
        self
    }

    #[track_caller]
    fn check_time(&mut self, time: Duration) {
        if let Some(fault) = selfknow_common::time::fault(time) {
            self.problems.push(Location::caller().problem(Code::Definition, fault));
        }
    }

    fn layer<F>(
        mut self,
        picks: Picks,
        condition: Option<Restriction>,
        run: impl Fn(Call, Next) -> F + Send + Sync + 'static,
    ) -> Self
    where
        F: Future<Output = Result<Reply, Error>> + Send + 'static,
    {
        let middleware = Arc::new(move |call, next| Box::pin(run(call, next)) as _);
        self.blueprint.policy.layers.push(Layer { picks, condition, middleware });
        self
    }
}

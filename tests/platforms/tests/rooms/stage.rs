//! What the suite needs of a platform, and the bot that it puts there.

use selfknow::{Bot, Builder, Chat, ChatModel, Entry, Error, Provider, Reply, Script};
use serde_json::Value;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;
use tokio::sync::mpsc::UnboundedReceiver;
use tokio::sync::{Notify, watch};

/// Ada may manage messages.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Who {
    Bob = 1,
    Ada,
}

/// A message of the bot's.
#[derive(Clone, Debug, Default)]
pub struct Post {
    pub text: String,
    pub is_public: bool,
    /// What a click on each sends.
    pub buttons: Vec<String>,
    /// As the platform has it.
    pub raw: Value,
}

/// One group on one platform, with a bot in it.
pub trait Stage: Sized {
    /// Whether a private reply stands in the room, so that the others need no notice of it.
    const SHOWS_SECRETS_IN_THE_ROOM: bool = false;

    async fn start(builder: Builder, chat: Chat) -> Self;
    /// Writes to the bot.
    async fn say(&mut self, who: Who, text: &str);
    async fn command(&mut self, who: Who, name: &str);
    async fn click(&mut self, who: Who, on: &Post, button: usize);
    async fn next(&mut self) -> Post;

    /// Delivers the last message again.
    fn repeat(&mut self) {
        panic!("this platform never does");
    }

    /// How a question stands now, where the platform can change one.
    fn now(&self, _question: &Post) -> Option<Post> {
        None
    }

    /// Answers the next edit with a rate limit.
    fn throttle(&self) {
        panic!("this platform edits nothing");
    }

    /// Whether the bot's message is gone.
    fn is_deleted(&self, _post: &Post) -> bool {
        false
    }

    /// Waits until the platform is as the test wants it.
    async fn until(&self, holds: impl Fn(&Self) -> bool) {
        let looking = async {
            while !holds(self) {
                tokio::time::sleep(Duration::from_millis(10)).await;
            }
        };
        tokio::time::timeout(Duration::from_secs(60), looking)
            .await
            .expect("it never came to that");
    }

    async fn ask(&mut self, who: Who, text: &str) -> String {
        self.say(who, text).await;
        self.next().await.text
    }

    async fn run(&mut self, who: Who, name: &str) -> String {
        self.command(who, name).await;
        self.next().await.text
    }

    /// IRC has a post for each.
    async fn lines(&mut self, count: usize) -> String {
        let mut text = self.next().await.text;
        while text.lines().count() < count {
            text = format!("{text}\n{}", self.next().await.text);
        }
        text
    }

    /// The next post that has buttons. A question may take several.
    async fn question(&mut self) -> Post {
        loop {
            let post = self.next().await;
            if !post.buttons.is_empty() {
                return post;
            }
        }
    }
}

pub async fn soon<T>(from: &mut UnboundedReceiver<T>) -> T {
    tokio::time::timeout(Duration::from_secs(60), from.recv()).await.expect("nothing came").unwrap()
}

/// A script whose answers can be held back.
#[derive(Clone)]
pub struct Model {
    pub script: Script,
    is_held: watch::Sender<bool>,
    was_asked: Arc<Notify>,
    /// What it writes before it is held.
    pub words: Arc<Mutex<String>>,
    /// How often `remind` and `erase` have run.
    runs: Arc<AtomicUsize>,
}

impl Model {
    pub fn new(script: Script) -> Self {
        let (is_held, was_asked, words, runs) = Default::default();
        Self { script, is_held, was_asked, words, runs }
    }

    pub fn hold(&self, is_held: bool) {
        self.is_held.send_replace(is_held);
    }

    pub async fn is_asked(&self) {
        self.was_asked.notified().await;
    }

    pub fn runs(&self) -> usize {
        self.runs.load(Ordering::SeqCst)
    }

    /// The latest request, without its system prompt.
    pub fn last(&self) -> String {
        self.script.requests().pop().unwrap().split_once("\nuser: ").unwrap().1.to_owned()
    }

    pub fn builder(&self) -> Builder {
        let counted = |entry: Entry, result: &'static str| {
            let runs = self.runs.clone();
            entry.with_handler(move |_| {
                runs.fetch_add(1, Ordering::SeqCst);
                async move { result }
            })
        };
        Bot::builder().entries([
            counted(
                Entry::tool("remind", "Set a reminder.").without_receipt(),
                "Reminder R-7 is set.",
            ),
            counted(
                Entry::tool("erase", "Erase the notes.").destructive().without_receipt(),
                "Erased 3.",
            ),
            Entry::tool("door", "Give the door's code.")
                .read_only()
                .with_handler(async |_| Reply::new("4711").ephemeral()),
            Entry::tool("book", "Book the table.").with_handler(async |_| ()),
            Entry::tool("pay", "Pay the bill.").with_handler(async |_| Err::<(), _>("No card.")),
            Entry::command("ping", "See whether I am awake.").with_handler(async |_| "Pong."),
        ])
    }

    pub async fn on<S: Stage>(&self) -> S {
        S::start(self.builder(), Chat::new(self.clone())).await
    }
}

impl ChatModel for Model {
    fn provider(&self) -> Provider {
        self.script.provider()
    }

    async fn send(&self, request: Value) -> Result<Value, Error> {
        let response = self.script.send(request).await;
        self.was_asked.notify_one();
        self.is_held.subscribe().wait_for(|is_held| !is_held).await.unwrap();
        response
    }

    async fn stream(
        &self,
        request: Value,
        words: &mut (dyn FnMut(&str) + Send),
    ) -> Result<Value, Error> {
        words(&std::mem::take(&mut *self.words.lock().unwrap()));
        self.send(request).await
    }
}

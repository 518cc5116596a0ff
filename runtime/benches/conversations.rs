//! The memory of 10,000 conversations, and a command's time while 1,000 turns wait on a model.
//!
//! `cargo bench -p selfknow --bench conversations`. Memory is printed on Linux alone.

use pollster::block_on;
use selfknow::{
    Audience, Bot, Caller, Chat, ChatModel, Entry, Error, Incoming, Message, Provider, Reply, Room,
};
use serde_json::{Value, json};
use std::task::{Context, Waker};
use std::time::Instant;

const CONVERSATIONS: usize = 10_000;
const WAITING: usize = 1000;

struct Quiet(usize);

impl Room for Quiet {
    fn key(&self) -> String {
        self.0.to_string()
    }

    async fn post(&self, _: &Reply, _: Audience) -> Result<Vec<String>, Error> {
        Ok(vec!["1234567890123456789".to_owned()])
    }
}

/// Gives this answer, or never answers.
struct Fixed(Option<String>);

impl ChatModel for Fixed {
    fn provider(&self) -> Provider {
        Provider::OpenAiChat
    }

    async fn send(&self, _: Value) -> Result<Value, Error> {
        let Some(text) = &self.0 else { return std::future::pending().await };
        Ok(json!({ "choices": [{ "message": { "content": text } }] }))
    }
}

fn memory(field: &str) -> String {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    status.lines().find_map(|line| line.strip_prefix(field)).unwrap_or_default().trim().to_owned()
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let ping = Entry::command("ping", "See whether I am awake.").with_handler(async |_| "Pong.");
    let bot = Bot::builder().entry(ping).build()?;
    let mut ids = 1_000_000_000_000_000_000_u64..;
    let mut message =
        |text: &str| Message::new("Ada", text).with_id(ids.next().unwrap_or_default().to_string());
    let view = |number: usize| bot.view(&Caller::in_dm(number.to_string()));

    let mut fill = |characters: usize| {
        let text = "A few plain words. ".repeat(characters)[..characters].to_owned();
        let (chat, start) = (Chat::new(Fixed(Some(text.clone()))), Instant::now());
        for number in (0..10).flat_map(|_| 0..CONVERSATIONS) {
            block_on(chat.handle(
                &view(number),
                Quiet(number),
                Incoming::addressed(message(&text)),
            ))?;
        }
        let (each, peak) = (start.elapsed() / (10 * CONVERSATIONS) as u32, memory("VmHWM:"));
        println!("20 messages of {characters} characters each: {each:?} a turn, peak {peak}");
        Ok::<_, Error>(())
    };
    fill(300)?;
    fill(4000)?;

    let slow = Chat::new(Fixed(None));
    let rooms = CONVERSATIONS - WAITING..CONVERSATIONS;
    let turns = rooms.clone().map(|it| {
        Box::pin(slow.handle(&view(it), Quiet(it), Incoming::addressed(message("Hello"))))
    });
    let mut turns = Vec::from_iter(turns);
    assert!(
        turns
            .iter_mut()
            .all(|it| it.as_mut().poll(&mut Context::from_waker(Waker::noop())).is_pending())
    );
    let mut times = Vec::new();
    for number in rooms {
        let start = Instant::now();
        block_on(slow.handle(
            &view(number),
            Quiet(number),
            Incoming::command(message("/ping"), "/ping"),
        ))?;
        times.push(start.elapsed());
    }
    times.sort();
    let (median, most) = (times[WAITING / 2], times[WAITING - 1]);
    println!(
        "a command beside {WAITING} waiting turns: median {median:?}, at most {most:?}, peak {}",
        memory("VmHWM:")
    );
    Ok(())
}

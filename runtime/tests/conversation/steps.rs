//! The history moves in steps, so that most requests repeat the start of the one before.

use crate::hall::{Hall, ada};
use pollster::block_on;
use selfknow::{Bot, Budget, Chat, ChatModel, Error, Incoming, Message, Provider, Settings};
use serde_json::{Value, json};
use std::sync::{Arc, Mutex};
use std::time::{Duration, SystemTime};

/// Answers as Anthropic does, in 300 characters, and keeps the requests.
#[derive(Default)]
struct Recorder(Mutex<Vec<Value>>);

impl ChatModel for Recorder {
    fn provider(&self) -> Provider {
        Provider::Anthropic
    }

    async fn send(&self, request: Value) -> Result<Value, Error> {
        let mut requests = self.0.lock().unwrap();
        requests.push(request);
        let content = json!([{ "type": "text", "text": words(requests.len()) }]);
        Ok(json!({ "content": content, "stop_reason": "end_turn" }))
    }
}

fn words(number: usize) -> String {
    format!("Line {number}. {}", "A few plain words. ".repeat(20))[..300].to_owned()
}

fn message(number: usize) -> Message {
    let time = SystemTime::UNIX_EPOCH + Duration::from_secs(1_800_000_000 + number as u64 * 60);
    Message::new("Ada", words(number)).with_id(number.to_string()).with_time(time)
}

/// The requests of 60 turns, before each of which the bot overhears this many messages.
fn requests(limit: usize, overheard: usize, set_up: impl Fn(Chat) -> Chat) -> Vec<Value> {
    let bot = Bot::builder().settings(Settings::new().with("short_term_limit", limit));
    let (view, model) = (bot.build().unwrap().view(&ada()), Arc::new(Recorder::default()));
    let (chat, hall) = (set_up(Chat::new(model.clone())), Hall::default());
    for number in 1..=60 * (overheard + 1) {
        let sort =
            if number % (overheard + 1) == 0 { Incoming::addressed } else { Incoming::overheard };
        block_on(chat.handle(&view, hall.clone(), sort(message(number)))).unwrap();
    }
    std::mem::take(&mut model.0.lock().unwrap())
}

fn messages_read(request: &Value) -> usize {
    request["messages"].to_string().matches("Line ").count()
}

/// Each block's text, and whether it has a mark for the cache.
fn blocks(request: &Value) -> Vec<(&str, bool)> {
    let contents = request["messages"].as_array().unwrap().iter().map(|it| &it["content"]);
    let all = contents.flat_map(|it| it.as_array().map_or(std::slice::from_ref(it), Vec::as_slice));
    all.map(|it| (it.as_str().or(it["text"].as_str()).unwrap(), it["cache_control"].is_object()))
        .collect()
}

/// The requests that do not begin with all that the one before had marked.
fn breaks(requests: &[Value]) -> usize {
    let is_break = |pair: &&[Value]| {
        let [before, after] = [&pair[0], &pair[1]].map(blocks);
        let marked = before.iter().position(|(_, is_marked)| *is_marked).unwrap();
        assert!(before[marked].0.contains("Line ") && marked + 2 == before.len(), "{before:?}");
        assert!(["system", "tools"].iter().all(|key| pair[0][key] == pair[1][key]));
        !before[..=marked].iter().map(|it| it.0).eq(after.iter().take(marked + 1).map(|it| it.0))
    };
    requests.windows(2).filter(is_break).count()
}

#[test]
fn the_history_is_halved_when_it_passes_the_limit_and_grows_unchanged_in_between() {
    let requests = requests(20, 0, |chat| chat);
    let read = Vec::from_iter(requests.iter().map(messages_read));
    assert_eq!(read[7..18], [15, 17, 19, 10, 12, 14, 16, 18, 20, 10, 12]);
    assert_eq!(breaks(&requests), 9);
}

#[test]
fn a_busy_room_and_a_low_limit_get_every_message_that_the_limit_allows() {
    for (limit, overheard) in [(20, 8), (6, 0)] {
        let requests = requests(limit, overheard, |chat| chat);
        assert!(requests[10..].iter().all(|request| messages_read(request) == limit), "{limit}");
    }
}

#[test]
fn a_budget_is_kept_in_steps_too() {
    let budget = Budget::tokens(16).with_counter(|text| text.matches("Line ").count());
    let requests = requests(100, 0, |chat| chat.with_memory_budget(budget.clone()));
    let read = Vec::from_iter(requests.iter().map(messages_read));
    assert_eq!(read[7..16], [15, 17, 9, 11, 13, 15, 17, 9, 11]);
    assert!(requests[9..].iter().all(|it| blocks(it)[0].0.contains("left out to save room")));
    assert_eq!(breaks(&requests), 11);
}

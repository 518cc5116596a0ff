//! The tokens that a chat may use.

use crate::hall::{ada, agreeable, bob};
use pollster::block_on;
use selfknow::{Bot, Caller, Chat, ChatModel, Error, Per, Provider};
use serde_json::{Value, json};
use std::time::Duration;

const HOUR: Duration = Duration::from_secs(3600);

/// It takes 100 tokens, or else writes 8,000 bytes and breaks off.
struct Metered(bool);

impl ChatModel for Metered {
    fn provider(&self) -> Provider {
        Provider::OpenAiChat
    }

    async fn send(&self, _: Value) -> Result<Value, Error> {
        let usage = json!({ "prompt_tokens": 90, "completion_tokens": 10 });
        Ok(json!({ "choices": [{ "message": { "content": "Yes." } }], "usage": usage }))
    }

    async fn stream(
        &self,
        request: Value,
        words: &mut (dyn FnMut(&str) + Send),
    ) -> Result<Value, Error> {
        if self.0 {
            return self.send(request).await;
        }
        words(&"word ".repeat(1600));
        Err(Error::failed("It broke off."))
    }
}

fn answers<const N: usize>(chat: Chat, callers: [Caller; N]) -> [String; N] {
    let bot = Bot::builder().build().unwrap();
    callers.map(|caller| block_on(chat.answer(&bot.view(&caller), "Hi")).unwrap().text())
}

#[test]
fn whoever_has_spent_their_tokens_is_told_the_rule_and_the_wait() {
    let chat = Chat::new(Metered(true)).with_allowance(150, HOUR, Per::Person);
    let chat =
        chat.with_allowance(1000, HOUR, Per::Person).with_allowance(300, 24 * HOUR, Per::Server);
    let said = answers(chat, [ada(), ada(), ada(), bob(), ada(), Caller::in_dm("bob")]);
    let of_person = "I may use 150 tokens every hour for each person, and those are spent; try again in 1 hour.";
    let of_server =
        "I may use 300 tokens every day for each server, and those are spent; try again in 1 day.";
    assert_eq!(said, ["Yes.", "Yes.", of_person, "Yes.", of_server, "Yes."]);
}

#[test]
fn tokens_that_no_server_reports_are_still_counted() {
    for chat in
        [Chat::new(agreeable(2)).with_persona("word ".repeat(1600)), Chat::new(Metered(false))]
    {
        let [first, second] =
            answers(chat.with_allowance(2000, HOUR, Per::Everyone), [ada(), bob()]);
        assert!(!first.contains("spent") && second.contains("spent"), "{first} {second}");
    }
}

#[test]
fn an_allowance_that_could_not_work_fails_the_build() {
    for (tokens, period) in [(0, HOUR), (1, Duration::ZERO), (1, Duration::MAX)] {
        let built = Bot::builder()
            .chat(Chat::new(agreeable(0)).with_allowance(tokens, period, Per::Person))
            .build();
        assert!(built.unwrap_err().to_string().contains("`with_allowance`"));
    }
}

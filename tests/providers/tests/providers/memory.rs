//! A conversation that changes its provider at every message.

use crate::script::{calls, check_messages, messages, response, says};
use selfknow::Provider::{self, Anthropic, Gemini, OpenAiChat, OpenAiResponses};
use selfknow::{Bot, Caller, Chat, ChatModel, Entry, Error};
use serde_json::Value;
use std::sync::{Arc, Mutex};

/// Looks an order up twice for each message, and holds each request to its provider's rules.
struct Clerk(Provider, Mutex<Vec<Vec<Value>>>);

impl ChatModel for Clerk {
    fn provider(&self) -> Provider {
        self.0
    }

    async fn send(&self, request: Value) -> Result<Value, Error> {
        let (messages, mut requests) = (messages(&request), self.1.lock().unwrap());
        // Gemini matches calls that have no ID to their results by their order.
        if self.0 != Gemini {
            check_messages(self.0, &messages);
        }
        requests.push(messages);
        let line = if requests.len() % 2 == 1 {
            calls(&[("order", "{}"), ("order", "{}")])
        } else {
            says("Shipped.")
        };
        Ok(response(self.0, line))
    }
}

#[tokio::test]
async fn each_provider_gets_the_calls_of_the_others_in_its_own_format() {
    let order = Entry::tool("order", "Find the order.").with_handler(async |_| "A-99812");
    let view = Bot::builder().entry(order).build().unwrap().view(&Caller::in_dm("ada"));
    let providers = [OpenAiChat, Anthropic, Gemini, OpenAiResponses, OpenAiChat];
    let results =
        ["tool_call_id", "tool_use_id", "functionResponse", "function_call_output", "tool_call_id"];
    for (earlier, (provider, result)) in providers.into_iter().zip(results).enumerate() {
        let clerk = Arc::new(Clerk(provider, Mutex::default()));
        assert_eq!(
            Chat::new(clerk.clone()).answer(&view, "Where is it?").await.unwrap().text(),
            "Shipped."
        );
        let first = Value::from(clerk.1.lock().unwrap()[0].clone()).to_string();
        let counts = [result, "A-99812", "Shipped."].map(|it| first.matches(it).count());
        assert_eq!(counts, [2 * earlier, 2 * earlier, earlier], "{first}");
    }
}

//! What did not run because the store failed can be tried again.

use crate::{assert_omits, builder, view};
use pollster::block_on;
use selfknow::{Error, Limit, Provider, Store};
use serde_json::{Value, json};
use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::Duration;

type Failure = Box<dyn std::error::Error + Send + Sync>;

/// Erase everything.
#[selfknow::tool(destructive, cooldown(1, "1h"))]
fn wipe() -> &'static str {
    "Wiped."
}

/// It keeps values, and cannot count while it is down.
#[derive(Default)]
struct Flaky {
    is_down: Arc<AtomicBool>,
    values: Mutex<HashMap<String, String>>,
}

impl Store for Flaky {
    async fn spend(&self, _: &[Limit]) -> Result<Option<Duration>, Failure> {
        if self.is_down.load(Relaxed) { Err("redis://:secret@db".into()) } else { Ok(None) }
    }

    async fn refund(&self, _: &[Limit]) -> Result<(), Failure> {
        Ok(())
    }

    async fn put(&self, key: &str, value: String, _: Duration) -> Result<(), Failure> {
        self.values.lock().unwrap().insert(key.to_owned(), value);
        Ok(())
    }

    async fn take(&self, key: &str) -> Result<Option<String>, Failure> {
        Ok(self.values.lock().unwrap().remove(key))
    }
}

#[test]
fn an_approval_that_ran_nothing_can_be_given_again() {
    let store = Flaky::default();
    let is_down = store.is_down.clone();
    let view = view(builder(selfknow::module!()).store(store));
    let model = async |request: Value| {
        Ok::<_, Error>(match request["messages"][3]["content"].as_str() {
            Some(result) => json!({ "content": result }),
            None => json!({ "tool_calls": [{ "function": { "name": "wipe" } }] }),
        })
    };
    let mut turn = view.turn(Provider::OpenAiChat);
    let asked = block_on(turn.run(model)).unwrap();
    let token = asked.confirmation().unwrap().token();

    is_down.store(true, Relaxed);
    assert_omits(block_on(view.approve(token)).unwrap_err(), &["secret"]);
    assert!(block_on(view.turn(Provider::OpenAiChat).approve(token)).is_err());
    assert!(block_on(turn.approve(token)).is_err());
    assert_eq!(turn.outcome().confirmation(), Some(asked.confirmation().unwrap()));

    is_down.store(false, Relaxed);
    block_on(turn.approve(token)).unwrap();
    assert_eq!(block_on(turn.run(model)).unwrap().reply().text(), "Wiped.");
    assert!(block_on(view.approve(token)).is_err());
}

#[test]
fn an_approval_that_ran_is_used_up_whatever_fails_after_it() {
    let down = Flaky { is_down: Arc::new(true.into()), ..Flaky::default() };
    let other = view(builder(selfknow::module!()).store(down));
    let view = view(builder(selfknow::module!()).middleware(move |call, next| {
        let other = other.clone();
        async move {
            next.run(call).await?;
            other.call("wipe", "{}").await
        }
    }));
    let asked = block_on(view.call("wipe", "{}")).unwrap_err();
    let token = asked.confirmation().unwrap().token();
    assert!(block_on(view.approve(token)).is_err());
    assert!(block_on(view.approve(token)).unwrap_err().to_string().contains("has been answered"));
}

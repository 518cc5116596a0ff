//! What a command says while it runs as a model's tool.

use crate::text::clipped;
use serde_json::Value;
use serenity::all::EditMessage;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// The characters of it that the model gets.
const MAX_CHARS: usize = 8000;

tokio::task_local! {
    static SAID: Said;
}

/// What each version of poise must supply.
pub trait Reply {
    /// A copy, since poise 0.7 has no getters.
    fn to_message(&self) -> EditMessage;
}

#[derive(Clone, Default)]
pub(super) struct Said(Arc<Mutex<String>>);

impl Said {
    /// Gathers the replies that `command` sends.
    pub(super) fn during<F: Future>(self, command: F) -> impl Future<Output = F::Output> {
        SAID.scope(self, command)
    }

    pub(super) fn text(&self) -> Option<String> {
        Some(clipped(self.lock().trim_end(), MAX_CHARS)).filter(|text| !text.is_empty())
    }

    fn lock(&self) -> MutexGuard<'_, String> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Does nothing unless a model started the command that is running.
pub(super) fn note(reply: &impl Reply) {
    let Ok(said) = SAID.try_with(Said::clone) else { return };
    let mut text = said.lock();
    // A character has four bytes at most.
    if text.len() > 4 * MAX_CHARS {
        return;
    }
    let message = serde_json::to_value(reply.to_message()).unwrap_or_default();
    let embeds = message["embeds"].as_array().into_iter().flatten().flat_map(lines);
    for line in message["content"].as_str().map(str::to_owned).into_iter().chain(embeds) {
        text.extend([&line, "\n"]);
    }
}

fn lines(embed: &Value) -> Vec<String> {
    let text = |value: &Value| value.as_str().map(str::to_owned);
    let field = |it: &Value| Some(format!("{}: {}", it["name"].as_str()?, it["value"].as_str()?));
    let head = [&embed["author"]["name"], &embed["title"], &embed["url"], &embed["description"]];
    let fields = embed["fields"].as_array().into_iter().flatten().filter_map(field);
    head.into_iter().filter_map(text).chain(fields).chain(text(&embed["footer"]["text"])).collect()
}

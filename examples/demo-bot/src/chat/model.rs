//! The model's end of the conversation.

use super::screen::printable;
use super::{Flags, Outcome};
use selfknow::{Chat, Endpoint, Provider, Step};
use std::time::Duration;

pub fn chat(flags: &Flags) -> Outcome<Chat> {
    let url = given(&flags.url).ok_or("no endpoint; give `--url` or set OPENAI_BASE_URL")?;
    let model = given(&flags.model).ok_or("no model; give `--model` or set OPENAI_MODEL")?;
    let endpoint = Endpoint::new(Provider::OpenAiChat, url, model)
        .with_key(given(&flags.key).unwrap_or_default())
        .with_timeout(Duration::from_secs(flags.timeout.get().into()));
    endpoint.check()?;
    let max_steps = flags.max_steps.get();
    let chat = Chat::new(endpoint.clone())
        .with_persona("You are a friendly community bot. Answer briefly.")
        .with_turn(move |turn| turn.with_max_steps(max_steps).on_step(show));
    Ok(if flags.review { chat.with_review(endpoint) } else { chat })
}

fn given(flag: &Option<String>) -> Option<&str> {
    flag.as_deref().map(str::trim).filter(|text| !text.is_empty())
}

fn show(step: Step) {
    let line = match step {
        Step::Said(text) => text.to_owned(),
        Step::Called(call, Ok(_)) => format!("[{}]", call.name()),
        Step::Called(call, Err(_)) => format!("[{}: failed]", call.name()),
        Step::Mending([first, ..]) => format!("[asking again: {first}]"),
        _ => return,
    };
    eprintln!("{}", printable(&line));
}

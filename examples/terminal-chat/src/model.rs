//! The model's end of the conversation.

use super::screen::{interrupt, printable};
use super::{Flags, Outcome};
use selfknow::{Builder, Chat, Endpoint, Fallback, Provider, Step, Usage};
use std::sync::Mutex;
use std::time::Duration;

/// That of the requests since the last line was answered, if there were any.
static USAGE: Mutex<Option<Usage>> = Mutex::new(None);

pub fn join(builder: Builder, flags: &Flags, set_up: fn(Chat) -> Chat) -> Outcome<Builder> {
    let url = given(&flags.url).ok_or("no endpoint; give `--url` or set OPENAI_BASE_URL")?;
    let model = given(&flags.model).ok_or("no model; give `--model` or set OPENAI_MODEL")?;
    let endpoint = |url: &str, model: &str, key: Option<&str>| {
        let endpoint = Endpoint::new(Provider::OpenAiChat, url, model)
            .with_key(key.unwrap_or_default())
            .with_timeout(Duration::from_secs(flags.timeout.get().into()));
        endpoint.check().map(|()| endpoint)
    };
    let key = given(&flags.key);
    let mut models = Fallback::from(endpoint(url, model, key)?);
    let (other_url, other_model) = (given(&flags.fallback_url), given(&flags.fallback_model));
    if other_url.or(other_model).is_some() {
        let (other_url, other_model) = (other_url.unwrap_or(url), other_model.unwrap_or(model));
        // A key is sent only to the address that it was given for.
        let key = given(&flags.fallback_key).or(key.filter(|_| other_url == url));
        models = models.or(endpoint(other_url, other_model, key)?);
    }
    let ears = given(&flags.transcribe_with).map(|model| endpoint(url, model, key)).transpose()?;

    let max_steps = flags.max_steps;
    let chat = set_up(Chat::new(models.clone())).with_turn(move |turn| {
        max_steps.into_iter().fold(turn, |turn, most| turn.with_max_steps(most.get())).on_step(show)
    });
    let chat = if flags.review { chat.with_review(models) } else { chat };
    let chat = if flags.no_stream { chat.without_streaming() } else { chat };
    Ok(builder.chat(chat).entries(ears.map(|it| it.transcriber())).observe_usage(|_, usage| {
        if let Ok(mut sum) = USAGE.lock() {
            *sum.get_or_insert_default() += usage;
        }
    }))
}

pub fn take_usage() -> Option<Usage> {
    USAGE.lock().ok()?.take()
}

fn given(flag: &Option<String>) -> Option<&str> {
    flag.as_deref().map(str::trim).filter(|text| !text.is_empty())
}

fn show(step: Step) {
    let line = match step {
        Step::Said(_) if interrupt() => return,
        Step::Said(text) => text.to_owned(),
        Step::Called(call, Ok(_)) => format!("[{}]", call.name()),
        Step::Called(call, Err(_)) => format!("[{}: failed]", call.name()),
        Step::Mending([first, ..]) => format!("[asking again: {first}]"),
        Step::FallingBack(_) => "[asking the backup]".to_owned(),
        _ => return,
    };
    interrupt();
    eprintln!("{}", printable(&line));
}

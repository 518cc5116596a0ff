//! The model's end of the conversation.

use super::terminal::printable;
use super::{Flags, Outcome};
use selfknow::{
    Attachment, Chat, Confirmation, Endpoint, Error, Part, Provider, Reply, Step, Stop, Turn, View,
};
use std::time::Duration;

pub struct Conversation {
    view: View,
    chat: Chat,
    earlier: Vec<Vec<serde_json::Value>>,
}

impl Conversation {
    pub fn new(view: View, flags: &Flags) -> Outcome<Self> {
        let url = given(&flags.url).ok_or("no endpoint; give `--url` or set OPENAI_BASE_URL")?;
        let model = given(&flags.model).ok_or("no model; give `--model` or set OPENAI_MODEL")?;
        let endpoint = Endpoint::new(Provider::OpenAiChat, url, model)
            .with_key(given(&flags.key).unwrap_or_default())
            .with_timeout(Duration::from_secs(flags.timeout.get().into()));
        endpoint.check()?;
        let max_steps = flags.max_steps.get();
        let chat = Chat::new(endpoint)
            .with_persona("You are a friendly community bot. Answer briefly.")
            .with_turn(move |turn| turn.with_max_steps(max_steps).on_step(show));
        Ok(Self { view, chat, earlier: Vec::new() })
    }

    /// What to show the person, and what went wrong.
    pub async fn say(
        &mut self,
        text: &str,
        files: Vec<Attachment>,
        agrees: impl Fn(&Confirmation) -> bool,
    ) -> (Reply, Outcome) {
        let mut turn = self
            .chat
            .turn(&self.view)
            .with_earlier(self.earlier.clone())
            .with_parts([Part::text(text)]);
        for file in files {
            let parts = turn.view().open(file).await;
            turn = turn.with_parts(parts);
        }
        let verdict = match self.finish(&mut turn, agrees).await {
            Ok(Stop::OutOfSteps) => {
                Err("the model was still calling tools; `--max-steps` allows more".into())
            }
            ran => ran.map(drop).map_err(Into::into),
        };
        let outcome = turn.outcome();
        self.earlier.push(outcome.messages().to_vec());
        (outcome.reply().clone(), verdict)
    }

    async fn finish(
        &self,
        turn: &mut Turn,
        agrees: impl Fn(&Confirmation) -> bool,
    ) -> Result<Stop, Error> {
        loop {
            let outcome = turn.run(self.chat.endpoint()).await?;
            match outcome.confirmation() {
                Some(asked) if agrees(asked) => turn.approve(asked.token()).await?,
                Some(asked) => turn.decline(asked.token()).await?,
                None => return Ok(outcome.stop()),
            }
        }
    }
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

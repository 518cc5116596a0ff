//! A turn as JSON. Every version that was released must go on being read.

use super::Turn;
use super::requests::Frame;
use super::state::TurnState;
use crate::bot::view::View;
use crate::model::deeds::{Deed, Diffs, Fate};
use crate::model::provider::{Provider, Stop, ToolCall, Written};
use crate::text::quoted;
use crate::value::confirmation::Confirmation;
use crate::value::context::TurnId;
use crate::value::error::Error;
use crate::value::stored::StoredReplyExtras;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use std::collections::BTreeSet;

const VERSION: u64 = 1;

#[derive(Serialize, Deserialize)]
struct Saved {
    version: u64,
    provider: String,
    caller: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    agent: Option<String>,
    /// Whether the model is still to be heard, or a call to be run.
    is_under_way: bool,
    messages: Vec<Value>,
    first_own: usize,
    first_answer: usize,
    asked: String,
    tools: Vec<String>,
    steps: usize,
    #[serde(default, skip_serializing_if = "is_zero")]
    made: usize,
    /// Each call's ID, name and arguments.
    open: Vec<(Option<String>, Value, Value)>,
    written: Vec<Written>,
    is_calling: bool,
    text: String,
    is_paused: bool,
    was_mended: bool,
    #[serde(rename = "gifts")]
    kept: StoredReplyExtras,
    /// The tools that have changed something. A turn that has no `deeds` is read from these.
    changes: BTreeSet<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    deeds: Vec<Deed>,
    #[serde(default, skip_serializing_if = "Diffs::is_empty")]
    diffs: Diffs,
    /// That of a turn whose bot has a workspace.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    id: Option<u64>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    earlier_changes: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    aside: Option<(String, usize)>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    frame: Option<Frame>,
    /// Whether the messages are a backup's.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    is_foreign: bool,
    question: String,
    token: Option<String>,
    declined: Vec<String>,
}

fn is_zero(count: &usize) -> bool {
    *count == 0
}

impl Turn {
    /// A turn that waits or has failed, as versioned JSON for [`restore`](Self::restore). It holds
    /// the conversation and the token, so keep it as private as those.
    pub fn save(&self) -> String {
        let it = &self.state;
        let call = |call: &ToolCall| {
            (call.id().map(str::to_owned), call.name().into(), call.arguments().into())
        };
        let mut saved = json!(Saved {
            version: VERSION,
            provider: self.provider.key().to_owned(),
            caller: self.view.caller().id().to_owned(),
            agent: self.view.context.agent().map(str::to_owned),
            is_under_way: self.opening.is_none() && matches!(it.stop, None | Some(Stop::Waiting)),
            messages: it.messages.clone(),
            first_own: it.first_own,
            first_answer: it.first_answer,
            asked: it.asked.clone(),
            tools: it.tools.clone(),
            steps: it.steps,
            made: it.made,
            open: it.open.iter().map(call).collect(),
            written: it.written.clone(),
            is_calling: it.is_calling,
            text: it.text.clone(),
            is_paused: it.is_paused,
            was_mended: it.was_mended,
            kept: StoredReplyExtras::of(&it.kept),
            changes: self.changes(),
            deeds: it.deeds.clone(),
            diffs: it.diffs.clone(),
            id: self.view.get::<TurnId>().map(|id| id.0).filter(|_| self
                .view
                .tools()
                .iter()
                .any(|it| it.is_in_workspace)),
            earlier_changes: it.earlier_changes.clone(),
            aside: it.aside.clone(),
            frame: self.bound_frame().cloned(),
            is_foreign: it.is_foreign || self.handover.is_some(),
            question: it.question.clone(),
            token: it.waiting.as_ref().map(|waiting| waiting.token().to_owned()),
            declined: it.declined.clone(),
        });
        saved.sort_all_objects();
        saved.to_string()
    }

    /// Puts a [saved](Self::save) turn in the place of this one's messages. The persona and the
    /// other settings are not saved, so give them again. It must be for the same caller, and goes on
    /// as the same agent. If it was another provider's, its messages are written anew.
    pub fn restore(&mut self, saved: &str) -> Result<(), Error> {
        let damaged = |cause: &dyn std::fmt::Display| {
            Error::invalid(format!("That is not a saved turn: {cause}."))
        };
        let value: Value =
            saved.trim_start_matches('\u{feff}').parse().map_err(|it| damaged(&it))?;
        if let Some(version) = value["version"].as_u64().filter(|version| *version > VERSION) {
            return Err(Error::invalid(format!(
                "That turn has version {version}, and this selfknow reads up to {VERSION}; update it."
            )));
        }
        let it = Saved::deserialize(&value).map_err(|it| damaged(&it))?;
        let unknown = || damaged(&format_args!("there is no provider {}", quoted(&it.provider)));
        let provider = Provider::of_key(&it.provider).ok_or_else(unknown)?;
        if it.caller != self.view.caller().id() {
            let caller = quoted(&it.caller);
            return Err(Error::invalid(format!(
                "That turn is for the caller {caller}; start one for them."
            )));
        } else if !it.is_under_way {
            return Err(Error::invalid(
                "That turn was over, or had not begun, when it was saved; start a new one.",
            ));
        } else if it.first_own > it.first_answer || it.first_answer > it.messages.len() {
            return Err(damaged(&"some of its messages are missing"));
        }
        let waiting = it
            .token
            .map(|token| Confirmation::again(token, it.question.clone(), self.view.language()));
        let done = |tool: String| {
            Deed::new(
                self.view.scene(),
                &ToolCall::new(None, &tool.into(), &Value::Null),
                Fate::Done,
                0,
            )
        };
        let kept = it.kept.restore().ok_or_else(|| damaged(&"a file in it is damaged"))?;
        let state = TurnState {
            kept,
            stop: waiting.as_ref().map(|_| Stop::Waiting),
            open: it
                .open
                .into_iter()
                .map(|(id, name, arguments)| ToolCall::new(id, &name, &arguments))
                .collect(),
            messages: it.messages,
            first_own: it.first_own,
            first_answer: it.first_answer,
            asked: it.asked,
            tools: it.tools,
            steps: it.steps,
            made: it.made,
            written: it.written,
            is_calling: it.is_calling,
            text: it.text,
            is_paused: it.is_paused,
            was_mended: it.was_mended,
            deeds: if it.deeds.is_empty() {
                it.changes.into_iter().map(done).collect()
            } else {
                it.deeds
            },
            earlier_changes: it.earlier_changes,
            diffs: it.diffs,
            aside: it.aside,
            frame: it.frame,
            is_foreign: it.is_foreign || provider != self.home,
            question: it.question,
            declined: it.declined,
            waiting,
            ..TurnState::default()
        };
        self.return_to_first_model();
        (self.state, self.provider) = (state, provider);
        self.view = it.agent.into_iter().fold(self.view.clone(), View::with_agent);
        self.view = it.id.map(TurnId).into_iter().fold(self.view.clone(), View::with);
        (self.opening, self.background) = Default::default();
        Ok(())
    }
}

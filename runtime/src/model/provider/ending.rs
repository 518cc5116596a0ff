//! How a model's reply ended, from each provider's own words for it.

use super::Provider;
use crate::value::error::Error;
use serde_json::Value;

/// Why a [`Turn`](crate::Turn) is over.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Stop {
    /// The model gave its answer.
    Done,
    /// A tool [ended the turn](crate::Reply::end_turn).
    EndedByTool,
    /// A call waits for the person's [approval](crate::Turn::approve).
    Waiting,
    /// The model was still at work after the last step that it was allowed.
    OutOfSteps,
    /// The reply reached a length limit, or stopped early for a reason that is not known here.
    CutOff,
    /// The provider's filter stopped the request or the reply.
    Filtered,
    /// A request or a generation failed, or the turn has not been run to its end.
    Failed,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Ending {
    /// Only the calls of such a reply run.
    #[default]
    Whole,
    /// The model goes on if it is sent its own reply.
    Paused,
    CutOff,
    Filtered,
    Failed,
}

impl Ending {
    /// What each call in the reply is answered; `None` if they run.
    pub(crate) fn objection(self) -> Option<&'static str> {
        Some(match self {
            Self::Whole => return None,
            Self::CutOff => "The reply was cut off, so this call was not run; send less at a time.",
            Self::Paused => "The reply was not finished, so this call was not run; make it again.",
            Self::Filtered | Self::Failed => "The reply was stopped, so this call was not run.",
        })
    }
}

/// The reasons of all providers, in lower case: compatible servers borrow each other's.
const REASONS: [(Ending, &str); 5] = [
    (
        Ending::Whole,
        "stop tool_calls tool_call function_call tool_use eos eos_token complete completed",
    ),
    (Ending::Paused, "pause_turn compaction continuation"),
    (
        Ending::CutOff,
        "length model_length max_tokens max_output_tokens model_context_window_exceeded \
         server_timeout incomplete",
    ),
    (
        Ending::Filtered,
        "content_filter refusal sensitive safety recitation language blocklist prohibited_content \
         spii image_safety image_prohibited_content image_recitation",
    ),
    (
        Ending::Failed,
        "error abort failed cancelled queued in_progress network_error insufficient_system_resource \
         schema_enforcement_failed other malformed_function_call malformed_response \
         unexpected_tool_call too_many_tool_calls missing_thought_signature",
    ),
];

/// Providers share no code for a request that is past the model's context, only these wordings.
const OVERFLOWS: [&str; 8] = [
    "context_length",
    "context length",
    "context window",
    "context size",
    "prompt is too long",
    "input token count",
    "request_too_large",
    "413 payload too large",
];

pub(crate) fn is_overflow(error: &Error) -> bool {
    let text = error.to_string().to_lowercase();
    OVERFLOWS.iter().any(|words| text.contains(words))
}

impl Provider {
    /// The ending and the provider's word for it. A bare message states none, and counts as whole.
    pub(super) fn ending(self, reply: &Value, has_calls: bool) -> (Ending, &str) {
        let at = |place| reply.pointer(place).and_then(Value::as_str).filter(|it| !it.is_empty());
        let reason = match self {
            Self::OpenAiChat => at("/choices/0/finish_reason"),
            Self::Anthropic => at("/stop_reason"),
            Self::Gemini => match at("/promptFeedback/blockReason") {
                Some(reason) => return (Ending::Filtered, reason),
                None => at("/candidates/0/finishReason"),
            },
            Self::OpenAiResponses => {
                let items = reply.get("output").unwrap_or(reply).as_array().into_iter().flatten();
                let mut states =
                    items.filter(|it| it["type"] == "function_call").map(|it| &it["status"]);
                let is_unfinished =
                    states.any(|state| state == "incomplete" || state == "in_progress");
                let status = at("/status").filter(|status| *status != "completed");
                at("/incomplete_details/reason")
                    .or(status)
                    .or(is_unfinished.then_some("incomplete"))
            }
        };
        let Some(reason) = reason else { return (Ending::Whole, "") };
        let is_it = |known: &str| known.eq_ignore_ascii_case(reason);
        let ending = match REASONS.iter().find(|(_, words)| words.split_whitespace().any(is_it)) {
            Some((ending, _)) => *ending,
            // Anthropic's calls are meant to run only on `tool_use`; other servers end so with calls.
            None if is_it("end_turn") || is_it("stop_sequence") => {
                if has_calls && self == Self::Anthropic { Ending::CutOff } else { Ending::Whole }
            }
            None if has_calls || self != Self::OpenAiChat => Ending::CutOff,
            // Compatible servers have many words for an ordinary end.
            None => Ending::Whole,
        };
        (ending, reason)
    }
}

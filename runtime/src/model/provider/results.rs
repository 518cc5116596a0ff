//! Writes the outcomes of tool calls.

use super::content::Piece;
use super::{Provider, ToolCall, sorted};
use crate::access::Route;
use crate::text::quoted;
use crate::value::error::Error;
use crate::value::reply::NOTHING_TO_SAY;
use crate::value::reply::Reply;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

/// The most text of one result or error that goes to a model: some 50,000 tokens.
const MAX_RESULT_BYTES: usize = 200_000;

/// One call's outcome in a provider's format.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Written {
    result: Value,
    /// What the result cannot hold.
    media: Vec<Value>,
}

impl Written {
    pub(super) fn new(result: Value) -> Self {
        Self { result, media: Vec::new() }
    }
}

impl Provider {
    /// The messages that carry these outcomes back, to follow the model's own message. Providers
    /// want one outcome for every call in it.
    pub(super) fn results(self, calls: &[(ToolCall, Result<Reply, Error>)]) -> Vec<Value> {
        let route = self.route();
        self.bundle(calls.iter().map(|(call, outcome)| self.write(call, outcome, &route)).collect())
    }

    pub(crate) fn write(
        self,
        call: &ToolCall,
        outcome: &Result<Reply, Error>,
        route: &Route,
    ) -> Written {
        let pieces = shortened(match outcome {
            Ok(reply) => match self.pieces(reply.to_plain().parts(), route) {
                pieces if pieces.is_empty() => vec![Piece::Text(NOTHING_TO_SAY.to_owned())],
                pieces => pieces,
            },
            // OpenAI has no flag for an error, and Anthropic refuses an empty one.
            Err(error) => vec![Piece::Text(format!("Error: {error}"))],
        });
        let (result, mut media) = (self.result(call, &pieces, outcome.is_err()), Vec::new());
        if matches!(self, Self::OpenAiChat | Self::Gemini) && !Piece::are_text(&pieces) {
            let heading = format!("From the tool {}, not from the person:", quoted(call.name()));
            let own = pieces.into_iter().filter(|piece| matches!(piece, Piece::Media(_)));
            media.extend([Piece::Text(heading)].into_iter().chain(own));
        }
        Written { result, media: self.blocks(&media) }
    }

    pub(crate) fn bundle(self, written: Vec<Written>) -> Vec<Value> {
        let (results, media): (Vec<_>, Vec<_>) =
            written.into_iter().map(|it| (it.result, it.media)).unzip();
        let media = media.concat();
        let messages = match self {
            _ if results.is_empty() => results,
            Self::OpenAiChat if !media.is_empty() => {
                [results, vec![json!({ "role": "user", "content": media })]].concat()
            }
            Self::OpenAiChat | Self::OpenAiResponses => results,
            Self::Anthropic => vec![json!({ "role": "user", "content": results })],
            Self::Gemini => vec![json!({ "role": "user", "parts": ([results, media].concat()) })],
        };
        messages.into_iter().map(sorted).collect()
    }

    fn result(self, call: &ToolCall, pieces: &[Piece], failed: bool) -> Value {
        let id = call.id().unwrap_or_default();
        let text = || match Piece::text(pieces) {
            text if text.is_empty() => "The result follows.".to_owned(),
            text => text,
        };
        match self {
            Self::OpenAiChat => json!({ "role": "tool", "tool_call_id": id, "content": text() }),
            Self::OpenAiResponses => {
                let output: Value = if Piece::are_text(pieces) {
                    text().into()
                } else {
                    self.blocks(pieces).into()
                };
                json!({ "type": "function_call_output", "call_id": id, "output": output })
            }
            Self::Anthropic => json!({
                "type": "tool_result",
                "tool_use_id": id,
                "content": self.blocks(pieces),
                "is_error": failed,
            }),
            Self::Gemini => {
                let key = if failed { "error" } else { "output" };
                let mut response = json!({ "name": call.name(), "response": { key: text() } });
                if let Some(id) = call.id() {
                    response["id"] = id.into();
                }
                json!({ "functionResponse": response })
            }
        }
    }
}

fn shortened(mut pieces: Vec<Piece>) -> Vec<Piece> {
    let mut total = 0;
    pieces.retain_mut(|piece| {
        let Piece::Text(text) = piece else { return true };
        let room = MAX_RESULT_BYTES.saturating_sub(total);
        total += text.len();
        text.truncate(text.floor_char_boundary(room));
        !text.trim().is_empty()
    });
    pieces.extend((total > MAX_RESULT_BYTES).then(|| {
        Piece::Text(format!(
            "[Cut off here: the result has {total} bytes, and the limit is {MAX_RESULT_BYTES}. Ask \
             for less at a time.]"
        ))
    }));
    pieces
}

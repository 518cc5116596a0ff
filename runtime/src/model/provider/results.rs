//! Writes the outcomes of tool calls.

use super::content::Piece;
use super::{Provider, ToolCall, sorted};
use crate::text::quoted;
use crate::value::error::Error;
use crate::value::reply::NOTHING_TO_SAY;
use crate::value::reply::Reply;
use serde_json::{Value, json};

impl Provider {
    /// The messages that carry these outcomes back, to follow the model's own message. Providers
    /// want one outcome for every call in it.
    ///
    /// Where a result can hold only text, its pictures and files follow the results.
    pub fn results(self, calls: &[(ToolCall, Result<Reply, Error>)]) -> Vec<Value> {
        let (mut results, mut media) = (Vec::new(), Vec::new());
        for (call, outcome) in calls {
            let pieces = self.outcome(outcome);
            results.push(self.result(call, &pieces, outcome.is_err()));
            if matches!(self, Self::OpenAiChat | Self::Gemini) && !Piece::are_text(&pieces) {
                let heading =
                    format!("From the tool {}, not from the person:", quoted(call.name()));
                let own = pieces.into_iter().filter(|piece| matches!(piece, Piece::Media(_)));
                media.extend([Piece::Text(heading)].into_iter().chain(own));
            }
        }
        let media = self.blocks(&media);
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

    fn outcome(self, outcome: &Result<Reply, Error>) -> Vec<Piece> {
        let text = match outcome {
            Ok(reply) => match self.pieces(reply.parts()) {
                pieces if pieces.is_empty() => NOTHING_TO_SAY.to_owned(),
                pieces => return pieces,
            },
            // OpenAI has no flag for an error, and Anthropic refuses an empty one.
            Err(error) => format!("Error: {error}"),
        };
        vec![Piece::Text(text)]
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

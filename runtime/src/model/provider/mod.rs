//! The formats of the model providers' APIs, as plain JSON.

mod answer;
mod bulk;
mod calls;
mod content;
mod ending;
mod loading;
mod past;
mod request;
mod results;
mod said;
mod standard;
mod stream;
mod tags;
mod thinking;
mod tools;
mod translate;
mod usage;

pub use answer::Answer;
pub(crate) use bulk::visit_bulk;
pub(crate) use calls::CallIds;
pub use calls::ToolCall;
pub use ending::Stop;
pub(crate) use ending::{Ending, is_overflow};
pub(crate) use request::{Options, mark_for_cache};
pub(crate) use results::Written;
pub(crate) use said::Said;
pub use stream::ResponseStream;
pub(crate) use tags::{Thought, may_start_call, written_calls};
pub(crate) use thinking::{has_thinking, is_stale_thinking, strip_thinking};

use std::fmt;

/// A model provider's API. It speaks plain JSON, so it works with any HTTP client or SDK.
///
/// A [`Turn`](crate::Turn) holds a whole conversation in it. These are the pieces, for a loop of your own.
///
/// ```
/// use selfknow::{Bot, Caller, Part, Provider};
/// use serde_json::json;
///
/// /// Skip the current song.
/// #[selfknow::tool]
/// fn skip_song() -> &'static str { "Skipped." }
///
/// # pollster::block_on(async {
/// let view = Bot::builder().include(selfknow::module!()).build()?.view(&Caller::in_dm("ada"));
/// let provider = Provider::Anthropic;
///
/// let mut messages = vec![provider.user_message(&[Part::text("Next song, please.")])];
/// let tools = provider.tools(&view.tools())?;
/// let request = json!({ "system": view.about(), "messages": messages, "tools": tools });
///
/// // What the API might say to that.
/// let reply = json!({ "content": [
///     { "type": "tool_use", "id": "toolu_1", "name": "skip_song", "input": {} },
/// ] });
/// let answer = provider.answer(&view, &reply).await?;
/// messages.extend_from_slice(answer.messages());
/// assert_eq!(messages[2]["content"][0]["content"][0]["text"], "Skipped.");
/// assert!(!answer.is_final());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// # }).unwrap();
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Provider {
    /// OpenAI's Chat Completions, which many other servers speak too.
    OpenAiChat,
    /// OpenAI's Responses.
    OpenAiResponses,
    /// Anthropic's Messages.
    Anthropic,
    /// Gemini's `generateContent`.
    Gemini,
}

impl Provider {
    pub(crate) fn of_key(key: &str) -> Option<Self> {
        let all = [Self::OpenAiChat, Self::OpenAiResponses, Self::Anthropic, Self::Gemini];
        all.into_iter().find(|provider| provider.key() == key)
    }

    /// Its name in a saved turn.
    pub(crate) fn key(self) -> &'static str {
        match self {
            Self::OpenAiChat => "openai",
            Self::OpenAiResponses => "openai-responses",
            Self::Anthropic => "anthropic",
            Self::Gemini => "gemini",
        }
    }
}

impl fmt::Display for Provider {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::OpenAiChat => "OpenAI Chat Completions",
            Self::OpenAiResponses => "OpenAI Responses",
            Self::Anthropic => "Anthropic",
            Self::Gemini => "Gemini",
        })
    }
}

/// With keys in one order, whether or not serde_json's `preserve_order` is on.
fn sorted(mut value: serde_json::Value) -> serde_json::Value {
    value.sort_all_objects();
    value
}

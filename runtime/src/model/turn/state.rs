//! How far a turn has come.

use super::drafter::Drafter;
use super::requests::Frame;
use crate::model::deeds::{Deed, Diffs};
use crate::model::provider::{Stop, ToolCall, Written};
use crate::model::verify::Finding;
use crate::value::confirmation::Confirmation;
use crate::value::error::Error;
use crate::value::reply::Reply;
use serde_json::Value;
use std::collections::VecDeque;

#[derive(Default)]
pub(super) struct TurnState {
    /// The messages of earlier turns, and then those of this one.
    pub(super) messages: Vec<Value>,
    pub(super) first_own: usize,
    /// Where the model's part starts.
    pub(super) first_answer: usize,
    /// Whether they are another model's, and must be written anew for the next request.
    pub(super) is_foreign: bool,
    /// That of the last request to Anthropic.
    pub(super) frame: Option<Frame>,
    /// Whether Anthropic has refused the thinking in them.
    pub(super) lacks_thinking: bool,
    /// Gemini's token for the rest of a response, and the parts so far.
    pub(super) continuation: Option<(String, Vec<Value>)>,
    /// For the response that is awaited, if it may be shown; and for one that the next continues.
    pub(super) drafter: Option<Drafter>,
    pub(super) paused_drafter: Option<Drafter>,
    /// Whether a draft is on show, and whether `follow` has yet to say that it is gone.
    pub(super) has_draft: bool,
    pub(super) is_draft_withdrawn: bool,
    /// What the person wrote.
    pub(super) asked: String,
    /// The tools to send if not all fit: those that were loaded, latest first, then the first ones.
    pub(super) tools: Vec<String>,
    pub(super) steps: usize,
    /// The calls that have had their result, before a restore too.
    pub(super) made: usize,
    /// The calls of the last reply that have no result yet, and the results of those before them.
    pub(super) open: VecDeque<ToolCall>,
    pub(super) written: Vec<Written>,
    /// Whether the first open call has begun, and may have changed something.
    pub(super) is_calling: bool,
    pub(super) calls: Vec<(ToolCall, Result<Reply, Error>)>,
    /// The model's latest words, joined across its pauses.
    pub(super) text: String,
    pub(super) is_paused: bool,
    /// What the model last wrote beside its calls, and at which step. It may be the answer itself.
    pub(super) aside: Option<(String, usize)>,
    /// Whether the model has been asked to mend its reply, and to make a call that it wrote out.
    pub(super) was_mended: bool,
    pub(super) was_asked_to_call: bool,
    pub(super) findings: Vec<Finding>,
    /// Whether the host's checks are still to see the reply.
    pub(super) awaits_checks: bool,
    pub(super) check_error: Option<Error>,
    /// The reply that is being mended, which stands if no other comes.
    pub(super) faulted: Option<(String, Vec<Finding>)>,
    /// What tools have made for the person, and the reply of one that ended the turn.
    pub(super) kept: Reply,
    pub(super) deeds: Vec<Deed>,
    pub(super) diffs: Diffs,
    /// The changes of earlier turns, as far as the history has them.
    pub(super) earlier_changes: Vec<String>,
    /// What the person was last asked, and the questions that they said no to.
    pub(super) question: String,
    pub(super) declined: Vec<String>,
    pub(super) waiting: Option<Confirmation>,
    /// Why the last run failed.
    pub(super) error: Option<Error>,
    pub(super) stop: Option<Stop>,
}

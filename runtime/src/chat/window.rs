//! Where the history that a turn reads begins. It moves in steps, since a provider charges little for
//! the start of a request that repeats the last, and all of it once the first message differs.

use crate::model::history::message::Message;
use serde::{Deserialize, Serialize};

/// The oldest message that the last turn read.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Start {
    pub(super) key: String,
    /// Whether those before it were left out for their size, and not for their number.
    pub(super) saves_tokens: bool,
}

/// How many messages a turn reads, with those that it answers.
pub(super) struct Window {
    pub(super) fewest: usize,
    pub(super) most: usize,
}

impl Window {
    /// Drops the messages of `history` that are not to be read, and says where the rest begins.
    pub(super) fn trim(
        &self,
        history: &mut Vec<Message>,
        answered: usize,
        last: Option<&Start>,
    ) -> Option<Start> {
        let (fewest, most) =
            (self.fewest.saturating_sub(answered), self.most.saturating_sub(answered));
        history.drain(..history.len().saturating_sub(most));
        let place = last.and_then(|last| history.iter().position(|it| it.key() == last.key));
        if let Some((last, at)) = last.zip(place)
            && (last.saves_tokens || history.len() - at >= fewest)
        {
            history.drain(..at);
            return Some(last.clone());
        }
        let is_outgrown = history.len() == most || (last.is_some() && place.is_none());
        // Where people write much between answers, a step would not last for two of them.
        let answers = history.iter().filter(|message| message.author.is_none()).count();
        if is_outgrown && answers.saturating_mul(most - fewest) >= 2 * history.len() {
            let mut starts = history.iter().take((history.len() + 1).saturating_sub(fewest));
            let start = starts.rposition(Message::has_key);
            history.drain(..start.unwrap_or(0));
        }
        let first = history.iter().find(|message| message.has_key())?;
        Some(Start { key: first.key(), saves_tokens: false })
    }
}

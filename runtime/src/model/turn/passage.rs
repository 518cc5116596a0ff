//! One message of the chat as the model reads it, and how it is cut to save room.

use crate::render::budget::Budget;
use crate::text::markdown::FENCE;
use crate::value::reply::Part;
use serde_json::Value;

/// Providers count a picture as several hundred tokens, or up to some 1,600.
const MEDIA_TOKENS: usize = 1000;

const CUT: &str = "[The rest of this message was left out to save room.]";

#[derive(Default)]
pub(super) struct Passage {
    /// The bot's own side, in the provider's format.
    pub(super) own: Vec<Value>,
    /// What follows that, on the people's side.
    pub(super) parts: Vec<Part>,
    /// Whether `own` is a whole earlier turn, with its person's message.
    pub(super) is_whole_turn: bool,
}

impl Passage {
    pub(super) fn tokens(&self, budget: &Budget) -> usize {
        let own = self.own.iter().map(|message| budget.count(&message.to_string()));
        own.chain(self.parts.iter().map(|part| tokens(part, budget))).sum()
    }

    /// As much of its start as fits in `room`. The bot's own side cannot be cut.
    pub(super) fn cut(self, room: usize, budget: &Budget) -> Option<Self> {
        let mut room = room.checked_sub(budget.count(CUT)).filter(|_| self.own.is_empty())?;
        let mut parts = Vec::new();
        for part in self.parts {
            let Some(left) = room.checked_sub(tokens(&part, budget)) else {
                if let Part::Text(text) = part {
                    parts.extend(start_of(&text, room, budget).map(Part::Text));
                }
                break;
            };
            parts.push(part);
            room = left;
        }
        parts.first()?;
        parts.push(Part::text(CUT));
        Some(Self { parts, ..Self::default() })
    }
}

fn tokens(part: &Part, budget: &Budget) -> usize {
    match part {
        Part::Text(text) => budget.count(text),
        _ => MEDIA_TOKENS,
    }
}

fn start_of(text: &str, room: usize, budget: &Budget) -> Option<String> {
    let guess = text.len() / budget.count(text).max(1) * room + room;
    let lengths = std::iter::successors(Some(guess), |length| Some(length - length.div_ceil(8)));
    let starts = lengths.take_while(|length| *length > 0);
    let mut starts = starts.map(|length| closed(&text[..text.floor_char_boundary(length)]));
    starts.find(|start| budget.count(start) <= room)
}

/// A file's text stands in a code block, which must not run on into the next message.
fn closed(text: &str) -> String {
    let mut open = None;
    let is_fence = |line: &&str| line.starts_with(FENCE) && line.bytes().all(|byte| byte == b'`');
    for fence in text.lines().filter(is_fence) {
        open = match open {
            None => Some(fence),
            Some(opening) => Some(opening).filter(|opening| *opening != fence),
        };
    }
    open.map_or_else(|| text.to_owned(), |fence| format!("{text}\n{fence}"))
}

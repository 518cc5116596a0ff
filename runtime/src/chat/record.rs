//! A conversation as a store keeps it. Every version that was released must go on being read.

use super::stored_message::StoredMessage;
use super::timing::{Millis, now};
use super::window::Start;
use crate::model::history::FileKey;
use crate::model::history::past_call::PastCall;
use serde::{Deserialize, Serialize};
use std::hash::{BuildHasher, RandomState};

const VERSION: u64 = 1;

/// A platform that delivers a message again does so soon, and Telegram up to 100 at once.
const MAX_HANDLED: usize = 128;
const MAX_WAITING: usize = 32;

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Record {
    version: u64,
    /// When it was last reset.
    pub(super) reset: Option<Millis>,
    /// The IDs of the latest messages that something has run for.
    pub(super) handled: Vec<String>,
    /// Sets apart two processes that write the same, of which only one may go on.
    stamp: u32,
    /// The store's keys for the calls that wait here.
    pub(super) waiting: Vec<String>,
    /// Oldest first.
    pub(super) items: Vec<Item>,
    pub(super) files: Vec<OpenedFile>,
    pub(super) start: Option<Start>,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[expect(
    clippy::large_enum_variant,
    reason = "a record is held as text, and read only for a moment"
)]
pub(super) enum Item {
    Heard(Heard),
    Said(Said),
}

/// A person's message.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Heard {
    pub(super) at: Millis,
    pub(super) message: StoredMessage,
    /// Whether the provider refused the request for it, as it would each later one that held it.
    pub(super) was_refused: bool,
}

/// One of the bot's answers. It is written before each change that its turn makes, and again after.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Said {
    pub(super) at: Millis,
    /// What it is found by, when it is written again.
    pub(super) number: u32,
    /// The IDs of the messages that it answers.
    pub(super) answers: Vec<String>,
    pub(super) text: String,
    pub(super) calls: Vec<PastCall>,
    /// The IDs that the platform gave it; `None` until it has been sent.
    pub(super) posted: Option<Vec<String>>,
    /// Whether its text is all of it, as that of a private answer or of a question is not.
    pub(super) is_whole: bool,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct OpenedFile {
    pub(super) at: Millis,
    pub(super) key: FileKey,
    /// The attachment kind that opened it.
    pub(super) kind: String,
    pub(super) texts: Vec<String>,
}

/// How much a record keeps.
pub(super) struct Bounds {
    pub(super) items: usize,
    /// For the items, and as many again for the files.
    pub(super) bytes: usize,
    pub(super) age: Millis,
}

impl Said {
    pub(super) fn new(answers: Vec<String>) -> Self {
        let (text, calls, posted) = Default::default();
        Self { at: now(), number: random(), answers, text, calls, posted, is_whole: true }
    }
}

fn random() -> u32 {
    RandomState::new().hash_one(()) as u32
}

impl Record {
    pub(super) fn read(stored: &str) -> Result<Self, String> {
        #[derive(Deserialize)]
        struct Head {
            version: u64,
        }
        let damaged =
            |cause| format!("the conversation is damaged ({cause}); `/reset` starts it anew");
        match serde_json::from_str::<Head>(stored).map_err(damaged)?.version {
            ..=VERSION => serde_json::from_str(stored).map_err(damaged),
            version => Err(format!(
                "the conversation has version {version}, and this selfknow reads up to {VERSION}; update it"
            )),
        }
    }

    pub(super) fn write(&mut self) -> String {
        self.version = VERSION;
        serde_json::to_string(self).unwrap_or_default()
    }

    pub(super) fn has_handled(&self, id: Option<&str>) -> bool {
        id.is_some_and(|id| self.handled.iter().any(|it| it == id))
    }

    pub(super) fn mark_handled(&mut self, id: &str) {
        if !self.has_handled(Some(id)) {
            self.handled.push(id.to_owned());
            self.stamp = random();
        }
    }

    pub(super) fn heard_mut(&mut self, id: Option<&str>) -> Option<&mut Heard> {
        self.items.iter_mut().find_map(|item| match item {
            Item::Heard(heard) if id.is_some() && heard.message.id.as_deref() == id => Some(heard),
            _ => None,
        })
    }

    pub(super) fn said(&self) -> impl DoubleEndedIterator<Item = &Said> {
        self.items.iter().filter_map(|it| if let Item::Said(said) = it { Some(said) } else { None })
    }

    /// Adds a message, unless it is there.
    pub(super) fn hear(&mut self, message: StoredMessage) {
        if self.heard_mut(message.id.as_deref()).is_none() {
            self.items.push(Item::Heard(Heard { at: now(), message, was_refused: false }));
        }
    }

    pub(super) fn mark_refused(&mut self, keys: &[String]) {
        for item in &mut self.items {
            if let Item::Heard(heard) = item {
                heard.was_refused |= keys.contains(&heard.message.clone().restore().key());
            }
        }
    }

    /// Adds an answer, in place of its earlier form.
    pub(super) fn say(&mut self, said: Said) {
        self.items.retain(|item| !matches!(item, Item::Said(it) if it.number == said.number));
        self.items.push(Item::Said(said));
    }

    pub(super) fn mark_posted(&mut self, number: u32, ids: &[String]) {
        for item in &mut self.items {
            if let Item::Said(said) = item
                && said.number == number
            {
                said.posted = Some(ids.to_vec());
            }
        }
    }

    pub(super) fn drop_expired(&mut self, bounds: &Bounds) {
        let oldest = now().saturating_sub(bounds.age);
        let at = |item: &Item| match item {
            Item::Heard(Heard { at, .. }) | Item::Said(Said { at, .. }) => *at,
        };
        self.items.retain(|item| at(item) > oldest);
        self.files.retain(|file| file.at > oldest);
    }

    pub(super) fn trim(&mut self, bounds: &Bounds) {
        self.handled.drain(..self.handled.len().saturating_sub(MAX_HANDLED));
        self.waiting.drain(..self.waiting.len().saturating_sub(MAX_WAITING));
        // The last exchange stays whatever it takes.
        let count = latest_within(&self.items, bounds.bytes).max(2).min(bounds.items);
        self.items.drain(..self.items.len().saturating_sub(count));
        let count = latest_within(&self.files, bounds.bytes).min(bounds.items.saturating_mul(10));
        self.files.drain(..self.files.len() - count);
    }
}

/// How many of the last values fit.
fn latest_within(values: &[impl Serialize], mut room: usize) -> usize {
    let fits = |value: &_| {
        let size = serde_json::to_string(value).map_or(0, |text| text.len());
        room.checked_sub(size).map(|left| room = left)
    };
    values.iter().rev().map_while(fits).count()
}

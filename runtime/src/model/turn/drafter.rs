//! The part of a streamed answer that may be shown already.

use super::sentences::Sentences;
use crate::model::deeds::receipt::without_imitations;
use crate::model::provider::{Thought, may_start_call};
use crate::text::markdown::FENCE;

/// Enough of a code block's first line, or of a reply, to hold its first word.
const FIRST_WORD: usize = 32;

/// It checks each sentence once and alone, so the work grows as the text does. With less around it, a
/// sentence is only judged more strictly. The draft stops at the first that fails.
#[derive(Default)]
pub(super) struct Drafter {
    text: String,
    stage: Stage,
    sentences: Sentences,
    /// Where the answer starts, and its first sentence that has not passed.
    answer: usize,
    next: usize,
    /// The start of the code block that this sentence starts in.
    block: Option<usize>,
    /// Whether this sentence has been tried before its end was sure.
    was_tried: bool,
    /// How far it has been searched for a closing tag, since it stopped.
    searched: usize,
    passed: String,
    /// How much of that cannot change, and how much is shown.
    settled: usize,
    shown: usize,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Stage {
    #[default]
    Starting,
    /// With its closing tag, if it had an opening one.
    Thinking(Option<&'static str>),
    Answering,
    Stopped,
}

impl Drafter {
    pub(super) fn draft(&self) -> &str {
        &self.passed[..self.shown]
    }

    /// If the draft has changed, gives how much of its start has not. `starts_in_thought` is for a
    /// model whose thoughts have only a closing tag.
    pub(super) fn push(
        &mut self,
        words: &str,
        starts_in_thought: bool,
        is_sound: impl Fn(&str) -> bool,
    ) -> Option<usize> {
        let (before, unchanged) = (self.shown, self.shown.min(self.settled));
        self.text += words;
        self.pass_over_thought(words.len(), starts_in_thought);
        while self.stage == Stage::Answering
            && let Some(end) = self.sentences.next_end(&self.text)
        {
            if !self.try_sentence(end, &is_sound) {
                self.stage = Stage::Stopped;
            }
            (self.next, self.block, self.was_tried) = (end, self.sentences.block, false);
            self.settled = self.passed.len();
        }
        let may_try = self.stage == Stage::Answering && !self.was_tried;
        if may_try && self.sentences.seems_ended(&self.text) {
            self.was_tried = true;
            self.try_sentence(self.text.len(), &is_sound);
        }
        let from = self
            .text
            .floor_char_boundary(self.searched.saturating_sub(Thought::MAX_TAG))
            .max(self.answer);
        if self.stage == Stage::Stopped {
            // All that was shown may turn out to be a thought.
            self.shown = if Thought::end_in(&self.text[from..]).is_some() { 0 } else { self.shown };
            self.searched = self.text.len();
        }
        (self.shown != before).then_some(unchanged.min(self.shown))
    }

    fn pass_over_thought(&mut self, new: usize, starts_in_thought: bool) {
        let mut unread = self.text.len() - new;
        if self.stage == Stage::Starting {
            let start = self.text[self.answer..].trim_start();
            (self.answer, unread) = (self.text.len() - start.len(), 0);
            self.stage = match Thought::at_start_of(start) {
                Thought::Unsure => return,
                Thought::Until(closing) => Stage::Thinking(Some(closing)),
                Thought::None if starts_in_thought => Stage::Thinking(None),
                Thought::None => return self.answer_from(self.answer),
            };
        }
        let Stage::Thinking(closing) = self.stage else { return };
        let from = self.text.floor_char_boundary(unread.saturating_sub(Thought::MAX_TAG));
        let end = match closing {
            Some(tag) => self.text[from..].find(tag).map(|at| at + tag.len()),
            None => Thought::end_in(&self.text[from..]),
        };
        if let Some(end) = end {
            self.answer_from(from + end);
        }
    }

    fn answer_from(&mut self, start: usize) {
        (self.answer, self.next, self.stage) = (start, start, Stage::Answering);
        self.sentences = Sentences::from(start);
    }

    fn try_sentence(&mut self, end: usize, is_sound: &impl Fn(&str) -> bool) -> bool {
        let mut sentence = &self.text[self.next..end];
        if self.settled == 0 {
            sentence = sentence.trim_start();
            self.answer = end - sentence.len();
        }
        // A reply that is one code block may be a call.
        let is_example = self.block.is_some_and(|start| start > self.answer || self.shown > 0);
        let has_tag = Thought::opens_in(sentence) || Thought::end_in(sentence).is_some();
        if !is_example && (has_tag || may_start_call(sentence)) {
            return false;
        }
        let is_blank = sentence.trim().is_empty();
        if !is_blank && !is_sound(&self.in_context(sentence)) {
            return false;
        }
        self.passed.truncate(self.settled);
        match self.block {
            Some(_) => self.passed += sentence,
            None => self.passed += &without_imitations(sentence),
        }
        let opens_block = self.block.is_none() && self.sentences.block.is_some();
        if !is_blank && !opens_block {
            self.shown = self.passed.len();
        }
        self.shown = self.passed.floor_char_boundary(self.shown);
        true
    }

    /// With what else decides how it is read: a "Yes" that the reply opens with, and its code block.
    fn in_context(&self, sentence: &str) -> String {
        let first = |from: usize, is_end: fn(char) -> bool| {
            let start = &self.text[from..self.text.floor_char_boundary(from + FIRST_WORD)];
            start.split(is_end).find(|word| !word.is_empty()).unwrap_or_default()
        };
        let opening = first(self.answer, |c| !c.is_alphanumeric());
        let head = self.block.map_or("", |start| first(start, char::is_whitespace));
        let closing = self.sentences.block.map_or("", |_| FENCE);
        format!("{opening}.\n{head}\n{sentence}\n{closing}")
    }
}

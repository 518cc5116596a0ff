//! Keeps a long turn's own calls and results within their budget.

use super::Turn;
use crate::model::provider::visit_bulk;
use serde_json::Value;

/// What is left of a text that is shortened, and the size from which that is worth it.
const KEPT_BYTES: usize = 200;
const MIN_BYTES: usize = 600;

impl Turn {
    /// It frees half at once, since each change costs the provider's cache.
    pub(super) fn keep_work_in_budget(&mut self) {
        let (limit, mut bytes) = (self.work_budget.tokens, 0);
        self.measure_work(&mut |text| bytes += text.len());
        // No token is shorter than a byte, so most turns need no count.
        if bytes > limit
            && let tokens = self.work_tokens()
            && tokens > limit
        {
            self.shorten_work(tokens - limit / 2, self.latest_results());
        }
    }

    /// After a request that was past the model's context. Says whether the next will be shorter.
    pub(super) fn halve_work(&mut self) -> bool {
        let tokens = self.work_tokens();
        self.work_budget.tokens = self.work_budget.tokens.min(tokens);
        self.shorten_work(tokens / 2, self.state.messages.len())
    }

    pub(super) fn work_tokens(&mut self) -> usize {
        let (budget, mut tokens) = (self.work_budget.clone(), 0);
        self.measure_work(&mut |text| tokens += budget.count(text));
        tokens
    }

    fn measure_work(&mut self, measure: &mut dyn FnMut(&str)) {
        for message in &mut self.state.messages[self.state.first_answer..] {
            visit_bulk(message, &mut |text| {
                measure(text);
                None
            });
        }
    }

    /// Where the results start that the model has not read yet.
    fn latest_results(&self) -> usize {
        let is_own = |it: &Value| {
            it["role"] == "assistant" || it["role"] == "model" || it["type"] == "function_call"
        };
        let last = self.state.messages.iter().rposition(is_own);
        last.map_or(0, |at| at + 1).max(self.state.first_answer)
    }

    /// From the oldest message up to `end`, until this many tokens are saved. Says whether any were.
    fn shorten_work(&mut self, mut excess: usize, end: usize) -> bool {
        let (budget, mut is_shorter) = (&self.work_budget, false);
        // A skill's instructions go last.
        for spares_skills in [true, false] {
            for message in &mut self.state.messages[self.state.first_answer..end] {
                visit_bulk(message, &mut |text| {
                    let (start, rest) = text.split_at(text.floor_char_boundary(KEPT_BYTES));
                    let is_spared = spares_skills && text.starts_with("<skill name=");
                    (excess > 0 && text.len() >= MIN_BYTES && !is_spared).then(|| {
                    (excess, is_shorter) = (excess.saturating_sub(budget.count(rest)), true);
                    format!(
                        "{start}\n[This was whole at the time. {} more bytes are left out here, as this turn's \
                         calls and results may take {} tokens. Look again if you need them.]",
                        rest.len(),
                        budget.tokens
                    )
                })
                });
            }
        }
        if is_shorter {
            self.state.continuation = None;
            self.unbind_thinking();
        }
        is_shorter
    }
}

//! How many tokens a text may take.

use std::fmt;
use std::sync::Arc;

/// A limit on the tokens of the About block or the guide. Over it, they shed detail and say so.
/// What the bot cannot do is never shed, even if the text then stays over the limit.
///
/// The About block and the overview first lose their descriptions, then give a count for each
/// group, and then counts for ever fewer of the largest groups. An answer of the guide first shows
/// less of each long topic, then only summaries, and then only names.
///
/// ```
/// use selfknow::{Bot, Budget, Caller};
///
/// let view = Bot::builder().build()?.view(&Caller::in_dm("ada"));
/// let budget = Budget::tokens(450).with_counter(|text| text.split_whitespace().count());
/// assert!(budget.count(&view.about_within(&budget)) <= 450);
/// # Ok::<(), selfknow::Problems>(())
/// ```
#[derive(Clone)]
pub struct Budget {
    pub(crate) tokens: usize,
    counter: Arc<dyn Fn(&str) -> usize + Send + Sync>,
}

impl Budget {
    /// This many tokens, by an estimate that needs no tokenizer.
    pub fn tokens(tokens: usize) -> Self {
        Self { tokens, counter: Arc::new(super::tokens::estimate) }
    }

    /// Counts with the model's own tokenizer.
    #[must_use]
    pub fn with_counter(self, counter: impl Fn(&str) -> usize + Send + Sync + 'static) -> Self {
        Self { counter: Arc::new(counter), ..self }
    }

    /// The tokens in `text`, as this budget counts them.
    pub fn count(&self, text: &str) -> usize {
        (self.counter)(text)
    }

    pub(crate) fn resized(&self, tokens: usize) -> Self {
        Self { tokens, ..self.clone() }
    }

    /// The first draft that fits, or else the shortest.
    pub(crate) fn fit(&self, drafts: impl IntoIterator<Item = String>) -> String {
        let mut shortest = (usize::MAX, String::new());
        for draft in drafts {
            let size = self.count(&draft);
            if size <= self.tokens {
                return draft;
            } else if size < shortest.0 || shortest.1.is_empty() {
                shortest = (size, draft);
            }
        }
        shortest.1
    }
}

impl fmt::Debug for Budget {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Budget").field("tokens", &self.tokens).finish_non_exhaustive()
    }
}

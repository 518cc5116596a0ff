//! A page of the guide that belongs to no command or tool.

use crate::text::{one_line, strings};
use crate::value::problem::Location;

/// A page of the guide that belongs to no command or tool.
///
/// ```
/// use selfknow::{Bot, Caller, Topic};
///
/// let privacy = Topic::new("Privacy", "Messages are kept for one day.").with_keywords(["gdpr"]);
/// let bot = Bot::builder().topic(privacy).build()?;
/// assert!(bot.view(&Caller::in_dm("ada")).guide("GDPR").contains("one day"));
/// # Ok::<(), selfknow::Problems>(())
/// ```
#[derive(Clone, Debug)]
pub struct Topic {
    pub(crate) title: String,
    pub(crate) text: String,
    pub(crate) keywords: Vec<String>,
    /// The tool whose material it describes. Such a topic is shown only where that tool is, and as
    /// its words are not the bot author's, no rule on wording applies.
    pub(crate) tool: Option<&'static str>,
    /// It only lists other topics, so its text is not searched.
    pub(crate) is_index: bool,
    pub(crate) location: Location,
}

impl Topic {
    /// A topic. Its text is searched by whole word, like a group's notes. The first 20,000
    /// characters are searched and shown.
    #[track_caller]
    pub fn new(title: &str, text: &str) -> Self {
        Self {
            title: one_line(title),
            text: text.trim().to_owned(),
            keywords: Vec::new(),
            tool: None,
            is_index: false,
            location: Location::caller(),
        }
    }

    /// Adds words by which the guide finds it.
    #[must_use]
    pub fn with_keywords(mut self, keywords: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.keywords.extend(strings(keywords));
        self
    }

    /// The title.
    pub fn title(&self) -> &str {
        &self.title
    }

    /// The text.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The words by which the guide also finds it.
    pub fn keywords(&self) -> &[String] {
        &self.keywords
    }

    /// The name of the one skill that it describes, if it does and has not been translated.
    #[cfg(any(feature = "translations", feature = "web"))]
    pub(crate) fn skill_name(&self) -> Option<&str> {
        self.title.strip_suffix(" (skill)").filter(|_| self.tool.is_some())
    }
}

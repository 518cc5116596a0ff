//! A named set of entries.

use crate::entry::restriction::Restriction;
use crate::text::strings;
use crate::value::problem::Location;
use selfknow_common::rules::split_description;

/// A named set of entries, as [`#[group]`](macro@crate::group) declares one. It also holds the
/// entries of each module that has its name, and of the modules inside that.
///
/// A slip in the name would leave those entries unguarded. So a restricted group that holds nothing fails the
/// build if its name is near another's. Otherwise it fails [`check`](crate::Bot::check), until a mount or
/// [`replace`](crate::Bot::replace) has filled it. The built-in groups `general` and `help` can be restricted too.
///
/// ```
/// use selfknow::{Bot, Entry, Group, Restriction};
///
/// let bot = Bot::builder()
///     .group(Group::new("music", "Listen together.").with_restriction(Restriction::guild_only()))
///     .entry(Entry::command("skip", "Skip this song.").with_group("music"))
///     .build()?;
/// # Ok::<(), selfknow::Problems>(())
/// ```
#[derive(Clone, Debug)]
pub struct Group {
    pub(crate) name: String,
    /// The translation of the name.
    pub(crate) title: Option<String>,
    pub(crate) summary: String,
    pub(crate) notes: String,
    pub(crate) keywords: Vec<String>,
    pub(crate) restrictions: Vec<Restriction>,
    pub(crate) hidden: bool,
    /// The groups that enclose this one.
    pub(crate) above: Vec<String>,
    /// Whether `#[group]` declared it.
    pub(crate) is_linked: bool,
    pub(crate) location: Location,
}

impl Group {
    /// The first paragraph of `description` is the summary, and the rest is the group's notes.
    #[track_caller]
    pub fn new(name: impl Into<String>, description: &str) -> Self {
        let (summary, notes) = split_description(description);
        Self {
            name: name.into(),
            title: None,
            summary,
            notes,
            keywords: Vec::new(),
            restrictions: Vec::new(),
            hidden: false,
            above: Vec::new(),
            is_linked: false,
            location: Location::caller(),
        }
    }

    /// Adds words by which the guide finds the group's entries.
    #[must_use]
    pub fn with_keywords(mut self, keywords: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.keywords.extend(strings(keywords));
        self
    }

    /// Restricts every entry in the group.
    #[must_use]
    pub fn with_restriction(mut self, restriction: Restriction) -> Self {
        self.restrictions.push(restriction);
        self
    }

    /// Hides every entry in the group.
    #[must_use]
    pub fn hidden(self) -> Self {
        Self { hidden: true, ..self }
    }

    /// The name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The name as people see it, which in another language may differ.
    pub fn title(&self) -> &str {
        self.title.as_deref().unwrap_or(&self.name)
    }

    /// The first paragraph of the description; empty for a group that is only a label.
    pub fn summary(&self) -> &str {
        &self.summary
    }

    /// The rest of the description.
    pub fn notes(&self) -> &str {
        &self.notes
    }

    /// The words by which the guide also finds its entries.
    pub fn keywords(&self) -> &[String] {
        &self.keywords
    }

    /// Its own restrictions.
    pub fn restrictions(&self) -> &[Restriction] {
        &self.restrictions
    }

    /// The names of the groups around it, nearest first.
    pub fn within(&self) -> &[String] {
        &self.above
    }

    /// Whether it hides its entries.
    pub fn is_hidden(&self) -> bool {
        self.hidden
    }
}

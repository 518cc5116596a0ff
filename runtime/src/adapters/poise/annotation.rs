//! What a host says of one poise command from outside.

use crate::Restriction;
use crate::entry::example::Example;
use crate::text::{one_line, strings};
use crate::value::problem::Location;

/// What poise does not know of one command, for [`Builder::poise_annotate`](crate::Builder::poise_annotate).
///
/// ```
/// use selfknow::{Restriction, poise::Annotation};
///
/// let ban = Annotation::new("ban").with_restriction(Restriction::roles(["Moderator"]));
/// let man = Annotation::new("man").with_usage("[section] <page>").with_example("?man 3 printf");
/// let play = Annotation::new("play").with_keywords(["song", "listen"]).tool();
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Annotation {
    pub(super) command: String,
    pub(super) keywords: Vec<String>,
    pub(super) examples: Vec<Example>,
    pub(super) usage: Option<String>,
    pub(super) restrictions: Vec<Restriction>,
    pub(super) is_tool: bool,
    pub(super) confirms: bool,
    pub(super) may_be_absent: bool,
    pub(super) location: Location,
}

impl Annotation {
    /// For the command of this name. Name a subcommand in full: `"queue clear"`.
    #[track_caller]
    pub fn new(command: &str) -> Self {
        let (keywords, examples, usage, restrictions, is_tool, confirms) = Default::default();
        let (command, location) = (one_line(command), Location::caller());
        Self {
            command,
            keywords,
            examples,
            usage,
            restrictions,
            is_tool,
            confirms,
            may_be_absent: false,
            location,
        }
    }

    /// Says that the command may be absent, as when your configuration leaves it out. That is then
    /// no error, here or in [`poise_check`](crate::Builder::poise_check).
    pub fn if_present(self) -> Self {
        Self { may_be_absent: true, ..self }
    }

    /// Adds words by which the guide finds it and its subcommands.
    pub fn with_keywords(mut self, keywords: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.keywords.extend(strings(keywords));
        self
    }

    /// Adds a whole line, as it is typed. The bot does not build if the line is another command's,
    /// or has too few words.
    #[track_caller]
    pub fn with_example(mut self, example: &str) -> Self {
        self.examples
            .push(Example { text: example.trim().to_owned(), location: Location::caller() });
        self
    }

    /// Sets what follows the name in the text form, such as `[section] <page>`. If it names the
    /// parameters, it also tells their order, and which may be left out.
    pub fn with_usage(self, usage: &str) -> Self {
        Self { usage: Some(one_line(usage)), ..self }
    }

    /// Says who may use it and its subcommands, in place of "has extra conditions". The restriction
    /// is enforced too, before the command's own check, so what a person is told holds.
    pub fn with_restriction(mut self, restriction: Restriction) -> Self {
        self.restrictions.push(restriction);
        self
    }

    /// Makes it a tool too, which has poise run its text form as the person who asked. See
    /// [`Bot::poise_with_tools`](crate::Bot::poise_with_tools). If that cannot be done safely, it
    /// stays a command that people type, and [`Bot::check`](crate::Bot::check) says why.
    ///
    /// The tool also requires the command's `default_member_permissions`. The model learns whether the command ended,
    /// failed, was refused, or is still running after ten seconds.
    ///
    /// A call is refused if poise could read an argument as a subcommand, or as an earlier argument that was left out.
    /// For a command under plain `#[poise::command]`, a call is also refused if poise could drop a quote or a backslash
    /// from its last argument.
    pub fn tool(self) -> Self {
        Self { is_tool: true, ..self }
    }

    /// The same, where each of a model's calls waits for the person's approval.
    pub fn tool_with_confirm(self) -> Self {
        Self { is_tool: true, confirms: true, ..self }
    }

    /// Takes on all that a later one says.
    pub(super) fn add(&mut self, later: Self) {
        self.keywords.extend(later.keywords);
        self.examples.extend(later.examples);
        self.restrictions.extend(later.restrictions);
        self.usage = later.usage.or(self.usage.take());
        self.is_tool |= later.is_tool;
        self.confirms |= later.confirms;
        self.may_be_absent |= later.may_be_absent;
    }
}

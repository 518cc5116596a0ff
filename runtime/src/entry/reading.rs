//! What can be asked of an entry.

use crate::entry::adapter::Adapter;
use crate::entry::call::Handler;
use crate::entry::definition::{Entry, EntryKind, Origin, Output};
use crate::entry::invocation::Invocation;
use crate::entry::param::Param;
use crate::entry::restriction::Restriction;
use crate::entry::usage::{placeholders, spaced};
use crate::text::language::say;
use crate::text::same_name;
use crate::value::button::Button;
use crate::value::error::Error;
use serde_json::Value;
use std::fmt;

impl Entry {
    /// Whether it is a command, a tool or an attachment kind.
    pub fn kind(&self) -> EntryKind {
        self.kind
    }

    /// The name, with no slash or prefix.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The name as it is used: `/play` or `?play` for a command, and the bare name otherwise.
    /// From a view in another language, it is what that person types.
    pub fn label(&self) -> String {
        self.invocations.first().map_or_else(|| self.name.clone(), |way| self.form(way))
    }

    /// The label with the parameters, such as `/play <query> [next]`.
    pub fn usage(&self) -> String {
        match self.invocations.first() {
            Some(way) => self.usage_under(way),
            None => spaced(self.label(), &placeholders(self.params())),
        }
    }

    /// The first paragraph of the description.
    pub fn summary(&self) -> &str {
        &self.summary
    }

    /// The rest of the description.
    pub fn detail(&self) -> &str {
        &self.detail
    }

    /// The description for a model: the summary, the detail, and any conditions that are checked
    /// only at dispatch.
    pub fn description(&self) -> String {
        let Self { restrictions, summary, detail, .. } = self.source();
        let conditions = restrictions.iter().filter(|restriction| restriction.is_condition());
        let paragraphs =
            [summary.clone(), detail.clone()].into_iter().filter(|text| !text.is_empty());
        paragraphs
            .chain(conditions.map(|condition| format!("Condition: {condition}.")))
            .collect::<Vec<_>>()
            .join("\n\n")
    }

    /// The name of its group.
    pub fn group(&self) -> &str {
        self.groups.listed()
    }

    /// A command's other names.
    pub fn aliases(&self) -> &[String] {
        &self.aliases
    }

    /// The ways in which people reach a command.
    pub fn invocations(&self) -> &[Invocation] {
        &self.invocations
    }

    /// The parameters, in order.
    pub fn params(&self) -> &[Param] {
        self.signature.params()
    }

    /// The JSON Schema of the arguments: an object with `properties`, sorted keys, and no `$ref`
    /// except for recursive types.
    pub fn schema(&self) -> &Value {
        self.signature.schema()
    }

    /// Its restrictions. Once it is part of a bot, those of its groups are among them.
    pub fn restrictions(&self) -> &[Restriction] {
        &self.restrictions
    }

    /// Its group, and then those around that one. It has the restrictions of them all.
    pub fn groups(&self) -> impl Iterator<Item = &str> {
        self.groups.iter()
    }

    /// Its examples, as they were written.
    pub fn examples(&self) -> impl Iterator<Item = &str> {
        self.examples.iter().map(|example| example.text.as_str())
    }

    /// The buttons that each of its replies has.
    pub fn buttons(&self) -> &[Button] {
        &self.buttons
    }

    /// The words by which the guide also finds it.
    pub fn keywords(&self) -> &[String] {
        &self.keywords
    }

    /// The agents that a tool is meant for; empty if it is for all.
    pub fn agents(&self) -> &[String] {
        &self.agents
    }

    /// The MIME patterns of an attachment kind.
    pub fn mime(&self) -> &[String] {
        &self.mime
    }

    /// The file extensions of an attachment kind.
    pub fn extensions(&self) -> &[String] {
        &self.extensions
    }

    /// Whether an attachment kind gives the model the file itself, because it is marked
    /// [`passes_on`](Self::passes_on) or has no handler.
    pub fn passes_file_on(&self) -> bool {
        self.kind == EntryKind::Attachment && matches!(self.output(), Output::SameFile)
    }

    /// The name of the other half of a `#[command(tool)]`.
    pub fn twin(&self) -> Option<&str> {
        self.twin.as_deref()
    }

    /// Whether it is left out of every description, by its own wish or its group's.
    pub fn is_hidden(&self) -> bool {
        self.hidden
    }

    /// Whether the tool is about the tools themselves.
    pub fn is_toolbox(&self) -> bool {
        self.toolbox
    }

    /// Whether it is our own `/help` or `get_bot_guide`, whose reply is the guide's text.
    pub fn is_guide(&self) -> bool {
        self.is_guide
    }

    /// Whether dispatch runs it. If not, that is left to the host.
    pub fn has_handler(&self) -> bool {
        self.handler.is_some()
    }

    /// Whether its handler runs [off the executor](crate::Builder::offload).
    pub fn is_blocking(&self) -> bool {
        matches!(self.handler, Some(Handler::Blocking(_)))
    }

    /// Whether its handler is a plain function that runs on the thread which polls the call, and
    /// so holds up any timer there.
    pub fn is_synchronous(&self) -> bool {
        matches!(self.handler, Some(Handler::Linked(Adapter { is_async: false, .. })))
    }

    /// Whether the tool is hinted to change nothing.
    pub fn is_read_only(&self) -> bool {
        self.read_only
    }

    /// Whether the tool is hinted to be destructive.
    pub fn is_destructive(&self) -> bool {
        self.destructive
    }

    /// Whether a turn's [receipt](crate::Reply::receipt) lists this tool's calls.
    pub fn has_receipt(&self) -> bool {
        self.has_receipt && !self.read_only && !self.hidden
    }

    /// Whether another framework [registers and runs it](Self::adopted).
    pub fn is_adopted(&self) -> bool {
        self.origin == Origin::Adopted
    }

    /// Whether a tool is meant for this agent. Agents' names match in any letter case.
    pub(crate) fn is_for(&self, agent: &str) -> bool {
        self.agents.is_empty() || self.agents.iter().any(|own| same_name(own, agent))
    }

    /// The error for arguments that do not fit; for a command, with its usage line.
    pub(crate) fn bad_arguments(&self, fault: &str) -> Error {
        let (language, name) = (self.language(), self.label());
        let gap = if fault.contains('\n') { '\n' } else { ' ' };
        let heading = say!(language, "Bad arguments for `{name}`:", name);
        let mut message = format!("{heading}{gap}{}", language.ended(fault));
        if self.kind == EntryKind::Command {
            message = message + "\n" + &say!(language, "Usage: `{usage}`", usage = self.usage());
        }
        Error::invalid(message)
    }

    pub(crate) fn output(&self) -> Output {
        if self.handler.is_some() { self.gives } else { Output::SameFile }
    }

    pub(crate) fn is_slash(&self) -> bool {
        self.invocations.contains(&Invocation::Slash)
    }

    /// The aliases that work with one invocation. Discord's menu has none, so a framework that has
    /// both slash and text commands keeps them for the text ones.
    pub(crate) fn aliases_under(&self, invocation: &Invocation) -> &[String] {
        let has_text = || self.invocations.iter().any(|way| matches!(way, Invocation::Prefix(_)));
        if self.is_adopted() && *invocation == Invocation::Slash && has_text() {
            &[]
        } else {
            &self.aliases
        }
    }

    /// Such as "command `play`", worded only when it is printed.
    pub(crate) fn subject(&self) -> impl fmt::Display {
        fmt::from_fn(|f| write!(f, "{} `{}`", self.kind.noun(), self.name))
    }
}

//! A call that waits for approval: what the person is asked, and what the store keeps.

use super::refused;
use crate::entry::call::{Arguments, Call};
use crate::entry::param::{Param, ParamKind};
use crate::entry::{Entry, EntryKind};
use crate::text::language::{Language, say};
use crate::text::order::inserted;
use crate::text::{exposed, inert, sentence};
use crate::value::caller::Caller;
use crate::value::confirmation::Confirmation;
use crate::value::error::Error;
use crate::value::stored::StoredFile;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::time::Duration;

const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
pub(crate) struct Waiting {
    version: u32,
    is_tool: bool,
    pub(crate) label: String,
    pub(crate) agent: Option<String>,
    pub(crate) arguments: Value,
    files: BTreeMap<String, StoredFile>,
    /// What its handler had the person shown.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) details: Option<String>,
    /// The saved turn that goes on after it.
    pub(crate) turn: Option<String>,
    /// Once it has been claimed: its token, and all of it as it was stored.
    #[serde(skip)]
    pub(crate) claim: (String, String),
}

impl Waiting {
    /// Another caller's key differs, so their click finds nothing and uses nothing up.
    pub(crate) fn key(token: &str, caller: &Caller) -> String {
        json!(["waiting", token, caller.id(), caller.guild(), caller.channel()]).to_string()
    }

    pub(crate) fn read(stored: &str) -> Option<Self> {
        Self::deserialize(&stored.parse::<Value>().ok()?).ok().filter(|it| it.version == VERSION)
    }

    pub(crate) fn write(&self) -> String {
        json!(self).to_string()
    }

    pub(crate) fn kind(&self) -> EntryKind {
        if self.is_tool { EntryKind::Tool } else { EntryKind::Command }
    }

    /// Not yet bound, as the entry may have changed.
    pub(crate) fn into_arguments(self, entry: &Entry) -> Option<Arguments> {
        let mut arguments = Arguments::empty(&entry.signature);
        arguments.set_object(&entry.signature, self.arguments);
        for (name, file) in self.files {
            let slot = entry.signature.position(&name)?;
            arguments.slots[slot] = Some(arguments.files.len().into());
            arguments.files.push(file.restore()?);
        }
        Some(arguments)
    }
}

pub(crate) fn damaged(language: &Language) -> Error {
    Error::refused(say!(
        language,
        "The bot has changed since that was asked, so it was not run; ask for it again."
    ))
}

/// `shown` is the call's entry in the person's language. `details` stand in place of the arguments.
pub(crate) fn confirmation(
    call: &Call,
    shown: &Entry,
    details: Option<&str>,
    lifetime: Duration,
) -> Result<Confirmation, Error> {
    let (entry, arguments) = (call.entry(), call.arguments());
    let params = entry.params().iter().filter(|param| param.kind == ParamKind::File);
    let files = params.filter_map(|param| Some((&param.name, call.file(&param.name)?)));

    // As JSON, each value keeps to its line and inside its quotes.
    let values =
        arguments.as_object().into_iter().flatten().map(|(name, value)| (name, value.clone()));
    let sent =
        files.clone().map(|(name, it)| (name, json!({ "bytes": it.size(), "file": it.name() })));
    let line = |(name, value): (&String, Value)| {
        let name = shown.params().iter().find(|it| it.name == *name).map_or(&**name, Param::label);
        let is_plain = name.chars().all(|c| c.is_alphanumeric() || "_-".contains(c));
        exposed(&format!(
            "{}: {value}",
            if is_plain { name.to_owned() } else { json!(name).to_string() }
        ))
    };
    let lines: Vec<String> = values.chain(sent).map(line).collect();
    let (language, summary) = (shown.language(), sentence(&inert(&shown.summary)));
    let heading = say!(language, "Run `{name}`? {summary}", name = shown.label(), summary);
    let block = match details {
        Some(details) => format!("\n{details}"),
        None if lines.is_empty() => String::new(),
        None => format!("\n```\n{}\n```", lines.join("\n")),
    };
    let expiry = say!(language, "This expires in {time}.", time = language.duration(lifetime));
    let question = format!("{}{block}\n{expiry}", heading.trim_end());

    let waiting = Waiting {
        version: VERSION,
        is_tool: entry.kind == EntryKind::Tool,
        label: entry.source().label(),
        agent: call.context.agent().map(str::to_owned),
        files: inserted(files.map(|(name, file)| (name.clone(), StoredFile::of(file)))),
        arguments,
        details: details.map(str::to_owned),
        turn: None,
        claim: Default::default(),
    };
    Confirmation::new(question, waiting.write(), language).map_err(|cause| {
        refused(entry, &say!(entry.language(), "it needs approval, and nobody can be asked here"))
            .with_source(format!("the system's random source failed: {cause}"))
    })
}

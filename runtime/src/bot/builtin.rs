//! `get_bot_guide` and `/help`.

use super::extension::{Contribution, Extension};
use super::view::View;
use crate::catalog::Parts;
use crate::entry::call::{Call, host};
use crate::entry::param::{Param, ParamKind};
use crate::entry::{Entry, EntryKind};
use crate::render::about::GUIDE_TOOL;
use crate::render::budget::Budget;
use crate::settings::reader::SettingsReader;
use crate::value::error::Error;
use crate::value::reply::Reply;
use std::sync::Arc;

/// Keeps a large bot's overview from flooding a chat or a model's context.
const ANSWER_TOKENS: usize = 3000;

/// Every bot's last extension, so that it gives way to all the others.
pub(super) struct GuideEntries;

impl Extension for GuideEntries {
    fn contribute(&self, so_far: &Parts, _: &mut SettingsReader) -> Contribution {
        Contribution { entries: entries(&so_far.entries), ..Contribution::default() }
    }
}

/// Those whose names the host has not taken.
pub(crate) fn entries(own: &[Arc<Entry>]) -> Vec<Entry> {
    let is_taken = |kind, name: &str| {
        let of_kind = own.iter().filter(|entry| entry.kind == kind);
        let mut names = of_kind.flat_map(|entry| [&entry.name].into_iter().chain(&entry.aliases));
        names.any(|own| own.split(' ').next().is_some_and(|first| first.eq_ignore_ascii_case(name)))
    };
    let topic = |description| Param::new("topic", ParamKind::Text, description).optional();
    let tool = Entry::tool(
        GUIDE_TOOL,
        "Look up your own commands, abilities and limits. Use it before saying what you can or \
         cannot do.",
    )
    .with_param(topic("A name, a few words or a question. Leave it out for an overview."))
    .read_only()
    .toolbox();
    let help = Entry::command("help", "Show what I can do.")
        .with_param(topic("A command, a few words or a question."));
    let free = [tool, help].into_iter().filter(|entry| !is_taken(entry.kind, &entry.name));
    free.map(|entry| Entry { is_guide: true, ..answering(entry.with_group("help")) }).collect()
}

fn answering(entry: Entry) -> Entry {
    let private = entry.kind == EntryKind::Command;
    entry.with_handler(move |call: Call| async move {
        let topic: Option<String> = call.arg("topic")?;
        let text = host::<View>(&call)?
            .guide_within(&topic.unwrap_or_default(), &Budget::tokens(ANSWER_TOKENS));
        Ok::<_, Error>(if private { Reply::new(text).ephemeral() } else { Reply::new(text) })
    })
}

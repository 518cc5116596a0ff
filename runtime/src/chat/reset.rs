//! `/reset`.

use super::memory::Memory;
use crate::bot::builtin::is_taken;
use crate::bot::view::View;
use crate::dispatch::cooldown::store_failed;
use crate::entry::call::{Call, host};
use crate::entry::restriction::Restriction;
use crate::entry::{Entry, EntryKind};
use crate::text::language::{Language, say};
use crate::value::error::Error;
use crate::value::permissions::Permissions;
use std::sync::Arc;

pub(super) const GROUP: &str = "conversation";

/// `None` if the host has a command of this name.
pub(super) fn entry(own: &[Arc<Entry>]) -> Option<Entry> {
    let entry = Entry::command("reset", "Make me forget this conversation.")
        .with_group(GROUP)
        .with_restriction(Restriction::requires_in_groups(Permissions::MANAGE_MESSAGES))
        .with_handler(|call: Call| async move { reset(host::<View>(&call)?).await });
    (!is_taken(own, EntryKind::Command, &entry.name)).then_some(Entry { is_reset: true, ..entry })
}

async fn reset(view: &View) -> Result<String, Error> {
    let language = view.language();
    let memory = Memory::of(view).ok_or_else(|| {
        Error::refused(say!(language, "There is no conversation here to forget."))
    })?;
    memory.forget().await.map_err(|cause| store_failed(language, cause))?;
    Ok(confirmation(language))
}

/// Whoever reset the conversation may speak another language than this caller.
pub(super) fn confirmations(view: &View) -> Vec<String> {
    let (source, editions) = (&view.snapshot.catalog, &view.snapshot.editions.0);
    let languages = editions.iter().map(|it| &it.catalogs(source).for_people.language);
    languages.chain([&source.language]).map(confirmation).collect()
}

fn confirmation(language: &Language) -> String {
    say!(language, "I have forgotten this conversation.")
}

/// The line to run, if the text is the built-in `/reset` alone, or after a mention. No model can run it.
pub(super) fn typed_in<'a>(text: &'a str, view: &View, is_addressed: bool) -> Option<&'a str> {
    let (before, line) = text.trim().rsplit_once(' ').unwrap_or(("", text.trim()));
    let is_mention = is_addressed && before.starts_with(['@', '<']) && is_one_name(before);
    if !line.starts_with('/') || !(before.is_empty() || is_mention) {
        return None;
    }
    let (at, _) = view.spoken().locate_command(line).ok().filter(|(_, rest)| rest.is_empty())?;
    view.snapshot.catalog.entries[at].is_reset.then_some(line)
}

/// A mention may have the name after it, as in `<@2> (The Bot)`.
fn is_one_name(text: &str) -> bool {
    let after = text.trim_end().split_once(' ').map(|(_, after)| after);
    after.is_none_or(|name| name.starts_with('(') && name.ends_with(')'))
}

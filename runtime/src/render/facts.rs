//! The one line that answers a question about what the bot sees.

use super::finder::{Finder, Query};
use super::senses::{describe, history, message_parts, no_files, unseen, withheld};
use super::sight::Sight;
use crate::access::Scene;
use crate::entry::Entry;
use crate::search::Subject;
use crate::text::{byte_size, listed};
use crate::value::file_type;

/// What a query asks of the bot itself.
pub(super) struct Asked {
    pub(super) subject: Option<Subject>,
    pub(super) fact: Option<String>,
    /// Whether the fact answers all of the query.
    pub(super) is_answered: bool,
}

impl Asked {
    /// `who` is "You" for the model, and "I" where the bot speaks.
    pub(super) fn by(query: &Query, scene: &Scene, finder: &Finder, who: &str) -> Self {
        let subject = finder.subject(query);
        let fact = subject.and_then(|subject| fact(scene, subject, who));
        let is_answered = fact.is_some() && subject.is_some_and(|it| it.is_all_of(query.text));
        Self { subject, fact, is_answered }
    }
}

/// `None` where the host has not said, or a hidden kind has a part in it.
fn fact(scene: &Scene, subject: Subject, who: &str) -> Option<String> {
    if !scene.settings.knows_senses() {
        return None;
    }
    let sight = Sight::new(scene);
    let can = |what: &str, kinds: Vec<&Entry>| {
        let shown = kinds.iter().filter(|kind| !kind.hidden);
        let how: Vec<String> = shown.map(|kind| describe(scene, &sight, kind)).collect();
        (!how.is_empty()).then(|| format!("{who} can {what}: {}.", how.join("; ")))
    };
    let opening = |what: &str, kinds: Vec<&Entry>, family: &str| {
        if !kinds.is_empty() {
            return can(what, kinds);
        }
        let suits = |kind: &Entry| {
            kind.mime.iter().any(|it| it.starts_with(family) || file_type::matches(it, family))
        };
        let reasons = withheld(scene, &sight).filter(|(kind, _)| suits(kind));
        Some(
            reasons.fold(format!("{who} cannot {what}."), |line, (_, why)| format!("{line} {why}")),
        )
    };
    let sort = |family: &str| {
        let what = match family {
            "image/" => "see attached images",
            "video/" => "watch attached videos",
            "audio/" => "hear sound in audio files",
            "text/" => "read attached text files",
            _ => "read attached PDFs",
        };
        opening(what, sight.openers_of_sort(family), family)
    };
    match subject {
        Subject::Overview => None,
        Subject::History => history(scene, &sight, who),
        Subject::PartOfMessage(name) => {
            let settings = &scene.settings.history;
            settings.limit.filter(|limit| *limit > 0 && settings.account.is_none())?;
            let parts = message_parts(scene, &sight).into_iter();
            let (part, is_seen) = parts.into_iter().find(|(part, _)| part.ends_with(name))?;
            Some(format!("{who} {} see {part}.", if is_seen { "can" } else { "cannot" }))
        }
        Subject::Files | Subject::FileSize if sight.kinds().next().is_none() => Some(no_files(who)),
        Subject::Files => {
            let names =
                Vec::from_iter(sight.kinds().filter(|kind| !kind.hidden).map(|it| &it.name));
            let unseen = Some(unseen(scene, &sight).join(", ")).filter(|it| !it.is_empty());
            let unseen =
                unseen.map(|it| format!(" {who} cannot see or hear: {it}.")).unwrap_or_default();
            (!names.is_empty()).then(|| {
                format!("{who} can open attached {} files.{unseen}", listed(&names, "and"))
            })
        }
        Subject::FileSize => sight.kinds().find(|kind| !kind.hidden).map(|_| {
            let limit = byte_size(scene.settings.max_download_bytes);
            format!(
                "{who} can open attached files of up to {limit} each, and none that are larger."
            )
        }),
        Subject::Sort("audio/") | Subject::VoiceMessages
            if sight.openers_of_sort("audio/").is_empty() =>
        {
            opening("hear sound, such as voice messages or audio files", Vec::new(), "audio/")
        }
        Subject::Sort(family) => sort(family),
        Subject::VoiceMessages => {
            opening("hear voice messages", sight.openers_of_format("ogg", &[]), "audio/ogg")
        }
        Subject::Format(extension, types) => {
            let mime = file_type::of_name(&format!(".{extension}")).or(types.first().copied())?;
            let what = format!("open attached {} files", extension.to_uppercase());
            opening(&what, sight.openers_of_format(extension, types), mime)
        }
    }
}

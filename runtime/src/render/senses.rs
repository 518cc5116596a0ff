//! What the bot can and cannot see, for the About block and the guide alike.

use super::file_coverage::FileCoverage;
use super::talk;
use crate::access::{Scene, reasons};
use crate::entry::{Entry, EntryKind};
use crate::text::language::{AS_WRITTEN, say, say_n};
use crate::text::{byte_size, one_line};

/// Who says a sentence on what the bot sees.
#[derive(Clone, Copy)]
pub(super) enum Voice<'a> {
    Own(&'a Scene),
    ToModel,
}

/// A sentence in the bot's own voice, which is translated, and the same as the model is told it.
macro_rules! voiced {
    ($who:expr, $own:literal, $to_model:literal $(, $($values:tt)*)?) => {
        match $who {
            Voice::Own(scene) => say!(scene.catalog.language, $own $(, $($values)*)?),
            Voice::ToModel => say!(AS_WRITTEN, $to_model $(, $($values)*)?),
        }
    };
}

pub(super) use voiced;

pub(super) fn limitations_heading(scene: &Scene) -> String {
    say!(scene.catalog.language, "Limitations:")
}

pub(super) fn lines(scene: &Scene, who: Voice) -> Vec<String> {
    with_limitations(scene, without_limitations(scene, who, |kind| &kind.summary))
}

/// The briefing has the rest on a kind, when someone asks about it.
pub(super) fn short_lines(scene: &Scene) -> Vec<String> {
    let words: Wording = |kind| kind.gist.unwrap_or(&kind.summary);
    with_limitations(scene, without_limitations(scene, Voice::ToModel, words))
}

/// Picks what is said of a kind.
type Wording = fn(&Entry) -> &str;

fn with_limitations(scene: &Scene, mut lines: Vec<String>) -> Vec<String> {
    if !scene.catalog.limitations.is_empty() {
        lines.push(limitations_heading(scene));
        lines.extend(
            scene.catalog.limitations.iter().map(|(limitation, _)| format!("- {limitation}")),
        );
    }
    lines
}

fn without_limitations(scene: &Scene, who: Voice, words: Wording) -> Vec<String> {
    let coverage = FileCoverage::new(scene);
    let mut lines: Vec<String> = history(scene, &coverage, who).into_iter().collect();
    let listed = coverage.kinds().filter(|kind| !kind.hidden);
    let listed: Vec<String> = listed
        .map(|kind| format!("- {}", describe_as(scene, &coverage, kind, words(kind))))
        .collect();
    if !listed.is_empty() {
        let limit = byte_size(scene.settings.max_download_bytes);
        lines.push(voiced!(
            who,
            "I can open these attachments, up to {limit} each:",
            "You can open these attachments, up to {limit} each:",
            limit
        ));
        lines.extend(listed);
    } else if scene.settings.knows_senses() && coverage.kinds().next().is_none() {
        lines.push(no_files(who));
    }
    lines.extend(unseen(scene, &coverage, who));
    lines.extend(withheld(scene, &coverage).map(|(_, line)| line));
    lines.extend(talk::restrictions(scene));
    lines
}

pub(super) fn no_files(who: Voice) -> String {
    voiced!(
        who,
        "I cannot open any file that people attach, be it a picture, a video, sound or a document.",
        "You cannot open any file that people attach, be it a picture, a video, sound or a document."
    )
}

/// The kinds that would open more for someone else or at another time, each with a line on why not.
pub(super) fn withheld<'a>(
    scene: &'a Scene,
    coverage: &FileCoverage,
) -> impl Iterator<Item = (&'a Entry, String)> {
    scene.entries(EntryKind::Attachment).filter_map(|(entry, status)| {
        let reason = status.unavailable().filter(|_| !coverage.does_without(entry))?;
        let (language, kind) = (&scene.catalog.language, &entry.name);
        let line = match status.is_off() {
            true => say!(language, "Opening {kind} files is unavailable: {reason}.", kind, reason),
            false => say!(language, "Opening {kind} files is restricted: {reason}.", kind, reason),
        };
        Some((&**entry, line))
    })
}

pub(super) fn describe(scene: &Scene, coverage: &FileCoverage, kind: &Entry) -> String {
    describe_as(scene, coverage, kind, &kind.summary)
}

fn describe_as(scene: &Scene, coverage: &FileCoverage, kind: &Entry, words: &str) -> String {
    let summary = scene.settings.with_limits(kind, words);
    let mut remarks = coverage.formats(kind, &summary);
    remarks.extend(reasons(kind.restrictions.iter().filter(|it| it.is_condition())));
    match remarks.is_empty() {
        true => summary,
        false => format!("{summary} ({})", remarks.join("; ")),
    }
}

pub(super) fn history(scene: &Scene, coverage: &FileCoverage, who: Voice) -> Option<String> {
    let read = messages_read(scene, coverage, who)?;
    Some(talk::memory(scene).map_or_else(|| read.clone(), |memory| format!("{read} {memory}")))
}

fn messages_read(scene: &Scene, coverage: &FileCoverage, who: Voice) -> Option<String> {
    let (history, language) = (&scene.settings.history, &scene.catalog.language);
    if let Some(account) = &history.account {
        return Some(one_line(language.text("", account)));
    }
    let seen = message_parts(scene, coverage).into_iter().filter(|part| part.is_seen);
    let parts = [say!(language, "text")].into_iter().chain(seen.map(|part| part.words));
    let parts = language.all_of(&parts.collect::<Vec<_>>());
    Some(match history.limit? {
        0 => voiced!(
            who,
            "I read none of the chat's history.",
            "You read none of the chat's history."
        ),
        1 => voiced!(
            who,
            "I read only the last message of the chat: its {parts}.",
            "You read only the last message of the chat: its {parts}.",
            parts
        ),
        most if let Some(fewest) = history.fewest.filter(|_| !history.reply_chain) => voiced!(
            who,
            "I read the last {fewest} to {most} messages of the chat: their {parts}.",
            "You read the last {fewest} to {most} messages of the chat: their {parts}.",
            fewest,
            most,
            parts
        ),
        limit => match (who, history.reply_chain) {
            (Voice::Own(_), true) => say_n!(
                language,
                "I read only the chain of replies that leads to a message, {n} message at most: its {parts}.",
                "I read only the chain of replies that leads to a message, {n} messages at most: their {parts}.",
                limit,
                parts
            ),
            (Voice::Own(_), false) => say_n!(
                language,
                "I read the last {n} message of the chat: its {parts}.",
                "I read the last {n} messages of the chat: their {parts}.",
                limit,
                parts
            ),
            (Voice::ToModel, true) => format!(
                "You read only the chain of replies that leads to a message, {limit} messages at most: their {parts}."
            ),
            (Voice::ToModel, false) => {
                format!("You read the last {limit} messages of the chat: their {parts}.")
            }
        },
    })
}

pub(super) struct MessagePart {
    /// As a [`Subject`](crate::search::Subject) names it.
    pub(super) name: &'static str,
    pub(super) words: String,
    pub(super) is_seen: bool,
}

/// Each part of a message of which something sure can be said.
pub(super) fn message_parts(scene: &Scene, coverage: &FileCoverage) -> Vec<MessagePart> {
    let (history, language) = (&scene.settings.history, &scene.catalog.language);
    let part = |name, words, is_seen| MessagePart { name, words, is_seen };
    let mut parts = vec![
        part("replies", say!(language, "replies"), history.replies),
        part("reactions", say!(language, "reactions"), history.reactions),
        part("embeds", say!(language, "embeds"), history.embeds),
    ];
    if history.embeds {
        let seen = if history.embed_images { coverage.opens_web_pictures() } else { Some(false) };
        let words = say!(language, "pictures in embeds");
        parts.extend(seen.map(|seen| part("pictures in embeds", words, seen)));
    }
    parts.push(match history.stickers {
        true => part("stickers", say!(language, "the names of stickers"), true),
        false => part("stickers", say!(language, "stickers"), false),
    });
    parts
}

/// The line on what is left over once the kinds and the settings have had their say.
pub(super) fn unseen(scene: &Scene, coverage: &FileCoverage, who: Voice) -> Option<String> {
    let (history, language) = (&scene.settings.history, &scene.catalog.language);
    let knows_attachments = scene.settings.knows_attachments;
    let mut unseen = Vec::from_iter(coverage.unseen().filter(|_| knows_attachments));
    unseen.extend(coverage.loses_voice_messages().then(|| say!(language, "voice messages (Ogg)")));
    if history.account.is_none() && history.limit.is_some_and(|limit| limit > 0) {
        let parts = message_parts(scene, coverage).into_iter();
        unseen.extend(parts.filter(|part| !part.is_seen).map(|part| part.words));
    }
    unseen.extend(
        (knows_attachments && !coverage.opens_others()).then(|| say!(language, "other file types")),
    );
    let things = Some(language.joined(&unseen)).filter(|it| !it.is_empty())?;
    Some(voiced!(
        who,
        "I cannot see or hear: {things}.",
        "You cannot see or hear: {things}.",
        things
    ))
}

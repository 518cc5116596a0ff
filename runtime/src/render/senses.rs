//! What the bot can and cannot see, for the About block and the guide alike.

use super::sight::Sight;
use crate::access::{Scene, reasons};
use crate::entry::{Entry, EntryKind};
use crate::text::{byte_size, counted, listed};

pub(super) const LIMITATIONS: &str = "Limitations:";

/// `who` is "You" for the model, and "I" where the bot speaks.
pub(super) fn lines(scene: &Scene, who: &str) -> Vec<String> {
    let mut lines = without_limitations(scene, who);
    if !scene.catalog.limitations.is_empty() {
        lines.push(LIMITATIONS.to_owned());
        lines.extend(
            scene.catalog.limitations.iter().map(|(limitation, _)| format!("- {limitation}")),
        );
    }
    lines
}

fn without_limitations(scene: &Scene, who: &str) -> Vec<String> {
    let sight = Sight::new(scene);
    let mut lines: Vec<String> = history(scene, &sight, who).into_iter().collect();
    let listed = sight.kinds().filter(|kind| !kind.hidden);
    let listed: Vec<String> =
        listed.map(|kind| format!("- {}", describe(scene, &sight, kind))).collect();
    if !listed.is_empty() {
        let limit = byte_size(scene.settings.max_download_bytes);
        lines.push(format!("{who} can open these attachments, up to {limit} each:"));
        lines.extend(listed);
    } else if scene.settings.knows_senses() && sight.kinds().next().is_none() {
        lines.push(no_files(who));
    }
    let unseen = unseen(scene, &sight);
    if !unseen.is_empty() {
        lines.push(format!("{who} cannot see or hear: {}.", unseen.join(", ")));
    }
    lines.extend(withheld(scene, &sight).map(|(_, line)| line));
    lines
}

pub(super) fn no_files(who: &str) -> String {
    format!(
        "{who} cannot open any file that people attach, be it a picture, a video, sound or a document."
    )
}

/// The kinds that would open more for someone else or at another time, each with a line on why not.
pub(super) fn withheld<'a>(
    scene: &'a Scene,
    sight: &Sight,
) -> impl Iterator<Item = (&'a Entry, String)> {
    scene.entries(EntryKind::Attachment).filter_map(|(kind, status)| {
        let reason = status.unavailable().filter(|_| !sight.does_without(kind))?;
        let state = if status.is_off() { "unavailable" } else { "restricted" };
        Some((&**kind, format!("Opening {} files is {state}: {reason}.", kind.name)))
    })
}

pub(super) fn describe(scene: &Scene, sight: &Sight, kind: &Entry) -> String {
    let summary = scene.settings.kinds.get(&kind.name).map_or("", |settings| &settings.summary);
    let mut remarks = sight.formats(kind, summary);
    remarks.extend(reasons(kind.restrictions.iter().filter(|it| it.is_condition())));
    match remarks.is_empty() {
        true => summary.to_owned(),
        false => format!("{summary} ({})", remarks.join("; ")),
    }
}

pub(super) fn history(scene: &Scene, sight: &Sight, who: &str) -> Option<String> {
    let history = &scene.settings.history;
    if history.account.is_some() {
        return history.account.clone();
    }
    let parts =
        message_parts(scene, sight).into_iter().filter(|(_, seen)| *seen).map(|(part, _)| part);
    let parts = listed(&["text"].into_iter().chain(parts).collect::<Vec<_>>(), "and");
    Some(match history.limit? {
        0 => format!("{who} read none of the chat's history."),
        1 => format!("{who} read only the last message of the chat: its {parts}."),
        limit if history.reply_chain => format!(
            "{who} read only the chain of replies that leads to a message, {} at most: their {parts}.",
            counted(limit, "message")
        ),
        limit => {
            format!("{who} read the last {} of the chat: their {parts}.", counted(limit, "message"))
        }
    })
}

/// Each part of a message of which something sure can be said, and whether it is read.
pub(super) fn message_parts(scene: &Scene, sight: &Sight) -> Vec<(&'static str, bool)> {
    let history = &scene.settings.history;
    let mut parts = vec![
        ("replies", history.replies),
        ("reactions", history.reactions),
        ("embeds", history.embeds),
    ];
    if history.embeds {
        let seen = if history.embed_images { sight.opens_web_pictures() } else { Some(false) };
        parts.extend(seen.map(|seen| ("pictures in embeds", seen)));
    }
    parts.push(if history.stickers {
        ("the names of stickers", true)
    } else {
        ("stickers", false)
    });
    parts
}

/// What is left over once the kinds and the settings have had their say.
pub(super) fn unseen(scene: &Scene, sight: &Sight) -> Vec<String> {
    let (history, mut unseen) = (&scene.settings.history, Vec::new());
    let knows_attachments = scene.settings.knows_attachments;
    unseen.extend(sight.unseen().filter(|_| knows_attachments));
    unseen.extend(sight.loses_voice_messages().then(|| "voice messages (Ogg)".to_owned()));
    if history.account.is_none() && history.limit.is_some_and(|limit| limit > 0) {
        let parts = message_parts(scene, sight).into_iter();
        unseen.extend(parts.filter(|(_, seen)| !seen).map(|(part, _)| part.to_owned()));
    }
    unseen.extend(
        (knows_attachments && !sight.opens_others()).then(|| "other file types".to_owned()),
    );
    unseen
}

//! What the bot can and cannot see, for the About block and the guide alike.

use crate::access::{Scene, Status, reasons};
use crate::base::text::{byte_size, counted, listed};
use crate::entry::{Entry, EntryKind};

/// Sorts of file that people expect a bot to open, with the types and extensions that belong to each.
const MEDIA: [(&str, &str, &[&str]); 5] = [
    ("images", "image/", &["png", "jpg", "jpeg", "gif", "webp", "heic", "svg", "bmp"]),
    ("videos", "video/", &["mp4", "mov", "webm", "mkv", "avi"]),
    ("sound", "audio/", &["mp3", "ogg", "wav", "flac", "m4a", "opus"]),
    ("PDFs", "application/pdf", &["pdf"]),
    ("text files", "text/", &["txt", "md", "csv", "log"]),
];

/// `who` is "You" for the model, and "I" where the bot speaks.
pub(super) fn lines(scene: &Scene, who: &str) -> Vec<String> {
    let mut lines: Vec<String> = history(scene, who).into_iter().collect();
    if scene.available(EntryKind::Attachment).next().is_some() {
        lines.push(format!(
            "{who} can open these attachments, up to {} each:",
            byte_size(scene.settings.max_download_bytes)
        ));
        lines.extend(
            scene
                .available(EntryKind::Attachment)
                .map(|kind| format!("- {}", describe(scene, kind))),
        );
    }
    let unseen = unseen(scene);
    if !unseen.is_empty() {
        lines.push(format!("{who} cannot see or hear: {}.", unseen.join(", ")));
    }
    for (kind, status) in scene.entries(EntryKind::Attachment) {
        match status {
            Status::Restricted(reason) => {
                lines.push(format!("Opening {} files is restricted: {reason}.", kind.name))
            }
            Status::Off(Some(reason)) if who == "I" => {
                lines.push(format!("Opening {} files is unavailable: {reason}.", kind.name))
            }
            _ => {}
        }
    }
    if !scene.catalog.limitations.is_empty() {
        lines.push("Limitations:".to_owned());
        lines.extend(
            scene.catalog.limitations.iter().map(|(limitation, _)| format!("- {limitation}")),
        );
    }
    lines
}

fn describe(scene: &Scene, kind: &Entry) -> String {
    let summary = scene.settings.kinds.get(&kind.name).map_or("", |settings| &settings.summary);
    match reasons(kind.restrictions.iter().filter(|restriction| restriction.is_condition())) {
        Some(conditions) => format!("{summary} ({conditions})"),
        None => summary.to_owned(),
    }
}

fn history(scene: &Scene, who: &str) -> Option<String> {
    let history = &scene.settings.history;
    if history.account.is_some() {
        return history.account.clone();
    }
    let parts = message_parts(scene).into_iter().filter(|(_, seen)| *seen).map(|(part, _)| part);
    let parts = listed(&["text"].into_iter().chain(parts).collect::<Vec<_>>(), "and");
    Some(match history.limit? {
        0 => format!("{who} read none of the chat's history."),
        1 => format!("{who} read only the last message of the chat: its {parts}."),
        limit => {
            format!("{who} read the last {} of the chat: their {parts}.", counted(limit, "message"))
        }
    })
}

fn message_parts(scene: &Scene) -> Vec<(&'static str, bool)> {
    let history = &scene.settings.history;
    let mut parts = vec![
        ("replies", history.replies),
        ("reactions", history.reactions),
        ("embeds", history.embeds),
    ];
    if history.embeds {
        parts.push(("pictures in embeds", history.embed_images && opens(scene, MEDIA[0])));
    }
    parts.push(("stickers", history.stickers));
    parts
}

/// What is left over once the kinds and the settings have had their say.
fn unseen(scene: &Scene) -> Vec<&'static str> {
    let (settings, mut unseen) = (&scene.settings, Vec::new());
    if settings.knows_attachments {
        unseen
            .extend(MEDIA.into_iter().filter(|media| !opens(scene, *media)).map(|(name, ..)| name));
    }
    if settings.history.account.is_none() && settings.history.limit.is_some_and(|limit| limit > 0) {
        unseen.extend(
            message_parts(scene).into_iter().filter(|(_, seen)| !seen).map(|(part, _)| part),
        );
    }
    // A hidden kind opens files that are not listed, so nothing can be said of the rest.
    let opens_others = |(kind, status): (&Entry, &Status)| {
        *status != Status::Available || kind.mime.iter().any(|pattern| pattern == "*/*")
    };
    if settings.knows_attachments && !open_kinds(scene).any(opens_others) {
        unseen.push("other file types");
    }
    unseen
}

fn open_kinds(scene: &Scene) -> impl Iterator<Item = (&Entry, &Status)> {
    scene
        .entries(EntryKind::Attachment)
        .filter(|(_, status)| status.refusal().is_none())
        .map(|(kind, status)| (&**kind, status))
}

fn opens(scene: &Scene, (_, family, extensions): (&str, &str, &[&str])) -> bool {
    let covers = |pattern: &String| {
        pattern.starts_with(family)
            || pattern == "*/*"
            || pattern.strip_suffix('*').is_some_and(|start| family.starts_with(start))
    };
    open_kinds(scene).any(|(kind, _)| {
        kind.mime.iter().any(covers)
            || kind.extensions.iter().any(|own| extensions.contains(&own.as_str()))
    })
}

//! The one line that answers a question about what the bot sees.

use super::file_coverage::FileCoverage;
use super::finder::{Finder, Query};
use super::senses::{Voice, describe, history, message_parts, no_files, unseen, voiced, withheld};
use crate::access::Scene;
use crate::entry::Entry;
use crate::search::Subject;
use crate::text::byte_size;
use crate::text::language::{AS_WRITTEN, say};
use crate::value::file_type;

/// What a query asks of the bot itself.
pub(super) struct Asked {
    pub(super) subject: Option<Subject>,
    pub(super) fact: Option<String>,
    /// Whether the fact answers all of the query.
    pub(super) is_answered: bool,
}

impl Asked {
    pub(super) fn by(query: &Query, scene: &Scene, finder: &Finder, who: Voice) -> Self {
        let subject = finder.subject(query);
        let fact = subject.and_then(|subject| fact(scene, subject, who));
        let is_answered = fact.is_some() && subject.is_some_and(|it| it.is_all_of(query.text));
        Self { subject, fact, is_answered }
    }
}

/// `None` where the host has not said, or a hidden kind has a part in it.
pub(super) fn fact(scene: &Scene, subject: Subject, who: Voice) -> Option<String> {
    if !scene.settings.knows_senses() {
        return None;
    }
    let (coverage, language) = (FileCoverage::new(scene), &scene.catalog.language);
    // `can` takes the kinds' descriptions.
    let opening =
        |can: &dyn Fn(&str) -> String, cannot: String, kinds: Vec<&Entry>, family: &str| {
            if !kinds.is_empty() {
                let shown = kinds.iter().filter(|kind| !kind.hidden);
                let how: Vec<String> = shown.map(|kind| describe(scene, &coverage, kind)).collect();
                return (!how.is_empty()).then(|| can(&how.join("; ")));
            }
            let suits = |kind: &Entry| {
                kind.mime.iter().any(|it| it.starts_with(family) || file_type::matches(it, family))
            };
            let reasons = withheld(scene, &coverage).filter(|(kind, _)| suits(kind));
            Some(reasons.fold(cannot, |line, (_, why)| format!("{line} {why}")))
        };
    let sort = |family, can: &dyn Fn(&str) -> String, cannot| {
        opening(can, cannot, coverage.openers_of_sort(family), family)
    };
    match subject {
        Subject::Overview => None,
        Subject::History => history(scene, &coverage, who),
        Subject::PartOfMessage(name) => {
            let settings = &scene.settings.history;
            settings.limit.filter(|limit| *limit > 0 && settings.account.is_none())?;
            let part =
                message_parts(scene, &coverage).into_iter().find(|part| part.name == name)?;
            Some(match part.is_seen {
                true => voiced!(
                    who,
                    "I can see {things}.",
                    "You can see {things}.",
                    things = part.words
                ),
                false => voiced!(
                    who,
                    "I cannot see {things}.",
                    "You cannot see {things}.",
                    things = part.words
                ),
            })
        }
        Subject::Files | Subject::FileSize if coverage.kinds().next().is_none() => {
            Some(no_files(who))
        }
        Subject::Files => {
            let names = coverage.kinds().filter(|kind| !kind.hidden).map(|it| it.name.clone());
            let kinds =
                Some(language.all_of(&Vec::from_iter(names))).filter(|it| !it.is_empty())?;
            let opened = voiced!(
                who,
                "I can open attached {kinds} files.",
                "You can open attached {kinds} files.",
                kinds
            );
            Some(
                unseen(scene, &coverage, who).into_iter().fold(opened, |it, more| it + " " + &more),
            )
        }
        Subject::FileSize => coverage.kinds().find(|kind| !kind.hidden).map(|_| {
            voiced!(
                who,
                "I can open attached files of up to {limit} each, and none that are larger.",
                "You can open attached files of up to {limit} each, and none that are larger.",
                limit = byte_size(scene.settings.max_download_bytes)
            )
        }),
        Subject::VoiceMessages if !coverage.openers_of_sort("audio/").is_empty() => opening(
            &|how| {
                voiced!(
                    who,
                    "I can hear voice messages: {how}.",
                    "You can hear voice messages: {how}.",
                    how
                )
            },
            voiced!(who, "I cannot hear voice messages.", "You cannot hear voice messages."),
            coverage.openers_of_format("ogg", &[]),
            "audio/ogg",
        ),
        Subject::Sort("audio/") | Subject::VoiceMessages => sort(
            "audio/",
            &|how| {
                voiced!(
                    who,
                    "I can hear sound in audio files: {how}.",
                    "You can hear sound in audio files: {how}.",
                    how
                )
            },
            voiced!(
                who,
                "I cannot hear sound, such as voice messages or audio files.",
                "You cannot hear sound, such as voice messages or audio files."
            ),
        ),
        Subject::Sort(family @ "image/") => sort(
            family,
            &|how| {
                voiced!(
                    who,
                    "I can see attached images: {how}.",
                    "You can see attached images: {how}.",
                    how
                )
            },
            voiced!(who, "I cannot see attached images.", "You cannot see attached images."),
        ),
        Subject::Sort(family @ "video/") => sort(
            family,
            &|how| {
                voiced!(
                    who,
                    "I can watch attached videos: {how}.",
                    "You can watch attached videos: {how}.",
                    how
                )
            },
            voiced!(who, "I cannot watch attached videos.", "You cannot watch attached videos."),
        ),
        Subject::Sort(family @ "text/") => sort(
            family,
            &|how| {
                voiced!(
                    who,
                    "I can read attached text files: {how}.",
                    "You can read attached text files: {how}.",
                    how
                )
            },
            voiced!(
                who,
                "I cannot read attached text files.",
                "You cannot read attached text files."
            ),
        ),
        Subject::Sort(family) => sort(
            family,
            &|how| {
                voiced!(
                    who,
                    "I can read attached PDFs: {how}.",
                    "You can read attached PDFs: {how}.",
                    how
                )
            },
            voiced!(who, "I cannot read attached PDFs.", "You cannot read attached PDFs."),
        ),
        Subject::Format(extension, types) => {
            let mime = file_type::of_name(&format!(".{extension}")).or(types.first().copied())?;
            let format = extension.to_uppercase();
            opening(
                &|how| {
                    voiced!(
                        who,
                        "I can open attached {format} files: {how}.",
                        "You can open attached {format} files: {how}.",
                        format,
                        how
                    )
                },
                voiced!(
                    who,
                    "I cannot open attached {format} files.",
                    "You cannot open attached {format} files.",
                    format
                ),
                coverage.openers_of_format(extension, types),
                mime,
            )
        }
    }
}

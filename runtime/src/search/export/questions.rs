//! The phrases by which a question is known to be about the bot itself.

use super::by_name;
use crate::search::{Index, Subject, subject};
use serde::Serialize;
use std::collections::BTreeMap;

#[derive(Serialize)]
pub(super) struct Questions {
    lists: BTreeMap<&'static str, &'static str>,
    /// The phrases of each subject that has a name, in the order of [`subjects`].
    named: Vec<&'static str>,
    /// The places of those that [exclude others](Subject::excludes_others).
    exclusive: Vec<usize>,
    /// The places of the subjects that the rules give by themselves.
    places: BTreeMap<&'static str, usize>,
    /// The lists that a translation gives too.
    translated: Vec<&'static str>,
}

/// Every subject. The script knows each by its place here.
pub(crate) fn subjects() -> impl Iterator<Item = Subject> {
    let unnamed = [Subject::Overview, Subject::History, Subject::FileSize];
    subject::named_subjects().map(|(subject, _)| subject).chain(unnamed)
}

impl Questions {
    pub(super) fn new() -> Self {
        let key = |subject| match subject {
            Subject::Overview => Some("overview"),
            Subject::History => Some("history"),
            Subject::FileSize => Some("fileSize"),
            Subject::Files => Some("files"),
            _ => None,
        };
        let numbered = || subjects().enumerate();
        Self {
            lists: by_name![subject::{
                PERCEIVING, NOT_ATTACHED, FILLER_OF_FILES, ATTACHING, NOT_BARE, THE_BOT, RECALLING,
                THE_PAST, HISTORY, BARE_HISTORY, FILLER_OF_HISTORY, FILE_SIZE, SIZE, AT_MOST, SIZED,
                FILLER_OF_SIZE, OFFERINGS, ENDS_OF_OVERVIEW, FILLER_OF_OVERVIEW,
            }],
            named: subject::named_subjects().map(|(_, phrases)| phrases).collect(),
            exclusive: numbered().filter(|(_, it)| it.excludes_others()).map(|it| it.0).collect(),
            places: numbered().filter_map(|(at, subject)| Some((key(subject)?, at))).collect(),
            translated: subject::TRANSLATED.map(|(english, _)| english).into(),
        }
    }
}

pub(super) fn phrases(index: &Index) -> Vec<String> {
    let known = &index.vernacular.phrases.0;
    let list = |(english, _)| known.get(english).map(|it| it.join(",")).unwrap_or_default();
    subject::TRANSLATED.map(list).into()
}

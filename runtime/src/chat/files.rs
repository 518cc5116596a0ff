//! Opens each file of a conversation once.

use super::memory::Memory;
use super::record::{OpenedFile, Record};
use super::room::AnyRoom;
use super::timing::now;
use crate::bot::view::View;
use crate::dispatch::{files, lock};
use crate::model::history::{FileKey, downloaded};
use crate::value::attachment::Attachment;
use crate::value::reply::Part;
use serde_json::json;
use std::sync::Mutex;

pub(super) struct Files<'a> {
    /// That of the turn, which knows what its model takes.
    pub(super) view: View,
    pub(super) room: &'a dyn AnyRoom,
    pub(super) memory: &'a Memory<'a>,
    pub(super) record: &'a Record,
    /// Those that the record does not have yet.
    pub(super) fresh: Mutex<Vec<OpenedFile>>,
}

impl Files<'_> {
    pub(super) async fn open(&self, key: FileKey, file: Attachment) -> Vec<Part> {
        // What a kind made of it for one person is not for another who may not use that kind.
        let kind = self.view.choose_kind(&file).await.map_or("", |kind| &kind.name);
        if let Some(parts) = self.known(&key, kind) {
            return parts;
        }
        let limit = self.view.max_download_bytes();
        let download = |file: Attachment| async move { self.room.download(&file, limit).await };
        let opened = self.view.try_open_fetching(file, &|file| downloaded(file, &download)).await;
        opened.inspect(|parts| self.keep(key, kind, parts)).unwrap_or_else(files::unopened)
    }

    fn known(&self, key: &FileKey, kind: &str) -> Option<Vec<Part>> {
        match self.record.files.iter().find(|file| file.key == *key && file.kind == kind) {
            Some(file) => Some(file.texts.iter().map(Part::text).collect()),
            None => self.memory.commons.files.get(&self.name_in_process(key, kind)),
        }
    }

    fn keep(&self, key: FileKey, kind: &str, parts: &[Part]) {
        let Memory { commons, terms, bounds, .. } = self.memory;
        let text =
            |part: &Part| if let Part::Text(text) = part { Some(text.clone()) } else { None };
        let bytes = parts.iter().map(size).sum();
        match parts.iter().map(text).collect() {
            _ if !self.memory.keeps_anything() || kind.is_empty() => {}
            // As JSON it takes more, and other files need room too.
            Some(texts) if bytes <= bounds.bytes / 2 => {
                lock(&self.fresh).push(OpenedFile { at: now(), key, kind: kind.to_owned(), texts });
            }
            _ => {
                let (name, value) = (self.name_in_process(&key, kind), (parts.to_vec(), bytes));
                commons.files.put_if(&name, |_| true, value, terms.memory_time);
            }
        }
    }

    fn name_in_process(&self, key: &FileKey, kind: &str) -> String {
        json!([self.memory.room.key, self.record.reset, key, kind]).to_string()
    }
}

fn size(part: &Part) -> usize {
    match part {
        Part::Text(text) => text.len(),
        Part::Image { bytes, .. } => bytes.len(),
        Part::File(file) => file.bytes().len(),
    }
}

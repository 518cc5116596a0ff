//! Anthropic's Messages.

use super::Format;
use super::gathered::{Fields, Gathered, fields_of, items_of, text_at};
use serde_json::Value;
use std::collections::HashMap;

/// A call's arguments stand under this key until they are whole.
const PIECES: &str = "partial_json";

#[derive(Default)]
pub(super) struct Message {
    body: Fields,
    usage: Fields,
    blocks: Vec<Fields>,
    /// The place of the block with each `index`.
    places: HashMap<u64, usize>,
    /// Whether the message has started again, so that its blocks may come again.
    has_restarted: bool,
}

impl Format for Message {
    fn add(&mut self, event: Value, gathered: &mut Gathered) {
        let mut event = fields_of(Some(event));
        let index = event.get("index").and_then(Value::as_u64).unwrap_or(0);
        let delta = fields_of(event.remove("delta"));
        match event.remove("type").as_ref().and_then(Value::as_str) {
            Some("message_start") => {
                let mut message = fields_of(event.remove("message"));
                // A proxy that tries again may start another message in the same stream.
                if message.get("id") != self.body.get("id") {
                    *self = Self::default();
                }
                self.has_restarted = !self.blocks.is_empty();
                gathered.set_all(&mut self.usage, fields_of(message.remove("usage")));
                for (block, index) in items_of(message.remove("content")).into_iter().zip(0..) {
                    self.start(index, block, gathered);
                }
                gathered.set_all(&mut self.body, message);
            }
            Some("content_block_start") => {
                self.start(index, event.remove("content_block").unwrap_or_default(), gathered);
            }
            Some("content_block_delta") => self.extend(index, delta, gathered),
            Some("message_delta") => {
                gathered.set_all(&mut self.usage, fields_of(event.remove("usage")));
                gathered.set_all(&mut self.body, delta);
            }
            Some("message_stop") => gathered.is_over = true,
            _ => {}
        }
    }

    fn into_body(self: Box<Self>, _: &Gathered) -> Option<Value> {
        let Self { mut body, usage, blocks, .. } = *self;
        if text_at(&body, "stop_reason").is_empty() {
            return None;
        }
        let whole = |mut block: Fields| {
            // Arguments that are not JSON stay text, so that the call is refused for them.
            if let Some(Value::String(text)) = block.remove(PIECES).filter(|it| *it != "") {
                block.insert("input".into(), text.parse().unwrap_or(Value::String(text)));
            }
            Value::Object(block)
        };
        body.insert("content".into(), blocks.into_iter().map(whole).collect());
        body.insert("usage".into(), usage.into());
        Some(body.into())
    }
}

impl Message {
    fn start(&mut self, index: u64, block: Value, gathered: &mut Gathered) {
        let block = fields_of(Some(gathered.keep(block)));
        gathered.words += text_at(&block, "text");
        if let Some(at) = self.places.get(&index).filter(|_| self.has_restarted) {
            self.blocks[*at] = block;
            return;
        }
        self.places.insert(index, self.blocks.len());
        self.blocks.push(block);
    }

    fn extend(&mut self, index: u64, delta: Fields, gathered: &mut Gathered) {
        let Some(block) = self.places.get(&index).map(|at| &mut self.blocks[*at]) else { return };
        if text_at(block, "type") == "text" {
            gathered.words += text_at(&delta, "text");
        }
        for (key, value) in delta {
            match (key.as_str(), value) {
                ("type", _) => {}
                ("citation", citation) => gathered.push(block, "citations", citation),
                ("text" | "thinking" | "content" | PIECES, Value::String(text)) => {
                    gathered.append(block, &key, &text);
                }
                (_, value) => gathered.set(block, &key, value),
            }
        }
    }
}

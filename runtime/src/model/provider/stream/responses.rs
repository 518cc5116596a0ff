//! OpenAI's Responses, whose last event holds the whole body.

use super::Format;
use super::gathered::{Fields, Gathered, fields_of, text_at};
use crate::text::order::Order;
use serde_json::Value;

#[derive(Default)]
pub(super) struct Response {
    /// The finished items, for a server whose last event lacks them.
    items: Vec<(u64, Value)>,
    has_words: bool,
    body: Option<Fields>,
}

impl Format for Response {
    fn add(&mut self, event: Value, gathered: &mut Gathered) {
        let mut event = fields_of(Some(event));
        let (item, response) = (event.remove("item").unwrap_or_default(), event.remove("response"));
        let delta = text_at(&event, "delta");
        gathered.count(delta);
        match text_at(&event, "type").trim_start_matches("response.") {
            "output_text.delta" | "refusal.delta" => {
                gathered.words += delta;
                self.has_words |= !delta.is_empty();
            }
            "output_item.added"
                if item["type"] == "message" && std::mem::take(&mut self.has_words) =>
            {
                gathered.words += "\n\n";
            }
            "output_item.done" => {
                let index = event.get("output_index").and_then(Value::as_u64).unwrap_or(0);
                self.items.push((index, gathered.keep(item)));
            }
            status @ ("completed" | "incomplete" | "failed") => {
                let mut body = fields_of(response);
                body.entry("status").or_insert(status.into());
                (self.body, gathered.is_over) = (Some(body), true);
            }
            _ => {}
        }
    }

    fn into_body(mut self: Box<Self>, _: &Gathered) -> Option<Value> {
        let mut body = self.body?;
        if body.get("output").and_then(Value::as_array).is_none_or(Vec::is_empty) {
            self.items.order_by_key(|(index, _)| *index);
            body.insert("output".into(), self.items.into_iter().map(|(_, item)| item).collect());
        }
        Some(body.into())
    }
}

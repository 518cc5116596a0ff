//! Gemini's events, each of which is a response with only the new parts.

use super::Format;
use super::gathered::{Fields, Gathered, fields_of, first_of, items_of, text_at};
use serde_json::{Value, json};

#[derive(Default)]
pub(super) struct Generation {
    body: Fields,
    candidate: Fields,
    parts: Vec<Fields>,
}

impl Format for Generation {
    fn add(&mut self, event: Value, gathered: &mut Gathered) {
        let mut event = fields_of(Some(event));
        let mut candidate = first_of(event.remove("candidates"));
        let parts = items_of(fields_of(candidate.remove("content")).remove("parts"));
        gathered.set_all(&mut self.body, event);
        gathered.set_all(&mut self.candidate, candidate);
        for part in parts {
            let part = fields_of(Some(part));
            let text = text_at(&part, "text");
            if !is_thought(&part) {
                gathered.words += text;
            }
            match self.parts.last_mut() {
                _ if is_plain(&part) && text.is_empty() => {}
                Some(last)
                    if is_plain(last)
                        && is_plain(&part)
                        && is_thought(last) == is_thought(&part) =>
                {
                    gathered.append(last, "text", text);
                }
                _ => self.parts.push(fields_of(Some(gathered.keep(part.into())))),
            }
        }
    }

    fn into_body(self: Box<Self>, _: &Gathered) -> Option<Value> {
        let Self { mut body, mut candidate, parts } = *self;
        let is_blocked = body.get("promptFeedback").is_some_and(|it| it["blockReason"].is_string());
        if text_at(&candidate, "finishReason").is_empty() && !is_blocked {
            return None;
        }
        candidate.insert("content".into(), json!({ "role": "model", "parts": parts }));
        body.insert("candidates".into(), json!([candidate]));
        Some(body.into())
    }
}

fn is_thought(part: &Fields) -> bool {
    part.get("thought").is_some_and(|it| *it == true)
}

/// A part with a signature must go back as it came.
fn is_plain(part: &Fields) -> bool {
    part.keys().all(|key| key == "text" || key == "thought")
}

//! OpenAI's Chat Completions, as compatible servers bend it too.

use super::Format;
use super::gathered::{Fields, Gathered, fields_of, first_of, items_of, text_at};
use serde_json::{Value, json};
use std::collections::HashMap;

#[derive(Default)]
pub(super) struct Completion {
    body: Fields,
    message: Fields,
    calls: Vec<Call>,
    /// The place of the latest call with each `index`.
    places: HashMap<u64, usize>,
    /// OpenRouter's blocks of reasoning, which must go back whole.
    details: Vec<Fields>,
    reason: Option<String>,
}

#[derive(Default)]
struct Call {
    fields: Fields,
    function: Fields,
}

impl Format for Completion {
    fn add(&mut self, event: Value, gathered: &mut Gathered) {
        let mut event = fields_of(Some(event));
        let mut choice = first_of(event.remove("choices"));
        if let Some(usage) = fields_of(event.remove("x_groq")).remove("usage") {
            gathered.set(&mut self.body, "usage", usage);
        }
        event.retain(|key, _| ["id", "model", "usage"].contains(&key.as_str()));
        gathered.set_all(&mut self.body, event);
        let reason = text_at(&choice, "finish_reason");
        if !reason.is_empty() {
            self.reason = Some(reason.to_owned());
        }
        let whole = choice.remove("message").filter(|_| self.message.is_empty());
        for (key, value) in fields_of(choice.remove("delta").or(whole)) {
            match (key.as_str(), value) {
                ("content" | "refusal", Value::String(words)) => self.say(&key, &words, gathered),
                ("content", Value::Array(parts)) => {
                    for words in parts.iter().filter_map(|part| part["text"].as_str()) {
                        self.say(&key, words, gathered);
                    }
                }
                ("reasoning" | "reasoning_content", Value::String(thought)) => {
                    gathered.append(&mut self.message, &key, &thought);
                }
                ("reasoning_details", pieces) => {
                    for piece in items_of(Some(pieces)) {
                        self.add_detail(fields_of(Some(piece)), gathered);
                    }
                }
                ("tool_calls", pieces) => {
                    for piece in items_of(Some(pieces)) {
                        self.add_call(fields_of(Some(piece)), gathered);
                    }
                }
                (_, Value::Null) => {}
                (_, value) => gathered.set(&mut self.message, &key, value),
            }
        }
    }

    fn into_body(self: Box<Self>, gathered: &Gathered) -> Option<Value> {
        let Self { mut body, mut message, calls, details, reason, .. } = *self;
        // Some servers give no reason. But a proxy may also close a broken stream with `[DONE]`.
        if reason.is_none() && !(gathered.is_over && calls.is_empty()) {
            return None;
        }
        let whole = |Call { mut fields, function }| {
            fields.insert("function".into(), function.into());
            Value::Object(fields)
        };
        let details = Vec::from_iter(details.into_iter().map(Value::Object));
        let lists = [
            ("tool_calls", calls.into_iter().map(whole).collect()),
            ("reasoning_details", details),
        ];
        let lists = lists.into_iter().filter(|(_, list)| !list.is_empty());
        message.extend(lists.map(|(key, list)| (key.to_owned(), list.into())));
        message.insert("role".into(), "assistant".into());
        message.entry("content").or_insert(Value::Null);
        body.insert("choices".into(), json!([{ "message": message, "finish_reason": reason }]));
        Some(body.into())
    }
}

impl Completion {
    fn say(&mut self, key: &str, words: &str, gathered: &mut Gathered) {
        if !words.is_empty() {
            gathered.append(&mut self.message, key, words);
            gathered.words += words;
        }
    }

    fn add_detail(&mut self, piece: Fields, gathered: &mut Gathered) {
        let is_same = |last: &Fields| {
            ["type", "index"].iter().all(|key| last.get(*key) == piece.get(*key))
                && !piece.contains_key("data")
        };
        if !self.details.last().is_some_and(is_same) {
            gathered.count("{");
            self.details.push(Fields::new());
        }
        let Some(detail) = self.details.last_mut() else { return };
        for (key, value) in piece {
            match value.as_str().filter(|_| key == "text" || key == "summary") {
                Some(text) => gathered.append(detail, &key, text),
                None => gathered.set(detail, &key, value),
            }
        }
    }

    fn add_call(&mut self, mut piece: Fields, gathered: &mut Gathered) {
        let index = piece.remove("index").and_then(|index| index.as_u64());
        let mut function = fields_of(piece.remove("function"));
        let known = match index {
            Some(index) => self.places.get(&index).copied(),
            None => self.calls.len().checked_sub(1),
        };
        let known = known.filter(|at| self.calls[*at].goes_on_in(&piece, &function, index));
        let at = known.unwrap_or_else(|| {
            gathered.count("{");
            self.calls.push(Call::default());
            self.calls.len() - 1
        });
        self.places.extend(index.filter(|_| known.is_none()).map(|index| (index, at)));

        let call = &mut self.calls[at];
        // Some servers repeat these in each piece, or send them empty.
        piece.retain(|key, value| {
            *value != "" && !value.is_null() && !call.fields.contains_key(key)
        });
        gathered.set_all(&mut call.fields, piece);
        let name = text_at(&function, "name");
        if name != text_at(&call.function, "name") {
            gathered.append(&mut call.function, "name", name);
        }
        match function.remove("arguments") {
            Some(Value::String(text)) => gathered.append(&mut call.function, "arguments", &text),
            Some(whole) => gathered.set(&mut call.function, "arguments", whole),
            None => {}
        }
    }
}

impl Call {
    /// Some servers give no `index`, and some give every call the same one.
    fn goes_on_in(&self, piece: &Fields, function: &Fields, index: Option<u64>) -> bool {
        let (name, own_name) = (text_at(function, "name"), text_at(&self.function, "name"));
        let has_arguments = self.function.get("arguments").is_some_and(|it| *it != "");
        match (text_at(piece, "id"), text_at(&self.fields, "id")) {
            _ if name.is_empty() || own_name.is_empty() => true,
            (id, own_id) if !id.is_empty() && !own_id.is_empty() && id != own_id => false,
            ("", _) if index.is_none() => false,
            _ => name == own_name || !has_arguments,
        }
    }
}

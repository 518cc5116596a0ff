//! What the formats share: the measure of what they keep, and the latest words.

use serde_json::{Map, Value};

pub(super) const MAX_BYTES: usize = 8 << 20;

/// A small JSON value takes many times its size, also in a call's arguments, which are text here.
pub(super) const MAX_VALUES: usize = 200_000;

pub(super) type Fields = Map<String, Value>;

#[derive(Default)]
pub(super) struct Gathered {
    pub(super) bytes: usize,
    pub(super) values: usize,
    /// What the latest event added to the answer.
    pub(super) words: String,
    pub(super) is_over: bool,
}

impl Gathered {
    pub(super) fn count(&mut self, text: &str) {
        self.bytes += text.len();
        self.values += values_in(text);
    }

    pub(super) fn keep(&mut self, value: Value) -> Value {
        self.count(&value.to_string());
        value
    }

    pub(super) fn append(&mut self, fields: &mut Fields, key: &str, text: &str) {
        self.count(text);
        match fields.get_mut(key) {
            Some(Value::String(so_far)) => so_far.push_str(text),
            _ => self.set(fields, key, text.into()),
        }
    }

    pub(super) fn push(&mut self, fields: &mut Fields, key: &str, item: Value) {
        match fields.get_mut(key) {
            Some(Value::Array(items)) => items.push(self.keep(item)),
            _ => self.set(fields, key, vec![item].into()),
        }
    }

    /// A field that each event repeats counts only as it grows, and `null` replaces nothing.
    pub(super) fn set(&mut self, fields: &mut Fields, key: &str, value: Value) {
        match fields.get(key) {
            Some(old) if value.is_null() || *old == value => return,
            Some(old) if old.to_string().len() >= value.to_string().len() => {}
            _ => self.count(&format!("{key},{value}")),
        }
        fields.insert(key.to_owned(), value);
    }

    pub(super) fn set_all(&mut self, fields: &mut Fields, from: Fields) {
        from.into_iter().for_each(|(key, value)| self.set(fields, &key, value));
    }
}

/// Each needs a comma or a bracket.
pub(super) fn values_in(text: &str) -> usize {
    text.bytes().filter(|byte| b",[{".contains(byte)).count()
}

/// Nothing, if the value is of another kind.
pub(super) fn fields_of(value: Option<Value>) -> Fields {
    if let Some(Value::Object(fields)) = value { fields } else { Fields::new() }
}

pub(super) fn items_of(value: Option<Value>) -> Vec<Value> {
    if let Some(Value::Array(items)) = value { items } else { Vec::new() }
}

/// Empty if there is none.
pub(super) fn text_at<'a>(fields: &'a Fields, key: &str) -> &'a str {
    fields.get(key).and_then(Value::as_str).unwrap_or_default()
}

/// The first of several answers to one request, which is the only one that is read.
pub(super) fn first_of(answers: Option<Value>) -> Fields {
    let is_first = |answer: &Value| answer["index"].as_u64().unwrap_or(0) == 0;
    fields_of(items_of(answers).into_iter().find(is_first))
}

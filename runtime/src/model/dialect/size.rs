//! What the strict modes count in a schema.

use super::{has_type, one_or_many};
use crate::schema::children;
use serde_json::Value;

/// An enum with more values than this has a limit of its own on its text.
const LONG_ENUM: usize = 250;

#[derive(Debug, Default)]
pub(crate) struct Size {
    pub(crate) fields: usize,
    pub(crate) optional_fields: usize,
    pub(crate) unions: usize,
    /// Of objects inside objects.
    pub(crate) levels: usize,
    pub(crate) choices: usize,
    /// Of names and choices.
    pub(crate) characters: usize,
    pub(crate) characters_of_longest_enum: usize,
}

impl Size {
    pub(crate) fn of(schema: &mut Value) -> Self {
        let mut size = Self::default();
        size.add(schema, 0);
        size
    }

    fn add(&mut self, schema: &mut Value, above: usize) {
        let Value::Object(schema) = schema else { return };
        let level = above + usize::from(has_type(schema, "object"));
        self.levels = self.levels.max(level);

        let names = |keyword| schema.get(keyword).and_then(Value::as_object).into_iter().flatten();
        let fields = names("properties").count();
        self.fields += fields;
        self.optional_fields += fields.saturating_sub(one_or_many(schema.get("required")).len());
        self.unions +=
            usize::from(schema.contains_key("anyOf") || one_or_many(schema.get("type")).len() > 1);

        let choices = one_or_many(schema.get("enum"));
        let texts = choices.iter().chain(schema.get("const")).filter_map(Value::as_str);
        let characters: usize = texts.map(|text| text.chars().count()).sum();
        self.choices += choices.len();
        if choices.len() > LONG_ENUM {
            self.characters_of_longest_enum = self.characters_of_longest_enum.max(characters);
        }
        let names = names("properties").chain(names("$defs"));
        self.characters += characters + names.map(|(name, _)| name.chars().count()).sum::<usize>();

        for (keyword, child) in children(schema) {
            self.add(child, if keyword == "$defs" { 0 } else { level });
        }
    }
}

//! Users, channels and roles as arguments.

use crate::text::keyboard::narrow;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::Value;
use std::borrow::Cow;
use std::fmt;

/// The marks before an ID, longest first, each with what it can stand before.
const MARKS: [(&str, &[&str]); 4] =
    [("@&", &["role"]), ("@!", &["user"]), ("@", &["user", "role"]), ("#", &["channel"])];

/// What the text mentions, as in "a role", if its marks say so.
pub(crate) fn sort_of(text: &str) -> Option<&'static str> {
    marked(text).map(|(sorts, _)| sorts[0])
}

/// What the marks allow the text to be, and the rest of it.
fn marked(text: &str) -> Option<(&'static [&'static str], &str)> {
    let text = text.trim();
    let bracketed = text.strip_prefix('<').and_then(|text| text.strip_suffix('>'));
    let text = bracketed.unwrap_or(text);
    let (sorts, id) = MARKS.iter().find_map(|(mark, sorts)| {
        let mut rest = text.chars();
        mark.chars().all(|c| rest.next().map(narrow) == Some(c)).then_some((*sorts, rest.as_str()))
    })?;
    Some(match id {
        _ if bracketed.is_some() => (&sorts[..1], id),
        "everyone" | "here" if sorts.len() > 1 => (&sorts[1..], id),
        _ => (sorts, id),
    })
}

/// Reads the ID from `<@1>`, `@1` or `1`, or the ID and name that a platform resolved.
fn read(value: &Value, sort: &str) -> Option<(String, Option<String>)> {
    if let Value::Object(resolved) = value {
        let text = |key| resolved.get(key)?.as_str().map(str::to_owned);
        return Some((text("id")?, text("name")));
    }
    let text = value.as_str()?.trim();
    let id = match marked(text) {
        Some((sorts, id)) => sorts.contains(&sort).then_some(id)?,
        None => text,
    };
    let valid = !id.is_empty()
        && !id.starts_with(['@', '#', '<'])
        && !id.contains(char::is_control)
        && (!text.starts_with('<') || id.bytes().all(|b| b.is_ascii_alphanumeric()));
    valid.then(|| (id.to_owned(), None))
}

macro_rules! mention {
    ($type:ident, $noun:literal, $example:literal) => {
        #[doc = concat!("A ", $noun, " as an argument: picked from a menu, or written as `", $example, "`, a name or an ID.")]
        ///
        /// Typed text is not looked up, so the ID is what was written, without its marks.
        /// `Display` prints the name.
        ///
        /// ```
        #[doc = concat!("let picked: selfknow::", stringify!($type), " = serde_json::from_str(\"\\\"", $example, "\\\"\")?;")]
        /// assert_eq!(picked.id(), "42");
        /// # Ok::<(), serde_json::Error>(())
        /// ```
        #[derive(Clone, Debug)]
        pub struct $type {
            id: String,
            name: Option<String>,
        }

        impl $type {
            const EXPECTED: &str = concat!("a ", $noun, " (a mention, a name or an ID)");

            #[doc = concat!("The ", $noun, " with this ID.")]
            pub fn new(id: impl Into<String>) -> Self {
                Self { id: id.into(), name: None }
            }

            /// Sets the display name.
            #[must_use]
            pub fn with_name(self, name: impl Into<String>) -> Self {
                Self { name: Some(name.into()), ..self }
            }

            /// The ID.
            pub fn id(&self) -> &str {
                &self.id
            }

            /// The display name, or the ID if the platform gave none.
            pub fn name(&self) -> &str {
                self.name.as_deref().unwrap_or(&self.id)
            }

            pub(crate) fn read(value: &Value) -> Option<Self> {
                read(value, $noun).map(|(id, name)| Self { id, name })
            }
        }

        /// Compares IDs alone.
        impl PartialEq for $type {
            fn eq(&self, other: &Self) -> bool {
                self.id == other.id
            }
        }

        impl Eq for $type {}

        impl std::hash::Hash for $type {
            fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
                self.id.hash(state);
            }
        }

        impl fmt::Display for $type {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str(self.name())
            }
        }

        impl Serialize for $type {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.serialize_str(&self.id)
            }
        }

        impl<'de> Deserialize<'de> for $type {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                let value = Value::deserialize(deserializer)?;
                Self::read(&value).ok_or_else(|| D::Error::custom(format_args!("expected {}", Self::EXPECTED)))
            }
        }

        impl JsonSchema for $type {
            fn schema_name() -> Cow<'static, str> {
                concat!("selfknow_", $noun).into()
            }

            fn json_schema(_: &mut SchemaGenerator) -> Schema {
                json_schema!({ "type": "string", "description": concat!("The ", $noun, "'s ID.") })
            }
        }
    };
}

mention!(User, "user", "<@42>");
mention!(Channel, "channel", "<#42>");
mention!(Role, "role", "<@&42>");

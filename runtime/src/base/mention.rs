//! Users, channels and roles as arguments.

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::Value;
use std::borrow::Cow;
use std::fmt;

/// Reads the ID from `<@1>`, `@1` or `1`, or the ID and name that a platform resolved.
fn read(value: &Value, marks: &[&str]) -> Option<(String, Option<String>)> {
    if let Value::Object(resolved) = value {
        let text = |key| resolved.get(key)?.as_str().map(str::to_owned);
        return Some((text("id")?, text("name")));
    }
    let text = value.as_str()?.trim();
    let id = match text.strip_prefix('<').and_then(|text| text.strip_suffix('>')) {
        Some(mention) => {
            let id = marks.iter().find_map(|mark| mention.strip_prefix(mark));
            id.filter(|id| id.bytes().all(|b| b.is_ascii_alphanumeric()))?
        }
        None => marks.iter().find_map(|mark| text.strip_prefix(&mark[..1])).unwrap_or(text),
    };
    let valid =
        !id.is_empty() && !id.starts_with(['@', '#', '<']) && !id.contains(char::is_control);
    valid.then(|| (id.to_owned(), None))
}

macro_rules! mention {
    ($type:ident, $noun:literal, $marks:expr, $example:literal) => {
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
            pub(crate) const EXPECTED: &str = concat!("a ", $noun, " (a mention, a name or an ID)");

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
                read(value, $marks).map(|(id, name)| Self { id, name })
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

mention!(User, "user", &["@!", "@"], "<@42>");
mention!(Channel, "channel", &["#"], "<#42>");
mention!(Role, "role", &["@&"], "<@&42>");

//! Reads a model's arguments.

use crate::entry::call::Arguments;
use crate::entry::{Entry, Signature};
use crate::text::quoted;
use crate::value::error::Error;
use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{self, Deserialize, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::Value;
use std::fmt;

/// The longest JSON text that a tool call may have.
const MAX_BYTES: usize = 4 << 20;

pub(crate) fn read(entry: &Entry, text: &str) -> Result<Arguments, Error> {
    let mut arguments = Arguments::empty(&entry.signature);
    read_into(entry, text, &mut arguments).map(|()| arguments)
}

/// Fills [empty](Arguments::empty) arguments where they lie.
#[inline]
pub(crate) fn read_into(entry: &Entry, text: &str, arguments: &mut Arguments) -> Result<(), Error> {
    if text.len() > MAX_BYTES {
        return Err(entry.bad_arguments("they are over 4 MiB; send less at a time"));
    }
    parse(Slots(&entry.signature, arguments), text)
        .map_err(|error| entry.bad_arguments(&format!("they must be one JSON object ({error})")))
}

fn parse(slots: Slots, text: &str) -> serde_json::Result<()> {
    if text.trim_ascii_start().is_empty() {
        return Ok(());
    }
    let mut deserializer = serde_json::Deserializer::from_str(text);
    deserializer.deserialize_any(slots)?;
    deserializer.end()
}

/// Reads straight into the parameters' slots, which spares building a map.
struct Slots<'a>(&'a Signature, &'a mut Arguments);

impl<'de> Visitor<'de> for Slots<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_unit<E>(self) -> Result<(), E> {
        Ok(())
    }

    /// Models sometimes encode the object twice.
    fn visit_str<E: de::Error>(self, text: &str) -> Result<(), E> {
        parse(self, text).map_err(|_| E::custom(format_args!("found the text {}", quoted(text))))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        let (arguments, mut likely) = (self.1, 0);
        while let Some(key) = map.next_key_seed(Key(self.0, likely))? {
            likely = key.as_ref().map_or(likely, |slot| slot + 1);
            let twice = |name| de::Error::custom(format_args!("{} is given twice", quoted(name)));
            match &key {
                Ok(slot) => match &mut arguments.slots[*slot] {
                    Some(_) => return Err(twice(&self.0.params()[*slot].name)),
                    empty => map.next_value_seed(Slot(empty))?,
                },
                Err(name) => {
                    if arguments.others.insert(name.clone(), map.next_value()?).is_some() {
                        return Err(twice(name));
                    }
                }
            }
        }
        Ok(())
    }
}

/// A key's slot, or the key itself if it names no parameter.
/// It tries the given slot first, as models mostly keep to the order of the schema.
struct Key<'a>(&'a Signature, usize);

impl<'de> DeserializeSeed<'de> for Key<'_> {
    type Value = Result<usize, String>;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Self::Value, D::Error> {
        deserializer.deserialize_str(self)
    }
}

impl Visitor<'_> for Key<'_> {
    type Value = Result<usize, String>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a parameter's name")
    }

    fn visit_str<E>(self, name: &str) -> Result<Self::Value, E> {
        if self.0.params().get(self.1).is_some_and(|param| param.name == name) {
            return Ok(Ok(self.1));
        }
        Ok(self.0.position(name).ok_or_else(|| name.to_owned()))
    }
}

/// Writes a value where it is to stay. Returning one copies it three times, which costs more than
/// parsing it.
struct Slot<'a>(&'a mut Option<Value>);

impl Slot<'_> {
    #[inline]
    fn fill<E>(self, value: Value) -> Result<(), E> {
        *self.0 = Some(value);
        Ok(())
    }
}

impl<'de> DeserializeSeed<'de> for Slot<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_any(self)
    }
}

macro_rules! scalars {
    ($($visit:ident $type:ty),*) => {$(
        fn $visit<E>(self, value: $type) -> Result<(), E> {
            self.fill(value.into())
        }
    )*};
}

impl<'de> Visitor<'de> for Slot<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a value")
    }

    scalars!(visit_bool bool, visit_i64 i64, visit_u64 u64, visit_f64 f64, visit_str &str);

    fn visit_unit<E>(self) -> Result<(), E> {
        self.fill(Value::Null)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<(), A::Error> {
        self.fill(Value::deserialize(SeqAccessDeserializer::new(items))?)
    }

    fn visit_map<A: MapAccess<'de>>(self, fields: A) -> Result<(), A::Error> {
        self.fill(Value::deserialize(MapAccessDeserializer::new(fields))?)
    }
}

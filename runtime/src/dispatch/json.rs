//! Reads a model's arguments.

use crate::entry::call::Arguments;
use crate::entry::{Entry, Signature};
use crate::text::quoted;
use crate::value::error::Error;
use serde::de::{self, DeserializeSeed, Deserializer, MapAccess, Visitor};
use std::fmt;

/// The longest JSON text that a tool call may have.
const MAX_BYTES: usize = 4 << 20;

#[inline]
pub(crate) fn read(entry: &Entry, text: &str) -> Result<Arguments, Error> {
    if text.len() > MAX_BYTES {
        return Err(entry.bad_arguments("they are over 4 MiB; send less at a time"));
    }
    let mut arguments = Arguments::empty(&entry.signature);
    match parse(Slots(&entry.signature, &mut arguments), text) {
        Ok(()) => Ok(arguments),
        Err(error) => Err(entry.bad_arguments(&format!("they must be one JSON object ({error})"))),
    }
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
                    empty => *empty = Some(map.next_value()?),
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

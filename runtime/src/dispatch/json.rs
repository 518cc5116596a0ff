//! Reads a model's arguments.

use super::bind::invalid;
use crate::base::error::Error;
use crate::base::text::quoted;
use crate::entry::call::Arguments;
use crate::entry::{Entry, Signature};
use serde::de::{self, DeserializeSeed, Deserializer, MapAccess, Visitor};
use std::fmt;

/// The longest JSON text that a tool call may have.
const MAX_BYTES: usize = 4 << 20;

pub(crate) fn read(entry: &Entry, text: &str) -> Result<Arguments, Error> {
    if text.len() > MAX_BYTES {
        return Err(invalid(entry, "they are over 4 MiB; send less at a time"));
    }
    parse(&entry.signature, text)
        .map_err(|error| invalid(entry, &format!("they must be one JSON object ({error})")))
}

fn parse(signature: &Signature, text: &str) -> serde_json::Result<Arguments> {
    if text.trim_ascii_start().is_empty() {
        return Ok(Arguments::empty(signature));
    }
    let mut deserializer = serde_json::Deserializer::from_str(text);
    let arguments = deserializer.deserialize_any(Slots(signature))?;
    deserializer.end().map(|()| arguments)
}

/// Reads straight into the parameters' slots, which spares building a map.
struct Slots<'a>(&'a Signature);

impl<'de> Visitor<'de> for Slots<'_> {
    type Value = Arguments;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_unit<E>(self) -> Result<Arguments, E> {
        Ok(Arguments::empty(self.0))
    }

    /// Models sometimes encode the object twice.
    fn visit_str<E: de::Error>(self, text: &str) -> Result<Arguments, E> {
        parse(self.0, text).map_err(|_| E::custom(format_args!("found the text {}", quoted(text))))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Arguments, A::Error> {
        let mut arguments = Arguments::empty(self.0);
        while let Some(key) = map.next_key_seed(Key(self.0))? {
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
        Ok(arguments)
    }
}

/// A key's slot, or the key itself if it names no parameter.
struct Key<'a>(&'a Signature);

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
        Ok(self.0.position(name).ok_or_else(|| name.to_owned()))
    }
}

//! Runs a Rust type's own `Deserialize` on JSON, to learn what its schema does not tell: where it
//! fails, and which variant a name stands for.

use crate::text::order::Order;
use serde::de::value::StrDeserializer;
use serde::de::{
    self, DeserializeOwned, DeserializeSeed, Deserializer, EnumAccess, MapAccess, SeqAccess,
    VariantAccess, Visitor,
};
use serde_json::{Error, Value};
use std::cell::{Cell, RefCell};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

/// [`decode`] for one type.
pub(crate) type Decoder = fn(Probe<'_>) -> Result<(), Error>;

pub(crate) fn decode<T: DeserializeOwned>(probe: Probe<'_>) -> Result<(), Error> {
    T::deserialize(probe).map(drop)
}

#[derive(Clone, PartialEq)]
pub(super) enum Step {
    Key(String),
    Index(usize),
}

/// What one run found.
#[derive(Default)]
pub(super) struct Trial {
    pub(super) error: Option<String>,
    /// Where the error arose.
    pub(super) path: Vec<Step>,
    /// The same for every name of the variant that the stand-in named.
    pub(super) variant: Option<u64>,
}

/// Decodes `root`. With a stand-in, that takes the place of what is at its path, and is reached
/// first, so that faults elsewhere do not matter.
pub(super) fn run(decoder: Decoder, root: &Value, stand_in: Option<(&[Step], &Value)>) -> Trial {
    let notes = Notes::default();
    let error = decoder(Probe::new(root, stand_in, &notes)).err().map(|error| error.to_string());
    let path = notes.unwound.take().into_iter().rev().collect();
    Trial { error, path, variant: notes.variant.get() }
}

#[derive(Default)]
struct Notes {
    unwound: RefCell<Vec<Step>>,
    /// Whether the stand-in was read as the name of a variant.
    is_name: Cell<bool>,
    variant: Cell<Option<u64>>,
}

#[derive(Clone, Copy)]
pub(crate) struct Probe<'a> {
    value: &'a Value,
    /// The way on to the stand-in; empty at the stand-in itself.
    toward: Option<(&'a [Step], &'a Value)>,
    notes: &'a Notes,
}

impl<'a> Probe<'a> {
    fn new(value: &'a Value, toward: Option<(&'a [Step], &'a Value)>, notes: &'a Notes) -> Self {
        let stand_in = toward.filter(|(path, _)| path.is_empty()).map(|(_, stand_in)| stand_in);
        Self { value: stand_in.unwrap_or(value), toward, notes }
    }

    fn is_stand_in(self) -> bool {
        self.toward.is_some_and(|(path, _)| path.is_empty())
    }

    fn next_step(self) -> Option<&'a Step> {
        self.toward?.0.first()
    }

    /// Reads what lies one step down, and notes the step if that fails.
    fn descend<T>(
        self,
        step: Step,
        value: &'a Value,
        read: impl FnOnce(Self) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let toward = self.toward.filter(|_| self.next_step() == Some(&step));
        let child =
            Self::new(value, toward.map(|(path, stand_in)| (&path[1..], stand_in)), self.notes);
        let outcome = read(child);
        match &outcome {
            Ok(read) => child.note_variant(read),
            Err(_) => self.notes.unwound.borrow_mut().push(step),
        }
        outcome
    }

    /// serde reads a variant's name, or an alias of it, into a private enum with one case for each.
    fn note_variant<T>(self, read: &T) {
        if self.is_stand_in() && self.notes.is_name.take() {
            let hasher = BuildHasherDefault::<DefaultHasher>::default();
            self.notes.variant.set(Some(hasher.hash_one(std::mem::discriminant(read))));
        }
    }
}

impl<'de> Deserializer<'de> for Probe<'de> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        match self.value {
            Value::Array(items) => visitor.visit_seq(Items(self, 0..items.len())),
            Value::Object(fields) => {
                let mut fields: Vec<_> = fields.iter().collect();
                fields.order_by_key(
                    |(key, _)| !matches!(self.next_step(), Some(Step::Key(next)) if next == *key),
                );
                visitor.visit_map(Fields { probe: self, rest: fields.into_iter(), current: None })
            }
            scalar => scalar.deserialize_any(visitor),
        }
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        match self.next_step() {
            Some(Step::Index(at)) => visitor.visit_seq(Items(self, *at..at + 1)),
            _ => self.deserialize_any(visitor),
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        if self.value.is_null() { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &str,
        visitor: V,
    ) -> Result<V::Value, Error> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_identifier<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        self.notes.is_name.set(self.is_stand_in());
        self.deserialize_any(visitor)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &str,
        _: &[&str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        let named = self.value.as_object().and_then(|fields| fields.iter().next());
        match named
            .map(|(name, data)| (name.as_str(), data))
            .or(self.value.as_str().map(|name| (name, &Value::Null)))
        {
            Some((name, data)) => visitor.visit_enum(Variant { probe: self, name, data }),
            None => self.deserialize_any(visitor),
        }
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf unit
        unit_struct tuple tuple_struct map struct ignored_any
    }
}

struct Items<'a>(Probe<'a>, std::ops::Range<usize>);

impl<'de> SeqAccess<'de> for Items<'de> {
    type Error = Error;

    fn next_element_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Error> {
        let Self(probe, places) = self;
        let read =
            |at| probe.descend(Step::Index(at), &probe.value[at], |item| seed.deserialize(item));
        places.next().map(read).transpose()
    }
}

struct Fields<'a> {
    probe: Probe<'a>,
    rest: std::vec::IntoIter<(&'a String, &'a Value)>,
    current: Option<(&'a String, &'a Value)>,
}

impl<'de> MapAccess<'de> for Fields<'de> {
    type Error = Error;

    fn next_key_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Error> {
        self.current = self.rest.next();
        self.current.map(|(key, _)| seed.deserialize(StrDeserializer::new(key))).transpose()
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Error> {
        let (key, value) = self.current.ok_or_else(|| de::Error::custom("a value has no key"))?;
        self.probe.descend(Step::Key(key.clone()), value, |field| seed.deserialize(field))
    }
}

struct Variant<'a> {
    probe: Probe<'a>,
    name: &'a str,
    data: &'a Value,
}

impl<'a> Variant<'a> {
    fn read<T>(self, read: impl FnOnce(Probe<'a>) -> Result<T, Error>) -> Result<T, Error> {
        self.probe.descend(Step::Key(self.name.to_owned()), self.data, read)
    }
}

impl<'de> EnumAccess<'de> for Variant<'de> {
    type Error = Error;
    type Variant = Self;

    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<(S::Value, Self), Error> {
        let read = seed.deserialize(StrDeserializer::<Error>::new(self.name))?;
        self.probe.notes.is_name.set(self.probe.is_stand_in());
        self.probe.note_variant(&read);
        Ok((read, self))
    }
}

impl<'de> VariantAccess<'de> for Variant<'de> {
    type Error = Error;

    fn unit_variant(self) -> Result<(), Error> {
        Ok(())
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, Error> {
        self.read(|data| seed.deserialize(data))
    }

    fn tuple_variant<V: Visitor<'de>>(self, _: usize, visitor: V) -> Result<V::Value, Error> {
        self.read(|data| data.deserialize_any(visitor))
    }

    fn struct_variant<V: Visitor<'de>>(self, _: &[&str], visitor: V) -> Result<V::Value, Error> {
        self.read(|data| data.deserialize_any(visitor))
    }
}

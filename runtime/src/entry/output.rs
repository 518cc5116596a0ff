//! The schema of what a tool returns.
//!
//! A macro cannot know whether a type has one, so it writes `(&returns(..)).schema()`. That finds
//! [`HasSchema`] where its bound holds, and [`LacksSchema`], one reference later, where it does not.

#![allow(missing_docs, missing_debug_implementations)]

use super::Entry;
use crate::value::reply::Json;
use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde_json::Value;
use std::convert::Infallible;
use std::marker::PhantomData;

pub(crate) type OutputSchema = fn() -> Option<fn(SchemaGenerator) -> Schema>;

impl Entry {
    pub(crate) fn output_schema(&self) -> Option<Value> {
        let make = self.output_schema?()?;
        let mut settings = SchemaSettings::draft2020_12().for_serialize();
        settings.meta_schema = None;
        let settings = settings.with_transform(RecursiveTransform(drop_rust_format));
        let mut schema = make(settings.into_generator());
        schema.remove("title");
        let mut schema = schema.to_value();
        schema.sort_all_objects();
        // That of `serde_json::Value` says nothing.
        Some(schema).filter(|it| it.as_object().is_some_and(|keywords| !keywords.is_empty()))
    }
}

/// Validators complain of `uint32` and its like.
fn drop_rust_format(schema: &mut Schema) {
    let format = schema.get("format").and_then(Value::as_str).unwrap_or_default();
    if ["int", "uint", "float", "double"].iter().any(|number| format.starts_with(number)) {
        schema.remove("format");
    }
}

pub struct Returns<R>(PhantomData<R>);

/// The function is never called. It lets the compiler name a type that its author may not.
pub fn returns<R>(_: impl FnOnce(Infallible) -> R) -> Returns<R> {
    Returns(PhantomData)
}

pub fn resolves_to<F: Future>(_: impl FnOnce(Infallible) -> F) -> Returns<F::Output> {
    Returns(PhantomData)
}

/// An argument of any type.
pub fn absurd<T>(never: Infallible) -> T {
    match never {}
}

pub trait HasSchema {
    fn schema(&self) -> Option<fn(SchemaGenerator) -> Schema>;
}

impl<T: JsonSchema> HasSchema for Returns<Json<T>> {
    fn schema(&self) -> Option<fn(SchemaGenerator) -> Schema> {
        Some(SchemaGenerator::into_root_schema_for::<T>)
    }
}

impl<T: JsonSchema, E> HasSchema for Returns<Result<Json<T>, E>> {
    fn schema(&self) -> Option<fn(SchemaGenerator) -> Schema> {
        Some(SchemaGenerator::into_root_schema_for::<T>)
    }
}

pub trait LacksSchema {
    fn schema(&self) -> Option<fn(SchemaGenerator) -> Schema> {
        None
    }
}

impl<R> LacksSchema for &Returns<R> {}

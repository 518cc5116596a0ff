//! Makes an annotated handler's parameters, from its packed text, its options and its types.

use crate::entry::Signature;
use crate::entry::arg::{ArgType, Variant};
use crate::entry::linked::{Item, Opt, Rule};
use crate::entry::param::{Offered, Param};
use crate::schema::{self, Author};
use rustc_hash::FxHashMap;
use schemars::{Schema, SchemaGenerator};
use selfknow_common::packed::{self, Field};
use selfknow_common::rules::split_description;
use serde_json::Value;
use std::borrow::Cow;
use std::sync::Arc;

/// A type's schema without null, and whether it had null.
type TypeSchema = Result<(Arc<Value>, bool), String>;

/// By the address of the function that makes each.
#[derive(Default)]
pub(super) struct Schemas(FxHashMap<usize, TypeSchema>);

impl Schemas {
    fn of(&mut self, make: fn(&mut SchemaGenerator) -> Schema) -> &TypeSchema {
        self.0.entry(make as usize).or_insert_with(|| type_schema(make))
    }

    pub(super) fn signature(&mut self, item: &Item, types: Vec<ArgType>) -> Signature {
        let mut signature = Signature::with_capacity(types.len());
        let mut fields =
            packed::read(item.text).skip_while(|(field, _)| *field != Field::Param).peekable();
        for (slot, ty) in types.iter().enumerate() {
            let mut param = Param::new(fields.next().unwrap_or((Field::Param, "")).1, ty.kind, "");
            (param.required, param.capacity) = (!ty.optional, ty.capacity);
            (param.decoder, param.parser) = (ty.decoder, ty.parser);
            let mut is_flattened = false;
            while let Some((field, text)) = fields.next_if(|(field, _)| *field != Field::Param) {
                is_flattened |= field == Field::Flatten;
                set_literal(&mut param, field, text);
            }
            for option in item.options {
                match *option {
                    Opt::Rule(of, rule) if of == slot => param = with_rule(param, rule),
                    _ => {}
                }
            }
            if param.choices.is_empty() {
                param.choices = ty.choices.iter().map(choice).collect();
            }
            match (ty.schema.map(|make| self.of(make)), ty.decoder) {
                // The macro puts it last.
                (Some(Ok((base, _))), Some(decoder)) if is_flattened => {
                    signature.flatten(base.clone(), decoder);
                    continue;
                }
                (Some(Ok((base, nullable))), _) => {
                    param.required &= !*nullable;
                    param = param.typed(base.clone());
                }
                (Some(Err(fault)), _) => signature.faults.push(fault.clone()),
                (None, _) => {}
            }
            // A bound that the type cannot reach must not be promised.
            if param.range != (None, None) {
                let (min, max) = param.enforced_range();
                param.range = (param.range.0.and(min), param.range.1.and(max));
            }
            signature.push(param);
        }
        signature
    }
}

fn type_schema(make: fn(&mut SchemaGenerator) -> Schema) -> TypeSchema {
    let mut generator = SchemaGenerator::default();
    let mut root = make(&mut generator);
    root.insert("$defs".into(), generator.take_definitions(true).into());
    let mut schema = schema::inline(root.as_value(), Author::Type)?;
    schema::tidy(&mut schema, Author::Type);
    let nullable = schema::strip_null(&mut schema);
    Ok((Arc::new(schema), nullable))
}

fn set_literal(param: &mut Param, field: Field, text: &str) {
    let number = || text.parse().ok();
    match field {
        Field::Docs => (param.summary, param.detail) = split_description(text),
        Field::DefaultJson => (param.required, param.default) = (false, text.parse().ok()),
        Field::DefaultText => (param.required, param.default) = (false, Some(text.into())),
        Field::Min => param.range.0 = number(),
        Field::Max => param.range.1 = number(),
        Field::MinLength => param.length.0 = number(),
        Field::MaxLength => param.length.1 = number(),
        Field::TextChoice => param.choices.push(Offered::new(text.into(), None)),
        Field::NumberChoice => {
            param.choices.extend(number().map(|it| Offered::new(schema::number(it), None)));
        }
        Field::Label => {
            if let Some(choice) = param.choices.last_mut() {
                choice.label = Some(text.to_owned());
            }
        }
        Field::Rest => param.rest = true,
        _ => {}
    }
}

fn with_rule(mut param: Param, rule: Rule) -> Param {
    match rule {
        Rule::Docs(lines) => (param.summary, param.detail) = split_description(&joined(lines)),
        Rule::Default(make) => return param.with_default(make()),
        Rule::Min(min) => param.range.0 = Some(min),
        Rule::Max(max) => param.range.1 = Some(max),
        Rule::MinLength(min) => param.length.0 = Some(min),
        Rule::MaxLength(max) => param.length.1 = Some(max),
        Rule::Autocomplete(suggest) => return param.with_autocomplete(suggest),
    }
    param
}

fn choice((name, label, docs): &Variant) -> Offered {
    Offered {
        summary: split_description(&joined(docs)).0,
        ..Offered::new(Value::from(*name), (!label.is_empty()).then(|| (*label).to_owned()))
    }
}

pub(super) fn joined<'a>(lines: &[&'a str]) -> Cow<'a, str> {
    if let [only] = lines { Cow::Borrowed(only) } else { Cow::Owned(lines.join("\n")) }
}

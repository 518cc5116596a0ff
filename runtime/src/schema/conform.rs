//! Holds a value to a shape, mending the slips that models make and that have only one meaning.

use super::MAX_DEPTH;
use super::misfit::{Cause, Misfit, show};
use super::shape::{Node, Shape};
use super::values::{convert, has_repeats, is_of, is_same, nearly, within_bounds};
use crate::text::language::{AS_WRITTEN, Language};
use crate::text::order::Order;
use serde_json::{Map, Value};
use std::borrow::Cow;

/// Schemas passed through on the way to one value: bounds references that lead to references.
const MAX_HOPS: usize = MAX_DEPTH * 6;
/// Alternatives inside alternatives can take exponential time, so work is rationed by input size.
const STEPS_PER_PART: usize = 400;
const SPARE_STEPS: usize = 50_000;

/// A replacement for the value, if it needed mending.
type Outcome<'a> = Result<Option<Value>, Misfit<'a>>;

impl Shape {
    /// Mends `value` in place, or says what is wrong with it. `name` starts the path in the message.
    pub(crate) fn conform(&self, name: &str, value: &mut Value) -> Result<(), String> {
        self.conform_in(&AS_WRITTEN, name, value)
    }

    #[inline]
    pub(crate) fn conform_in(
        &self,
        language: &Language,
        name: &str,
        value: &mut Value,
    ) -> Result<(), String> {
        if fits_plainly(&self.root, value) {
            Ok(())
        } else {
            self.mend(&self.root, value).map_err(|fault| fault.message(name, language))
        }
    }

    pub(super) fn conform_to(
        &self,
        node: &Node,
        name: &str,
        value: &mut Value,
    ) -> Result<(), String> {
        self.mend(node, value).map_err(|fault| fault.message(name, &AS_WRITTEN))
    }

    fn mend<'a>(&'a self, node: &'a Node, value: &mut Value) -> Result<(), Misfit<'a>> {
        let mut walk = Walk { shape: self, steps: SPARE_STEPS, hops: 0 };
        let outcome = walk.admit(value).and_then(|()| walk.node(node, value, true));
        if let Some(mended) = outcome? {
            // What was mended for one keyword may break another that it had passed.
            walk.admit(&mended)?;
            walk.node(node, &mended, false)?;
            *value = mended;
        }
        Ok(())
    }

    pub(crate) fn allows_null(&self) -> bool {
        self.conform("", &mut Value::Null).is_ok()
    }

    /// Whether the value only stands in for an optional one that was left out.
    pub(crate) fn is_filler(&self, value: &Value) -> bool {
        is_filler(value) && (self.root.needs_text || self.conform("", &mut value.clone()).is_err())
    }

    pub(crate) fn expected(&self, language: &Language) -> String {
        self.root.expected(language)
    }
}

pub(super) struct Walk<'a> {
    shape: &'a Shape,
    steps: usize,
    hops: usize,
}

impl<'a> Walk<'a> {
    /// Checks the nesting of new input, and grants steps for it.
    fn admit(&mut self, value: &Value) -> Result<(), Misfit<'a>> {
        fn parts(value: &Value, depth: usize) -> Option<usize> {
            let add = |sum: usize, child| Some(sum + parts(child, depth.checked_sub(1)?)?);
            match value {
                Value::Array(items) => items.iter().try_fold(1, add),
                Value::Object(fields) => fields.values().try_fold(1, add),
                // Text may turn out to hold JSON.
                Value::String(text) => Some(1 + text.len() / 2),
                _ => Some(1),
            }
        }
        let parts = parts(value, MAX_DEPTH).ok_or(Cause::TooComplex)?;
        if self.hops == 0 {
            self.steps = self.steps.saturating_add(parts.saturating_mul(STEPS_PER_PART));
        }
        Ok(())
    }

    pub(super) fn has_given_up(&self) -> bool {
        self.steps == 0
    }

    pub(super) fn definition(&self, node: &Node) -> Option<&'a Node> {
        self.shape.definitions.get(node.reference.as_ref()?)
    }

    pub(super) fn node(&mut self, node: &'a Node, value: &Value, mend: bool) -> Outcome<'a> {
        if self.has_given_up() || self.hops > MAX_HOPS {
            self.steps = 0;
            return Err(Cause::TooComplex.into());
        }
        if node.is_unenforced && (value.is_string() || value.is_object()) {
            self.steps = 0;
            return Err(Cause::Unenforced.into());
        }
        self.steps -= 1;
        self.hops += 1;
        let outcome = self.keywords(node, value, mend);
        self.hops -= 1;
        outcome
    }

    fn keywords(&mut self, node: &'a Node, original: &Value, mend: bool) -> Outcome<'a> {
        let misfit = || Misfit::from(Cause::Expected(node, show(original)));
        let mut value = Cow::Borrowed(original);
        if !node.types.is_empty() && !node.types.iter().any(|ty| is_of(*ty, original)) {
            value = Cow::Owned(convert(&node.types, original, mend).ok_or_else(misfit)?);
            self.admit(&value)?;
        }
        if let Some(choices) = &node.choices
            && !choices.iter().any(|choice| is_same(choice, &value))
        {
            value = Cow::Owned(nearly(choices, &value).filter(|_| mend).ok_or_else(misfit)?);
        }
        if node.never || !within_bounds(node, &value) {
            return Err(misfit());
        }
        let inner = match &*value {
            Value::Array(items) => self.items(node, items, mend)?,
            Value::Object(fields) => self.fields(node, fields, mend)?,
            _ => None,
        };
        value = inner.map_or(value, Cow::Owned);
        if node.unique && value.as_array().is_some_and(|items| has_repeats(items)) {
            return Err(misfit());
        }
        for other in self.definition(node).into_iter().chain(&node.all_of) {
            value = self.node(other, &value, mend)?.map_or(value, Cow::Owned);
        }
        for (count, alternatives) in (1..).zip(&node.alternatives) {
            let (chosen, mended) = self.any(node, alternatives, &value, mend)?;
            value = mended.map_or(value, Cow::Owned);
            if node.is_exclusive && count == node.alternatives.len() {
                self.no_other(&alternatives[chosen + 1..], &value)?;
            }
        }
        if let Some(rules) = &node.assertions {
            self.assert(node, rules, &value)?;
        }
        Ok(match value {
            Cow::Borrowed(_) => None,
            Cow::Owned(mended) => Some(mended),
        })
    }

    fn no_other(&mut self, others: &'a [Node], value: &Value) -> Result<(), Misfit<'a>> {
        for other in others.iter().filter(|other| tag_agrees(other, value)) {
            if self.fits(other, value)? {
                let rule = "fits more than one schema of its `oneOf`";
                return Err(Cause::Broken(rule, show(value)).into());
            }
        }
        Ok(())
    }

    /// Gives the place of the first that fits, too. A value that fits an alternative as it stands
    /// is never mended to fit another.
    fn any(
        &mut self,
        node: &'a Node,
        alternatives: &'a [Node],
        value: &Value,
        mend: bool,
    ) -> Result<(usize, Option<Value>), Misfit<'a>> {
        let mut likeliest: Option<Misfit> = None;
        for mend in [false, true].into_iter().take(1 + usize::from(mend)) {
            likeliest = None;
            for (at, alternative) in
                alternatives.iter().enumerate().filter(|it| tag_agrees(it.1, value))
            {
                match self.node(alternative, value, mend) {
                    Ok(mended) => return Ok((at, mended)),
                    Err(fault) if self.has_given_up() => return Err(fault),
                    Err(fault) if fault.reach() > likeliest.as_ref().map_or(0, Misfit::reach) => {
                        likeliest = Some(fault)
                    }
                    Err(_) => {}
                }
            }
        }
        let fault = likeliest.or_else(|| wrong_tag(alternatives, value));
        Err(fault.unwrap_or_else(|| Cause::Expected(node, show(value)).into()))
    }

    fn items(&mut self, node: &'a Node, items: &[Value], mend: bool) -> Outcome<'a> {
        let mut mended: Option<Vec<Value>> = None;
        for (at, item) in items.iter().enumerate() {
            let Some(shape) = node.first_items.get(at).or(node.items.as_deref()) else { break };
            if let Some(new) = self.node(shape, item, mend).map_err(|fault| fault.in_item(at))? {
                mended.get_or_insert_with(|| items.to_vec())[at] = new;
            }
        }
        Ok(mended.map(Value::Array))
    }

    fn fields(&mut self, node: &'a Node, fields: &Map<String, Value>, mend: bool) -> Outcome<'a> {
        // Sorted, so that the fault reported does not depend on serde_json's `preserve_order`.
        let mut sorted: Vec<_> = fields.iter().collect();
        sorted.order_by_key(|(name, _)| *name);
        let mut mended: Option<Map<String, Value>> = None;
        'fields: for (name, field) in sorted {
            let within = |fault: Misfit<'a>| fault.in_field(name);
            let is_optional = node.fields.contains_key(name) && !node.required.contains(name);
            let may_go = mend && is_optional && is_filler(field);
            let mut field = Cow::Borrowed(field);
            for shape in node.shapes_of(name) {
                if shape.never {
                    return Err(within(Cause::Unknown(node, name.clone()).into()));
                }
                match self.node(shape, &field, mend) {
                    outcome
                        if may_go
                            && (outcome.is_err() || (shape.needs_text && field.is_string())) =>
                    {
                        mended.get_or_insert_with(|| fields.clone()).remove(name);
                        continue 'fields;
                    }
                    outcome => field = outcome.map_err(within)?.map_or(field, Cow::Owned),
                }
            }
            if let Cow::Owned(new) = field {
                mended.get_or_insert_with(|| fields.clone()).insert(name.clone(), new);
            }
        }
        match node.required.iter().find(|name| !fields.contains_key(*name)) {
            Some(name) => Err(Misfit::from(Cause::Missing(node.fields.get(name).unwrap_or(node)))
                .within(format!(".{name}"))),
            None => Ok(mended.map(Value::Object)),
        }
    }
}

/// What models write for a field that they mean to leave out. Strict modes make them write null.
#[inline]
fn is_filler(value: &Value) -> bool {
    value.is_null() || value.as_str().is_some_and(|text| matches!(text.trim_ascii(), "" | "null"))
}

/// Most arguments are scalars that are right as they stand, and need no walk.
#[inline]
fn fits_plainly(node: &Node, value: &Value) -> bool {
    !(value.is_array() || value.is_object())
        && node.stands_alone()
        && node.types.iter().any(|ty| is_of(*ty, value))
        && node.choices.as_ref().is_none_or(|choices| choices.contains(value))
        && within_bounds(node, value)
}

/// Rules out the variants of a tagged enum that the value does not name, without descending.
pub(super) fn tag_agrees(alternative: &Node, value: &Value) -> bool {
    alternative.fields.iter().all(|(name, field)| {
        match (field.choices.as_deref(), value.get(name)) {
            (Some(tag @ [Value::String(_)]), Some(given)) if !given.is_null() => {
                nearly(tag, given).is_some()
            }
            _ => true,
        }
    })
}

fn wrong_tag<'a>(alternatives: &'a [Node], value: &Value) -> Option<Misfit<'a>> {
    let tag = |field: &'a Node| match field.choices.as_deref() {
        Some([tag @ Value::String(_)]) => Some(tag),
        _ => None,
    };
    let mut fields = alternatives.iter().flat_map(|alternative| &alternative.fields);
    let (name, _) =
        fields.find(|(name, field)| tag(field).is_some() && value.get(name).is_some())?;
    let tags = alternatives.iter().filter_map(|alternative| tag(alternative.fields.get(name)?));
    let cause = Cause::Tag(tags.map(show).collect(), show(value.get(name)?));
    Some(Misfit::from(cause).within(format!(".{name}")))
}

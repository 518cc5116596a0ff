//! The keywords that only say yes or no, such as `not` and `if`.

use super::conform::Walk;
use super::misfit::{Cause, Misfit, show};
use super::shape::{Assertions, Node};
use serde_json::Value;
use std::collections::HashSet;

type Verdict<'a, T = ()> = Result<T, Misfit<'a>>;

impl<'a> Walk<'a> {
    pub(super) fn assert(
        &mut self,
        node: &'a Node,
        rules: &'a Assertions,
        value: &Value,
    ) -> Verdict<'a> {
        let broken = |rule| Err(Cause::Broken(rule, show(value)).into());
        if let Some(forbidden) = &rules.not
            && self.fits(forbidden, value)?
        {
            return broken("its schema's `not` rules out");
        }
        if let Some(condition) = &rules.condition
            && let Some(branch) = self.branch(rules, condition, value)?
        {
            self.node(branch, value, false)?;
        }
        if let (Some((wanted, count)), Value::Array(items)) = (&rules.contains, value) {
            let mut found = 0;
            for item in items {
                found += usize::from(self.fits(wanted, item)?);
            }
            if !count.allows(|| found) {
                return broken("has too few or too many items that fit its schema's `contains`");
            }
        }
        for name in value.as_object().into_iter().flat_map(|fields| fields.keys()) {
            if let Some(names) = &rules.names
                && !self.fits(names, &name.as_str().into())?
            {
                return broken("has a key that its schema's `propertyNames` rules out");
            }
        }
        for (_, dependent) in rules.dependents.iter().filter(|(name, _)| value.get(name).is_some())
        {
            self.node(dependent, value, false)?;
        }
        self.leftovers(node, rules, value)
    }

    /// A walk that has run out of steps has no answer, which `not` must not take for a no.
    pub(super) fn fits(&mut self, node: &'a Node, value: &Value) -> Verdict<'a, bool> {
        match self.node(node, value, false) {
            Err(fault) if self.has_given_up() => Err(fault),
            outcome => Ok(outcome.is_ok()),
        }
    }

    fn branch(
        &mut self,
        rules: &'a Assertions,
        condition: &'a Node,
        value: &Value,
    ) -> Verdict<'a, Option<&'a Node>> {
        Ok(if self.fits(condition, value)? { &rules.then } else { &rules.otherwise }.as_ref())
    }

    /// `unevaluatedProperties` and `unevaluatedItems`.
    fn leftovers(&mut self, node: &'a Node, rules: &'a Assertions, value: &Value) -> Verdict<'a> {
        let Some(rest) = rules.for_leftovers(value) else { return Ok(()) };
        let mut claimed = HashSet::new();
        self.claim(node, value, &mut claimed)?;
        for (at, (name, part)) in parts(value).enumerate().filter(|it| !claimed.contains(&it.0)) {
            self.node(rest, part, false).map_err(|fault| match name {
                Some(name) => fault.in_field(name),
                None => fault.in_item(at),
            })?;
        }
        Ok(())
    }

    /// Adds the places of the fields or items that this node speaks of, or one inside it that fits.
    fn claim(
        &mut self,
        node: &'a Node,
        value: &Value,
        claimed: &mut HashSet<usize>,
    ) -> Verdict<'a> {
        let rules = node.assertions.as_deref();
        for (at, (name, part)) in parts(value).enumerate() {
            let is_own = match (name, rules.and_then(|it| it.contains.as_ref())) {
                (Some(name), _) => node.shapes_of(name).next().is_some(),
                (None, _) if at < node.first_items.len() || node.items.is_some() => true,
                (None, Some((wanted, _))) => self.fits(wanted, part)?,
                (None, None) => false,
            };
            claimed.extend(is_own.then_some(at));
        }
        let mut inner = Vec::from_iter(self.definition(node));
        inner.extend(node.all_of.iter().chain(node.alternatives.iter().flatten()));
        if let Some(rules) = rules {
            let present = rules.dependents.iter().filter(|(name, _)| value.get(name).is_some());
            inner.extend(present.map(|(_, dependent)| dependent));
            if let Some(condition) = &rules.condition {
                inner.extend([condition].into_iter().chain(self.branch(rules, condition, value)?));
            }
        }
        for other in inner {
            match other.assertions.as_ref().and_then(|it| it.for_leftovers(value)) {
                _ if !self.fits(other, value)? => {}
                Some(_) => claimed.extend(0..parts(value).count()),
                None => self.claim(other, value, claimed)?,
            }
        }
        Ok(())
    }
}

impl Assertions {
    fn for_leftovers(&self, value: &Value) -> Option<&Node> {
        match value {
            Value::Object(_) => self.unevaluated_fields.as_ref(),
            Value::Array(_) => self.unevaluated_items.as_ref(),
            _ => None,
        }
    }
}

/// An object's fields with their names, or a list's items.
fn parts(value: &Value) -> impl Iterator<Item = (Option<&str>, &Value)> {
    let fields = value.as_object().into_iter().flatten().map(|(name, it)| (Some(&**name), it));
    fields.chain(value.as_array().into_iter().flatten().map(|item| (None, item)))
}

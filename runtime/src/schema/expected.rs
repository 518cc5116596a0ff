//! What a value should be, for an error message. What a person can type is said in their language.

use super::shape::{Bound, Node, Type};
use crate::text::language::{Language, say, say_n};

/// The choices or alternatives that are named.
const MAX_LISTED: usize = 25;

impl Node {
    pub(super) fn expected(&self, language: &Language) -> String {
        let alternatives = self.alternatives.first();
        let mut forms: Vec<String> = match (&self.choices, alternatives) {
            (Some(choices), _) => choices.iter().take(MAX_LISTED).map(super::show).collect(),
            (None, Some(alternatives)) => {
                alternatives.iter().take(MAX_LISTED).map(|it| it.expected(language)).collect()
            }
            (None, None) => {
                let describe = |ty| self.typed(ty, language).unwrap_or_else(|| self.describe(ty));
                self.types.iter().copied().map(describe).collect()
            }
        };
        forms.dedup();
        if self.choices.as_ref().is_some_and(|choices| choices.len() > MAX_LISTED) {
            forms.push("another listed value".to_owned());
        }
        if forms.is_empty() { "another value".to_owned() } else { language.any_of(&forms) }
    }

    /// The plain cases, which are all that a slash command has.
    fn typed(&self, ty: Type, language: &Language) -> Option<String> {
        let is_open = [self.min, self.max].iter().flatten().any(|bound| bound.exclusive);
        if is_open || self.multiple_of.is_some() || self.pattern.is_some() {
            return None;
        }
        let [min, max] = [self.min, self.max].map(|bound| bound.map(|it| it.value));
        Some(match (ty, min, max) {
            (Type::Boolean, ..) => say!(language, "true or false"),
            (Type::Integer, Some(min), Some(max)) => {
                say!(language, "a whole number from {min} to {max}", min, max)
            }
            (Type::Integer, Some(min), _) => {
                say!(language, "a whole number no less than {min}", min)
            }
            (Type::Integer, _, Some(max)) => {
                say!(language, "a whole number no more than {max}", max)
            }
            (Type::Integer, ..) => say!(language, "a whole number"),
            (Type::Number, Some(min), Some(max)) => {
                say!(language, "a number from {min} to {max}", min, max)
            }
            (Type::Number, Some(min), _) => say!(language, "a number no less than {min}", min),
            (Type::Number, _, Some(max)) => say!(language, "a number no more than {max}", max),
            (Type::Number, ..) => say!(language, "a number"),
            (Type::String, ..) => self.text(language),
            _ => return None,
        })
    }

    fn text(&self, language: &Language) -> String {
        match (self.characters.min, self.characters.max) {
            (Some(min), Some(max)) if min == max => {
                say_n!(language, "text of {n} character", "text of {n} characters", max)
            }
            (Some(min), Some(max)) => say_n!(
                language,
                "text of {min} to {n} character",
                "text of {min} to {n} characters",
                max,
                min
            ),
            (Some(min), None) => say_n!(
                language,
                "text of at least {n} character",
                "text of at least {n} characters",
                min
            ),
            (None, Some(max)) => say_n!(
                language,
                "text of at most {n} character",
                "text of at most {n} characters",
                max
            ),
            (None, None) => say!(language, "text"),
        }
    }

    fn describe(&self, ty: Type) -> String {
        let (noun, count, unit) = match ty {
            Type::Null => return "null".to_owned(),
            Type::Boolean => return "true or false".to_owned(),
            Type::Integer => return format!("a whole number{}", self.range()),
            Type::Number => return format!("a number{}", self.range()),
            Type::String => ("text".to_owned(), self.characters, "characters"),
            Type::Array => (
                "a list".to_owned(),
                self.item_count,
                if self.unique { "different items" } else { "items" },
            ),
            Type::Object => (self.object(), self.field_count, "fields"),
        };
        let size = match (count.min, count.max) {
            (Some(min), Some(max)) if min == max => format!(" of {min} {unit}"),
            (Some(min), Some(max)) => format!(" of {min} to {max} {unit}"),
            (Some(min), None) => format!(" of at least {min} {unit}"),
            (None, Some(max)) => format!(" of at most {max} {unit}"),
            (None, None) if ty == Type::Array && self.unique => format!(" of {unit}"),
            (None, None) => String::new(),
        };
        let pattern = self.pattern.as_ref().filter(|_| ty == Type::String);
        format!(
            "{noun}{size}{}",
            pattern
                .map(|pattern| format!(" that matches `{}`", pattern.as_str()))
                .unwrap_or_default()
        )
    }

    /// Names the required fields, and the tag that picks a variant of an enum.
    fn object(&self) -> String {
        let field = |name: &String| match self
            .fields
            .get(name)
            .and_then(|field| field.choices.as_deref())
        {
            Some([tag]) => format!("`{name}`: {}", super::show(tag)),
            _ => format!("`{name}`"),
        };
        let fields: Vec<String> = self.required.iter().map(field).collect();
        if fields.is_empty() {
            "an object".to_owned()
        } else {
            format!("an object {{{}}}", fields.join(", "))
        }
    }

    fn range(&self) -> String {
        let end = |bound: Bound, closed, open| {
            format!("{} {}", if bound.exclusive { open } else { closed }, bound.value)
        };
        let mut limits: Vec<String> = match (self.min, self.max) {
            (Some(min), Some(max)) if !min.exclusive && !max.exclusive => {
                vec![format!("from {} to {}", min.value, max.value)]
            }
            (min, max) => {
                let ends = [
                    min.map(|min| end(min, "no less than", "above")),
                    max.map(|max| end(max, "no more than", "below")),
                ];
                ends.into_iter().flatten().collect()
            }
        };
        limits.extend(self.multiple_of.map(|step| format!("divisible by {step}")));
        if limits.is_empty() { String::new() } else { format!(" {}", limits.join(" and ")) }
    }
}

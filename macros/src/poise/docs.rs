//! Doc comments as poise reads them, since what it reads is what Discord shows.

use crate::description::doc_value;
use crate::errors::Errors;
use crate::syntax::{string_of, take_attributes};
use proc_macro2::TokenStream;
use quote::ToTokens;
use selfknow_common::rules;
use syn::Attribute;

pub(super) struct Docs {
    /// The literal lines, trimmed. A backslash at the end of one joins it to the next.
    pub(super) text: String,
    /// What to underline when the text is at fault; empty if there is no comment.
    pub(super) source: TokenStream,
    /// Whether there is a line such as `#[doc = concat!(..)]`, which poise passes over.
    pub(super) has_expression: bool,
}

impl Docs {
    pub(super) fn read(attributes: &[Attribute]) -> Self {
        let values = attributes.iter().filter_map(doc_value);
        let lines = values.clone().filter_map(string_of).map(|line| format!("{}\n", line.trim()));
        let first = attributes.iter().find(|attribute| doc_value(attribute).is_some());
        Self {
            text: lines.collect::<String>().trim().replace("\\\n", ""),
            source: first.to_token_stream(),
            has_expression: values.clone().any(|value| string_of(value).is_none()),
        }
    }

    pub(super) fn take(attributes: &mut Vec<Attribute>) -> Self {
        Self::read(&take_attributes(attributes, |attribute| doc_value(attribute).is_some()))
    }

    /// The first paragraph on one line, and the rest.
    pub(super) fn split(&self) -> (String, &str) {
        let (summary, detail) = self.text.split_once("\n\n").unwrap_or((&self.text, ""));
        (summary.replace('\n', " "), detail)
    }

    /// Says whether all is well. `short` applies Discord's limit on the summary.
    pub(super) fn check(
        &self,
        subject: &str,
        name: &str,
        short: bool,
        item: impl ToTokens,
        errors: &mut Errors,
    ) -> bool {
        let (summary, _) = self.split();
        if self.source.is_empty() {
            errors.add(
                item,
                format!(
                    "{subject} has no description; add a `///` comment above it that says what it \
                     is for"
                ),
            );
            return false;
        }
        let fault = if summary.is_empty() && self.has_expression {
            Some(format!(
                "poise reads only literal text, so {subject} has no description; write it as a \
                 `///` comment"
            ))
        } else {
            rules::description_fault(&subject, &summary, &[name])
                .or_else(|| rules::summary_length_fault(&subject, &summary).filter(|_| short))
        };
        errors.check(&self.source, fault)
    }
}

//! Reads a description from doc comments, and checks it.

use crate::errors::Errors;
use crate::syntax::{bare_expr, string_of};
use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use selfknow_common::rules;
use syn::spanned::Spanned;
use syn::{Attribute, Expr, Meta};

/// The lines of a description: literals, or expressions that only the compiler can evaluate.
pub(crate) struct Description {
    lines: Vec<Expr>,
    /// The whole text, if it is made of literals alone.
    text: Option<String>,
    source: Source,
}

/// What to underline when the text is at fault.
pub(crate) enum Source {
    Absent,
    /// The `#` and the brackets of the first attribute.
    Attribute(Span, Span),
    Option(TokenStream),
}

impl ToTokens for Source {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        match self {
            Self::Absent => {}
            Self::Attribute(start, end) => {
                tokens.extend([*start, *end].map(|span| quote_spanned!(span=> .)));
            }
            Self::Option(value) => value.to_tokens(tokens),
        }
    }
}

/// What is being described, and what its description must keep to.
pub(crate) struct Subject<'a> {
    /// Such as "command `play`".
    pub(crate) label: String,
    pub(crate) names: &'a [&'a str],
    /// Whether Discord's limit on the summary applies.
    pub(crate) short: bool,
}

pub(crate) fn doc_value(attribute: &Attribute) -> Option<&Expr> {
    match &attribute.meta {
        Meta::NameValue(doc) if doc.path.is_ident("doc") => Some(&doc.value),
        _ => None,
    }
}

impl Description {
    fn new(lines: Vec<Expr>, source: Source) -> Self {
        let texts = lines.iter().map(|line| string_of(line).map(strip_block_stars));
        let text = texts.collect::<Option<Vec<_>>>().map(|texts| texts.join("\n"));
        Self { lines, text, source }
    }

    pub(crate) fn read(attributes: &[Attribute]) -> Self {
        let (mut lines, mut source) = (Vec::new(), Source::Absent);
        for attribute in attributes {
            let Some(line) = doc_value(attribute) else { continue };
            if lines.is_empty() {
                source = Source::Attribute(
                    attribute.pound_token.span,
                    attribute.bracket_token.span.join(),
                );
            }
            lines.push(line.clone());
        }
        Self::new(lines, source)
    }

    /// Reads an item's description, and removes `#[doc = CONSTANT]`, which rustc would refuse.
    pub(crate) fn of_item(attributes: &mut Vec<Attribute>, given: Option<&Expr>) -> Self {
        let description = match given {
            Some(given) => Self::new(vec![given.clone()], Source::Option(given.to_token_stream())),
            None => Self::read(attributes),
        };
        attributes.retain(|attribute| {
            doc_value(attribute)
                .is_none_or(|value| matches!(bare_expr(value), Expr::Lit(_) | Expr::Macro(_)))
        });
        description
    }

    pub(crate) fn is_absent(&self) -> bool {
        self.lines.is_empty()
    }

    pub(crate) fn text(&self) -> Option<&str> {
        self.text.as_deref()
    }

    pub(crate) fn source(&self) -> &Source {
        &self.source
    }

    /// Reports what is wrong with a literal text. For any other, returns const assertions.
    pub(crate) fn check(
        &self,
        subject: &Subject,
        item: impl ToTokens,
        errors: &mut Errors,
    ) -> TokenStream {
        let label = &subject.label;
        if self.is_absent() {
            errors.add(
                item,
                format!(
                    "{label} has no description; add a `///` comment above it that says what it \
                     is for"
                ),
            );
        } else if let Some(text) = self.text() {
            let (summary, _) = rules::split_description(text);
            let fault = rules::description_fault(label, &summary, subject.names)
                .or_else(|| rules::summary_length_fault(label, &summary).filter(|_| subject.short));
            errors.check(&self.source, fault);
        } else {
            return self.assertions(subject);
        }
        TokenStream::new()
    }

    fn assertions(&self, Subject { label, short, .. }: &Subject) -> TokenStream {
        let blank = format!("the description of {label} is blank; say what it is for");
        let long = format!(
            "the summary of {label} is over {} characters, which Discord refuses; shorten it, or \
             move the rest below a blank line",
            rules::MAX_SUMMARY
        );
        let span = self.lines.iter().find(|line| string_of(line).is_none()).span();
        let max = if *short { rules::MAX_SUMMARY } else { usize::MAX };
        let blank = quote_spanned!(span=> ::core::panic!("{}", #blank));
        let long = quote_spanned!(span=> ::core::panic!("{}", #long));
        quote! {
            const _: () = match __sk::summary_length(#self) {
                0 => #blank,
                1..=#max => {}
                _ => #long,
            };
        }
    }
}

impl ToTokens for Description {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        let lines = &self.lines;
        tokens.extend(match self.text() {
            Some(text) => quote!(&[#text]),
            None => quote!(&[#(#lines),*]),
        });
    }
}

/// Removes the column of stars that runs down a `/** .. */` comment.
fn strip_block_stars(text: String) -> String {
    if !text.contains('\n') {
        return text;
    }
    let mut later = text.lines().skip(1).filter(|line| !line.trim().is_empty()).peekable();
    let starred = |line: &str| line.starts_with([' ', '\t']) && line.trim_start().starts_with('*');
    if later.peek().is_none() || !later.all(starred) {
        return text;
    }
    let lines = text.lines().map(|line| line.trim_start().strip_prefix('*').unwrap_or(line));
    lines.collect::<Vec<_>>().join("\n")
}

//! Reads `#[example(..)]`. The runtime holds it to the parameters.

use crate::errors::Errors;
use crate::syntax::take_attributes;
use proc_macro2::{Delimiter, Span, TokenStream, TokenTree};
use syn::{Attribute, Lit, LitStr};

pub(crate) struct Example {
    pub(crate) text: String,
    pub(crate) span: Span,
}

pub(crate) fn take(attributes: &mut Vec<Attribute>, errors: &mut Errors) -> Vec<Example> {
    let read = |attribute: Attribute| {
        let example = match attribute.parse_args() {
            Ok(TokenTree::Group(object)) if object.delimiter() == Delimiter::Brace => {
                Some(Example { span: object.span(), text: json(TokenTree::Group(object).into()) })
            }
            _ => attribute
                .parse_args()
                .ok()
                .map(|it: LitStr| Example { text: it.value(), span: it.span() }),
        };
        if example.is_none() {
            errors.add(
                &attribute,
                "write an example as `#[example(\"/play blue train\")]` or, for a tool, \
                 `#[example({\"query\": \"naima\"})]`",
            );
        }
        example
    };
    take_attributes(attributes, |it| it.path().is_ident("example"))
        .into_iter()
        .filter_map(read)
        .collect()
}

/// Printing the tokens would give Rust's escapes, and a gap after a minus.
fn json(tokens: TokenStream) -> String {
    let escaped = |c| match c {
        '"' | '\\' => format!("\\{c}"),
        '\n' => "\\n".to_owned(),
        ..' ' => format!("\\u{:04x}", u32::from(c)),
        _ => c.to_string(),
    };
    let text = |token| match token {
        TokenTree::Group(group) => match group.delimiter() {
            Delimiter::Brace => format!("{{{}}}", json(group.stream())),
            Delimiter::Bracket => format!("[{}]", json(group.stream())),
            Delimiter::Parenthesis => group.to_string(),
            Delimiter::None => json(group.stream()),
        },
        TokenTree::Punct(mark) if matches!(mark.as_char(), ':' | ',') => format!("{mark} "),
        TokenTree::Literal(literal) => match Lit::new(literal.clone()) {
            Lit::Str(text) => {
                format!("\"{}\"", text.value().chars().map(escaped).collect::<String>())
            }
            _ => literal.to_string(),
        },
        other => other.to_string(),
    };
    let joined: String = tokens.into_iter().map(text).collect();
    joined.trim_end_matches(", ").to_owned()
}

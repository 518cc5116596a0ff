//! Sorts the attribute's arguments into ours and poise's. Only poise judges its own.

use crate::errors::Errors;
use crate::options::{Macro, Options};
use crate::syntax::{bare_expr, string_of};
use proc_macro2::{TokenStream, TokenTree};
use quote::quote;
use syn::spanned::Spanned;
use syn::{Expr, ExprLit, Lit, LitStr, Meta};

const OURS: [&str; 3] = ["crate", "group", "keywords"];

#[derive(Default)]
pub(super) struct Arguments {
    pub(super) ours: Options,
    /// poise's, as they were written.
    pub(super) forwarded: Vec<TokenStream>,
    pub(super) rename: Option<LitStr>,
    pub(super) is_slash: bool,
    pub(super) has_subcommands: bool,
    pub(super) has_custom_data: bool,
}

impl Arguments {
    pub(super) fn parse(tokens: TokenStream, errors: &mut Errors) -> Self {
        let (mut arguments, mut ours) = (Self::default(), TokenStream::new());
        let tokens: Vec<TokenTree> = tokens.into_iter().collect();
        let is_comma =
            |token: &TokenTree| matches!(token, TokenTree::Punct(p) if p.as_char() == ',');
        for argument in tokens.split(is_comma) {
            let Some(key) = argument.first().map(ToString::to_string) else { continue };
            let argument: TokenStream = argument.iter().cloned().collect();
            if OURS.contains(&key.as_str()) {
                ours.extend(quote!(#argument,));
                continue;
            }
            match (key.as_str(), syn::parse2::<Meta>(argument.clone())) {
                ("slash_command", Ok(meta)) => arguments.is_slash = is_on(&meta),
                ("rename", Ok(meta)) => arguments.rename = assigned_text(&meta),
                ("subcommands", Ok(Meta::List(list))) => {
                    arguments.has_subcommands = !list.tokens.is_empty();
                }
                ("custom_data", _) => arguments.has_custom_data = true,
                _ => {}
            }
            arguments.forwarded.push(argument);
        }
        Self { ours: Options::parse(ours, Macro::Command, errors), ..arguments }
    }
}

/// The text of `key = "text"`.
pub(super) fn assigned_text(meta: &Meta) -> Option<LitStr> {
    let value = &meta.require_name_value().ok()?.value;
    Some(LitStr::new(&string_of(value)?, value.span()))
}

/// poise takes `flag`, `flag = true` and `flag = "true"`.
fn is_on(meta: &Meta) -> bool {
    let Meta::NameValue(flag) = meta else { return true };
    match bare_expr(&flag.value) {
        Expr::Lit(ExprLit { lit: Lit::Bool(on), .. }) => on.value,
        value => string_of(value).is_some_and(|text| text == "true"),
    }
}

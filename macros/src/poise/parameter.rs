//! Turns a parameter's `///` into poise's `#[description]`, and checks what Discord will be told.

use super::arguments::assigned_text;
use super::docs::Docs;
use crate::errors::Errors;
use crate::syntax::{argument_of, option_of, type_name};
use quote::ToTokens;
use selfknow_common::rules;
use syn::ext::IdentExt;
use syn::punctuated::Punctuated;
use syn::{Attribute, FnArg, Lit, Pat, PatType, Token, parse_quote};

/// What poise does not keep of a parameter, besides its place in the function.
pub(super) struct Parameter {
    pub(super) name: String,
    /// The doc comment beyond the description.
    pub(super) detail: String,
    /// The names of its `ParamKind` and its `Spelling` in a text command.
    pub(super) kind: &'static str,
    pub(super) spelling: &'static str,
}

impl Parameter {
    /// `registered` says whether it becomes an option of a slash command. `None` for what poise
    /// will refuse in its own words.
    pub(super) fn read(input: &mut FnArg, registered: bool, errors: &mut Errors) -> Option<Self> {
        let FnArg::Typed(input) = input else { return None };
        let comment = Docs::take(&mut input.attrs);
        let find = |key: &str| input.attrs.iter().find(|attribute| attribute.path().is_ident(key));
        let (name, spelled) = match (find("rename"), &*input.pat) {
            (Some(rename), _) => (assigned_text(&rename.meta)?.value(), rename.to_token_stream()),
            (None, Pat::Ident(plain)) => {
                (plain.ident.unraw().to_string(), plain.ident.to_token_stream())
            }
            _ => return None,
        };
        let subject = format!("parameter `{name}`");
        let given = match find("description") {
            Some(given) => Some(assigned_text(&given.meta)?),
            None => None,
        };
        if registered {
            errors.check(&spelled, rules::discord_word_fault(&name));
            find("choices").inspect(|choices| check_choices(choices, &subject, errors));
            match &given {
                Some(given) => {
                    let text = given.value();
                    let fault = rules::description_fault(&subject, text.trim(), &[&name])
                        .or_else(|| rules::summary_length_fault(&subject, &text));
                    errors.check(given, fault)
                }
                None => comment.check(&subject, &name, true, &input.pat, errors),
            };
        }
        let (summary, detail) = comment.split();
        if given.is_none() && !summary.is_empty() {
            input.attrs.push(parse_quote!(#[description = #summary]));
        }
        let detail = if given.is_some() { &comment.text } else { detail }.to_owned();
        let (kind, spelling) = typed(input);
        Some(Self { name, detail, kind, spelling })
    }
}

/// poise too knows `Option` and `Vec` by their names.
fn typed(input: &PatType) -> (&'static str, &'static str) {
    let has = |key: &str| input.attrs.iter().any(|attribute| attribute.path().is_ident(key));
    let items = argument_of(&input.ty, "Vec");
    let name = type_name(items.or(option_of(&input.ty)).unwrap_or(&input.ty)).unwrap_or_default();
    let kind = match name.as_str() {
        "u8" | "u16" | "u32" | "u64" | "usize" | "i8" | "i16" | "i32" | "i64" | "isize" => {
            "Integer"
        }
        "f32" | "f64" => "Number",
        "bool" => "Boolean",
        "User" | "UserId" | "Member" => "User",
        "Channel" | "ChannelId" | "GuildChannel" => "Channel",
        "Role" | "RoleId" => "Role",
        "Attachment" => "File",
        _ => "Text",
    };
    let spelling = match name.as_str() {
        _ if has("rest") => "Rest",
        _ if has("flag") => "Flag",
        _ if has("lazy") => "Lazy",
        _ if items.is_some() => "Many",
        "KeyValueArgs" => "Pairs",
        "CodeBlock" => "Code",
        _ => "Word",
    };
    (kind, spelling)
}

fn check_choices(attribute: &Attribute, subject: &str, errors: &mut Errors) {
    let Ok(choices) = attribute.parse_args_with(Punctuated::<Lit, Token![,]>::parse_terminated)
    else {
        return;
    };
    errors.check(attribute, rules::count_fault(&subject, choices.len(), "choices"));
    for choice in &choices {
        if let Lit::Str(text) = choice {
            errors.check(text, rules::choice_fault(&text.value()));
        }
    }
}

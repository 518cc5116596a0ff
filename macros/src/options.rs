//! Parses what stands between the parentheses of an attribute.

use crate::errors::Errors;
use crate::example::Example;
use crate::guards::{Button, Cooldown, Millis, millis};
use proc_macro2::{TokenStream, TokenTree};
use quote::quote;
use selfknow_common::rules;
use syn::ext::IdentExt;
use syn::parse::{Parse, ParseStream, Parser};
use syn::{Expr, Ident, LitStr, Path, Token, Type};

/// Which attribute is being expanded.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Macro {
    Command,
    Tool,
    Attachment,
    Group,
    Handlers,
}

const RESTRICTIONS: &[&str] =
    &["guild_only", "dm_only", "owner_only", "requires", "roles", "check", "async_check", "hidden"];
const GUARDS: &[&str] = &["confirm", "cooldown", "timeout"];
pub(crate) const TOOL_OPTIONS: &[&str] =
    &["agents", "read_only", "destructive", "no_receipt", "toolbox"];

impl Macro {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Command => "command",
            Self::Tool => "tool",
            Self::Attachment => "attachment",
            Self::Group => "group",
            Self::Handlers => "handlers",
        }
    }

    fn options(self) -> Vec<&'static str> {
        let own: &[&[&str]] = match self {
            Self::Command => &[
                &["group", "aliases", "keywords", "blocking", "buttons", "tool"],
                TOOL_OPTIONS,
                GUARDS,
            ],
            Self::Tool => &[&["group", "keywords", "blocking", "buttons"], TOOL_OPTIONS, GUARDS],
            Self::Attachment => {
                &[&["group", "mime", "extensions", "passes_on", "cooldown", "timeout"]]
            }
            Self::Group => &[&["keywords"], GUARDS],
            Self::Handlers => return vec!["crate"],
        };
        [&["name", "description"], &own.concat()[..], RESTRICTIONS, &["crate"]].concat()
    }
}

pub(crate) struct Check {
    pub(crate) function: Expr,
    pub(crate) description: LitStr,
    pub(crate) is_async: bool,
}

#[derive(Default)]
pub(crate) struct Options {
    /// The name of each option given, for flags and for pointing at.
    given: Vec<Ident>,
    /// Whether an option was not understood, so that its absence proves nothing.
    pub(crate) damaged: bool,
    pub(crate) name: Option<LitStr>,
    pub(crate) description: Option<Expr>,
    pub(crate) group: Option<Type>,
    pub(crate) krate: Option<Path>,
    pub(crate) tool_name: Option<LitStr>,
    pub(crate) permissions: u64,
    pub(crate) checks: Vec<Check>,
    pub(crate) cooldowns: Vec<Cooldown>,
    pub(crate) timeout: Option<Millis>,
    pub(crate) buttons: Vec<Button>,
    /// From the `#[example]` attributes below.
    pub(crate) examples: Vec<Example>,
    lists: Vec<(String, Vec<LitStr>)>,
}

impl Options {
    pub(crate) fn parse(tokens: TokenStream, of: Macro, errors: &mut Errors) -> Self {
        let mut options = Self::default();
        // Each option is parsed alone, so that a broken one does not hide the next.
        let tokens: Vec<TokenTree> = tokens.into_iter().collect();
        let is_comma =
            |token: &TokenTree| matches!(token, TokenTree::Punct(p) if p.as_char() == ',');
        for option in tokens.split(is_comma).filter(|option| !option.is_empty()) {
            let parser = |input: ParseStream| options.parse_one(input, of, errors);
            let parsed = parser.parse2(option.iter().cloned().collect());
            options.damaged |= errors.keep(parsed).is_none();
        }
        if let (Some(_), Some(dm_only)) = (options.flag("guild_only"), options.flag("dm_only")) {
            errors.add(dm_only, "`guild_only` with `dm_only` leaves nowhere to run; remove one");
        }
        if let (Some(_), Some(destructive)) =
            (options.flag("read_only"), options.flag("destructive"))
        {
            errors.add(
                destructive,
                "a tool cannot be both `read_only` and `destructive`; remove one",
            );
        }
        options
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.given.is_empty() && self.examples.is_empty()
    }

    pub(crate) fn flag(&self, name: &str) -> Option<&Ident> {
        self.given.iter().find(|given| *given == name)
    }

    pub(crate) fn list(&self, name: &str) -> &[LitStr] {
        self.lists.iter().find(|(given, _)| given == name).map_or(&[], |(_, list)| list)
    }

    /// The path of the runtime's hidden module.
    pub(crate) fn runtime(&self) -> TokenStream {
        match &self.krate {
            Some(path) => quote!(#path::__private),
            None => quote!(::selfknow::__private),
        }
    }

    fn parse_one(&mut self, input: ParseStream, of: Macro, errors: &mut Errors) -> syn::Result<()> {
        let key = Ident::parse_any(input).map_err(|error| {
            syn::Error::new(
                error.span(),
                "expected an option, such as `name = \"..\"` or `guild_only`",
            )
        })?;
        let name = key.to_string();
        let known = of.options();
        if !known.contains(&name.as_str()) {
            let mend = match rules::nearest(&name, known.iter().copied()) {
                Some(nearest) => format!("did you mean `{nearest}`?"),
                None => format!("the options are `{}`", known.join("`, `")),
            };
            return Err(syn::Error::new(
                key.span(),
                format!("`#[{}]` has no option `{name}`; {mend}", of.name()),
            ));
        }
        if self.flag(&name).is_some() && !name.ends_with("check") && name != "cooldown" {
            return Err(syn::Error::new(key.span(), format!("`{name}` is given twice; keep one")));
        }
        self.given.push(key.clone());
        match self.parse_value(&name, input, errors) {
            Ok(()) if input.is_empty() => Ok(()),
            _ => Err(syn::Error::new(key.span(), format!("write this option as {}", usage(&name)))),
        }
    }

    fn parse_value(
        &mut self,
        name: &str,
        input: ParseStream,
        errors: &mut Errors,
    ) -> syn::Result<()> {
        match name {
            "name" => self.name = Some(assigned(input)?),
            "description" => self.description = Some(assigned(input)?),
            "group" => self.group = Some(assigned(input)?),
            "crate" => self.krate = Some(assigned(input)?),
            "tool" if !input.is_empty() => self.tool_name = Some(assigned(input)?),
            "aliases" | "keywords" | "roles" | "agents" | "mime" | "extensions" => {
                self.lists.push((name.to_owned(), listed(input)?));
            }
            "cooldown" => self.cooldowns.push(Cooldown::parse(input, errors)?),
            "timeout" => self.timeout = Some(millis(&assigned(input)?, errors)),
            "buttons" => self.buttons = listed(input)?,
            "requires" => {
                for permission in listed::<Ident>(input)? {
                    match rules::permission_bit(&permission.to_string()) {
                        Ok(bit) => self.permissions |= bit,
                        Err(message) => errors.add(permission, message),
                    }
                }
            }
            "check" | "async_check" => {
                let [function, description] =
                    listed::<Expr>(input)?.try_into().map_err(|_| input.error(""))?;
                let description: LitStr = syn::parse2(quote!(#description))?;
                let (summary, _) = rules::split_description(&description.value());
                errors.check(&description, rules::description_fault(&"this check", &summary, &[]));
                self.checks.push(Check { function, description, is_async: name == "async_check" });
            }
            _ => {}
        }
        Ok(())
    }
}

fn assigned<T: Parse>(input: ParseStream) -> syn::Result<T> {
    input.parse::<Token![=]>()?;
    input.parse()
}

fn listed<T: Parse>(input: ParseStream) -> syn::Result<Vec<T>> {
    let list;
    syn::parenthesized!(list in input);
    let items: Vec<T> = list.parse_terminated(T::parse, Token![,])?.into_iter().collect();
    if items.is_empty() { Err(list.error("")) } else { Ok(items) }
}

fn usage(option: &str) -> String {
    let form = match option {
        "name" | "description" => " = \"..\"",
        "group" => " = Music",
        "crate" => " = path::to::selfknow",
        "tool" => "` or `tool = \"name_for_models\"",
        "cooldown" => "(2, \"1h\")` or `cooldown(2, \"1h\", per = server)",
        "timeout" => " = \"10s\"",
        "buttons" => "(\"Skip\" = \"/skip\", \"Louder\" = \"/volume 80\")",
        "requires" => "(KICK_MEMBERS, BAN_MEMBERS)",
        "check" | "async_check" => "(function, \"who may use it\")",
        "mime" => "(\"application/pdf\", \"image/*\")",
        "aliases" | "keywords" | "roles" | "agents" | "extensions" => "(\"one\", \"another\")",
        _ => return format!("`{option}`, with no value"),
    };
    format!("`{option}{form}`")
}

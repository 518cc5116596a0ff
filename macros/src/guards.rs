//! The values of the options `cooldown`, `timeout` and `buttons`.

use crate::errors::Errors;
use selfknow_common::time;
use syn::parse::{Parse, ParseStream};
use syn::{Ident, LitInt, LitStr, Token};

pub(crate) type Millis = u64;

/// Each word, with the runtime's variant for it.
const SHARERS: [(&str, &str); 4] =
    [("person", "Person"), ("server", "Server"), ("channel", "Channel"), ("everyone", "Everyone")];

pub(crate) struct Cooldown {
    pub(crate) times: u32,
    pub(crate) period: Millis,
    pub(crate) per: &'static str,
}

impl Cooldown {
    pub(crate) fn parse(input: ParseStream, errors: &mut Errors) -> syn::Result<Self> {
        let list;
        syn::parenthesized!(list in input);
        let (count, _, period): (LitInt, Token![,], LitStr) =
            (list.parse()?, list.parse()?, list.parse()?);
        let times = count.base10_parse().unwrap_or(0);
        errors.check(
            &count,
            (times == 0)
                .then(|| format!("a cooldown allows from 1 to {} calls; change this", u32::MAX)),
        );
        let mut cooldown = Self { times, period: millis(&period, errors), per: SHARERS[0].1 };
        if list.parse::<Option<Token![,]>>()?.is_some() && !list.is_empty() {
            let (key, _, word): (Ident, Token![=], Ident) =
                (list.parse()?, list.parse()?, list.parse()?);
            list.parse::<Option<Token![,]>>()?;
            match SHARERS.iter().find(|(known, _)| word == known) {
                _ if key != "per" => return Err(list.error("")),
                Some((_, per)) => cooldown.per = per,
                None => errors.add(word, "a count is kept for each `person`, `server` or `channel`, or for `everyone`; write one of those"),
            }
        }
        if list.is_empty() { Ok(cooldown) } else { Err(list.error("")) }
    }
}

pub(crate) fn millis(text: &LitStr, errors: &mut Errors) -> Millis {
    let parsed = time::parse(&text.value());
    errors.check(text, parsed.clone().err());
    parsed.unwrap_or_default().as_millis() as Millis
}

pub(crate) struct Button {
    pub(crate) label: LitStr,
    pub(crate) command: LitStr,
}

impl Parse for Button {
    fn parse(input: ParseStream) -> syn::Result<Self> {
        let (label, _, command): (_, Token![=], _) =
            (input.parse()?, input.parse()?, input.parse()?);
        Ok(Self { label, command })
    }
}

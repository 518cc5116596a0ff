//! What there is to say of one parameter.

use crate::entry::param::{Ends, Offered, Param, ParamKind, plain};
use crate::entry::usage::Spelling;
use crate::entry::{Entry, EntryKind};
use crate::text::language::{Language, say, say_n};
use crate::text::{inert, sentence};

pub(super) struct ParamText {
    /// Such as "whole number", "1 to 20" and "optional".
    pub(super) facts: Vec<String>,
    /// One line of Markdown.
    pub(super) description: String,
    /// Each value, with its meaning if it has one.
    pub(super) choices: Vec<(String, Option<String>)>,
}

impl ParamText {
    pub(super) fn new(entry: &Entry, param: &Param) -> Self {
        let (language, is_typed) = (entry.language(), entry.kind == EntryKind::Command);
        let choice = |value| {
            let meaning = param.offered(value).map(Offered::meaning).filter(|it| !it.is_empty());
            (plain(value), meaning.map(|it| it.trim_end_matches(['.', '。']).to_owned()))
        };
        let choices: Vec<_> = param.choices().into_iter().map(choice).collect();
        let default = param.default_value().map(|default| match plain(default) {
            shown if shown.trim().is_empty() => say!(language, "empty by default"),
            shown => say!(language, "default {value}", value = inert(&shown)),
        });
        let facts = [
            (choices.is_empty() && param.spelling != Spelling::Unknown)
                .then(|| type_name(language, param)),
            (param.rest && is_typed).then(|| say!(language, "the rest of the line")),
            range(language, param.range),
            length(language, param),
            default.or_else(|| (!param.required).then(|| say!(language, "optional"))),
        ];
        let description = followed(inert(&param.summary), &param.detail);
        Self { facts: facts.into_iter().flatten().collect(), description, choices }
    }
}

/// The text and one more sentence, on one line.
pub(super) fn followed(text: String, more: &str) -> String {
    match inert(more) {
        more if more.is_empty() => text,
        more => format!("{} {more}", sentence(&text)).trim_start().to_owned(),
    }
}

fn type_name(language: &Language, param: &Param) -> String {
    match param.kind {
        _ if param.spelling == Spelling::Code => say!(language, "code block"),
        _ if param.spelling == Spelling::Pairs => say!(language, "`name=value` pairs"),
        _ if param.spelling == Spelling::Flag => say!(language, "type this word to turn it on"),
        _ if param.spelling == Spelling::Many => say!(language, "list"),
        ParamKind::Json if param.is_list() => say!(language, "list"),
        ParamKind::Json => "JSON".to_owned(),
        ParamKind::Text => say!(language, "text"),
        ParamKind::Integer => say!(language, "whole number"),
        ParamKind::Number => say!(language, "number"),
        ParamKind::Boolean => say!(language, "true or false"),
        ParamKind::User => say!(language, "user"),
        ParamKind::Channel => say!(language, "channel"),
        ParamKind::Role => say!(language, "role"),
        ParamKind::File => say!(language, "file"),
    }
}

fn range(language: &Language, ends: Ends) -> Option<String> {
    match ends {
        (Some(min), Some(max)) => Some(say!(language, "{min} to {max}", min, max)),
        (Some(min), None) => Some(say!(language, "at least {min}", min)),
        (None, max) => max.map(|max| say!(language, "at most {max}", max)),
    }
}

fn length(language: &Language, param: &Param) -> Option<String> {
    let (range, last) = (range(language, param.length)?, param.length.1.or(param.length.0)?);
    Some(match param.is_list() {
        true => say_n!(language, "{range} item", "{range} items", last, range),
        false => say_n!(language, "{range} character", "{range} characters", last, range),
    })
}

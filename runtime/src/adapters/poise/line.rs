//! Writes a model's arguments as poise reads them, or refuses where poise might read them otherwise.

use super::text_form::{Knowledge, TextForm};
use crate::entry::param::plain;
use crate::entry::usage::Spelling;
use crate::{Param, ParamKind};
use serde_json::Value;

const FENCE: &str = "```";

/// The text after the command's name, and any other to try if poise cannot read that.
pub(super) fn spellings(form: &TextForm, arguments: &Value) -> Result<Vec<String>, String> {
    let params: Vec<&Param> = form.params.iter().filter(|it| it.kind != ParamKind::File).collect();
    let pieces = params.iter().map(|param| piece(param, &arguments[&param.name]));
    let mut pieces = pieces.collect::<Result<Vec<String>, _>>()?;
    let joined = |pieces: &[String]| {
        pieces.iter().filter(|it| !it.is_empty()).cloned().collect::<Vec<_>>().join(" ")
    };
    let mut lines = vec![joined(&pieces)];
    // It may be `#[rest]`, which would keep the quotes.
    if let (Knowledge::Order, Some(last)) = (form.knowledge, params.last())
        && let Some(text) = arguments[&last.name].as_str().filter(|it| !it.trim().is_empty())
    {
        if !is_safe_bare(last, text) {
            return Err(format!("poise might drop the quotes or backslashes in `{}`", last.name));
        }
        pieces[params.len() - 1] = text.to_owned();
        lines.insert(0, joined(&pieces));
        lines.dedup();
    }
    let typed: Vec<(&Param, &str)> =
        params.into_iter().zip(pieces.iter().map(String::as_str)).collect();
    match (0..typed.len()).find(|at| is_ambiguous(typed[*at], &typed[at + 1..], form.knowledge)) {
        Some(at) => Err(format!("`{}` could be mixed up with what follows it", typed[at].0.name)),
        None => Ok(lines),
    }
}

/// Whether the text arrives as it is, or not at all, whether or not its parameter is `#[rest]`.
fn is_safe_bare(param: &Param, text: &str) -> bool {
    if !text.contains(['"', '\\']) {
        return true;
    }
    // poise refuses a second word, unless the parameter is a list, which is never required.
    let (mut is_quoted, mut is_escaped) = (false, false);
    let has_second_word = text.trim().chars().any(|c| {
        match c {
            _ if std::mem::take(&mut is_escaped) => {}
            '"' => is_quoted = !is_quoted,
            '\\' => is_escaped = true,
            _ => return c.is_whitespace() && !is_quoted,
        }
        false
    });
    has_second_word && param.required
}

/// Empty for what is left out.
fn piece(param: &Param, value: &Value) -> Result<String, String> {
    let items = || value.as_array().into_iter().flatten().map(plain);
    Ok(match param.spelling {
        _ if value.is_null() => String::new(),
        Spelling::Word | Spelling::Lazy | Spelling::Unknown => word(&plain(value)),
        Spelling::Rest => plain(value).trim().to_owned(),
        Spelling::Flag => {
            if *value == true {
                param.name.clone()
            } else {
                String::new()
            }
        }
        Spelling::Many => items().map(|item| word(&item)).collect::<Vec<_>>().join(" "),
        Spelling::Pairs => {
            let pair = |item: String| {
                item.split_once('=').map(|(name, it)| [key(name), word(it)].join("="))
            };
            let pairs: Option<Vec<String>> = items().map(pair).collect();
            pairs
                .ok_or_else(|| format!("an item of `{}` is not `name=value`", param.name))?
                .join(" ")
        }
        Spelling::Code => {
            let code = plain(value);
            match code.trim().strip_prefix(FENCE).and_then(|it| it.strip_suffix(FENCE)) {
                Some(inside) if !inside.contains(FENCE) => code.trim().to_owned(),
                _ if code.contains(FENCE) => {
                    return Err(format!("`{}` holds a code fence", param.name));
                }
                _ => format!("{FENCE}\n{code}\n{FENCE}"),
            }
        }
    })
}

fn word(text: &str) -> String {
    let is_plain =
        !text.is_empty() && !text.contains(|c: char| c.is_whitespace() || "\"\\".contains(c));
    if is_plain { text.to_owned() } else { in_quotes(text) }
}

fn key(text: &str) -> String {
    if text.chars().all(char::is_alphanumeric) { text.to_owned() } else { in_quotes(text) }
}

fn in_quotes(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
}

/// Whether poise could give this parameter a later one's word, or a later one this one's.
fn is_ambiguous(
    (param, own): (&Param, &str),
    later: &[(&Param, &str)],
    knowledge: Knowledge,
) -> bool {
    // poise goes back on a choice that leaves a required parameter with nothing.
    let is_spoken_for = |(param, piece): &(&Param, &str)| {
        let is_one_word = !piece.contains(char::is_whitespace);
        let is_whole = matches!(param.spelling, Spelling::Word | Spelling::Code);
        param.required && (is_one_word || (is_whole && knowledge == Knowledge::OrderAndSpelling))
    };
    if param.spelling == Spelling::Lazy {
        return !own.is_empty()
            && later.iter().any(|(it, _)| !it.required || it.spelling == Spelling::Rest);
    }
    let has_room = own.is_empty() || matches!(param.spelling, Spelling::Many | Spelling::Pairs);
    let mut given = later.iter().filter(|(_, piece)| !piece.is_empty());
    let Some((_, next)) = given.clone().next().filter(|_| has_room) else { return false };
    let first = next.split_whitespace().next().unwrap_or_default().trim_matches('"');
    match param.spelling {
        Spelling::Flag => first.eq_ignore_ascii_case(&param.name),
        Spelling::Pairs => {
            !next.starts_with('`')
                && (first.contains('=') || next.starts_with('"') && next.contains('='))
        }
        Spelling::Code => next.starts_with('`'),
        _ if matches!(param.kind, ParamKind::Integer | ParamKind::Number)
            && first.parse::<f64>().is_err() =>
        {
            false
        }
        _ => !given.all(is_spoken_for),
    }
}

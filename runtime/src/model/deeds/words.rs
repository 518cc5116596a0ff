//! Deeds in members' terms and in their language.

use super::{Deed, Fate};
use crate::access::Scene;
use crate::entry::Entry;
use crate::entry::param::{ParamKind, plain};
use crate::model::deeds::receipt::MARK;
use crate::text::language::say;
use crate::text::{clipped, exposed, inert, one_line};
use serde_json::Value;

/// The characters of one value, of one deed's values, and of a tool's name.
const MAX_VALUE: usize = 40;
const MAX_VALUES: usize = 60;
const MAX_NAME: usize = 40;

/// The deeds that one note names.
const MAX_NAMED: usize = 5;

/// With the restriction that refused it, if that may be told.
type Reason<'a> = (Fate, Option<&'a str>);

/// A note for each reason why changes did not happen, or may not have. `scene` is the person's.
pub(crate) fn notes(deeds: &[Deed], scene: &Scene) -> Vec<String> {
    let (language, standing) = (&scene.catalog.language, deeds.iter().filter(|it| !it.is_mended));
    let mut groups: Vec<(Reason, Vec<String>)> = Vec::new();
    for deed in standing.clone().filter(|it| !matches!(it.fate, Fate::Done | Fate::Waiting)) {
        // Its arguments tell it from the other calls of its tool.
        let has_kin =
            standing.clone().any(|it| it.tool == deed.tool && it.arguments != deed.arguments);
        let named = if has_kin { in_full(deed, scene) } else { name(deed, scene) };
        let named = named.unwrap_or_else(|| say!(language, "an action"));
        let is_repeat = deeds.iter().any(|it| {
            it.fate == Fate::Done && it.tool == deed.tool && it.arguments == deed.arguments
        });
        let named = if is_repeat { say!(language, "{name} again", name = named) } else { named };
        let refusal = scene.tool_status(&deed.tool).and_then(|status| status.unavailable());
        let reason = (deed.fate, refusal.filter(|_| deed.fate == Fate::Refused));
        match groups.iter_mut().find(|(known, _)| *known == reason) {
            Some((_, names)) => names.extend((!names.contains(&named)).then_some(named)),
            None => groups.push((reason, vec![named])),
        }
    }
    let note = |(reason, mut names): (Reason, Vec<String>)| {
        let count = names.split_off(names.len().min(MAX_NAMED)).len();
        names.extend((count > 0).then(|| say!(language, "{count} more", count)));
        let names = language.all_of(&names);
        match reason {
            (Fate::Unknown, _) => {
                say!(language, "Cut short, and may have taken effect: {names}.", names)
            }
            (Fate::Declined, _) => {
                say!(language, "Not done: {names}, because you declined.", names)
            }
            (Fate::Dropped, _) => {
                say!(language, "Not done: {names}, because it was never run.", names)
            }
            (Fate::Refused, Some(reason)) => {
                say!(language, "Not done: {names} ({reason}).", names, reason)
            }
            (Fate::Refused, None) => {
                say!(language, "Not done: {names}, because it was refused.", names)
            }
            _ => say!(language, "Not done: {names}, because it failed.", names),
        }
    };
    groups.into_iter().map(note).collect()
}

/// `None` for a tool that is not spoken of, or that the bot does not have.
fn tool<'a>(deed: &Deed, scene: &'a Scene) -> Option<&'a Entry> {
    scene.tool_status(&deed.tool).filter(|status| status.is_described())?;
    scene.catalog.tool(&deed.tool).map(|tool| &**tool)
}

/// The command that does the same, or else the tool's name as words. Names are seldom translated,
/// so a summary that is stands for one.
pub(super) fn name(deed: &Deed, scene: &Scene) -> Option<String> {
    let tool = tool(deed, scene)?;
    Some(match scene.twin(tool).filter(|(_, status)| status.is_described()) {
        Some((command, _)) => command.label(),
        None if tool.summary != tool.source().summary => {
            inert(&clipped(tool.summary.trim_end_matches(['.', '。']), MAX_NAME))
        }
        None => one_line(&tool.name.replace(['_', '-'], " ")),
    })
}

/// The same with its arguments, in the order of the parameters.
pub(super) fn in_full(deed: &Deed, scene: &Scene) -> Option<String> {
    let (tool, fields, mut text) = (tool(deed, scene)?, deed.fields(), name(deed, scene)?);
    let mut room = MAX_VALUES;
    for param in tool.params() {
        let value = match fields.get(&param.name) {
            None | Some(Value::Null) => continue,
            Some(Value::Bool(value)) => format!("{}:{value}", param.label()),
            Some(Value::Array(items)) if items.iter().all(|it| !it.is_object()) => {
                Vec::from_iter(items.iter().map(plain)).join(", ")
            }
            Some(Value::Array(_) | Value::Object(_)) => "…".to_owned(),
            Some(value) => plain(value),
        };
        let value = one_line(&clipped(&value, MAX_VALUE));
        let Some(left) = room.checked_sub(value.chars().count()) else {
            return Some(text + " …");
        };
        let is_mention = matches!(param.kind, ParamKind::User | ParamKind::Channel);
        text += &if value.is_empty() { value } else { format!(" {}", as_text(&value, is_mention)) };
        room = left;
    }
    Some(text)
}

/// A value is the model's, and so anyone's. It must not format, link, notify or pass for more deeds.
fn as_text(value: &str, may_be_mention: bool) -> String {
    let id =
        value.strip_prefix("<@").or(value.strip_prefix("<#")).and_then(|it| it.strip_suffix('>'));
    // The platform shows this as a name, and a turn's reply allows no pings.
    let is_mention =
        may_be_mention && id.is_some_and(|id| id.bytes().all(|it| it.is_ascii_alphanumeric()));
    let is_plain = value.chars().all(|c| c.is_alphanumeric() || " ,.:%+-'…".contains(c));
    match exposed(&value.replace('`', "'").replace([MARK, '·'], "")) {
        shown if is_mention || (is_plain && shown == value) => value.to_owned(),
        shown if shown.trim().is_empty() => "…".to_owned(),
        shown => format!("`{}`", clipped(&shown, MAX_VALUE)),
    }
}

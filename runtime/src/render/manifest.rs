//! The bot's whole surface as JSON that diffs well.

use super::senses::{self, Voice};
use crate::access::{Scene, Status};
use crate::entry::param::{Param, ParamKind};
use crate::entry::{Entry, EntryKind};
use crate::schema::Nulls;
use crate::text::order::object;
use serde_json::{Value, json};

/// Raised only when a key changes its meaning or goes away.
const VERSION: u32 = 1;

/// `scene` is that of a caller who meets every restriction. Nothing here depends on file names or
/// line numbers, so moving code changes nothing.
pub(crate) fn manifest(scene: &Scene) -> String {
    let entries = |kind| {
        let keyed = scene
            .entries(kind)
            .map(|(entry, status)| (entry.label(), describe(scene, entry, status)));
        object(keyed)
    };
    let catalog = &scene.catalog;
    let groups = catalog.groups.values().map(|group| {
        let described = json!({
            "summary": group.summary,
            "notes": group.notes,
            "keywords": group.keywords,
            "within": group.above,
        });
        (&group.name, lean(described))
    });
    let topics = catalog.topics.iter().filter(|topic| scene.shows_topic(topic)).map(|topic| {
        (&topic.title, lean(json!({ "text": topic.text, "keywords": topic.keywords })))
    });
    let mut manifest = json!({
        "version": VERSION,
        "senses": senses::lines(scene, Voice::ToModel),
        "groups": object(groups),
        "commands": entries(EntryKind::Command),
        "tools": entries(EntryKind::Tool),
        "attachments": entries(EntryKind::Attachment),
        "topics": object(topics),
    });
    manifest.sort_all_objects();
    format!("{manifest:#}\n")
}

fn describe(scene: &Scene, entry: &Entry, status: &Status) -> Value {
    let mut fields = json!({
        "summary": entry.summary,
        "detail": entry.detail,
        "group": entry.group(),
        "keywords": entry.keywords,
        "restrictions": entry.restrictions.iter().map(ToString::to_string).collect::<Value>(),
        "buttons": entry.buttons.iter().map(ToString::to_string).collect::<Value>(),
        "examples": entry.examples().collect::<Value>(),
        "hidden": entry.hidden,
        "switched_off": status.is_off(),
        "handled_elsewhere": entry.handler.is_none(),
    });
    let own = match entry.kind {
        EntryKind::Command => json!({
            "aliases": entry.aliases,
            "invocations": entry.invocations.iter().map(|invocation| invocation.form(&entry.name)).collect::<Value>(),
            "parameters": entry.params().iter().map(parameter).collect::<Value>(),
        }),
        EntryKind::Tool => json!({
            "agents": entry.agents,
            "read_only": entry.read_only,
            "destructive": entry.destructive,
            "no_receipt": !entry.has_receipt,
            "toolbox": entry.toolbox,
            "schema": entry.signature.schema_with(Nulls::Everywhere),
        }),
        EntryKind::Attachment => {
            let values = scene
                .settings
                .kinds
                .get(&entry.name)
                .into_iter()
                .flat_map(|kind| kind.limits.clone());
            let limits = object(entry.params().iter().map(Param::name).zip(values));
            json!({ "mime": entry.mime, "extensions": entry.extensions, "limits": limits })
        }
    };
    if let (Value::Object(fields), Value::Object(own)) = (&mut fields, own) {
        fields.extend(own);
    }
    lean(fields)
}

fn parameter(param: &Param) -> Value {
    let schema = if param.kind == ParamKind::File {
        json!({ "description": param.summary })
    } else {
        param.schema()
    };
    lean(
        json!({ "name": param.name, "kind": param.kind.name(), "required": param.required, "rest": param.rest, "schema": schema }),
    )
}

/// Leaves out the fields that are false or empty.
fn lean(mut object: Value) -> Value {
    if let Value::Object(fields) = &mut object {
        fields.retain(|_, value| {
            *value != false
                && *value != ""
                && value.as_array().is_none_or(|items| !items.is_empty())
        });
    }
    object
}

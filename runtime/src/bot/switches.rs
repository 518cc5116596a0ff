//! The switches in the bot's settings, or in a server's.

use crate::access::switch::Switch;
use crate::catalog::Catalog;
use crate::entry::EntryKind;
use crate::schema::show;
use crate::settings::reader::SettingsReader;
use crate::text::{code, inert, same_name, suggestion};
use crate::value::problem::Code;
use serde_json::Value;
use std::collections::BTreeMap;

/// A reason goes into the prompt, and whoever runs a server may have written it.
const MAX_REASON: usize = 100;

pub(super) fn read(reader: &mut SettingsReader, catalog: &Catalog) -> Vec<Switch> {
    if !reader.section("switches", &["groups", "commands", "tools"]) {
        return Vec::new();
    }
    let of_kind = |kind| Vec::from_iter(catalog.of_kind(kind).iter().map(|it| &*it.name));
    let mut commands = of_kind(EntryKind::Command);
    let parents = commands.iter().flat_map(|it| it.match_indices(' ').map(|(at, _)| &it[..at]));
    commands.extend(parents.collect::<Vec<_>>());
    let groups = catalog.groups.keys().map(String::as_str).collect();
    [
        switches_in(reader, "switches.groups", groups, Switch::group),
        switches_in(reader, "switches.commands", commands, Switch::command),
        switches_in(reader, "switches.tools", of_kind(EntryKind::Tool), Switch::tool),
    ]
    .concat()
}

fn switches_in(
    reader: &mut SettingsReader,
    section: &str,
    names: Vec<&str>,
    switch: fn(&str) -> Switch,
) -> Vec<Switch> {
    let mut off = BTreeMap::new();
    for (given, value, file) in reader.all_in(section) {
        let (key, given) = (code(&format!("{section}.{given}")), given.trim_start_matches('/'));
        let alike = names.iter().filter(|name| same_name(name, given));
        let Some(name) = alike.max_by_key(|name| **name == given) else {
            let mend = suggestion(given, names.iter().copied());
            let mend = mend.unwrap_or_else(|| "check the name".to_owned());
            let message = format!("{key} names nothing that the bot has; {mend}");
            reader.problems.push(file.problem(Code::UnknownName, message));
            continue;
        };
        let word = value.as_str().and_then(|word| crate::schema::truth(word.trim()));
        match (value.as_bool().or(word), value) {
            (Some(true), _) => drop(off.remove(name)),
            (Some(false), _) => drop(off.insert(name, switch(name))),
            (_, Value::Null) => {}
            (_, Value::String(reason)) if reason.chars().count() <= MAX_REASON => {
                off.insert(name, switch(name).because(&inert(reason)));
            }
            _ => {
                // Nobody writes a name here to leave it on.
                off.insert(name, switch(name));
                let message = format!(
                    "{key} must be true, false, or a reason of at most {MAX_REASON} characters, \
                     not {}",
                    show(value)
                );
                reader.problems.push(file.problem(Code::SettingsValue, message));
            }
        }
    }
    off.into_values().collect()
}

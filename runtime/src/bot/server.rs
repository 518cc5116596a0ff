//! One server's settings, laid over the bot's.

use super::blueprint::Blueprint;
use crate::access::switch::Switch;
use crate::catalog::Catalog;
use crate::catalog::edition::Editions;
use crate::entry::EntryKind;
use crate::schema::show;
use crate::settings::Settings;
use crate::settings::reader::SettingsReader;
use crate::settings::resolved::Resolved;
use crate::text::{code, inert, listed, quoted, same_name, suggestion};
use crate::value::problem::{Code, Problems};
use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::sync::Arc;

const KEYS: [&str; 6] =
    ["attachments", "history", "locale", "memory", "short_term_limit", "switches"];

/// A reason goes into the prompt, and whoever runs a server may have written it.
const MAX_REASON: usize = 100;

pub(crate) struct Server {
    pub(super) overrides: Settings,
    pub(super) settings: Arc<Resolved>,
    /// The bot's, and then its own.
    pub(super) switches: Vec<Switch>,
    pub(super) default_edition: Option<usize>,
}

impl Server {
    pub(super) fn new(
        overrides: &Settings,
        blueprint: &Blueprint,
        catalog: &Catalog,
        editions: &Editions,
    ) -> Result<Self, Problems> {
        let resolve = |reader: &mut SettingsReader| {
            let kinds = catalog.of_kind(EntryKind::Attachment);
            Resolved::new(reader, kinds, blueprint.history_account.clone())
        };
        // Read alone, so that what is passed over in the bot's own files is not held against them.
        let mut reader = SettingsReader::new(overrides, &blueprint.own_keys);
        resolve(&mut reader);
        let switches = [blueprint.switches.clone(), switches(&mut reader, catalog)].concat();
        let default_edition = default_edition(&mut reader, editions);
        refuse_unknown_keys(&mut reader);
        Problems::check(
            [reader.problems, reader.warnings]
                .concat()
                .into_iter()
                .map(|it| it.refused())
                .collect(),
        )?;

        let both = blueprint.settings.clone().merge(overrides.clone());
        let settings = Arc::new(resolve(&mut SettingsReader::new(&both, &blueprint.own_keys)));
        Ok(Self { overrides: overrides.clone(), settings, switches, default_edition })
    }
}

/// Reads the key `locale`.
pub(super) fn default_edition(reader: &mut SettingsReader, editions: &Editions) -> Option<usize> {
    let (locale, file) = reader.located(&["locale"], || json!({ "type": "string" }))?;
    let found = editions.find(locale.as_str()?);
    if found.is_none() {
        let known = Vec::from_iter(editions.0.iter().map(|it| code(&it.locale.to_string())));
        let mend = match known.is_empty() {
            true => "give the bot translations, or remove the key".to_owned(),
            false => format!("use {}", listed(&known, "or")),
        };
        let message =
            format!("`locale` is {}, which the bot does not speak; {mend}", show(&locale));
        reader.problems.push(file.problem(Code::SettingsValue, message));
    }
    found
}

fn refuse_unknown_keys(reader: &mut SettingsReader) {
    reader.section("history", &["replies", "reactions", "reply_chain"]);
    reader.section("memory", &["short_term_limit"]);
    reader.section("switches", &["groups", "commands", "tools"]);
    for (key, file) in reader.strangers(&KEYS) {
        let message = match suggestion(key, KEYS) {
            _ if same_name(key, "workspace") => {
                "`workspace` is not a server's to set; remove it".to_owned()
            }
            Some(near) => format!("unknown key {}; {near}", quoted(key)),
            None => format!(
                "unknown key {}; a server may set `{}`, and the keys given to `own_settings`",
                quoted(key),
                KEYS.join("`, `")
            ),
        };
        reader.problems.push(file.problem(Code::SettingsKey, message));
    }
}

fn switches(reader: &mut SettingsReader, catalog: &Catalog) -> Vec<Switch> {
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
            _ => reader.problems.push(file.problem(
                Code::SettingsValue,
                format!(
                    "{key} must be true, false, or a reason of at most {MAX_REASON} characters, \
                     not {}",
                    show(value)
                ),
            )),
        }
    }
    off.into_values().collect()
}

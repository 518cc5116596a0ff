//! One server's settings, laid over the bot's.

use super::blueprint::Blueprint;
use super::switches;
use crate::access::switch::Switch;
use crate::catalog::Catalog;
use crate::catalog::edition::Editions;
use crate::entry::EntryKind;
use crate::schema::show;
use crate::settings::Settings;
use crate::settings::reader::SettingsReader;
use crate::settings::resolved::Resolved;
use crate::text::{code, listed, quoted, same_name, suggestion};
use crate::value::problem::{Code, Problem};
use serde_json::json;
use std::sync::Arc;

const KEYS: [&str; 7] =
    ["attachments", "history", "locale", "memory", "short_term_limit", "switches", "time_zone"];

pub(crate) struct Server {
    pub(super) overrides: Settings,
    pub(super) settings: Arc<Resolved>,
    /// The bot's, and then its own.
    pub(super) switches: Vec<Switch>,
    pub(super) default_edition: Option<usize>,
    /// The keys that are bad or unknown. Each costs only itself.
    pub(super) faults: Vec<Problem>,
    /// The keys that are held to the bot's value.
    pub(super) raised: Vec<Problem>,
}

impl Server {
    pub(super) fn new(
        overrides: &Settings,
        blueprint: &Blueprint,
        catalog: &Catalog,
        editions: &Editions,
        bots_switches: &[Switch],
    ) -> Self {
        let resolve = |reader: &mut SettingsReader| {
            let kinds = catalog.of_kind(EntryKind::Attachment);
            Resolved::new(reader, kinds, blueprint.history_account.clone())
        };
        // Read alone, so that what is passed over in the bot's own files is not held against them.
        let mut reader = SettingsReader::new(overrides, &blueprint.own_keys);
        resolve(&mut reader);
        let switches = [bots_switches, &switches::read(&mut reader, catalog)].concat();
        let default_edition = default_edition(&mut reader, editions);
        refuse_unknown_keys(&mut reader);
        let faults = [reader.problems, reader.warnings].concat();

        let both = blueprint.settings.clone().merge(overrides.clone());
        let mut reader = SettingsReader::new(&both, &blueprint.own_keys)
            .under(&blueprint.settings, &blueprint.raisable_keys);
        let settings = Arc::new(resolve(&mut reader));
        let mut raised = reader.warnings;
        raised.retain(|it| it.code == Code::SettingsRaised);
        Self { overrides: overrides.clone(), settings, switches, default_edition, faults, raised }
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

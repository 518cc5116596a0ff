//! The settings as typed values. The words and the behaviour both come from here.

use super::reader::{Narrower, SettingsReader, boolean};
use crate::entry::Entry;
use crate::entry::param::plain;
use crate::text::one_line;
use crate::value::traits::Traits;
use selfknow_common::rules::fill_placeholders;
use serde_json::{Value, json};
use std::collections::HashMap;
use std::sync::Arc;

const DEFAULT_MAX_DOWNLOAD_BYTES: u64 = 10 << 20;
/// The messages that a chat or a chain of replies gives the model, where the bot sets no limit.
const DEFAULT_HISTORY: u64 = 20;
/// Half of a lower limit would be too little to go on, and would soon be outgrown.
const MIN_HISTORY_FOR_STEPS: usize = 10;
/// The most messages that a server may ask for, where the bot sets no limit.
const MAX_SERVER_HISTORY: u64 = 100;

#[derive(Clone)]
pub(crate) struct Resolved {
    /// Whether the host has said anything about attachments.
    pub(crate) knows_attachments: bool,
    pub(crate) max_download_bytes: u64,
    pub(crate) kinds: HashMap<String, KindSettings>,
    pub(crate) history: HistorySettings,
    /// For a caller whose own is not known.
    pub(crate) time_zone: Option<String>,
}

#[derive(Clone)]
pub(crate) struct KindSettings {
    pub(crate) enabled: bool,
    /// In the order of the kind's parameters.
    pub(crate) limits: Vec<Value>,
}

#[derive(Clone)]
pub(crate) struct HistorySettings {
    /// `None` until the host declares it.
    pub(crate) limit: Option<usize>,
    /// What a chat cuts its history down to when it passes the limit. `None` if it drops only the oldest.
    pub(crate) fewest: Option<usize>,
    /// The host's own words for what the bot reads, in place of ours.
    pub(crate) account: Option<String>,
    /// Whether the bot reads the chain of replies, and not the latest messages.
    pub(crate) reply_chain: bool,
    pub(crate) replies: bool,
    pub(crate) reactions: bool,
    pub(crate) embeds: bool,
    pub(crate) embed_images: bool,
    pub(crate) stickers: bool,
}

impl Resolved {
    /// Whether the host has said anything about what the bot reads. Until then, we say nothing.
    pub(crate) fn knows_senses(&self) -> bool {
        self.knows_attachments || self.history.limit.is_some() || self.history.account.is_some()
    }

    /// Those of a place with no messages and no files.
    pub(crate) fn without_chat(&self) -> Self {
        Self {
            knows_attachments: false,
            max_download_bytes: self.max_download_bytes,
            kinds: HashMap::new(),
            time_zone: self.time_zone.clone(),
            history: HistorySettings { limit: None, account: None, ..self.history },
        }
    }

    /// Those of a bot that talks, less what its room does not deliver.
    pub(crate) fn in_chat(&self, remembers: bool, room: Option<Traits>) -> Self {
        let mut narrowed = self.clone();
        let history = &mut narrowed.history;
        let limit = history.limit.unwrap_or(DEFAULT_HISTORY as usize);
        history.limit = Some(if remembers { limit } else { limit.min(1) });
        let moves_in_steps = remembers && limit >= MIN_HISTORY_FOR_STEPS;
        history.fewest = moves_in_steps.then(|| limit.div_ceil(2));
        if let Some(room) = room {
            history.reply_chain &= room.replies;
            history.replies &= room.replies;
            history.reactions &= room.reactions;
            history.embeds &= room.embeds;
            history.embed_images &= room.embed_pictures;
            history.stickers &= room.stickers;
            narrowed.kinds.values_mut().for_each(|kind| kind.enabled &= room.files);
        }
        narrowed
    }

    pub(crate) fn new(
        reader: &mut SettingsReader,
        kinds: &[Arc<Entry>],
        account: Option<String>,
    ) -> Self {
        let names = kinds.iter().map(|kind| kind.name.as_str());
        let keys: Vec<&str> = ["enabled", "max_download_bytes", "embeds", "stickers"]
            .into_iter()
            .chain(names)
            .collect();
        let knows_attachments = reader.section("attachments", &keys) || !kinds.is_empty();
        reader.section("attachments.embeds", &["enabled", "include_images"]);
        reader.section("attachments.stickers", &["enabled"]);
        reader.near_misses(None, &["attachments", "short_term_limit"]);
        reader.near_misses(Some("memory"), &["short_term_limit"]);
        reader.near_misses(Some("history"), &["replies", "reactions", "reply_chain"]);
        let enabled = reader.flag("attachments.enabled", true);
        let embeds = reader.flag("attachments.embeds.enabled", true) && enabled;
        let most = match reader.bots_value(&["history.reply_chain"], boolean) {
            Some(chain) if chain == true => DEFAULT_HISTORY,
            _ => MAX_SERVER_HISTORY,
        };
        let limit = reader.count(&["memory.short_term_limit", "short_term_limit"], most);
        let chain = reader.limit(&["history.reply_chain"], boolean, Narrower::Higher, false.into());
        let reply_chain = chain.is_some_and(|chain| chain == true);
        let limit = limit.or(reply_chain.then_some(DEFAULT_HISTORY));
        // A host may have a key of this name too, so no value of it is a fault.
        let time_zone = reader.value(&["time_zone"], || json!({})).and_then(|zone| match zone {
            Value::String(name) => Some(name).filter(|name| !name.trim().is_empty()),
            // YAML reads `+2` as a number.
            hours => hours.as_i64().map(|hours| format!("UTC{hours:+}")),
        });
        Self {
            knows_attachments,
            time_zone,
            max_download_bytes: reader
                .count(&["attachments.max_download_bytes"], DEFAULT_MAX_DOWNLOAD_BYTES)
                .unwrap_or(DEFAULT_MAX_DOWNLOAD_BYTES),
            kinds: kinds
                .iter()
                .map(|kind| (kind.name.clone(), KindSettings::new(reader, kind, enabled)))
                .collect(),
            history: HistorySettings {
                limit: limit.map(|limit| limit.try_into().unwrap_or(usize::MAX)),
                fewest: None,
                account,
                reply_chain,
                replies: reader.flag("history.replies", true),
                reactions: reader.flag("history.reactions", true),
                embeds,
                embed_images: reader.flag("attachments.embeds.include_images", false) && embeds,
                stickers: reader.flag("attachments.stickers.enabled", false) && enabled,
            },
        }
    }
}

impl KindSettings {
    fn new(reader: &mut SettingsReader, kind: &Entry, attachments_enabled: bool) -> Self {
        let section = format!("attachments.{}", kind.name);
        let keys: Vec<&str> =
            ["enabled"].into_iter().chain(kind.params().iter().map(|limit| limit.name())).collect();
        reader.section(&section, &keys);
        let limits = kind.params().iter().map(|limit| {
            let (key, default) = (format!("{section}.{}", limit.name), limit.default.clone());
            let is_least = limit.name.split('_').any(|word| word == "min");
            let narrower = if is_least { Narrower::Higher } else { Narrower::Lower };
            let default = default.unwrap_or_default();
            reader.limit(&[&key], || limit.schema(), narrower, default.clone()).unwrap_or(default)
        });
        let limits = limits.collect();
        Self {
            enabled: reader.flag(&format!("{section}.enabled"), true) && attachments_enabled,
            limits,
        }
    }
}

impl Resolved {
    /// A kind's summary or detail, with its limits filled in.
    pub(crate) fn with_limits(&self, kind: &Entry, text: &str) -> String {
        let limit =
            |name: &str| self.kinds.get(&kind.name)?.limits.get(kind.signature.position(name)?);
        fill_placeholders(text, |name| match limit(name) {
            Some(Value::Number(number)) if number.is_f64() => {
                number.as_f64().unwrap_or_default().to_string()
            }
            other => one_line(&other.map(plain).unwrap_or_default()),
        })
    }
}

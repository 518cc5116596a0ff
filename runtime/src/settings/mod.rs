//! What a bot's operator can change without a rebuild.

pub(crate) mod reader;
pub(crate) mod resolved;
#[cfg(feature = "yaml")]
mod yaml;

use crate::text::order::object;
use crate::value::problem::{Code, Location, Problem};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::{Map, Value};
use std::hash::{BuildHasher, RandomState};
use std::path::PathBuf;
use std::sync::{Arc, LazyLock, OnceLock};

const SECTIONS: [&str; 5] = ["attachments", "history", "memory", "switches", "workspace"];

/// The bot's settings, from any serde format or from code. They are checked against the bot's
/// attachment kinds by [`Builder::build`](crate::Builder::build) and [`Bot::reload`](crate::Bot::reload).
///
/// | Key | Default | Meaning |
/// |---|---|---|
/// | `short_term_limit` | none | Messages that the bot reads. May also stand under `memory` |
/// | `history.replies`, `history.reactions` | `true` | Whether it reads those parts of them |
/// | `attachments.enabled` | `true` | Files, embeds and stickers as a whole |
/// | `attachments.max_download_bytes` | 10 MiB | The largest file opened |
/// | `attachments.KIND.enabled` | `true` | One attachment kind |
/// | `attachments.KIND.LIMIT` | the kind's | One of its limits |
/// | `attachments.embeds.enabled` | `true` | The text of embeds |
/// | `attachments.embeds.include_images` | `false` | Their pictures |
/// | `attachments.stickers.enabled` | `false` | Stickers |
/// | `locale` | the source's | For a bot with translations, the language of callers whose own it lacks |
/// | `switches.groups.NAME`, `switches.commands.NAME`, `switches.tools.NAME` | `true` | `false`, or a reason, switches it off |
/// | `workspace.allowed_folders` | none | More folders that a bot with a workspace may read and write |
///
/// Keys are read in any letter case. Other keys are ignored, so the files may serve other parts of
/// your program too; under `attachments`, an unknown key is a [warning](crate::Bot::warnings).
///
/// With a chat, or with `history.reply_chain`, `short_term_limit` is 20 by default. Where the bot has no limit, a
/// server may set one of up to 100. A switch's reason may have 100 characters.
///
/// ```
/// use selfknow::{Bot, Caller, Settings};
///
/// let file: Settings = serde_json::from_str(r#"{ "short_term_limit": 15, "theme": "dark" }"#)?;
/// let settings = Settings::new().with("short_term_limit", 30).merge(file.with_source("bot.json"));
/// let bot = Bot::builder().settings(settings).build()?;
/// assert!(bot.view(&Caller::in_dm("ada")).about().contains("the last 15 messages"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Settings(Arc<Layers>);

#[derive(Clone, Debug, Default)]
struct Layers {
    /// Kept apart, so that an error can name the file that it came from.
    all: Vec<Layer>,
    digest: OnceLock<u128>,
}

#[derive(Clone, Debug)]
struct Layer {
    source: String,
    values: Map<String, Value>,
    /// Its file held nothing at all, as one does while it is being saved.
    is_blank: bool,
    /// The file that it was loaded from, as an absolute path.
    #[cfg_attr(not(feature = "workspace"), allow(dead_code))]
    file: Option<PathBuf>,
}

impl Settings {
    /// No settings: every default applies.
    pub fn new() -> Self {
        Self::default()
    }

    fn of(values: Map<String, Value>) -> Self {
        let mut settings = Self::new();
        settings.layers_mut().push(Layer {
            source: "settings".to_owned(),
            values,
            is_blank: false,
            file: None,
        });
        settings
    }

    fn blank() -> Self {
        let mut settings = Self::of(Map::new());
        settings.layers_mut()[0].is_blank = true;
        settings
    }

    /// A problem for each file that is empty now, and was not in `before`.
    pub(crate) fn emptied_since(&self, before: &Self) -> Vec<Problem> {
        let is_blank = |settings: &Self, source: &str| {
            let mut layers = settings.0.all.iter().filter(|it| it.source == source).peekable();
            layers.peek().is_some() && layers.all(|layer| layer.is_blank)
        };
        let sources = self.0.all.iter().map(|layer| layer.source.as_str());
        let emptied = sources.filter(|it| is_blank(self, it) && !is_blank(before, it));
        let message = "is empty, perhaps as it is being saved, so the old settings stay; reload \
                       again, or write `{}` in it to return to the defaults";
        emptied.map(|file| Location::file(file).problem(Code::SettingsFile, message)).collect()
    }

    fn layers_mut(&mut self) -> &mut Vec<Layer> {
        let layers = Arc::make_mut(&mut self.0);
        layers.digest.take();
        &mut layers.all
    }

    /// Equal for equal values. Its keys are random, so that no server can forge another's.
    pub(crate) fn digest(&self) -> u128 {
        static KEYS: LazyLock<[RandomState; 2]> = LazyLock::new(Default::default);
        *self.0.digest.get_or_init(|| {
            let values = Vec::from_iter(self.0.all.iter().map(|layer| &layer.values));
            let [high, low] = KEYS.each_ref().map(|key| u128::from(key.hash_one(&values)));
            high << 64 | low
        })
    }

    /// Sets one value by its dotted key, such as `attachments.pdf.max_pages`.
    #[must_use]
    pub fn with(self, key: &str, value: impl Into<Value>) -> Self {
        let (top, below) =
            key.split_once('.').map_or((key, None), |(top, below)| (top, Some(below)));
        let below =
            below.into_iter().flat_map(|below| below.rsplitn(crate::schema::MAX_DEPTH, '.'));
        let value = below.fold(value.into(), |value, key| Value::from_iter([(key, value)]));
        self.merge(Self::of(object([(top.to_owned(), value)])))
    }

    /// Lays `later` over these, key by key.
    #[must_use]
    pub fn merge(mut self, later: Self) -> Self {
        self.layers_mut().extend(Arc::unwrap_or_clone(later.0).all);
        self
    }

    /// Names the file that these came from, for error messages.
    #[must_use]
    pub fn with_source(mut self, source: &str) -> Self {
        self.layers_mut().iter_mut().for_each(|layer| source.clone_into(&mut layer.source));
        self
    }
}

impl<'de> Deserialize<'de> for Settings {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match Value::deserialize(deserializer)? {
            Value::Object(values) => {
                // The manual spells keys with dots, so people write them so.
                let is_ours = |key: &str| {
                    let section = key.split_once('.').map(|(section, _)| section.to_lowercase());
                    section.is_some_and(|section| SECTIONS.contains(&&*section))
                };
                let (mut dotted, mut plain): (Map<_, _>, Map<_, _>) =
                    values.into_iter().partition(|(key, _)| is_ours(key));
                dotted.sort_keys();
                plain.sort_keys();
                let settings = Self::of(plain);
                Ok(dotted.into_iter().fold(settings, |all, (key, value)| all.with(&key, value)))
            }
            Value::Null => Ok(Self::blank()),
            _ => Err(serde::de::Error::custom(
                "settings are keys with values, such as `short_term_limit: 20`",
            )),
        }
    }
}

/// Writes the merged values.
impl Serialize for Settings {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        fn lay(under: &mut Map<String, Value>, over: &Map<String, Value>) {
            for (key, value) in over.iter().filter(|(_, value)| !value.is_null()) {
                let key = under
                    .keys()
                    .find(|known| known.eq_ignore_ascii_case(key))
                    .unwrap_or(key)
                    .clone();
                match (under.entry(key).or_insert(Value::Null), value) {
                    (Value::Object(under), Value::Object(over)) => lay(under, over),
                    (slot, value) => *slot = value.clone(),
                }
            }
        }
        let mut merged = Map::new();
        self.0.all.iter().for_each(|layer| lay(&mut merged, &layer.values));
        let mut merged = Value::Object(merged);
        merged.sort_all_objects();
        merged.serialize(serializer)
    }
}

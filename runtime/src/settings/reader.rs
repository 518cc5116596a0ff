//! Reads typed values out of the settings, noting each problem with its file and key.

use super::{Layer, Settings};
use crate::schema::{Shape, show};
use crate::text::{quoted, same_name, suggestion};
use crate::value::problem::{Code, Location, Problem};
use serde_json::{Map, Value, json};

pub(crate) struct SettingsReader<'a> {
    layers: &'a [Layer],
    /// The dotted keys that the host reads itself.
    own_keys: &'a [String],
    /// For a server's settings, which lie over the bot's.
    ceiling: Option<Ceiling<'a>>,
    pub(crate) problems: Vec<Problem>,
    pub(crate) warnings: Vec<Problem>,
}

#[derive(Clone, Copy)]
struct Ceiling<'a> {
    /// How many of the layers are the bot's.
    layers: usize,
    /// The dotted keys that a server may set as it likes.
    raisable: &'a [String],
}

/// Which way a value lets the bot do less.
#[derive(Clone, Copy)]
pub(crate) enum Narrower {
    /// A smaller number, or `false`.
    Lower,
    Higher,
}

impl<'a> SettingsReader<'a> {
    pub(crate) fn new(settings: &'a Settings, own_keys: &'a [String]) -> Self {
        let (ceiling, problems, warnings) = Default::default();
        Self { layers: &settings.0.all, own_keys, ceiling, problems, warnings }
    }

    /// Has the layers after those of `bot` only narrow its [limits](Self::limit).
    pub(crate) fn under(self, bot: &Settings, raisable: &'a [String]) -> Self {
        Self { ceiling: Some(Ceiling { layers: bot.0.all.len(), raisable }), ..self }
    }

    /// The same as [`value`](Self::value), for what a server may only narrow. `most` holds it back
    /// where the bot sets nothing.
    pub(crate) fn limit(
        &mut self,
        keys: &[&str],
        schema: impl Fn() -> Value,
        narrower: Narrower,
        most: Value,
    ) -> Option<Value> {
        let (value, file) = self.located(keys, &schema)?;
        let is_named = |raisable| keys.iter().any(|key| is_below(raisable, key));
        if self.ceiling.is_none_or(|it| is_named(it.raisable)) {
            return Some(value);
        }
        let most = self.bots_value(keys, schema).unwrap_or(most);
        let size = |value: &Value| value.as_f64().or(value.as_bool().map(f64::from));
        let is_within = match (size(&value).zip(size(&most)), narrower) {
            (Some((own, most)), Narrower::Lower) => own <= most,
            (Some((own, most)), Narrower::Higher) => own >= most,
            (None, _) => value == most,
        };
        if is_within {
            return Some(value);
        }
        let message = format!(
            "a server sets `{}` to {}, and is held to the bot's {}; to allow that, name the key \
             in `servers_may_raise`",
            keys.last().unwrap_or(&""),
            show(&value),
            show(&most)
        );
        self.warnings.push(file.problem(Code::SettingsRaised, message));
        Some(most)
    }

    /// While a server's settings are read, the value that the bot's own give.
    pub(crate) fn bots_value(&self, keys: &[&str], schema: impl Fn() -> Value) -> Option<Value> {
        let (problems, warnings) = Default::default();
        let layers = &self.layers[..self.ceiling?.layers];
        let mut bot = Self { layers, own_keys: self.own_keys, ceiling: None, problems, warnings };
        bot.value(keys, schema)
    }

    /// The last value given for a dotted key, or for any of its spellings, that fits `schema`.
    pub(crate) fn value(&mut self, keys: &[&str], schema: impl Fn() -> Value) -> Option<Value> {
        self.located(keys, schema).map(|(value, _)| value)
    }

    /// The same, with the file that gave it.
    pub(crate) fn located(
        &mut self,
        keys: &[&str],
        schema: impl Fn() -> Value,
    ) -> Option<(Value, Location)> {
        let mut last = None;
        for (layer, key) in
            self.layers.iter().flat_map(|layer| keys.iter().map(move |key| (layer, *key)))
        {
            let Some(mut value) = self.find(layer, key).cloned() else { continue };
            match Shape::new(&schema()).conform(key, &mut value) {
                Ok(()) => last = Some((value, Location::file(&layer.source))),
                Err(fault) => self
                    .problems
                    .push(Location::file(&layer.source).problem(Code::SettingsValue, fault)),
            }
        }
        last
    }

    pub(crate) fn flag(&mut self, key: &str, default: bool) -> bool {
        let flag = self.limit(&[key], boolean, Narrower::Lower, default.into());
        flag.and_then(|value| value.as_bool()).unwrap_or(default)
    }

    pub(crate) fn count(&mut self, keys: &[&str], most: u64) -> Option<u64> {
        let schema = || json!({ "type": "integer", "minimum": 0 });
        self.limit(keys, schema, Narrower::Lower, most.into())?.as_u64()
    }

    /// Checks a section that is ours alone, warning of unknown keys. Says whether any file has it.
    pub(crate) fn section(&mut self, key: &str, known: &[&str]) -> bool {
        let mut present = false;
        for layer in self.layers {
            let Some(section) = self.find(layer, key) else { continue };
            let file = Location::file(&layer.source);
            let Value::Object(section) = section else {
                let example = known.first().unwrap_or(&"key");
                self.problems.push(file.problem(
                    Code::SettingsValue,
                    format!(
                        "`{key}` must be a section with keys such as `{example}` below it, not {}",
                        show(section)
                    ),
                ));
                continue;
            };
            present = true;
            for unknown in section
                .keys()
                .filter(|name| !known.iter().any(|known| known.eq_ignore_ascii_case(name)))
                .filter(|name| !is_hosts(self.own_keys, Some(key), name))
            {
                let mend = suggestion(unknown, known.iter().copied())
                    .unwrap_or_else(|| format!("the keys there are `{}`", known.join("`, `")));
                self.warnings.push(file.problem(
                    Code::SettingsKey,
                    format!("unknown key {} under `{key}` is ignored; {mend}", quoted(unknown)),
                ));
            }
        }
        present
    }

    /// The keys and values in a section, of each file in turn.
    pub(crate) fn all_in(&mut self, section: &str) -> Vec<(&'a str, &'a Value, Location)> {
        let mut all = Vec::new();
        for layer in self.layers {
            let file = Location::file(&layer.source);
            match self.find(layer, section) {
                Some(Value::Object(values)) => {
                    all.extend(values.iter().map(|(key, value)| (&**key, value, file.clone())))
                }
                Some(other) => self.problems.push(file.problem(
                    Code::SettingsValue,
                    format!(
                        "`{section}` must be a section with names below it, not {}",
                        show(other)
                    ),
                )),
                None => {}
            }
        }
        all
    }

    /// The keys at the top that are neither among these nor the host's own.
    pub(crate) fn strangers(&self, known: &[&str]) -> Vec<(&'a str, Location)> {
        let is_known = |key: &str| known.iter().any(|known| known.eq_ignore_ascii_case(key));
        let all = self.layers.iter().flat_map(|it| it.values.keys().map(move |key| (&**key, it)));
        all.filter(|(key, _)| !is_known(key) && !is_hosts(self.own_keys, None, key))
            .map(|(key, layer)| (key, Location::file(&layer.source)))
            .collect()
    }

    /// Warns of keys that are one or two letters off ours, in a section that others may share.
    pub(crate) fn near_misses(&mut self, section: Option<&str>, known: &[&str]) {
        for layer in self.layers {
            let values =
                section.map_or(Some(&layer.values), |key| self.find(layer, key)?.as_object());
            for given in values
                .into_iter()
                .flat_map(Map::keys)
                .filter(|given| given.len() < 64 && !is_hosts(self.own_keys, section, given))
            {
                let distance = |known: &str| strsim::osa_distance(&given.to_lowercase(), known);
                if let Some(near) = known.iter().find(|known| (1..=2).contains(&distance(known))) {
                    self.warnings.push(Location::file(&layer.source).problem(
                        Code::SettingsKey,
                        format!("unknown key {} is ignored; did you mean `{near}`?", quoted(given)),
                    ));
                }
            }
        }
    }

    /// The files that the settings came from. A host that reads one itself names it as their source.
    #[cfg(feature = "workspace")]
    pub(crate) fn files(&self) -> impl Iterator<Item = std::path::PathBuf> {
        let named =
            |layer: &Layer| std::path::absolute(&layer.source).ok().filter(|it| it.is_file());
        self.layers.iter().filter_map(move |layer| layer.file.clone().or_else(|| named(layer)))
    }

    fn find(&mut self, layer: &'a Layer, key: &str) -> Option<&'a Value> {
        let mut section: Option<&Map<String, Value>> = Some(&layer.values);
        let mut found = None;
        for name in key.split('.') {
            let mut matching =
                section?.iter().filter(|(given, _)| given.eq_ignore_ascii_case(name));
            found = Some(matching.next()?.1);
            if matching.next().is_some() {
                self.problems.push(Location::file(&layer.source).problem(
                    Code::SettingsValue,
                    format!("`{name}` is given twice, in different letter cases; keep one"),
                ));
            }
            section = found.and_then(Value::as_object);
        }
        found.filter(|value| !value.is_null())
    }
}

/// Whether the key is one of the host's own, lies below one, or is a section on the way to one.
fn is_hosts(own_keys: &[String], section: Option<&str>, name: &str) -> bool {
    let path = || section.into_iter().chain([name]).flat_map(|key| key.split('.'));
    own_keys.iter().any(|own| own.split('.').zip(path()).all(|(own, given)| same_name(own, given)))
}

/// Whether the key is one of these, or lies below one.
fn is_below(sections: &[String], key: &str) -> bool {
    sections.iter().any(|section| {
        let mut path = key.split('.');
        section.split('.').all(|name| path.next().is_some_and(|given| same_name(name, given)))
    })
}

pub(super) fn boolean() -> Value {
    json!({ "type": "boolean" })
}

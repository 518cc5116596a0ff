//! MSBuild's `$(Name)` variables, whose names have no letter case.

use std::collections::BTreeMap;

/// What one project's variables may expand to in all. Each line of a file can double a value.
pub(super) const MAX_EXPANDED_BYTES: usize = 4 << 20;

/// The host's values.
#[derive(Clone, Debug, Default)]
pub(super) struct Variables(pub(super) BTreeMap<String, String>);

impl<N: AsRef<str>, V: AsRef<str>> FromIterator<(N, V)> for Variables {
    fn from_iter<I: IntoIterator<Item = (N, V)>>(pairs: I) -> Self {
        let entry = |(name, value): (N, V)| {
            (name.as_ref().trim().to_lowercase(), value.as_ref().to_owned())
        };
        Self(pairs.into_iter().map(entry).collect())
    }
}

pub(super) struct Properties<'a> {
    host: &'a Variables,
    own: BTreeMap<String, String>,
    expanded: usize,
}

impl<'a> Properties<'a> {
    pub(super) fn new(host: &'a Variables) -> Self {
        Self { host, own: BTreeMap::new(), expanded: 0 }
    }

    pub(super) fn get(&self, name: &str) -> Option<&str> {
        let name = name.trim().to_lowercase();
        self.host.0.get(&name).or_else(|| self.own.get(&name)).map(|value| value.trim())
    }

    pub(super) fn set(&mut self, name: &str, value: &str) {
        // `new;$(Path)` adds to a list that may have no entries yet.
        self.own.entry(name.to_lowercase()).or_default();
        let value = self.expand(value);
        self.own.insert(name.to_lowercase(), value);
    }

    /// A variable with no value stays as it is written, so that a warning can name it.
    pub(super) fn expand(&mut self, text: &str) -> String {
        let (mut result, mut rest) = (String::new(), text);
        while let Some((before, name, after)) = first_variable(rest).filter(|_| !self.is_spent()) {
            let value = self.get(name).map_or_else(|| format!("$({name})"), str::to_owned);
            self.expanded += value.len();
            result.extend([before, &value]);
            rest = after;
        }
        result + rest
    }

    /// A variable with no value is empty, as in a condition.
    pub(super) fn expand_or_drop(&mut self, text: &str) -> String {
        let expanded = self.expand(text);
        let (mut result, mut rest) = (String::new(), &*expanded);
        while let Some((before, _, after)) = first_variable(rest) {
            result.push_str(before);
            rest = after;
        }
        result + rest
    }

    pub(super) fn is_spent(&self) -> bool {
        self.expanded > MAX_EXPANDED_BYTES
    }
}

/// The text before the first `$(Name)`, the name, and the text after.
pub(super) fn first_variable(text: &str) -> Option<(&str, &str, &str)> {
    let (before, rest) = text.split_once("$(")?;
    let (name, after) = rest.split_once(')')?;
    Some((before, name, after))
}

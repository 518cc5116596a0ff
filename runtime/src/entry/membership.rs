//! The groups that hold an entry.

/// The group of an entry that names none.
const DEFAULT_GROUP: &str = "general";

/// The names of the groups that hold an entry, nearest first. It is listed under the first, and
/// takes on the restrictions and the switches of all.
#[derive(Clone, Debug, Default)]
pub(crate) struct Membership {
    names: Vec<String>,
    /// Nobody chose the one name, so the first group that is chosen takes its place.
    is_label: bool,
}

impl Membership {
    /// For an entry in no group, whose module gives it a name.
    pub(crate) fn label(name: &str) -> Self {
        Self { names: vec![name.to_owned()], is_label: true }
    }

    pub(crate) fn listed(&self) -> &str {
        self.names.first().map_or(DEFAULT_GROUP, String::as_str)
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &str> + Clone {
        [self.listed()].into_iter().chain(self.names.iter().skip(1).map(String::as_str))
    }

    pub(crate) fn contains(&self, group: &str) -> bool {
        self.iter().any(|name| name == group)
    }

    /// The groups that an author chose, as opposed to a label or the default.
    #[cfg(any(feature = "poise06", feature = "poise07"))]
    pub(crate) fn chosen(&self) -> &[String] {
        if self.is_label { &[] } else { &self.names }
    }

    /// Lists the entry under `group`, inside those that were chosen before.
    pub(crate) fn enter(&mut self, group: String) {
        let was_label = std::mem::take(&mut self.is_label);
        self.names.retain(|name| !was_label && *name != group);
        self.names.insert(0, group);
    }

    /// Adds a group around the others.
    pub(crate) fn enclose(&mut self, group: &str) {
        if !self.contains(group) {
            let inner = self.iter().map(str::to_owned);
            *self = Self { names: inner.chain([group.to_owned()]).collect(), is_label: false };
        }
    }
}

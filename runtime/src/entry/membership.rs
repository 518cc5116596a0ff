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
    /// The path of an annotated entry's module, below its crate.
    module: &'static str,
}

impl Membership {
    /// For an entry in this module. Until it enters a group, the module gives it a name.
    pub(crate) fn of_module(path: &'static str) -> Self {
        let (owner, module) = path.split_once("::").unwrap_or((path, ""));
        let names = Vec::from_iter(module_names(module).find_map(label).map(str::to_owned));
        // The names of our own modules mean nothing to the host.
        let module = if owner == "selfknow" { "" } else { module };
        Self { is_label: !names.is_empty(), names, module }
    }

    /// What the modules around it are called, nearest first, both as labels and as they are written.
    pub(crate) fn modules(&self) -> impl Iterator<Item = &'static str> + use<> {
        module_names(self.module).flat_map(|name| label(name).into_iter().chain([name]))
    }

    #[cfg(any(feature = "poise06", feature = "poise07"))]
    pub(crate) fn take_module_of(&mut self, other: &Self) {
        self.module = other.module;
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
            self.names = self.iter().chain([group]).map(str::to_owned).collect();
            self.is_label = false;
        }
    }
}

fn module_names(path: &str) -> impl Iterator<Item = &str> {
    path.rsplit("::").map(|name| name.trim_start_matches("r#")).filter(|name| !name.is_empty())
}

/// `music_tools` gives `music`, and `tools` gives none.
fn label(module: &str) -> Option<&str> {
    const ROLES: [&str; 6] = ["tools", "tool", "commands", "command", "handlers", "attachments"];
    let split =
        module.rsplit_once('_').filter(|(topic, role)| !topic.is_empty() && ROLES.contains(role));
    (!ROLES.contains(&module)).then(|| split.map_or(module, |(topic, _)| topic))
}

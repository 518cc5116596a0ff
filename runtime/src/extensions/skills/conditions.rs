//! The auto-load keys: reading them, and judging them against a project.

use std::fmt;

use super::project::{Project, Version, split_list};
use super::prompt_text::excerpt;
use crate::text::same_name;

const CODEBOT_AGENTS: [&str; 7] = [
    "codeWriter",
    "codeWritingSubagent",
    "codeReviewer",
    "planner",
    "questionAnswering",
    "codebaseAnalyzer",
    "genericTask",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Key {
    Language,
    When,
    Agents,
}

impl Key {
    const ALL: [Self; 3] = [Self::Language, Self::When, Self::Agents];

    fn suffix(self) -> &'static str {
        match self {
            Self::Language => "language",
            Self::When => "when",
            Self::Agents => "agents",
        }
    }
}

/// The key prefixes and agent names that this host knows.
#[derive(Clone, Debug)]
pub(super) struct Vocabulary {
    prefixes: Vec<String>,
    pub(super) agents: Vec<String>,
}

impl Default for Vocabulary {
    fn default() -> Self {
        Self { prefixes: vec!["codebot-".into()], agents: CODEBOT_AGENTS.map(String::from).into() }
    }
}

impl Vocabulary {
    pub(super) fn add_prefix(&mut self, prefix: &str) {
        self.prefixes.push(format!("{}-", prefix.trim().trim_end_matches('-').to_lowercase()));
    }

    pub(super) fn key(&self, name: &str) -> Option<Key> {
        let name = name.to_lowercase();
        let mut suffixes = self.prefixes.iter().filter_map(|prefix| name.strip_prefix(prefix));
        suffixes.find_map(|suffix| Key::ALL.into_iter().find(|key| key.suffix() == suffix))
    }

    /// The name under which a new key is written.
    #[cfg(feature = "cli")]
    pub(super) fn name(&self, key: Key) -> String {
        format!("{}{}", self.prefixes.last().map_or("", String::as_str), key.suffix())
    }

    /// The auto-load key that `name` is a slip for.
    pub(super) fn near_key(&self, name: &str) -> Option<String> {
        let name = name.to_lowercase();
        let keys =
            self.prefixes.iter().flat_map(|p| Key::ALL.map(|key| format!("{p}{}", key.suffix())));
        keys.filter(|key| key.len().abs_diff(name.len()) <= 4).find(|key| {
            (name.contains('-') && key.starts_with(&name)) || strsim::osa_distance(key, &name) <= 2
        })
    }

    /// What is doubtful about the value of a key, if anything.
    pub(super) fn doubt(&self, key: Key, value: &str) -> Option<String> {
        let mut items = split_list(value);
        match key {
            Key::Language => None,
            Key::When => items.find(|tag| is_malformed_tag(tag)).map(|tag| {
                format!(
                    "`{}` is neither one word nor a version; write tags as in `vcl, 36`, \
                     where 36 already means 36 or newer",
                    excerpt(tag)
                )
            }),
            Key::Agents => {
                let known = |agent: &str| self.agents.iter().any(|known| same_name(known, agent));
                let unknown: Vec<_> = items.filter(|agent| !known(agent)).collect();
                (!unknown.is_empty()).then(|| {
                    let (unknown, known) = (excerpt(&unknown.join("`, `")), self.agents.join(", "));
                    format!("unknown agent `{unknown}`; the agents are {known}")
                })
            }
        }
    }
}

/// `vcl 36`, `36+` and `>=36` would be taken for technologies, and never hold.
fn is_malformed_tag(tag: &str) -> bool {
    let number =
        tag.trim_start_matches(['>', '<', '=', '^', '~', 'v']).trim_end_matches(['+', '.', 'x']);
    tag.contains(|c: char| c.is_whitespace() || c == ';')
        || (number != tag && Version::parse(number).is_some())
}

#[derive(Clone, Debug)]
pub(super) enum Condition {
    AnyLanguage(Vec<String>),
    Technology(String),
    CompilerAtLeast(Version),
    AnyAgent(Vec<String>),
    /// Never holds, for the reason given. Dropping an unreadable key would load the skill too widely.
    Never(String),
}

impl Condition {
    pub(super) fn parse(key: Key, value: &str) -> Vec<Self> {
        let items = split_list(value);
        let tag = |tag: &str| match Version::parse(tag) {
            Some(version) => Self::CompilerAtLeast(version),
            None => Self::Technology(tag.to_lowercase()),
        };
        match key {
            Key::Language => vec![Self::AnyLanguage(items.map(String::from).collect())],
            Key::When => items.map(tag).collect(),
            Key::Agents => vec![Self::AnyAgent(items.map(String::from).collect())],
        }
    }

    pub(super) fn holds(&self, project: &Project, agent: Option<&str>) -> bool {
        let any = |wanted: &[String], actual: Option<&str>| {
            actual.is_some_and(|actual| wanted.iter().any(|name| same_name(name, actual)))
        };
        match self {
            Self::AnyLanguage(languages) => any(languages, project.language.as_deref()),
            Self::Technology(name) => project.technologies.contains(name),
            Self::CompilerAtLeast(oldest) => {
                project.compiler.as_ref().is_some_and(|v| v.is_at_least(oldest))
            }
            Self::AnyAgent(agents) => any(agents, agent),
            Self::Never(_) => false,
        }
    }

    fn explain(&self, project: &Project, agent: Option<&str>) -> String {
        let holds = self.holds(project, agent);
        let actual = match self {
            Self::Never(why) => return why.clone(),
            _ if holds => return self.to_string(),
            Self::Technology(_) => return format!("needs {self}, which is not in use"),
            Self::AnyLanguage(_) => project.language.as_deref(),
            Self::CompilerAtLeast(_) => project.compiler.as_ref().map(Version::as_str),
            Self::AnyAgent(_) => agent,
        };
        match actual {
            Some(actual) => format!("needs {self}, not {}", excerpt(actual)),
            None => format!("needs {self}, and none is set"),
        }
    }
}

impl fmt::Display for Condition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::AnyLanguage(names) => write!(f, "language {}", excerpt(&names.join(" or "))),
            Self::Technology(name) => f.write_str(&excerpt(name)),
            Self::CompilerAtLeast(version) => {
                write!(f, "compiler {} or newer", excerpt(version.as_str()))
            }
            Self::AnyAgent(names) => write!(f, "agent {}", excerpt(&names.join(" or "))),
            Self::Never(why) => write!(f, "never ({why})"),
        }
    }
}

pub(super) fn all_hold(conditions: &[Condition], project: &Project, agent: Option<&str>) -> bool {
    !conditions.is_empty() && conditions.iter().all(|condition| condition.holds(project, agent))
}

/// Whether a skill auto-loads, and why. It prints as `no: needs compiler 36 or newer, not 35`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct AutoLoad {
    loaded: bool,
    reasons: Vec<String>,
}

impl AutoLoad {
    pub(super) fn judge(conditions: &[Condition], project: &Project, agent: Option<&str>) -> Self {
        let loaded = all_hold(conditions, project, agent);
        let deciding = conditions.iter().filter(|c| c.holds(project, agent) == loaded);
        let mut reasons: Vec<_> = deciding.map(|c| c.explain(project, agent)).collect();
        if conditions.is_empty() {
            reasons.push("it has no auto-load keys".into());
        }
        Self { loaded, reasons }
    }

    pub(super) fn refused(reason: String) -> Self {
        Self { loaded: false, reasons: vec![reason] }
    }

    /// Whether the skill's body is in the prompt.
    pub fn is_loaded(&self) -> bool {
        self.loaded
    }

    /// The conditions that held if it is, and those that failed if it is not.
    pub fn reasons(&self) -> &[String] {
        &self.reasons
    }
}

impl fmt::Display for AutoLoad {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", if self.loaded { "yes" } else { "no" }, self.reasons.join("; "))
    }
}

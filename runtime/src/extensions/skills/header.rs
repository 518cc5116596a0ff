//! What the keys of a skill's front matter mean.

use std::collections::{BTreeMap, HashSet};

use super::conditions::{Condition, Vocabulary};
use super::invisible;
use super::project::split_list;
use super::prompt_text::{excerpt, visible_line};
use selfknow_common::skills::front_matter::FrontMatter;
use selfknow_common::skills::yaml::{Entry, LineFault, Node, Value};

pub(super) const MAX_NAME_CHARS: usize = 64;
pub(super) const MAX_DESCRIPTION_CHARS: usize = 1024;
/// Past this, a name would crowd other skills out of the prompt, where it cannot be shortened.
const UNUSABLE_NAME_CHARS: usize = 256;
const MAX_WARNINGS: usize = 20;

#[derive(Debug)]
pub(super) struct Header {
    pub(super) name: String,
    pub(super) description: String,
    pub(super) description_line: usize,
    pub(super) metadata: BTreeMap<String, String>,
    pub(super) allowed_tools: Vec<String>,
    pub(super) model_invocable: bool,
    pub(super) conditions: Vec<Condition>,
    pub(super) body_start: usize,
}

impl Header {
    /// The header and the warnings about it, or why the skill cannot load.
    pub(super) fn parse(
        source: &str,
        folder_name: &str,
        vocabulary: &Vocabulary,
    ) -> Result<(Self, Vec<LineFault>), LineFault> {
        let mut front_matter = FrontMatter::parse(source)?;
        let warnings = std::mem::take(&mut front_matter.warnings);
        let description = front_matter.description()?.to_owned();
        let mut keys = Keys { source, front_matter: &front_matter, vocabulary, warnings };

        keys.check_top_level();
        let (metadata, mut conditions) = keys.metadata();
        let model_invocable = keys.model_invocable(!conditions.is_empty());
        if !model_invocable {
            conditions = vec![Condition::Never("it sets disable-model-invocation".into())];
        }
        let header = Self {
            name: keys.name(folder_name)?,
            description_line: keys.check_description(&description),
            description,
            metadata,
            allowed_tools: front_matter.get("allowed-tools").map(tool_names).unwrap_or_default(),
            model_invocable,
            conditions,
            body_start: front_matter.closing_line.end,
        };
        keys.warnings.sort_by_key(|warning| warning.line);
        if let Some(first_dropped) = keys.warnings.get(MAX_WARNINGS) {
            let more = keys.warnings.len() - MAX_WARNINGS;
            let summary =
                LineFault::new(first_dropped.line, format!("{more} more warnings from here on"));
            keys.warnings.splice(MAX_WARNINGS.., [summary]);
        }
        Ok((header, keys.warnings))
    }
}

struct Keys<'a> {
    source: &'a str,
    front_matter: &'a FrontMatter,
    vocabulary: &'a Vocabulary,
    warnings: Vec<LineFault>,
}

impl Keys<'_> {
    fn warn(&mut self, entry: &Entry, message: impl Into<String>) {
        self.warnings.push(LineFault::new(entry.key.line, message));
    }

    /// The entries with their keys. Of a repeated key, only the last is kept.
    fn distinct<'e>(&mut self, entries: &'e [Entry]) -> Vec<(&'e str, &'e Entry)> {
        let mut seen = HashSet::new();
        let mut kept = Vec::new();
        for entry in entries.iter().rev() {
            let key = entry.key.text().unwrap_or_default();
            if seen.insert(key.to_ascii_lowercase()) {
                kept.push((key, entry));
            } else {
                self.warn(
                    entry,
                    format!("`{}` is given again below; the last one counts", excerpt(key)),
                );
            }
        }
        kept.reverse();
        kept
    }

    fn check_top_level(&mut self) {
        for (key, entry) in self.distinct(&self.front_matter.entries) {
            if self.vocabulary.key(key).is_some() {
                self.warn(
                    entry,
                    format!("`{key}` has no effect here; indent it under `metadata:`"),
                );
            }
        }
    }

    fn name(&mut self, folder_name: &str) -> Result<String, LineFault> {
        let folder_name = visible_line(folder_name);
        let entry = self.front_matter.get("name");
        let line = entry.map_or(1, |entry| entry.key.line);
        let written = entry.and_then(|entry| entry.value.text()).unwrap_or_default();
        let name = visible_line(written);
        let length = name.chars().count();
        let mut warn = |message: String| self.warnings.push(LineFault::new(line, message));
        if length == 0 || length > UNUSABLE_NAME_CHARS {
            if folder_name.is_empty() {
                return Err(LineFault::new(line, "missing name; add a `name:` line"));
            }
            let cause = if length == 0 { "missing name" } else { "name is far too long" };
            warn(format!("{cause}; folder name used (write `name: {folder_name}`)"));
            return Ok(folder_name);
        }
        if invisible::find(written).next().is_some() {
            warn("invisible character in name; it is left out".into());
        }
        if length > MAX_NAME_CHARS {
            warn(format!("name over {MAX_NAME_CHARS} characters; other tools may reject it"));
        }
        if name.to_lowercase() != folder_name.to_lowercase() {
            warn(format!(
                "name differs from folder; the skill is called `{name}`, not `{folder_name}`"
            ));
        }
        Ok(name)
    }

    /// Returns the description's line.
    fn check_description(&mut self, description: &str) -> usize {
        let Some(entry) = self.front_matter.get("description") else { return 1 };
        let after = self.source.get(entry.value.span.end..).unwrap_or_default();
        if entry.value.bare && after.trim_start_matches([' ', '\t']).starts_with('#') {
            self.warn(
                entry,
                "an unquoted ` #` starts a comment and cuts the description short; put the \
                 description in quotes",
            );
        }
        if description.chars().count() > MAX_DESCRIPTION_CHARS {
            self.warn(
                entry,
                format!(
                    "description over {MAX_DESCRIPTION_CHARS} characters; move the detail into \
                     the body"
                ),
            );
        }
        if let Some((_, c)) = invisible::find(description).next() {
            let code = u32::from(c);
            self.warn(
                entry,
                format!(
                    "invisible character in description (U+{code:04X}); it is left out of the \
                     prompt"
                ),
            );
        }
        entry.key.line
    }

    fn model_invocable(&mut self, has_conditions: bool) -> bool {
        let Some(entry) = self.front_matter.get("disable-model-invocation") else { return true };
        match entry.value.text().map(str::to_ascii_lowercase).as_deref() {
            Some("false" | "no" | "off" | "0" | "") => return true,
            Some("true" | "yes" | "on" | "1") => {}
            _ => self.warn(entry, "disable-model-invocation must be true or false; taken as true"),
        }
        if has_conditions {
            self.warn(
                entry,
                "disable-model-invocation also stops auto-loading; remove it or the auto-load keys",
            );
        }
        false
    }

    fn metadata(&mut self) -> (BTreeMap<String, String>, Vec<Condition>) {
        let (mut metadata, mut conditions) = (BTreeMap::new(), Vec::new());
        let entries = match self.front_matter.get("metadata") {
            Some(Entry { value: Node { value: Value::Map(entries), .. }, .. }) => &entries[..],
            Some(entry) if entry.value.text() != Some("") => {
                self.warn(
                    entry,
                    "metadata is not a map, and is ignored; indent `key: value` lines under it",
                );
                &[]
            }
            _ => &[],
        };
        for (name, entry) in self.distinct(entries) {
            let key = self.vocabulary.key(name);
            // `[vcl, 36]` can only mean `vcl, 36`.
            let value = match key {
                Some(_) => texts(&entry.value).map(|items| items.join(", ")),
                None => entry.value.text().map(String::from),
            };
            let Some(value) = value else {
                self.warn(
                    entry,
                    format!("nested metadata ignored: `{}` must be plain text", excerpt(name)),
                );
                conditions
                    .extend(key.map(|_| Condition::Never(format!("`{name}` cannot be read"))));
                continue;
            };
            let doubt = match key {
                Some(_) if split_list(&value).next().is_none() => {
                    Some(format!("`{name}` is empty, and is ignored"))
                }
                Some(key) => {
                    conditions.extend(Condition::parse(key, &value));
                    self.vocabulary.doubt(key, &value)
                }
                None => self.vocabulary.near_key(name).map(|near| {
                    format!("`{}` is not an auto-load key; did you mean `{near}`?", excerpt(name))
                }),
            };
            self.warnings.extend(doubt.map(|doubt| LineFault::new(entry.key.line, doubt)));
            metadata.insert(name.to_owned(), value);
        }
        (metadata, conditions)
    }
}

/// One scalar, or a list of nothing but scalars.
fn texts(node: &Node) -> Option<Vec<&str>> {
    match &node.value {
        Value::List(items) => items.iter().map(Node::text).collect(),
        _ => node.text().map(|text| vec![text]),
    }
}

/// A list, or names between commas or spaces. `Bash(git add:*)` is one name.
fn tool_names(entry: &Entry) -> Vec<String> {
    let mut names = Vec::new();
    for text in texts(&entry.value).unwrap_or_default() {
        let mut depth = 0_usize;
        let between_names = |c: char| {
            depth = (depth + usize::from(c == '(')).saturating_sub(usize::from(c == ')'));
            depth == 0 && (c == ',' || c.is_whitespace())
        };
        names.extend(text.split(between_names).filter(|name| !name.is_empty()).map(String::from));
    }
    names
}

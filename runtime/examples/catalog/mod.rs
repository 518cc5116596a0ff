//! Makes a bot from a JSON catalog, through the run-time API.
//!
//! A catalog gathered from elsewhere need not keep our rules for names and descriptions, so what
//! the builder would refuse is mended here, in ways that add no word to search for.

use selfknow::{Bot, Builder, Entry, Group, Invocation, Param, ParamKind, Problems, Switch};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use std::collections::HashMap;
use std::path::Path;

#[derive(Deserialize)]
pub struct Catalog {
    #[serde(default)]
    pub groups: Vec<Item>,
    #[serde(default)]
    pub commands: Vec<Item>,
    #[serde(default)]
    pub tools: Vec<Item>,
}

/// A group, a command, a tool or a parameter. Each uses the fields that apply to it.
#[derive(Clone, Default, Deserialize)]
pub struct Item {
    pub name: String,
    pub description: Option<String>,
    pub notes: Option<String>,
    pub group: Option<String>,
    #[serde(default)]
    pub aliases: Vec<String>,
    #[serde(default)]
    pub keywords: Vec<String>,
    #[serde(default)]
    pub params: Vec<Item>,
    #[serde(default)]
    pub choices: Vec<Value>,
}

/// The catalog's own spelling of each entry's label.
pub struct Names(HashMap<String, String>);

impl Names {
    pub fn of(&self, entry: &Entry) -> &str {
        &self.0[&entry.label()]
    }
}

impl Catalog {
    pub fn read(path: &Path) -> Result<Self, String> {
        let catalog: Self = serde_json::from_str(&read(path)?)
            .map_err(|error| format!("{}: {error}", path.display()))?;
        if catalog.commands.is_empty() && catalog.tools.is_empty() {
            return Err(format!("{}: it lists no `commands` and no `tools`", path.display()));
        }
        Ok(catalog)
    }

    /// Builds a bot with the catalog's entries, and without the built-in ones.
    pub fn join(&self, mut builder: Builder) -> Result<(Bot, Names), Problems> {
        for group in &self.groups {
            let notes = group.notes.as_deref().unwrap_or_default();
            let description = format!("{}\n\n{notes}", group.description());
            builder =
                builder.group(Group::new(&group.name, &description).with_keywords(&group.keywords));
        }
        let mut names = HashMap::new();
        for item in &self.commands {
            // As a text command it is free of Discord's limits on names and lengths.
            let command = Entry::command(item.name.trim_start_matches('/'), &item.description())
                .with_invocations([Invocation::Prefix("/".into())])
                .with_aliases(&item.aliases);
            names.insert(command.label(), command.label());
            builder = builder.entry(item.fill(command));
        }
        for item in &self.tools {
            let mut name = identifier(&item.name, "-");
            while names.contains_key(&name) {
                name.push('_');
            }
            builder = builder.entry(item.fill(Entry::tool(&name, &item.description())));
            names.insert(name, item.name.clone());
        }
        let built_in =
            [("/help", Switch::command("help")), ("get_bot_guide", Switch::tool("get_bot_guide"))];
        for (label, switch) in built_in {
            let mut first_words = names.keys().filter_map(|own| own.split(' ').next());
            if !first_words.any(|own| own.eq_ignore_ascii_case(label)) {
                builder = builder.switch_off(switch);
            }
        }
        Ok((builder.build()?, Names(names)))
    }
}

impl Item {
    fn fill(&self, entry: Entry) -> Entry {
        let mut entry = entry.with_keywords(&self.keywords);
        if let Some(group) = self.group.as_ref().filter(|group| !group.trim().is_empty()) {
            entry = entry.with_group(group);
        }
        self.params.iter().map(Self::param).fold(entry, Entry::with_param)
    }

    /// Its type has no bearing on search, so it is always text.
    fn param(&self) -> Param {
        let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        Param::new(identifier(&self.name, ""), ParamKind::Text, &self.description())
            .with_choices(self.choices.iter().map(text))
    }

    /// One that is blank, or only repeats the name, gains a stop word.
    fn description(&self) -> String {
        let letters = |text: &str| text.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
        let text = self.description.as_deref().unwrap_or_default();
        let is_empty = [String::new(), letters(&self.name)].contains(&letters(text));
        if is_empty { format!("This {text}") } else { text.to_owned() }
    }
}

/// A name that model providers take: `PDF&URLTool` gives `PDF_URLTool`.
fn identifier(name: &str, also: &str) -> String {
    let is_taken = |c: char| c.is_ascii_alphanumeric() || also.contains(c);
    let lead = (!name.starts_with(|c: char| c.is_ascii_alphabetic())).then_some('_');
    let rest = name.chars().map(|c| if is_taken(c) { c } else { '_' });
    lead.into_iter().chain(rest).take(60).collect()
}

/// One JSON value from each line that is not blank.
pub fn read_queries<T: DeserializeOwned>(path: &Path) -> Result<Vec<T>, String> {
    let text = read(path)?;
    let lines = text.lines().zip(1..).filter(|(line, _)| !line.trim().is_empty());
    let parse = |(line, number)| {
        serde_json::from_str(line).map_err(|error| {
            let form = r#"write one object a line, such as {"query": "skip"}"#;
            format!("{}:{number}: {error}; {form}", path.display())
        })
    };
    lines.map(parse).collect()
}

fn read(path: &Path) -> Result<String, String> {
    let text =
        std::fs::read_to_string(path).map_err(|error| format!("{}: {error}", path.display()))?;
    Ok(text.trim_start_matches('\u{feff}').to_owned())
}
